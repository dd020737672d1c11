package manifest

import (
	"cmp"
	"maps"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// compare is step 3: it finds the moves between the environments of two trees.
func compare(base, head *resolution, budget *budget) []Move {
	var moves []Move
	for _, name := range sortedKeys(base.declarations, head.declarations) {
		c := comparison{
			name: name, base: base, head: head, budget: budget,
			olds: base.declarations[name], news: head.declarations[name],
			declaring: byFolder{}, pairedElsewhere: map[*Declaration]bool{},
		}
		maps.Copy(c.declaring, c.news)
		c.run()
		moves = append(moves, mergeRepeats(c.moves)...)
	}
	return moves
}

// comparison works out the moves of one package.
type comparison struct {
	name       string
	base, head *resolution
	budget     *budget
	olds, news byFolder
	// declaring holds the folders whose code has versions of its own: those of
	// news, and those that had their own in the base and now inherit.
	declaring byFolder
	// pairedElsewhere marks, by their first declaration, the environments that
	// have been compared with one in another folder.
	pairedElsewhere map[*Declaration]bool
	moves           []Move
}

func (c *comparison) run() {
	var onlyInBase, onlyInHead []string
	for _, folder := range sortedKeys(c.olds, c.news) {
		switch olds, news := c.olds[folder], c.news[folder]; {
		case len(olds) == 0:
			onlyInHead = append(onlyInHead, folder)
		case len(news) == 0:
			onlyInBase = append(onlyInBase, folder)
		default:
			c.compareDeclarations(folder, olds, news)
		}
	}
	c.compareOverwritten()
	c.compareAcrossFolders(onlyInBase, onlyInHead)
}

// compareDeclarations records how the package moves for the code under a folder.
// Neither list is empty.
func (c *comparison) compareDeclarations(folder string, olds, news []*Declaration) {
	oldDeciding, newDeciding := byVersion(strongest(olds)), strongest(news)

	// First the weaker declarations that changed, such as a range beside a lock.
	// If the lock satisfies the range, the range's line is shown with the lock's
	// move. If it does not, the lock is stale, and the range is a move of its own.
	shownWith := map[*Declaration][]report.Location{}
	for _, weaker := range news {
		if weaker.strength == newDeciding[0].strength {
			continue
		}
		if !c.budget.spend(len(olds)) {
			return
		}
		previous, unchanged := c.findPrevious(olds, weaker)
		if unchanged || !c.budget.spend(costOfSatisfiedBy(weaker, news)+costOfSatisfiedBy(previous, olds)) {
			continue
		}
		stronger := weaker.satisfiedBy(news)
		if stronger != nil {
			shownWith[stronger] = append(shownWith[stronger], weaker.DeclaredIn[0])
		}
		if asked := unmetRequest(previous, weaker, stronger); asked != nil {
			c.record(weaker.home, pair{installedInBase(olds, oldDeciding, previous, asked), asked}, nil)
		}
	}

	for _, p := range match(oldDeciding, newDeciding) {
		c.record(folder, p, shownWith[p.new])
	}
}

// findPrevious finds what a declaration was in the base: in the same root file,
// or in one that is gone, as it is after a rename.
func (c *comparison) findPrevious(olds []*Declaration, d *Declaration) (previous *Declaration, unchanged bool) {
	for _, old := range olds {
		sameRoot := old.root.path == d.root.path
		if !sameRoot && c.head.files[old.root.path] != nil {
			continue
		}
		if !(pair{old, d}).differs() {
			return old, true
		}
		if sameRoot && (previous == nil || old.condition == d.condition) {
			previous = old
		}
	}
	return previous, false
}

// unmetRequest returns what a changed, weaker declaration would install, or nil
// if that is what the stronger one does. previous and stronger may be nil.
func unmetRequest(previous, weaker, stronger *Declaration) *Declaration {
	if stronger == nil {
		return weaker
	}
	if stronger.Source.Kind != FromIndex || previous == nil {
		return nil
	}
	// An exported requirements.txt keeps its version, and gains a hash that its lock lacks.
	gainsHash := len(stronger.Hashes) > 0 && previous.versionKey() == weaker.versionKey() &&
		!hasAllHashes(sortedHashes(slices.Concat(stronger.Hashes, previous.Hashes)), weaker.Hashes)
	if gainsHash {
		return weaker
	}
	// An export that is told to build the sdist installs what its lock does not.
	if weaker.NoBinary && !previous.NoBinary && !stronger.NoBinary {
		built := *weaker
		built.Version, built.Range = stronger.Version, ""
		return &built
	}
	// pyproject.toml names another index, from which the next install takes the locked version.
	if previous.Source.Index != weaker.Source.Index && stronger.Source.Index != weaker.Source.Index {
		relocked := *weaker
		relocked.Version, relocked.Range = stronger.Version, ""
		return &relocked
	}
	return nil
}

// installedInBase returns the old declaration that an unmet request moves away from.
func installedInBase(olds, oldDeciding []*Declaration, previous, asked *Declaration) *Declaration {
	if previous == nil {
		return nearestBelow(oldDeciding, asked)
	}
	if stronger := previous.satisfiedBy(olds); stronger != nil && previous.Version == "" {
		return stronger
	}
	return previous
}

// record adds a move for the code under a folder, unless the pair is the same.
func (c *comparison) record(folder string, p pair, alsoDeclaredIn []report.Location) {
	if p.old != nil && p.new != nil && !p.differs() {
		return
	}
	declared := cmp.Or(p.new, p.old)
	if !c.budget.spend(len(c.moves) + len(declared.root.installedFolders)) {
		return
	}
	environments := EnvironmentPair{
		Base: c.base.environments[folder], Head: c.head.environments[folder],
		governed: c.head.governedBy(declared, folder, c.declaring),
	}
	// Declarations that have moved up, from x/requirements.txt to a lock at the
	// root, govern the code around their new place too.
	if tree.IsWithin(folder, declared.home) && len(c.olds[declared.home]) == 0 {
		environments.governed.folders[declared.home] = true
	}
	move := Move{Package: c.name, DeclaredIn: slices.Concat(declared.DeclaredIn, alsoDeclaredIn)}
	if p.old != nil {
		move.Old, environments.Base = new(p.old.Requirement), p.old.environment
		move.FormatChanged = p.old.file.format != declared.file.format
	}
	if p.new != nil {
		move.New, environments.Head = new(p.new.Requirement), p.new.environment
	}
	environments.declaredIn = slices.Clone(move.DeclaredIn)
	move.Environments = []EnvironmentPair{environments}
	c.moves = append(c.moves, move)
}
