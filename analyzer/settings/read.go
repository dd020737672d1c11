package settings

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// misspeltPath is not read, which its author would otherwise never learn.
const misspeltPath = ".github/wheelwatch.yaml"

// AreAmong reports whether one of the paths is the settings file, or is meant to be.
func AreAmong(paths []string) bool {
	return slices.Contains(paths, Path) || slices.Contains(paths, misspeltPath)
}

// Read returns a tree's settings and the mistakes in them. An error means that
// the tree could not be reached.
func Read(ctx context.Context, from tree.Tree) (chosen Settings, mistakes []report.Problem, err error) {
	files, err := from.Read(ctx, []string{Path})
	switch {
	case err != nil:
		return Default(), nil, err
	case errors.Is(files[0].Err, fs.ErrNotExist):
		return Default(), nil, nil
	case files[0].Err != nil:
		return Default(), []report.Problem{{Path: Path, Message: files[0].Err.Error()}}, nil //nolint:nilerr // it is the Problem
	}
	var known []report.RuleID
	for _, rule := range rules.All() {
		known = append(known, rule.ID)
	}
	chosen, mistakes = Parse(files[0].Data, known)
	return chosen, mistakes, nil
}

// NewMistakes finds the mistakes in settings that a pull request changes. They
// do not apply until it is merged, but this is when to mend them.
func NewMistakes(ctx context.Context, head tree.Tree, changed []string) ([]report.Problem, error) {
	if slices.Contains(changed, Path) {
		_, mistakes, err := Read(ctx, head)
		return mistakes, err
	}
	if !slices.Contains(changed, misspeltPath) {
		return nil, nil
	}
	files, err := head.Read(ctx, []string{misspeltPath})
	if err != nil || errors.Is(files[0].Err, fs.ErrNotExist) {
		return nil, err
	}
	return []report.Problem{{Path: misspeltPath, Message: "this file is not read; name it " + Path}}, nil
}
