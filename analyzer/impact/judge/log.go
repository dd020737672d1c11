package judge

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// log collects the uses of a run. What is learned later can still weaken or
// withdraw one, so they are drafts until the run ends.
type log struct {
	in     *interpreter.Interpreter
	drafts []draft
	calls  calls
	// isSent says whether an Args object has reached a resource or a function. It
	// goes by the object's keywords, and has only those that hold a draft.
	isSent map[*value.Dict]bool
}

func newLog(in *interpreter.Interpreter) *log {
	return &log{in: in, calls: newCalls(), isSent: map[*value.Dict]bool{}}
}

// draft is a Use before the end of the run.
type draft struct {
	consequence
	at   value.Location
	what string
	// It has a cause, a rejection or both, or else a deprecation.
	cause       *blame.Cause
	rejection   *rejection
	deprecation *report.Change
	// call is the call that was being judged.
	call callID

	isShifted, isRead, isConditional bool
	// isOfOptionalKey says that it comes from a key that only some paths set.
	isOfOptionalKey bool

	// Each of the rest, if set, can withdraw the draft.

	// uncalled is the function whose unknown arguments raised this doubt. Its
	// real calls, if all were followed, know better.
	uncalled *interpreter.Definition
	// read is the read of an output whose type changed. What the program goes on
	// to do with the value says more than the read.
	read *retypedRead
	// heldBy is the keywords of an Args object, if the use is in a dict that they
	// hold. The dict can still change, so it is judged anew when they are sent.
	heldBy *value.Dict
}

// neverWorked reports whether a draft is a rejection for which the upgrade is not the reason.
func (d *draft) neverWorked() bool {
	return d.cause == nil && d.rejection != nil && d.rejection.old != oldAccepts
}

// rejection is a Rejection with what the old release made of the use.
type rejection struct {
	symbol string
	reason report.Rejection
	old    oldVerdict
}

// oldVerdict is what the old release makes of a use that the new one rejects.
type oldVerdict uint8

const (
	oldAccepts oldVerdict = iota
	oldRejectsAlike
	// oldRejectsOtherwise is a use that the old release does not get as far as, as when it lacks the class.
	oldRejectsOtherwise
)

// verdictOfOld is the verdict on a member, given whether the old release has it and its owner.
func verdictOfOld(hasOwner, hasMember bool) oldVerdict {
	switch {
	case hasMember:
		return oldAccepts
	case hasOwner:
		return oldRejectsAlike
	}
	return oldRejectsOtherwise
}

// record notes a use, if a finding explains it. The cause is nil where there is
// nothing to say, as for a deprecation that both releases have.
func (l *log) record(cause *blame.Cause, at value.Location, what string, c consequence) {
	l.add(draft{consequence: c, cause: cause, at: at, what: what})
}

// reject notes a use that the new release does not accept, with or without a cause.
func (l *log) reject(why rejection, cause *blame.Cause, at value.Location, what string, c consequence) {
	l.add(draft{consequence: c, cause: cause, rejection: &why, at: at, what: what})
}

// recordUnseen notes a doubt that comes only from not seeing a value.
func (l *log) recordUnseen(cause *blame.Cause, at value.Location, what, outcome string) {
	l.add(draft{consequence: possibly(outcome), cause: cause, at: at, what: what, uncalled: l.in.Uncalled})
}

func (l *log) add(d draft) {
	if (d.cause == nil && d.rejection == nil && d.deprecation == nil) || l.in.IsReread || d.at.File == nil {
		return
	}
	heap := l.in.Heap()
	heap.Fuel.Burn(8)
	d.consequence = d.doubtedIf(heap.Doubted || l.in.Caught&d.raises != 0)
	d.call, d.isConditional = l.calls.current, heap.IsConditional()
	if d.cause != nil {
		d.isRead = d.cause.Access == report.Read
	} else if d.rejection != nil {
		d.isRead = d.rejection.reason == report.NoSuchOutput
	}
	l.drafts = append(l.drafts, d)
}

// since returns the drafts from a mark on, to be changed in place.
func (l *log) since(mark int) []draft { return l.drafts[mark:] }

// holdSince ties the drafts from a mark on to the keywords of an Args object.
func (l *log) holdSince(mark int, keywords *value.Dict) {
	for i := range l.since(mark) {
		l.drafts[mark+i].heldBy, l.isSent[keywords] = keywords, false
	}
}

// markSent withdraws the drafts that an Args object holds.
func (l *log) markSent(keywords *value.Dict) {
	if _, holdsDrafts := l.isSent[keywords]; holdsDrafts {
		l.isSent[keywords] = true
	}
}

