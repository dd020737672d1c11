package fix

import (
	"cmp"
	"context"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// maxJudgements bounds how often the code is judged for one set of candidates.
// Real upgrades need two or three. Past it, none of the set is made.
const maxJudgements = 12

// trial is a set of candidates, with the files as they would leave them.
type trial struct {
	candidates []*candidate
	// byPath lists the candidates of each file, and byUse finds the one for a use.
	byPath map[string][]*candidate
	byUse  map[*report.Use]*candidate
	// byStart finds them by where their reach starts.
	byStart map[position][]*candidate
	// importEdits are those that each candidate needs besides its own.
	importEdits map[*candidate][]report.Edit
	revisions   map[string]*revision
	// remaining holds the uses that the edited code is still rejected for.
	remaining map[*report.Use]bool
}

type position struct {
	path   string
	offset int
}

// settle judges the code with the admitted candidates made, until they bring no
// new hit, and gives their uses a Fix. Candidates that are settled already take
// part, and stay as they are.
func (p *proposer) settle(ctx context.Context, all []*candidate, admits func(*candidate) bool) error {
	defer func() { p.areSafeSettled = true }()
	followed := map[brought]bool{}
	for range maxJudgements {
		t := p.newTrial(slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return c.isWithdrawn || !admits(c) }))
		if !slices.ContainsFunc(t.candidates, func(c *candidate) bool { return !p.settled[c] }) {
			return nil
		}
		rejected, err := p.rejudge(ctx, t)
		if err != nil {
			return err
		}
		if p.answerHits(t, rejected, followed) == 0 {
			p.publish(t)
			return nil
		}
	}
	for _, c := range all {
		p.withdraw(c)
	}
	return nil
}

func (p *proposer) withdraw(c *candidate) { c.isWithdrawn = c.isWithdrawn || !p.settled[c] }

// newTrial makes those of the candidates that can be made together, and that leave their files valid Python.
func (p *proposer) newTrial(candidates []*candidate) *trial {
	for {
		t := &trial{byPath: map[string][]*candidate{}, byUse: map[*report.Use]*candidate{}, byStart: map[position][]*candidate{}}
		t.candidates, t.importEdits = p.planImports(slices.DeleteFunc(candidates, func(c *candidate) bool { return c.isWithdrawn }))
		var edits []report.Edit
		for _, c := range t.candidates {
			edits = append(edits, t.editsOf(c)...)
			t.byPath[c.path] = append(t.byPath[c.path], c)
			start := position{c.path, c.reach.Start}
			t.byStart[start] = append(t.byStart[start], c)
			for _, use := range c.uses {
				t.byUse[use] = c
			}
		}
		edits = sortEdits(edits)
		faulty := overlaps(edits)
		if len(faulty) == 0 {
			t.revisions = reviseAll(edits, p.original)
			faulty = p.breakingSyntax(t)
		}
		if len(faulty) == 0 {
			return t
		}
		culprits := slices.DeleteFunc(slices.Clone(t.candidates), func(c *candidate) bool {
			return p.settled[c] || !slices.ContainsFunc(t.editsOf(c), func(edit report.Edit) bool { return faulty[edit] })
		})
		if len(culprits) == 0 {
			return &trial{}
		}
		for _, c := range culprits {
			p.withdraw(c)
		}
		candidates = t.candidates
	}
}

func (t *trial) editsOf(c *candidate) []report.Edit { return slices.Concat(c.edits, t.importEdits[c]) }

// breakingSyntax returns the edits after which a file does not parse: those of the
// candidates that alone have that effect, or else all of the file's.
func (p *proposer) breakingSyntax(t *trial) map[report.Edit]bool {
	// Each is tried on the whole file, so that many candidates must not be tried one by one.
	const mostTriedAlone = 200
	faulty := map[report.Edit]bool{}
	for path, revised := range t.revisions {
		parses := func(r *revision) bool { _, err := syntax.Parse(path, r.edited); return err == nil }
		if program.HoldsSettings(path) || parses(revised) {
			continue
		}
		var culprits []report.Edit
		for _, c := range t.byPath[path][:min(len(t.byPath[path]), mostTriedAlone)] {
			own := slices.DeleteFunc(sortEdits(t.editsOf(c)), func(edit report.Edit) bool { return edit.Path != path })
			if !parses(revise(p.original(path), own)) {
				culprits = append(culprits, own...)
			}
		}
		if len(culprits) == 0 {
			culprits = revised.edits
		}
		for _, edit := range culprits {
			faulty[edit] = true
		}
	}
	return faulty
}

// brought identifies a hit that a candidate brought, from one judgement to the next.
type brought struct {
	path    string
	start   int
	finding report.FindingID
}

