package main

import (
	"context"
	"os"

	"github.com/schollz/progressbar/v3"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/templates"
)

type planCommand struct {
	Packages []string `arg:"" optional:"" name:"package" help:"The packages to plan (default: every provider)."`
	Format   format   `default:"text" enum:"text, markdown, json" help:"One of ${enum}."`
	analyzerFlags
}

// Help is shown by kong.
func (*planCommand) Help() string {
	return `For each provider it gives the version in use, the newest, and the newest that
breaks no line. It changes no file.

Examples:

  wheelwatch plan
  wheelwatch plan pulumi-aws --format markdown`
}

// Run plans the upgrades of the repository that the current folder is in.
func (c *planCommand) Run(ctx context.Context) error {
	// Outside git, or before the first commit, the current folder is the repository.
	repository, root := tree.Dir("."), "."
	if checkout, err := tree.OpenCheckout(ctx, ".", "HEAD"); err == nil {
		repository, root = checkout.Work, fromHere(checkout.Root)
	}
	planner, err := c.newAnalyzer(nil)
	if err != nil {
		return err
	}
	progress := progressbar.NewOptions(-1,
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(isTerminal(os.Stderr)),
		progressbar.OptionSetDescription("Reading the repository"), progressbar.OptionClearOnFinish())
	plan, err := planner.Plan(ctx, repository, analyzer.PlanOptions{
		Packages: c.Packages,
		Looking:  func(name, version string) { progress.Describe("Reading " + name + " " + version) },
	})
	_ = progress.Finish()
	if err != nil {
		return err
	}
	switch c.Format {
	case formatJSON:
		return writeJSON(os.Stdout, plan)
	case formatMarkdown:
		return writeText(os.Stdout, templates.PlanMarkdown(&plan))
	default:
		return writeText(os.Stdout, templates.PlanText(&plan, terminal(root)))
	}
}
