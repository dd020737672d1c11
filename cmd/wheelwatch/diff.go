package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

type diffCommand struct {
	Releases []string `arg:"" name:"release" help:"PACKAGE OLD NEW for two versions from the index, where NEW may be \"latest\", or OLD_FILE NEW_FILE for two wheels, sdists or folders of source."`
	Code     string   `placeholder:"DIR" help:"Also find the lines of this folder that the upgrade breaks."`
	outputFlags
	notesFlags
	analyzerFlags
}

// Help is shown by kong.
func (*diffCommand) Help() string {
	return `Examples:

  wheelwatch diff pulumi-linode 5.3.0 5.4.0
  wheelwatch diff pulumi-aws 6.83.0 latest --code infra
  wheelwatch diff old/sdks/acme sdks/acme
  wheelwatch diff old.whl new.whl --format html > diff.html`
}

// Run compares the two releases.
func (c *diffCommand) Run(ctx context.Context) error {
	var code tree.Tree
	if c.Code != "" {
		var err error
		if code, err = codeFolder(c.Code); err != nil {
			return err
		}
	}
	c.notes = c.notesOptions(os.Getenv, os.Stderr)
	checker, err := c.newAnalyzer(downloadProgress())
	if err != nil {
		return err
	}
	var result report.Report
	out := output{report: &result, codeDir: c.Code, failing: report.FailingVerdicts}
	switch given := c.Releases; len(given) {
	case 2:
		var oldSource, newSource release.Source
		if oldSource, newSource, err = findBoth(ctx, given[0], given[1], errDiffUsage); err != nil {
			return err
		}
		out.open = func(*report.Upgrade) (releases, error) { return release.OpenPair(ctx, oldSource, newSource) }
		result, err = checker.DiffFiles(ctx, oldSource, newSource, code)
	case 3:
		out.open = func(upgrade *report.Upgrade) (releases, error) {
			return checker.OpenReleases(ctx, analyzer.Proposal{}, upgrade)
		}
		result, err = checker.DiffVersions(ctx, given[0], given[1], given[2], code)
	default:
		err = errDiffUsage
	}
	if err != nil {
		return err
	}
	result.FixArguments = append(slices.Clone(c.Releases), "--code", c.Code)
	return c.write(out)
}

func codeFolder(path string) (tree.Tree, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("--code: %s is not a folder", path)
	}
	return tree.Dir(path), nil
}

var errDiffUsage = errors.New("diff takes PACKAGE OLD NEW, or OLD_FILE NEW_FILE")

// findBoth takes the user's paths for two wheels, sdists or folders.
func findBoth(ctx context.Context, oldPath, newPath string, usage error) (oldSource, newSource release.Source, err error) {
	if oldSource, err = release.Find(ctx, oldPath); err == nil {
		newSource, err = release.Find(ctx, newPath)
	}
	if errors.Is(err, release.ErrNotThere) {
		err = fmt.Errorf("%w; %w", err, usage)
	}
	return oldSource, newSource, err
}
