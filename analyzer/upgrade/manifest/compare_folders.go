package manifest

import (
	"path"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// compareAcrossFolders handles the folders that declare the package in one tree
// only. Before it calls the package added or removed, it looks for the other
// side above the folder, and then in a project that was renamed or moved.
func (c *comparison) compareAcrossFolders(onlyInBase, onlyInHead []string) {
	// x/requirements.txt is deleted, so x now runs with the lock at the root.
	for _, folder := range onlyInBase {
		if news := c.head.inheritedBy(folder, c.name); news != nil {
			// Its code moves from its own old version, not from the root's.
			c.declaring[folder] = c.olds[folder]
			c.compareElsewhere(folder, c.olds[folder], news)
		}
	}
	// x/requirements.txt is added, where x ran with the lock at the root.
	for _, folder := range onlyInHead {
		if olds := c.base.inheritedBy(folder, c.name); olds != nil {
			c.compareElsewhere(folder, olds, c.news[folder])
		}
	}

	for _, folder := range onlyInHead {
		if c.pairedElsewhere[c.news[folder][0]] {
			continue
		}
		if from, found := c.likeliest(onlyInBase, func(from string) int { return c.relocationScore(from, folder) }); found {
			c.compareElsewhere(folder, c.olds[from], c.news[folder])
			continue
		}
		for _, added := range installed(c.news[folder]) {
			c.record(folder, pair{nil, added}, nil)
		}
	}
	for _, folder := range onlyInBase {
		if c.pairedElsewhere[c.olds[folder][0]] {
			c.recordLeftBehind(folder, onlyInHead)
			continue
		}
		if to, found := c.likeliest(onlyInHead, func(to string) int { return c.relocationScore(folder, to) }); found {
			c.compareElsewhere(to, c.olds[folder], c.news[to])
			continue
		}
		for _, removed := range installed(c.olds[folder]) {
			c.record(folder, pair{removed, nil}, nil)
		}
	}
}

// recordLeftBehind records a removal where a pin has gone down from a folder, as from
// requirements.txt to web/requirements.txt. The code outside web no longer has the package.
func (c *comparison) recordLeftBehind(folder string, onlyInHead []string) {
	if c.head.inheritedBy(folder, c.name) != nil || !c.budget.spend(len(onlyInHead)) {
		return
	}
	below := slices.DeleteFunc(slices.Clone(onlyInHead), func(to string) bool { return !tree.IsWithin(to, folder) })
	stillGoverns := func(to string) bool { return c.head.governedBy(c.news[to][0], to, c.declaring).contains(folder) }
	if len(below) == 0 || slices.ContainsFunc(below, stillGoverns) {
		return
	}
	recorded := len(c.moves)
	for _, removed := range installed(c.olds[folder]) {
		c.record(folder, pair{removed, nil}, nil)
	}
	for i := recorded; i < len(c.moves); i++ {
		c.moves[i].IsLeftBehind = true
	}
}

func (c *comparison) compareElsewhere(folder string, olds, news []*Declaration) {
	c.pairedElsewhere[olds[0]], c.pairedElsewhere[news[0]] = true, true
	c.compareDeclarations(folder, olds, news)
}

// likeliest returns the first of the folders with the highest score, if any is above 0.
func (c *comparison) likeliest(folders []string, score func(folder string) int) (best string, found bool) {
	if !c.budget.spend(len(folders)) {
		return "", false
	}
	bestScore := 0
	for _, folder := range folders {
		if s := score(folder); s > bestScore {
			best, bestScore = folder, s
		}
	}
	return best, bestScore > 0
}

// relocationScore says how likely it is that the project in a folder of the base
// is the one in another folder of the head. It is 0 for two unrelated projects,
// of which one drops the package while the other takes it up.
func (c *comparison) relocationScore(from, to string) int {
	nested := tree.IsWithin(from, to) || tree.IsWithin(to, from)
	renamed := c.head.environments[from] == nil && c.base.environments[to] == nil
	if !nested && !renamed {
		return 0
	}
	score := 1
	if path.Base(from) == path.Base(to) {
		score += 4
	}
	if !c.pairedElsewhere[c.olds[from][0]] && !c.pairedElsewhere[c.news[to][0]] {
		score += 2
	}
	if c.olds[from][0].versionKey() == c.news[to][0].versionKey() {
		score++
	}
	return score
}

// installed returns those of an environment's declarations that no stronger one
// satisfies. Constraints alone install nothing, and count only if one of them
// says where the package would come from.
func installed(declarations []*Declaration) []*Declaration {
	if !slices.ContainsFunc(declarations, func(d *Declaration) bool { return !d.Constraint || d.Source.Kind != FromIndex }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(declarations), func(d *Declaration) bool { return d.satisfiedBy(declarations) != nil })
}
