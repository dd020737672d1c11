package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

type checkCommand struct {
	Base string `required:"" placeholder:"REF" help:"The branch that this work would merge into."`
	outputFlags
	analyzerFlags
}

// Help is shown by kong.
func (*checkCommand) Help() string {
	return `Compares the work tree, uncommitted changes included, with its merge base.
Settings come from REF's .github/wheelwatch.yml.

Examples:

  wheelwatch check --base origin/main
  wheelwatch check --base HEAD --format markdown`
}

// Run does for a work tree what the bot does for a pull request.
func (c *checkCommand) Run(ctx context.Context) error {
	checkout, err := tree.OpenCheckout(ctx, ".", c.Base)
	if err != nil {
		return err
	}
	checker, err := c.newAnalyzer(downloadProgress())
	if err != nil {
		return err
	}
	result, err := checker.Check(ctx, analyzer.Proposal{
		Base: checkout.Base, Head: checkout.Work, Policy: checkout.Tip, Changed: checkout.Changed,
	})
	if err != nil {
		return err
	}
	return c.write(output{
		report: &result.Report, codeDir: fromHere(checkout.Root), failing: result.Settings.FailOn(), open: reopener(ctx, checker),
	})
}

// fromHere shortens a path to one from the current folder, where it can.
func fromHere(path string) string {
	here, _ := os.Getwd()
	here, _ = filepath.EvalSymlinks(here)
	if relative, err := filepath.Rel(here, path); err == nil {
		return relative
	}
	return path
}
