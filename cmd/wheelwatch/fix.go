package main

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/fix"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/templates"
)

// patchContext is git's own default.
const patchContext = 3

type fixCommand struct {
	Releases    []string `arg:"" optional:"" name:"release" help:"With --code: PACKAGE OLD NEW, where NEW may be \"latest\", or OLD_FILE NEW_FILE, as for diff."`
	Base        string   `placeholder:"REF" help:"Mend what this work tree's upgrades break, since it left this branch."`
	Code        string   `placeholder:"DIR" help:"Mend this folder, for the two releases given."`
	UnsafeFixes bool     `help:"Also make the fixes that a person should read."`
	Deprecated  bool     `help:"Also move off deprecated names that have a safe successor."`
	Diff        bool     `help:"Print a patch, and write nothing."`
	analyzerFlags
}

// Help is shown by kong.
func (*fixCommand) Help() string {
	return `A safe fix gives the same resources the same settings. The exit status is 0 if
no broken line is left, 1 if one is, and 2 on an error.

Examples:

  wheelwatch fix --base origin/main
  wheelwatch fix pulumi-aws 6.83.0 latest --code infra --diff
  wheelwatch fix old.whl new.whl --code . --unsafe-fixes`
}

var errFixUsage = errors.New("fix takes either --base REF, or --code DIR with PACKAGE OLD NEW or OLD_FILE NEW_FILE")

// Validate is called by kong.
func (c *fixCommand) Validate() error {
	isForBranch := c.Base != "" && c.Code == "" && len(c.Releases) == 0
	isForFolder := c.Base == "" && c.Code != "" && (len(c.Releases) == 2 || len(c.Releases) == 3)
	if !isForBranch && !isForFolder {
		return errFixUsage
	}
	return nil
}

// Run mends the code, and says what is left.
func (c *fixCommand) Run(ctx context.Context) error {
	mending, folder, err := c.mend(ctx)
	if err != nil {
		return err
	}
	screen, account := terminal(folder), os.Stdout
	if c.Diff {
		screen, account = templates.Terminal{CodeDir: folder}, os.Stderr
		_, err = io.WriteString(os.Stdout, fix.Patch(mending.Files, patchContext))
	} else {
		err = fix.Write(folder, mending.Files)
	}
	if err != nil {
		return err
	}
	if err := writeText(account, templates.MendingText(&mending, !c.Diff, screen)); err != nil {
		return err
	}
	switch {
	case slices.ContainsFunc(mending.Left.AllUses(), report.Use.IsHit):
		return errFailingVerdict
	case mending.Left.Earns(report.NotChecked):
		return errors.New("not everything could be checked, so broken lines may be left")
	default:
		return nil
	}
}

// mend also returns the folder that the paths of the edited files start from.
func (c *fixCommand) mend(ctx context.Context) (mending report.Mending, folder string, err error) {
	mender, err := c.newAnalyzer(downloadProgress())
	if err != nil {
		return mending, "", err
	}
	options := fix.Options{Unsafe: c.UnsafeFixes, Deprecated: c.Deprecated}
	if c.Base != "" {
		checkout, err := tree.OpenCheckout(ctx, ".", c.Base)
		if err != nil {
			return mending, "", err
		}
		proposal := analyzer.Proposal{Base: checkout.Base, Head: checkout.Work, Policy: checkout.Tip, Changed: checkout.Changed}
		mending, err = mender.Fix(ctx, proposal, options)
		return mending, fromHere(checkout.Root), err
	}
	code, err := codeFolder(c.Code)
	if err != nil {
		return mending, "", err
	}
	if given := c.Releases; len(given) == 3 {
		mending, err = mender.FixVersions(ctx, given[0], given[1], given[2], code, options)
		return mending, c.Code, err
	}
	oldSource, newSource, err := findBoth(ctx, c.Releases[0], c.Releases[1], errFixUsage)
	if err != nil {
		return mending, "", err
	}
	mending, err = mender.FixFiles(ctx, oldSource, newSource, code, options)
	return mending, c.Code, err
}