func (l *log) Mark() int { return len(l.drafts) }

func (l *log) HarmSince(mark int) interpreter.Harm {
	harm := interpreter.Harmless
	for _, d := range l.since(mark) {
		switch {
		case !d.effect.Breaks():
		case d.neverWorked():
			harm = interpreter.NeverWorked
		default:
			return interpreter.BrokenByUpgrade
		}
	}
	return harm
}

func (l *log) DoubtSince(mark int, which interpreter.Uses) {
	drafts := l.since(mark)
	for i, d := range drafts {
		isSelected := which == interpreter.AllUses ||
			(which == interpreter.UsesOfOptionalKeys && d.isOfOptionalKey) ||
			(which == interpreter.UsesButReads && !d.isRead) ||
			(which == interpreter.UsesThatNeverWorked && d.neverWorked())
		drafts[i].consequence = d.doubtedIf(isSelected)
	}
}

// isWithdrawn reports whether the rest of the run has shown a draft to be no use.
func (l *log) isWithdrawn(d *draft, followed interpreter.Result) bool {
	switch {
	case d.read != nil && d.read.isSettled,
		d.heldBy != nil && l.isSent[d.heldBy],
		d.uncalled != nil && d.uncalled.AllCallsWereFollowed():
		return true
	case !d.neverWorked():
		return false
	}
	// The upgrade is not why this is rejected, so it is listed only if it is certain.
	// An attribute is not, if the program may have put it there: bucket.team = "web".
	isAttribute := d.rejection.reason == report.NoSuchOutput || d.rejection.reason == report.NoSuchName
	isOwn := isAttribute && followed.OwnAttributes[bind.LastPart(d.rejection.symbol)]
	mayBeForOthers := d.isConditional && d.at.Syntax == value.AttributeSyntax && followed.ConditionalReads[d.at.Point()]
	return !d.effect.Breaks() || isOwn || mayBeForOthers
}

// topic is what makes two drafts one use: a helper that is called twice has its lines judged twice.
type topic struct {
	at value.Location
	// finding is -1 where there is no cause. The rest then tells drafts apart.
	finding     int
	rejection   rejection
	deprecation *report.Change
}

func (d *draft) topic() topic {
	switch {
	case d.cause != nil:
		return topic{at: d.at, finding: d.cause.Finding}
	case d.rejection != nil:
		return topic{at: d.at, finding: -1, rejection: *d.rejection}
	}
	return topic{at: d.at, finding: -1, deprecation: d.deprecation}
}

// settle turns the drafts into uses. Of those on one topic, the worst stands.
func (l *log) settle(followed interpreter.Result) []Use {
	var uses []Use
	var topics []topic
	position := map[topic]int{}
	affected := map[topic][]callID{}
	for i := range l.drafts {
		d := &l.drafts[i]
		t := d.topic()
		// An Args object whose use moved to the call that sends it is still no call that accepts it.
		affected[t] = append(affected[t], d.call)
		if l.isWithdrawn(d, followed) {
			continue
		}
		use := d.use()
		if i, isKnown := position[t]; !isKnown {
			position[t], uses, topics = len(uses), append(uses, use), append(topics, t)
		} else if slices.Index(report.Effects, use.Effect) < slices.Index(report.Effects, uses[i].Effect) {
			uses[i] = use
		}
	}
	reached := l.calls.index(topics)
	for i, t := range topics {
		uses[i].Calls = reached.callsOf(t.at, affected[t])
		uses[i].IsLookedUp = followed.LookedUp[t.at.Point()]
	}
	return uses
}

var syntaxNames = [...]report.Syntax{
	value.ValueSyntax: report.ValueSyntax, value.KeywordSyntax: report.KeywordSyntax, value.KeySyntax: report.KeySyntax,
	value.AttributeSyntax: report.AttributeSyntax, value.NameSyntax: report.NameSyntax,
	value.ImportSyntax: report.ImportSyntax, value.CallSyntax: report.CallSyntax,
}

func (d *draft) use() Use {
	use := Use{
		Cause: d.cause, Deprecation: d.deprecation, File: d.at.File, Span: d.at.Span, Syntax: syntaxNames[d.at.Syntax],
		Effect: d.effect, What: d.what, Outcome: d.outcome, Shifted: d.isShifted,
	}
	if d.cause != nil {
		use.Effect = d.cause.Limit(d.effect)
	}
	if d.rejection != nil && (d.cause == nil || use.Effect.Breaks()) {
		use.Rejection = &Rejection{d.rejection.symbol, d.rejection.reason, d.rejection.old == oldRejectsAlike}
	}
	return use
}
