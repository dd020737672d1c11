package analyzer

import (
	"cmp"
	"context"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// findUses searches head, in one pass, for what the upgrades' findings touch. base may be nil.
func (a *Analyzer) findUses(ctx context.Context, base, head tree.Tree, drafts []*draft) error {
	drafts = slices.DeleteFunc(slices.Clone(drafts), func(d *draft) bool { return d.newPath == "" })
	if len(drafts) == 0 {
		return nil
	}
	var paths []string
	for _, d := range drafts {
		if d.hasTargets() {
			paths = append(paths, d.oldPath, d.newPath)
		}
	}
	giveBack, err := a.memory.Take(ctx, release.MemoryToRead(paths...))
	if err != nil {
		return err
	}
	defer giveBack()

	upgrades := make([]impact.Upgrade, len(drafts))
	for i, d := range drafts {
		upgrades[i] = impact.Upgrade{Findings: d.Findings, Governs: d.governs}
		if !d.hasTargets() {
			continue
		}
		pair, err := release.OpenPair(ctx, d.oldPath, d.newPath)
		if err != nil {
			return err
		}
		defer pair.Close()
		upgrades[i].Old, upgrades[i].New = sdk.Open(pair.Old), sdk.Open(pair.New)
	}
	results, err := impact.Find(ctx, base, head, upgrades)
	if err != nil {
		return err
	}
	for i, d := range drafts {
		d.addUses(results[i])
		if d.hasTargets() {
			if err := cmp.Or(upgrades[i].Old.Err(), upgrades[i].New.Err()); err != nil {
				d.addError(err)
			}
		}
	}
	return nil
}

func (d *draft) hasTargets() bool {
	return slices.ContainsFunc(d.Findings, report.Finding.HasPlaces)
}

func (d *draft) addUses(found impact.Result) {
	for i, uses := range found.Uses {
		d.Findings[i].Uses = uses
	}
	d.Problems = append(d.Problems, found.Problems...)
	d.Projects, d.CodeSearched = found.Projects, true
}
