package manifest

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// packageDiff works out the changes of one package.
type packageDiff struct {
	name       string
	base, head *side
	// olds and news are the claims by the folder in which they compete.
	olds, news map[string][]*claim
	declaring  map[string]bool
	// explained holds the claims that have been paired with one in another folder.
	explained map[*claim]bool
	changes   []Move
}

func diffPackage(name string, base, head *side) []Move {
	d := packageDiff{
		name: name, base: base, head: head, olds: base.claims[name], news: head.claims[name],
		declaring: map[string]bool{}, explained: map[*claim]bool{},
	}
	var gone, come []string
	for scope := range d.news {
		d.declaring[scope] = true
	}
	for _, scope := range sortedKeys(d.olds, d.news) {
		switch olds, news := d.olds[scope], d.news[scope]; {
		case len(olds) == 0:
			come = append(come, scope)
		case len(news) == 0:
			gone = append(gone, scope)
		default:
			d.compare(scope, olds, news)
		}
	}
	d.compareMoves(gone, come)
	return d.changes
}

func sortedKeys[V any](a, b map[string]V) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}

// compare records how the code under a folder moves between two sets of claims.
func (d *packageDiff) compare(folder string, olds, news []*claim) {
	before, after := byVersion(strongest(olds)), strongest(news)
	// A changed declaration is shown with the lock that follows it. If the lock
	// does not follow it, it is an upgrade of its own.
	followed := map[*claim][]report.Location{}
	for _, c := range news {
		if c.strength == after[0].strength {
			continue
		}
		if !d.head.budget.spend(len(olds)) {
			return
		}
		previous, unchanged := d.previous(olds, c)
		if unchanged || !d.head.budget.spend(weighing(news, c)+weighing(olds, previous)) {
			continue
		}
		stronger := overruler(news, c)
		if stronger != nil {
			followed[stronger] = append(followed[stronger], c.location())
		}
		if moved := contradiction(previous, c, stronger); moved != nil {
			d.record(c.home, pair{installedFor(olds, before, previous, moved), moved}, nil)
		}
	}
	for _, p := range match(before, after) {
		d.record(folder, p, followed[p.new])
	}
}

// previous finds what a claim was before, under its name or one that is gone.
func (d *packageDiff) previous(olds []*claim, c *claim) (previous *claim, unchanged bool) {
	for _, old := range olds {
		if old.root.path != c.root.path && d.head.files[old.root.path] != nil {
			continue
		}
		if !(pair{old, c}).differs() {
			return old, true
		}
		if old.root.path == c.root.path && (previous == nil || old.condition == c.condition) {
			previous = old
		}
	}
	return previous, false
}

// contradiction returns what a changed claim would install, if that is not
// what the stronger claim does.
func contradiction(previous, c, stronger *claim) *claim {
	switch {
	case stronger == nil:
		return c
	case stronger.Source.Kind != FromIndex:
		return nil
	case len(stronger.Hashes) > 0 && previous != nil && previous.versionKey() == c.versionKey() &&
		!hasAllHashes(sortedHashes(slices.Concat(stronger.Hashes, previous.Hashes)), c.Hashes):
		return c
	case previous != nil && previous.Source.Index != c.Source.Index && stronger.Source.Index != c.Source.Index:
		moved := *c
		moved.Version, moved.Range = stronger.Version, ""
		return &moved
	}
	return nil
}

// installedFor returns the old claim that a contradicting one moves away from.
func installedFor(olds, before []*claim, previous, c *claim) *claim {
	if previous == nil {
		return nearestBelow(before, c)
	}
	if stronger := overruler(olds, previous); stronger != nil && previous.Version == "" {
		return stronger
	}
	return previous
}

// compareMoves handles the folders that declare the package on one side only.
func (d *packageDiff) compareMoves(gone, come []string) {
	// Code that has dependency files of its own on one side only is governed
	// from above on the other.
	for _, scope := range gone {
		if news := inherit(d.head, d.news, scope); news != nil {
			d.declaring[scope] = true // its code starts from its own versions
			d.compareAcross(scope, d.olds[scope], news)
		}
	}
	for _, scope := range come {
		if olds := inherit(d.base, d.olds, scope); olds != nil {
			d.compareAcross(scope, olds, d.news[scope])
		}
	}
	for _, scope := range come {
		if !d.explained[d.news[scope][0]] {
			if origin, ok := d.counterpart(scope, gone, func(other string) (from, to string) { return other, scope }); ok {
				d.compareAcross(scope, d.olds[origin], d.news[scope])
			} else {
				d.recordAlone(scope, d.news[scope], func(c *claim) pair { return pair{nil, c} })
			}
		}
	}
	for _, scope := range gone {
		if !d.explained[d.olds[scope][0]] {
			if target, ok := d.counterpart(scope, come, func(other string) (from, to string) { return scope, other }); ok {
				d.compareAcross(target, d.olds[scope], d.news[target])
			} else {
				d.recordAlone(scope, d.olds[scope], func(c *claim) pair { return pair{c, nil} })
			}
		}
	}
}

