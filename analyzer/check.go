package analyzer

import (
	"context"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/release/notes"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/settings"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// One comparison uses every core for most of its time, and a second fills the gaps.
const comparisonsAtOnce = 2

// Repository decides which private indexes may serve a proposal.
type Repository = index.Repository

// Proposal is a pull request, or a work tree set against a branch.
type Proposal struct {
	Repository Repository
	// Base is the merge base.
	Base, Head tree.Tree
	// Policy is the base branch's tip, which the settings are read from. Nil means Base.
	Policy tree.Tree
	// Changed lists every path that differs, with both names of a renamed file.
	Changed []string
	// Patches holds the hunks of a unified diff for any of those paths, as GitHub
	// lists them. They save reading files, and never change the result.
	Patches map[string]string
	// Fresh asks the index afresh, past any cache on the way.
	Fresh bool
	// GitHub may be used to read release notes, if they are asked of the API that issued it.
	GitHub notes.Credentials
}

// Result is a finished report, and the settings that say what to do with it.
type Result struct {
	Report   report.Report
	Settings settings.Settings

	// searches are the upgrades that FindUnaffected can look below.
	searches []earlierSearch
}

// MayMatter reports whether Check needs to read the trees at all.
// It needs only Changed and Patches.
func (p Proposal) MayMatter() bool {
	return manifest.MayMatter(p.Changed, p.Patches) || settings.AreAmong(p.Changed)
}

// Check finds and judges every upgrade in a proposal. It fails only if a tree
// cannot be reached or ctx ends; any other fault is a Problem in the report.
func (a *Analyzer) Check(ctx context.Context, proposal Proposal) (Result, error) {
	return a.check(ctx, proposal, a.findUsesAndFixes)
}

func (a *Analyzer) check(ctx context.Context, proposal Proposal, search search) (Result, error) {
	if !proposal.MayMatter() {
		return Result{Report: finish(report.Report{}, nil), Settings: settings.Default()}, nil
	}

	// 1. Read the settings. The proposal's own do not apply to it.
	if proposal.Policy == nil {
		proposal.Policy = proposal.Base
	}
	chosen, mistakes, err := settings.Read(ctx, proposal.Policy)
	if err != nil {
		return Result{}, err
	}
	notices, err := settings.NewMistakes(ctx, proposal.Head, proposal.Changed)
	if err != nil {
		return Result{}, err
	}

	// 2. Find what moves: in the dependency files, and through what those install.
	found, err := findMoves(ctx, proposal, chosen)
	if err != nil {
		return Result{}, err
	}
	resolver := &upgrade.Resolver{
		Indexes: a.indexes, Repository: proposal.Repository, Fresh: proposal.Fresh,
		Base: proposal.Base, Head: proposal.Head,
	}
	declared := slices.DeleteFunc(found.Moves, func(move manifest.Move) bool { return move.ByLockOnly && resolver.IsOutOfReach(ctx, move) })
	moves, err := resolver.Complete(ctx, declared, chosen.Watches)
	if err != nil {
		return Result{}, err
	}

	// 3. Fetch the two releases of each, and the code.
	drafts := make([]*draft, len(moves))
	for i, move := range moves {
		drafts[i] = newDraft(move, chosen)
		defer drafts[i].close()
	}
	if err := a.fetch(ctx, resolver, proposal.Head, moves, drafts); err != nil {
		return Result{}, err
	}

	// 4. Compare them.
	err = parallel.Each(ctx, len(drafts), comparisonsAtOnce, func(_, i int) error {
		a.compare(ctx, drafts[i])
		return ctx.Err()
	})
	if err != nil {
		return Result{}, err
	}
	drafts = mergeRepeats(slices.DeleteFunc(drafts, (*draft).installsNothingNew))

	// 5. Judge the head's code on each new release.
	if err := search(ctx, proposal, resolver, drafts); err != nil {
		return Result{}, err
	}
	drafts = slices.DeleteFunc(drafts, (*draft).leavesNothingBehind)
	for _, d := range drafts {
		d.leaveOutIgnored(chosen)
		d.addProblems(mistakes...)
	}
	finished := finish(report.Report{Problems: found.Problems, Notices: notices, NotExamined: found.NotExamined}, drafts)
	return Result{Report: finished, Settings: chosen, searches: earlierSearches(drafts)}, nil
}

// findMoves compares the two trees' dependency files, but for those that the
// settings ignore.
func findMoves(ctx context.Context, proposal Proposal, chosen settings.Settings) (manifest.Result, error) {
	trees := manifest.Proposal{Base: proposal.Base, Head: proposal.Head, Changed: proposal.Changed, Patches: proposal.Patches}
	found, err := manifest.Compare(ctx, trees, chosen)
	isHeeded := func(place report.Location) bool { return !chosen.IgnoresPath(place.Path) }
	found.Moves = slices.DeleteFunc(found.Moves, func(move manifest.Move) bool {
		return len(move.DeclaredIn) > 0 && !slices.ContainsFunc(move.DeclaredIn, isHeeded)
	})
	found.Problems = slices.DeleteFunc(found.Problems, func(problem report.Problem) bool { return chosen.IgnoresPath(problem.Path) })
	found.NotExamined = slices.DeleteFunc(found.NotExamined, func(other report.OtherProvider) bool { return chosen.IgnoresPath(other.Path) })
	return found, err
}
