package analyzer

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/settings"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// upgradesAtOnce lets some upgrades download while another is compared.
const upgradesAtOnce = 4

// misspeltSettings is not read, which its author would otherwise never learn.
const misspeltSettings = ".github/wheelwatch.yaml"

// Repository decides which private indexes may serve a change.
type Repository = index.Repository

// Change is a pull request, or a work tree set against a branch.
type Change struct {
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

// Result is a settled report, and the settings that say what to do with it.
type Result struct {
	Report   report.Report
	Settings settings.Settings
}

// MayMatter reports whether Check needs to read the trees at all.
func MayMatter(changed []string) bool {
	return manifest.MayMatter(changed) || slices.Contains(changed, settings.Path) || slices.Contains(changed, misspeltSettings)
}

// Check finds and judges every upgrade in a change. It fails only if a tree
// cannot be reached or ctx ends; any other fault is a Problem in the report.
func (a *Analyzer) Check(ctx context.Context, change Change) (Result, error) {
	result := Result{Settings: settings.Default()}
	if MayMatter(change.Changed) {
		if err := a.check(ctx, change, &result); err != nil {
			return Result{}, err
		}
	}
	result.Report.Settle()
	return result, nil
}

func (a *Analyzer) check(ctx context.Context, change Change, result *Result) error {
	if change.Policy == nil {
		change.Policy = change.Base
	}
	var mistakes []report.Problem
	var err error
	if result.Settings, mistakes, err = readSettings(ctx, change.Policy); err != nil {
		return err
	}
	if result.Report.Notices, err = reviewSettings(ctx, change); err != nil {
		return err
	}

	found, err := manifest.Compare(ctx, change.Base, change.Head, change.Changed, result.Settings.Watches)
	if err != nil {
		return err
	}
	ignored := result.Settings.IgnoresPath
	result.Report.Problems = slices.DeleteFunc(found.Problems, func(problem report.Problem) bool { return ignored(problem.Path) })
	moves := slices.DeleteFunc(found.Moves, func(move manifest.Move) bool {
		return len(move.DeclaredIn) > 0 &&
			!slices.ContainsFunc(move.DeclaredIn, func(place report.Location) bool { return !ignored(place.Path) })
	})

	listings := newListings(change.Repository, change.Fresh)
	examinations := make([]*examination, len(moves))
	for i, move := range moves {
		examinations[i] = a.newExamination(move, listings)
		examinations[i].governs = func(path string) bool { return move.Governs(path) && !ignored(path) }
		defer examinations[i].release()
	}
	err = parallel.Each(ctx, len(moves), upgradesAtOnce, func(_, i int) error { return examinations[i].run(ctx) })
	if err != nil {
		return err
	}

	var subjects []*subject
	for _, examined := range examinations {
		if examined.isNews() {
			subjects = append(subjects, &examined.subject)
		}
	}
	subjects = mergeRepeats(subjects)
	for _, subject := range subjects {
		subject.leaveOutIgnored(result.Settings)
		subject.addProblems(mistakes)
	}
	if err := a.findUses(ctx, change.Base, change.Head, subjects); err != nil {
		return err
	}
	for _, subject := range subjects {
		result.Report.Upgrades = append(result.Report.Upgrades, subject.finish())
	}
	return nil
}

// reviewSettings finds mistakes in the change's own settings. They do not apply
// yet, but this is when to mend them.
func reviewSettings(ctx context.Context, change Change) ([]report.Problem, error) {
	if slices.Contains(change.Changed, settings.Path) {
		_, mistakes, err := readSettings(ctx, change.Head)
		return mistakes, err
	}
	if !slices.Contains(change.Changed, misspeltSettings) {
		return nil, nil
	}
	files, err := change.Head.Read(ctx, []string{misspeltSettings})
	if err != nil || errors.Is(files[0].Err, fs.ErrNotExist) {
		return nil, err
	}
	return []report.Problem{{Path: misspeltSettings, Message: "this file is not read; name it " + settings.Path}}, nil
}

func readSettings(ctx context.Context, from tree.Tree) (settings.Settings, []report.Problem, error) {
	files, err := from.Read(ctx, []string{settings.Path})
	switch {
	case err != nil:
		return settings.Default(), nil, err
	case errors.Is(files[0].Err, fs.ErrNotExist):
		return settings.Default(), nil, nil
	case files[0].Err != nil:
		return settings.Default(), []report.Problem{{Path: settings.Path, Message: files[0].Err.Error()}}, nil //nolint:nilerr // it is the Problem
	}
	var known []report.RuleID
	for _, rule := range rules.All() {
		known = append(known, rule.ID)
	}
	parsed, mistakes := settings.Parse(files[0].Data, known)
	return parsed, mistakes, nil
}
