package interpreter

import (
	"cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// maxInputDepth bounds how deep an input is followed. Only a recursive type goes so far.
const maxInputDepth = 64

// sending is how inputs reach the provider.
type sending uint8

const (
	// asWritten is a function's way. Only camelCase keys match.
	asWritten sending = iota
	// byType is a resource's way. Keys may be in either casing, and a list that does not fit raises.
	byType
	// asJSON is the way of a Provider resource. Keys may be in either casing, and nothing is checked.
	asJSON
)

func sendingOf(class *sdk.Class) sending {
	switch {
	case class.Kind == sdk.Plain:
		return asWritten
	case class.Kind == sdk.Resource && class.Ref.Name == "Provider":
		return asJSON
	}
	return byType
}

// recipient is what takes inputs at one place: a resource, a function, an Args
// class, or the class that a dict stands for.
type recipient struct {
	name string
	// owner is where findings about it point; inheritedFrom defines its constructor.
	owner, inheritedFrom sdk.Ref
	access               report.Access
	old, new             sdk.Fields
	// retyped explains the changes that have no finding of their own, when
	// another class took its place.
	retyped *blame.Cause
	depth   int
	// heldBy is the keywords of the Args object being made, if the inputs go no further yet.
	heldBy *dict
	// namesJudged says that only the values are still to be judged.
	namesJudged bool

	// isDict and isAssignment say that Python does not check the names.
	isDict, isAssignment bool
	sending              sending
	takesAnyKeyword      bool
	// rejectsNone says that None does not satisfy a required input.
	rejectsNone  bool
	needsNothing bool
}

// passage is a container on its way into one type.
type passage struct {
	container value
	old, new  *sdk.Type
}

// isDue lets a passage be judged once for a call, and for later calls, which
// may see it changed, while there is fuel.
func (in *interpreter) isDue(p passage) bool {
	if in.fuel > 0 && in.judgedBegan != in.judgedAt {
		in.judged, in.judgedBegan = map[passage]tick{}, in.judgedAt // or it would keep every input alive
	}
	last, seen := in.judged[p]
	in.judged[p] = in.judgedAt
	if seen && last != in.judgedAt && in.fuel <= 0 {
		in.loseInput(p)
		return false
	}
	return !seen || last != in.judgedAt
}

// recipientOf pairs the constructors of a class, or returns nil if one is missing.
func (in *interpreter) recipientOf(before, after *sdk.Class) *recipient {
	if before == nil || after == nil {
		return nil
	}
	was, now := in.Old.Constructor(before), in.New.Constructor(after)
	if was == nil || now == nil {
		return nil
	}
	definer, _ := ownerOf(was.Ref)
	return &recipient{
		name: before.Ref.Name, owner: before.Ref, inheritedFrom: definer, access: report.Passed,
		old: was.Params, new: now.Params, sending: sendingOf(before),
	}
}

func (to *recipient) cause(in *interpreter, member string, change report.ChangeKind) *blame.Cause {
	cause := in.Causes.Find(to.owner, member, to.access, change)
	if cause == nil && to.inheritedFrom != to.owner {
		return in.Causes.Find(to.inheritedFrom, member, to.access, change)
	}
	return cause
}

func (to *recipient) sketch(key string) string {
	switch {
	case to.isDict:
		return `{"` + key + `": …}`
	case to.isAssignment:
		return to.name + "." + key + " = …"
	}
	return to.name + "(" + key + "=…)"
}

func (to *recipient) field(fields sdk.Fields, key string) *sdk.Field {
	if to.isDict {
		return fields.Keyed(key)
	}
	return fields.Named(key)
}

// judgeKeys judges the keywords of a call, or the keys of a dict.
func (in *interpreter) judgeKeys(to *recipient, given *dict) {
	if to.depth == 0 {
		in.judgedAt = in.now()
	}
	in.fuel -= given.size()
	for _, s := range given.slots {
		before := to.field(to.old, s.name)
		after := to.field(to.new, s.name)
		if before == nil || after == nil && to.namesJudged {
			continue
		}
		start := len(in.uses)
		for _, e := range entries(s.cell.value) {
			e = in.passed(e)
			if after != nil && after.Passing != sdk.ByPosition {
				in.judgeField(to, before, after, e)
				continue
			}
			cause := cmp.Or(to.cause(in, before.Name, report.Gone), to.cause(in, before.Name, report.Shifted), to.retyped)
			in.record(cause, e.at, to.sketch(s.name), to.ifGone(before, s.name, e).doubtedIf(e.doubted))
		}
		if len(in.uses) > start && presence(s.cell.value) != yes {
			for i := range in.uses[start:] {
				in.uses[start+i].optional = true
			}
		}
	}
}

// passed doubts a key that was set under a condition which the present one may exclude.
func (in *interpreter) passed(e *entry) *entry {
	return e.doubtedIf(e.premise != in.premise && e.premise.mayExclude(in.premise))
}

func (to *recipient) ifGone(field *sdk.Field, key string, e *entry) consequence {
	switch {
	case to.takesAnyKeyword:
		return possibly("is no longer a named parameter")
	case !to.isDict && !to.isAssignment:
		return raisesTypeError
	case e.value == none:
		return possibly("is no longer a field, and is None here")
	case to.isAssignment:
		return silently("is dropped")
	case to.sending == asWritten && field.Wire != "" && key != field.Wire:
		return possibly("is no longer a field; a function takes only camelCase keys")
	}
	return silently("runs, but the provider no longer knows the key")
}

// judgeOmissions judges what a call or a dict leaves out, and what its unknown keys may be.
func (in *interpreter) judgeOmissions(to *recipient, given *dict, at site, byPosition func(name string) value) {
	causes := in.Causes.Of(to.owner)
	if len(causes) == 0 {
		causes = in.Causes.Of(to.inheritedFrom)
	}
	in.fuel -= len(causes)
	if given.open {
		in.fillBlindly(to)
	}
	for _, cause := range causes {
		if cause.Access != to.access || cause.Member == "" {
			continue
		}
		before, after := to.old.Named(cause.Member), to.new.Named(cause.Member)
		isGiven := in.isGiven(to, given, cmp.Or(after, before), byPosition)
		switch {
		case isGiven == yes:
		case cause.Kind == report.NowRequired && after != nil && after.Required && (before == nil || !before.Required):
			in.judgeMissing(to, cause, isGiven, at)
		case cause.Kind == report.DefaultChanged && after != nil && !to.isDict:
			in.record(cause, at, to.name+"(…) without "+cause.Member, possibly("gets another default"))
		case given.open && (cause.Kind == report.Gone && after == nil || cause.Kind == report.Retyped):
			in.recordUnseen(cause, at, to.name+"(**…)", "breaks if the unseen keys include "+cause.Member)
		}
	}
}

func (in *interpreter) judgeMissing(to *recipient, cause *blame.Cause, isGiven value, at site) {
	what := to.name + "(…) without " + cause.Member
	switch {
	case to.needsNothing:
	case isGiven != no:
		in.recordUnseen(cause, at, what, "breaks unless "+cause.Member+" is given")
	case to.isDict:
		in.record(cause, at, "{…} without "+cause.Member, silently("is sent without a required field"))
	default:
		in.record(cause, at, what, raisesTypeError)
	}
}

// isGiven answers yes, no or unknown.
func (in *interpreter) isGiven(to *recipient, given *dict, field *sdk.Field, byPosition func(string) value) value {
	if field == nil {
		return yes
	}
	answer := given.has(field.Name)
	if answer == yes && to.rejectsNone && in.held(given, field.Name) == none {
		return no
	}
	other := byPosition(field.Name)
	if to.isDict && field.Wire != "" {
		other = given.has(field.Wire)
	}
	if answer == no || other == yes {
		return other
	}
	return answer
}
