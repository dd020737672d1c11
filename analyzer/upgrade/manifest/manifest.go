package manifest

import (
	"context"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/coverage"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// Proposal is the two trees to compare.
type Proposal struct {
	Base, Head tree.Tree
	// Changed lists every path that differs, with both names of a renamed file.
	// A submodule that moved, and whose files are not at hand, ends in a slash.
	Changed []string
	// Patches holds the hunks of a unified diff for any of those paths. They
	// save reading files, and never change the result.
	Patches map[string]string
}

// Watchlist says which packages are reviewed. It is given normalised names.
type Watchlist interface {
	// Watches reports whether a package is reviewed on the strength of its name.
	Watches(name string) bool
	// Ignores reports whether it is left out, whatever a lock says of it.
	Ignores(name string) bool
}

// Result is what a proposal does to the watched packages.
type Result struct {
	Moves []Move
	// Problems are what was not read and could be hiding a move.
	Problems []report.Problem
	// NotExamined are the providers that move in projects of other languages.
	NotExamined []report.OtherProvider
}

// Compare finds the watched packages that differ between base and head. An error
// means that a tree could not be reached.
func Compare(ctx context.Context, proposal Proposal, watchlist Watchlist) (Result, error) {
	files := newReader(proposal, watchlist)
	matters, err := files.readAroundChanged(ctx)
	if err != nil {
		return Result{}, err
	}
	result := Result{NotExamined: otherProviderMoves(files.base, files.head)}
	if !matters {
		return result, nil
	}

	work := new(budget)
	baseFiles, headFiles := standInForUnreadable(files.base, files.head)
	base, head := resolve(baseFiles, files.layout, work), resolve(headFiles, files.layout, work)

	moves := slices.DeleteFunc(compare(base, head, work), head.staysInRepository)
	moves = append(moves, compareVirtualenvs(base, head, work)...)
	moves = append(moves, compareRelocations(files.relocations, moves, base, head, work)...)
	undeclared, err := files.undeclaredSDKMoves(ctx, head)
	if err != nil {
		return Result{}, err
	}
	moves = append(moves, undeclared...)
	if err := files.dropLookalikes(ctx, base, head); err != nil {
		return Result{}, err
	}

	gaps := gapFinder{base: files.base, head: files.head, changed: files.changed}
	if work.isSpent() {
		gaps.addTooMuchWork()
	} else {
		generatedMoves, generatedGaps := compareGeneratedPackages(base, head, moves, files.watches)
		moves = append(moves, generatedMoves...)
		gaps.found = generatedGaps
		gaps.checkFiles(base, head)
		gaps.checkMentions(moves, func(name string) bool { return files.watches(name) && !head.isOwnProject(name) })
		result.Moves = slices.DeleteFunc(moves, func(move Move) bool { return move.LeavesCoreOpen() && !move.mayShutOutProvider() })
	}
	if err := files.settleAbsences(ctx, result.Moves, head); err != nil {
		return Result{}, err
	}
	for i, move := range result.Moves {
		isKeptSDK := files.layout.generatedSDKs[move.New.Folder()] || files.layout.sdkPackages[move.New.Folder()]
		result.Moves[i].ByLockOnly = !watchlist.Watches(move.Package) && !isKeptSDK
	}
	result.Problems = coverage.Problems(gaps.found)
	return result, nil
}

// Environments lists the environments of one tree that hold a watched package,
// by folder. The problems are the files that name one and cannot be read.
func Environments(ctx context.Context, from tree.Tree, watchlist Watchlist) ([]*Environment, []report.Problem, error) {
	files := newReader(Proposal{Base: from, Head: from}, watchlist)
	if err := files.readAll(ctx); err != nil {
		return nil, nil, err
	}
	work := new(budget)
	resolved := resolve(files.head, files.layout, work)

	// With no base to compare with, every file is as good as new.
	gaps := gapFinder{head: files.head, changed: files.requested}
	if work.isSpent() {
		gaps.addTooMuchWork()
		return nil, coverage.Problems(gaps.found), nil
	}
	gaps.checkFiles(&resolution{}, resolved)

	var environments []*Environment
	for _, folder := range sortedKeys(resolved.environments) {
		if environment := resolved.environments[folder]; len(environment.Packages) > 0 {
			environments = append(environments, environment)
		}
	}
	return environments, coverage.Problems(gaps.found), nil
}
