package main

import (
	"context"
	"os"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/bot/action"
)

type actionCommand struct {
	Comment bool `default:"true" negatable:"" help:"Keep one comment on the pull request up to date."`
	failFlags
	notesFlags
	analyzerFlags
}

// Help is shown by kong.
func (*actionCommand) Help() string {
	return `It runs in a workflow on pull_request or merge_group, in a checkout with
fetch-depth: 2, and comments with GITHUB_TOKEN. It exits as check does.`
}

// Run checks the pull request or merge group that started the workflow.
func (c *actionCommand) Run(ctx context.Context) error {
	runner, err := action.ReadRunner(os.Getenv)
	if err != nil {
		return err
	}
	c.notes = c.notesOptions(os.Getenv, os.Stderr)
	checker, err := c.newAnalyzer(nil)
	if err != nil {
		return err
	}
	fails, err := action.Run(ctx, action.Options{
		Runner: runner, Analyzer: checker, Comment: c.Comment, Log: os.Stdout,
		Fails: func(result *analyzer.Result) bool { return c.fails(&result.Report, result.Settings.FailOn()) },
	})
	if err == nil && fails {
		return errFailingVerdict
	}
	return err
}
