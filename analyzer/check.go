package analyzer

import (
	"context"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/settings"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// upgradesAtOnce lets some upgrades download while another is compared.
const upgradesAtOnce = 4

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
	// Fresh asks the index afresh, past any cache on the way.
	Fresh bool
}

// Result is a finished report, and the settings that say what to do with it.
type Result struct {
	Report   report.Report
	Settings settings.Settings
}

// MayMatter reports whether Check needs to read the trees at all.
func MayMatter(changed []string) bool {
	return manifest.MayMatter(changed) || settings.AreAmong(changed)
}

// Check finds and judges every upgrade in a proposal. It fails only if a tree
// cannot be reached or ctx ends; any other fault is a Problem in the report.
func (a *Analyzer) Check(ctx context.Context, proposal Proposal) (Result, error) {
	if !MayMatter(proposal.Changed) {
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

	// 2. Find the dependencies that move.
	moves, problems, err := findMoves(ctx, proposal, chosen)
	if err != nil {
		return Result{}, err
	}

	// 3. Fetch and compare the two releases of each.
	resolver := &upgrade.Resolver{Indexes: a.indexes, Repository: proposal.Repository, Fresh: proposal.Fresh}
	drafts := make([]*draft, len(moves))
	for i, move := range moves {
		drafts[i] = &draft{
			Upgrade: report.Upgrade{Package: move.Package, DeclaredIn: move.DeclaredIn},
			governs: move.Governs, ignores: chosen.IgnoresPath,
		}
		defer drafts[i].close()
	}
	err = parallel.Each(ctx, len(moves), upgradesAtOnce, func(_, i int) error {
		a.compare(ctx, drafts[i], resolver.Resolve(ctx, moves[i]))
		return ctx.Err()
	})
	if err != nil {
		return Result{}, err
	}
	drafts = mergeRepeats(slices.DeleteFunc(drafts, (*draft).installsNothingNew))
	for _, d := range drafts {
		d.leaveOutIgnored(chosen)
		d.addProblems(mistakes...)
	}

	// 4. Find what the findings touch in the repository.
	if err := a.findUses(ctx, proposal, drafts); err != nil {
		return Result{}, err
	}
	return Result{Report: finish(report.Report{Problems: problems, Notices: notices}, drafts), Settings: chosen}, nil
}

// findMoves compares the two trees' dependency files, but for those that the
// settings ignore.
func findMoves(ctx context.Context, proposal Proposal, chosen settings.Settings) ([]manifest.Move, []report.Problem, error) {
	found, err := manifest.Compare(ctx, proposal.Base, proposal.Head, proposal.Changed, chosen.Watches)
	if err != nil {
		return nil, nil, err
	}
	isHeeded := func(place report.Location) bool { return !chosen.IgnoresPath(place.Path) }
	moves := slices.DeleteFunc(found.Moves, func(move manifest.Move) bool {
		return len(move.DeclaredIn) > 0 && !slices.ContainsFunc(move.DeclaredIn, isHeeded)
	})
	problems := slices.DeleteFunc(found.Problems, func(problem report.Problem) bool { return chosen.IgnoresPath(problem.Path) })
	return moves, problems, nil
}
