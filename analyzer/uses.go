package analyzer

import (
	"cmp"
	"context"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/fix"
	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/importcheck"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade"
)

// search is the step that judges the code. Fix has its own, which also edits it.
type search func(ctx context.Context, proposal Proposal, resolver *upgrade.Resolver, drafts []*draft) error

// judgeFunc judges loaded code on one upgrade, as [Analyzer.judge] does.
type judgeFunc func(ctx context.Context, code impact.Code, head tree.Tree, d *draft) error

// findUsesAndFixes is the search for a report. It also reads the release notes, if any are wanted.
func (a *Analyzer) findUsesAndFixes(ctx context.Context, proposal Proposal, resolver *upgrade.Resolver, drafts []*draft) error {
	for _, d := range drafts {
		d.fixes = &fix.Options{}
	}
	if err := a.findUses(ctx, proposal, resolver, drafts, a.judge); err != nil {
		return err
	}
	a.addReleaseNotes(ctx, proposal.GitHub, drafts)
	return ctx.Err()
}

// findUses loads the head's program once, and judges it against each upgrade.
// A proposal with no Base stands for a folder of code, and needs no resolver.
func (a *Analyzer) findUses(ctx context.Context, proposal Proposal, resolver *upgrade.Resolver, drafts []*draft, judge judgeFunc) error {
	drafts = slices.DeleteFunc(slices.Clone(drafts), func(d *draft) bool {
		return !d.newSource.Exists() && !importcheck.RemovesForGood(d.move)
	})
	if len(drafts) == 0 {
		return nil
	}
	head, err := loadProgram(ctx, proposal.Head, drafts)
	if err != nil {
		return err
	}
	code := impact.Code{Head: head, Base: proposal.Base, Changed: proposal.Changed}
	err = parallel.Each(ctx, len(drafts), parallel.Cores, func(_, i int) error {
		if drafts[i].code = code; !drafts[i].newSource.Exists() {
			return nil
		}
		return judge(ctx, code, proposal.Head, drafts[i])
	})
	if err != nil {
		return err
	}
	return checkImports(ctx, importcheck.Checker{Resolver: resolver, Memory: a.memory, Code: code}, drafts)
}

// loadProgram reads the code that any of the drafts governs.
func loadProgram(ctx context.Context, from tree.Tree, drafts []*draft) (*program.Program, error) {
	scope := program.Scope{Governs: func(path string) bool {
		return slices.ContainsFunc(drafts, func(d *draft) bool { return d.governs == nil || d.governs(path) })
	}}
	for _, d := range drafts {
		scope.SDKFolders = append(scope.SDKFolders, d.newSource.GeneratedPackages()...)
	}
	return program.Load(ctx, from, scope)
}

// checkImports adds to the drafts the imports that fail because of what else is, or is not, installed.
func checkImports(ctx context.Context, checker importcheck.Checker, drafts []*draft) error {
	upgrades := make([]importcheck.Upgrade, len(drafts))
	for i, d := range drafts {
		upgrades[i] = importcheck.Upgrade{
			Move: d.move, Old: d.oldSource, New: d.newSource, Files: d.Files, CoreNeeds: d.coreNeeds,
			Governs: d.governs, Ignores: d.ignores, Installs: d.installs,
		}
	}
	results, err := checker.Check(ctx, upgrades)
	for i, found := range results {
		drafts[i].addFindings(found.Findings...)
		drafts[i].addProblems(found.Problems...)
		drafts[i].Notices = append(drafts[i].Notices, found.Notices...)
	}
	return err
}

// judge adds to one upgrade the uses that the code makes of its new release, and
// any fixes that it asks for. head is the tree that the code was loaded from.
func (a *Analyzer) judge(ctx context.Context, code impact.Code, head tree.Tree, d *draft) error {
	giveBack, err := a.memory.Take(ctx, memoryToJudge(code.Head, d))
	if err != nil {
		return err
	}
	defer giveBack()
	// Where the releases have to be opened again, only the modules that the program touches are read.
	pair, err := a.comparer.Open(ctx, d.oldSource, d.newSource)
	if err != nil {
		return err
	}
	defer pair.Close()
	return d.judgeOn(ctx, code, head, pair)
}

func (d *draft) judgeOn(ctx context.Context, code impact.Code, head tree.Tree, pair *release.Pair) error {
	d.repository = pair.New.Metadata.Repository
	oldAPI, newAPI := pair.APIs()
	oldAPI = cmp.Or(oldAPI, newAPI) // a package that is added has only the one release

	modules, err := d.addUses(ctx, code, oldAPI, newAPI)
	if err != nil {
		return err
	}
	d.coreNeeds = importcheck.NewCoreNeeds(d.move, oldAPI, newAPI, modules)
	if err := cmp.Or(oldAPI.Err(), newAPI.Err()); err != nil {
		d.addError(err)
		return nil
	}
	return d.proposeFixes(ctx, code, head, oldAPI, newAPI)
}

// addUses judges the code on two APIs. It returns the SDK's modules that the code reaches.
func (d *draft) addUses(ctx context.Context, code impact.Code, oldAPI, newAPI *sdk.API) (modules []string, err error) {
	judged, err := impact.Judge(ctx, code, impact.Upgrade{
		Old: oldAPI, New: newAPI, Findings: d.Findings, Governs: d.governs, Ignores: d.ignores, Installs: d.installs,
		AllDeprecations: d.allDeprecations,
	})
	if err != nil {
		return nil, err
	}
	for i, uses := range judged.Uses {
		// Appended, since pins-conflict already has its lines in the dependency files.
		d.Findings[i].Uses = append(d.Findings[i].Uses, uses...)
	}
	d.addFindings(judged.Findings...)
	d.addProblems(judged.Problems...)
	d.Notices = append(d.Notices, judged.Notices...)
	d.CodeSearched, d.FilesSearched, d.Used, d.Projects = true, judged.FilesSearched, judged.Used, judged.Projects
	d.declared = judged.Declared
	return judged.Modules, nil
}
