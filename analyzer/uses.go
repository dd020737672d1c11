package analyzer

import (
	"cmp"
	"context"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// findUses loads the head's program once, and judges it against each upgrade.
// A proposal with no Base stands for a folder of code.
func (a *Analyzer) findUses(ctx context.Context, proposal Proposal, drafts []*draft) error {
	drafts = slices.DeleteFunc(slices.Clone(drafts), func(d *draft) bool { return !d.oldSource.Exists() })
	if len(drafts) == 0 {
		return nil
	}
	scope := program.Scope{Governs: func(path string) bool {
		return slices.ContainsFunc(drafts, func(d *draft) bool { return d.governs == nil || d.governs(path) })
	}}
	for _, d := range drafts {
		scope.SDKFolders = append(scope.SDKFolders, d.newSource.GeneratedPackages()...)
	}
	head, err := program.Load(ctx, proposal.Head, scope)
	if err != nil {
		return err
	}
	code := impact.Code{Head: head, Base: proposal.Base, Changed: proposal.Changed}
	return parallel.Each(ctx, len(drafts), parallel.Cores, func(_, i int) error { return a.judge(ctx, code, drafts[i]) })
}

// judge adds to one upgrade's findings the uses that the code makes of them.
func (a *Analyzer) judge(ctx context.Context, code impact.Code, d *draft) error {
	upgrade := impact.Upgrade{Findings: d.Findings, Governs: d.governs, Ignores: d.ignores, Installs: d.installs}
	if slices.ContainsFunc(d.Findings, report.Finding.HasPlaces) {
		giveBack, err := a.memory.Take(ctx, release.MemoryToRead(d.oldSource, d.newSource))
		if err != nil {
			return err
		}
		defer giveBack()
		// The comparison may have come from the cache, so the releases are opened
		// again. Only the modules that the program touches are read.
		pair, err := release.OpenPair(ctx, d.oldSource, d.newSource)
		if err != nil {
			return err
		}
		defer pair.Close()
		upgrade.Old, upgrade.New = sdk.Open(pair.Old), sdk.Open(pair.New)
	}
	judged, err := impact.Judge(ctx, code, upgrade)
	if err != nil {
		return err
	}
	for i, uses := range judged.Uses {
		// A conflict of pins comes with its own lines.
		d.Findings[i].Uses = append(d.Findings[i].Uses, uses...)
	}
	d.addProblems(judged.Problems...)
	d.Projects, d.CodeSearched = judged.Projects, true
	if upgrade.New != nil {
		if err := cmp.Or(upgrade.Old.Err(), upgrade.New.Err()); err != nil {
			d.addError(err)
		}
	}
	return nil
}
