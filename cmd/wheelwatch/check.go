package main

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// unaffectedTimeout is how long the output waits for the newest release that breaks nothing.
const unaffectedTimeout = 5 * time.Second

type checkCommand struct {
	Base string `required:"" placeholder:"REF" help:"The branch that this work would merge into."`
	outputFlags
	notesFlags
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
	c.notes = c.notesOptions(os.Getenv, os.Stderr)
	checker, err := c.newAnalyzer(downloadProgress())
	if err != nil {
		return err
	}
	proposal := analyzer.Proposal{Base: checkout.Base, Head: checkout.Work, Policy: checkout.Tip, Changed: checkout.Changed}
	result, err := checker.Check(ctx, proposal)
	if err != nil {
		return err
	}
	if c.Format == formatMarkdown {
		// The comment is written once, so it waits for this advice only briefly.
		briefly, cancel := context.WithTimeout(ctx, unaffectedTimeout)
		defer cancel()
		checker.FindUnaffected(briefly, proposal, &result)
	}
	result.Report.FixArguments = []string{"--base", c.Base}
	return c.write(output{
		report: &result.Report, codeDir: fromHere(checkout.Root), failing: result.Settings.FailOn(),
		open: func(upgrade *report.Upgrade) (releases, error) { return checker.OpenReleases(ctx, proposal, upgrade) },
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