func inherit(s *side, claims map[string][]*claim, scope string) []*claim {
	if s.scopes[scope] || !s.layout.lastingCode[scope] && s.files.workspaceRoot(scope) == nil {
		return nil
	}
	for folder := range ancestors(scope) {
		if len(claims[folder]) > 0 {
			return claims[folder]
		}
	}
	return nil
}

func (d *packageDiff) compareAcross(folder string, olds, news []*claim) {
	d.explained[olds[0]], d.explained[news[0]] = true, true
	d.compare(folder, olds, news)
}

// counterpart finds the other end of a project's move among the candidates.
func (d *packageDiff) counterpart(scope string, candidates []string, ends func(string) (from, to string)) (best string, found bool) {
	if !d.head.budget.spend(len(candidates)) {
		return "", false
	}
	bestScore := 0
	for _, candidate := range candidates {
		from, to := ends(candidate)
		nested := isWithin(from, to) || isWithin(to, from)
		if vanished, fresh := !d.head.scopes[from], !d.base.scopes[to]; !nested && (!vanished || !fresh) {
			continue
		}
		score := 1
		if path.Base(candidate) == path.Base(scope) {
			score += 4
		}
		if !d.explained[d.olds[from][0]] && !d.explained[d.news[to][0]] {
			score += 2
		}
		if d.olds[from][0].versionKey() == d.news[to][0].versionKey() {
			score++
		}
		if score > bestScore {
			best, bestScore = candidate, score
		}
	}
	return best, bestScore > 0
}

// recordAlone records an added or a removed package. A constraint alone is
// neither, unless it says where the package would come from.
func (d *packageDiff) recordAlone(folder string, claims []*claim, place func(*claim) pair) {
	if slices.ContainsFunc(claims, func(c *claim) bool { return !c.constraint || c.Source.Kind != FromIndex }) {
		for _, c := range claims {
			if overruler(claims, c) == nil {
				d.record(folder, place(c), nil)
			}
		}
	}
}

func (d *packageDiff) record(folder string, p pair, alsoAt []report.Location) {
	declared := cmp.Or(p.new, p.old)
	if p.old != nil && p.new != nil && !p.differs() || !d.head.budget.spend(len(d.changes)+len(declared.root.projects)) {
		return
	}
	change := Move{Package: d.name}
	if p.old != nil {
		change.Old, change.FormatChanged = new(p.old.Requirement), p.old.file.format != declared.file.format
	}
	if p.new != nil {
		change.New = new(p.new.Requirement)
	}
	change.DeclaredIn = report.SortedLocations(slices.Concat([]report.Location{declared.location()}, declared.alsoAt, alsoAt))
	change.territory = territory{roots: d.rootsOf(folder, declared), declaring: d.declaring}
	d.changes = append(d.changes, change)
}

// rootsOf returns the folders whose code runs with a claim.
func (d *packageDiff) rootsOf(folder string, c *claim) map[string]bool {
	roots := map[string]bool{folder: true}
	if !isWithin(folder, c.home) && c.root.format != &pyproject {
		roots = map[string]bool{c.home: true} // a workspace member's own file
	}
	// Declarations that have moved up govern the code around their new place too.
	if isWithin(folder, c.home) && len(d.olds[c.home]) == 0 {
		roots[c.home] = true
	}
	// A project with no code of its own exists to set up the code around it.
	if around := d.head.layout.nearestCode(folder); !d.declaring[around] {
		roots[around] = true
	}
	// A library that is installed from its folder runs with the installer's
	// versions, unless it fixes its own.
	for _, project := range c.root.projects {
		if isWithin(c.home, folder) && !slices.ContainsFunc(d.news[project], func(c *claim) bool { return c.strength > ranged }) {
			roots[project] = true
		}
	}
	return roots
}
