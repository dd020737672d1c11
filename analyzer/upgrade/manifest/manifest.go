package manifest

import (
	"context"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// Result is what a proposal does to the watched packages.
type Result struct {
	Moves []Move
	// Problems are what was not read and could be hiding a move.
	Problems []report.Problem
}

// MayMatter reports whether any of the paths could be a dependency file.
func MayMatter(changed []string) bool {
	return slices.ContainsFunc(changed, func(name string) bool { return formatOf(name) != nil || mayBeRequirements(name) })
}

// Compare finds the watched packages that differ between base and head.
// Changed lists every path that differs, with both names of a renamed file.
// Watched is given normalised names. An error means that a tree could not be
// reached.
func Compare(ctx context.Context, base, head tree.Tree, changed []string, watched func(name string) bool) (Result, error) {
	files := newReader(base, head, changed, watched)
	if matters, err := files.readAroundChanged(ctx); err != nil || !matters {
		return Result{}, err
	}

	work := new(budget)
	baseFiles, headFiles := blankUnreadable(files.base, files.head)
	baseResolved, headResolved := resolve(baseFiles, files.layout, work), resolve(headFiles, files.layout, work)

	moves := compare(baseResolved, headResolved, work)

	problems := problemFinder{base: files.base, head: files.head, changed: files.changed}
	if work.isSpent() {
		problems.addTooMuchWork()
		return Result{Problems: problems.found}, nil
	}
	problems.check(baseResolved, headResolved)
	return Result{Moves: moves, Problems: problems.found}, nil
}

// Environments lists the environments of one tree that hold a watched package,
// by folder. The problems are the files that name one and cannot be read.
func Environments(ctx context.Context, from tree.Tree, watched func(name string) bool) ([]*Environment, []report.Problem, error) {
	files := newReader(from, from, nil, watched)
	if err := files.readAll(ctx); err != nil {
		return nil, nil, err
	}
	work := new(budget)
	resolved := resolve(files.head, files.layout, work)

	// With no base to compare with, every file is as good as new.
	problems := problemFinder{head: files.head, changed: files.requested}
	if work.isSpent() {
		problems.addTooMuchWork()
		return nil, problems.found, nil
	}
	problems.check(&resolution{}, resolved)

	var environments []*Environment
	for _, folder := range sortedKeys(resolved.environments) {
		if environment := resolved.environments[folder]; len(environment.Packages) > 0 {
			environments = append(environments, environment)
		}
	}
	return environments, problems.found, nil
}