// answerHits looks at what the edited code is rejected for. A candidate whose own
// use is still there is withdrawn. A new hit is mended along with the candidate
// that brought it, or that candidate is withdrawn. It returns how many it answered.
func (p *proposer) answerHits(t *trial, rejected []rejectedUse, followed map[brought]bool) (answered int) {
	t.remaining = map[*report.Use]bool{}
	for _, use := range rejected {
		if earlier := p.earlierUse(use); earlier != nil {
			t.remaining[earlier] = true
			if c := t.byUse[earlier]; c != nil {
				p.withdraw(c)
				answered++
			}
			continue
		}
		answered++
		key := brought{use.Path, use.Bytes.Start, use.finding}
		suspects := slices.DeleteFunc(p.suspects(t, use.Use), func(c *candidate) bool { return p.settled[c] })
		if len(suspects) == 0 {
			suspects = t.candidates
		} else if further := p.mendMember(&use.Use, use.Calls); further != nil && !followed[key] {
			followed[key] = true
			suspects[0].absorb(further)
			if suspects[0].isSafe() || !suspects[0].isOnlyForDeprecation() {
				continue
			}
		}
		for _, c := range suspects {
			p.withdraw(c)
		}
	}
	return answered
}

// earlierUse finds a use of the edited code among those of the code as it is, or returns nil.
func (p *proposer) earlierUse(use rejectedUse) *report.Use {
	for _, earlier := range p.uses[use.Path][use.Bytes.Start] {
		// An edit can turn a doubt into a hit. Only who wrote a line can make a shifted argument a doubt.
		wasRejected := earlier.Effect != report.Possible || earlier.Place.Kind == report.Shifted
		if earlier.finding.ID == use.finding && wasRejected {
			return earlier.Use
		}
	}
	return nil
}

// suspects returns the candidates that most likely brought a hit.
func (p *proposer) suspects(t *trial, use report.Use) []*candidate {
	owner := p.definition(bind.Parent(use.Rejected)).Ref
	namingOwner := func(candidates []*candidate) []*candidate {
		return slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool {
			if c.replaced.Ref.Name == "" {
				return true
			}
			return !p.removed.Reaches(c.replaced, owner) && (!c.isOnlyForDeprecation() || !p.deprecated.Reaches(c.replaced, owner))
		})
	}
	// An output of a replaced class is read far from where the class is named.
	around := p.candidatesAround(t, use)
	if len(around) > 0 && use.Rejection != report.NoSuchOutput {
		return append(namingOwner(around), around[0])[:1]
	}
	for _, candidates := range [][]*candidate{t.byPath[use.Path], t.candidates} {
		if found := namingOwner(candidates); len(found) > 0 {
			return found
		}
	}
	if len(around) > 0 {
		return around[:1]
	}
	return slices.Clone(t.byPath[use.Path])
}

// candidatesAround lists those whose reach holds a use or one of its calls, the narrowest first.
func (p *proposer) candidatesAround(t *trial, use report.Use) (around []*candidate) {
	for _, at := range append([]report.Call{{Path: use.Path, Bytes: use.Bytes}}, use.Calls...) {
		// A reach starts where some node around the use does.
		starts := []int{at.Bytes.Start}
		if file := p.source(at.Path); file != nil && len(file.nodes[at.Bytes.Start]) > 0 {
			for node := file.nodes[at.Bytes.Start][0]; node != syntax.Node(file.tree); node = file.parents[node] {
				starts = append(starts, file.span(node).Start)
			}
		}
		for _, start := range slices.Compact(starts) {
			for _, c := range t.byStart[position{at.Path, start}] {
				if contains(c.reach, at.Bytes) {
					around = append(around, c)
				}
			}
		}
	}
	slices.SortStableFunc(around, func(a, b *candidate) int { return cmp.Compare(a.reach.End-a.reach.Start, b.reach.End-b.reach.Start) })
	return around
}

// publish gives the uses of a trial's new candidates their fixes.
func (p *proposer) publish(t *trial) {
	// The edits of candidates that have no use go with the first one of their file that has.
	strays := map[string][]report.Edit{}
	for _, c := range t.candidates {
		if len(c.uses) == 0 && !p.settled[c] {
			strays[c.path] = append(strays[c.path], t.editsOf(c)...)
		}
	}
	for _, c := range t.candidates {
		if len(c.uses) > 0 && !p.settled[c] {
			if p.areSafeSettled && c.isSafe() {
				c.check(checkWithOthers)
			}
			fix := c.asFix(append(t.editsOf(c), strays[c.path]...), p.original)
			p.actions[fix] = c.wholeAction()
			delete(strays, c.path)
			for _, use := range slices.Concat(c.uses, p.missingInputsGivenBy(t, c)) {
				use.Fix = fix
			}
		}
		p.settled[c] = true
	}
}

// missingInputsGivenBy lists the hits that a rename mends besides its own. Where a required
// host became name, Site("a", host="b") both has an unknown input and lacks one.
func (p *proposer) missingInputsGivenBy(t *trial, c *candidate) (given []*report.Use) {
	if c.gives == "" {
		return nil
	}
	receivers := []report.Call{{Path: c.path, Bytes: c.holder}}
	for _, use := range c.uses {
		receivers = append(receivers, use.Calls...)
	}
	for _, at := range receivers {
		for _, use := range p.uses[at.Path][at.Bytes.Start] {
			lacksIt := use.Rejection == report.MissingInput && use.Bytes == at.Bytes && bind.LastPart(use.Rejected) == c.gives
			if lacksIt && use.isWanted && use.Fix == nil && !t.remaining[use.Use] {
				given = append(given, use.Use)
			}
		}
	}
	return given
}
