package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/fix"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
	"github.com/wheelwatch/wheelwatch/templates"
)

// tell plays the story. With no program there is nothing to plan or to fix, so only the bot's acts are played.
func (s story) tell(ctx context.Context, stage *stage, out io.Writer) (*githubtest.Pull, error) {
	hasProgram := s.program != ""
	if hasProgram {
		fmt.Fprintf(out, "==> A repository pins %s %s. This is its %s:\n\n%s\n", s.name, s.old, programPath, s.program)
		if err := s.plan(ctx, stage, out); err != nil {
			return nil, err
		}
	}

	fmt.Fprintf(out, "==> A pull request upgrades %s from %s to %s. wheelwatch comments:\n\n", s.name, s.old, s.new)
	repo := stage.github.Install("acme").CreateRepo("infra", githubtest.Files(s.repository(s.old)))
	pull := repo.OpenPull(githubtest.Files(s.repository(s.new)))
	if err := showAnswer(ctx, stage, pull, out); err != nil {
		return nil, err
	}

	if hasProgram {
		mended, err := s.fix(ctx, stage, out)
		if err != nil {
			return nil, err
		}
		fmt.Fprint(out, "==> The fix is pushed. wheelwatch edits its comment:\n\n")
		pull.Push(mended)
		if err := showAnswer(ctx, stage, pull, out); err != nil {
			return nil, err
		}
	}
	return pull, recheck(ctx, stage, pull, out)
}

func (s story) plan(ctx context.Context, stage *stage, out io.Writer) error {
	plan, err := stage.analyzer.Plan(ctx, s.repository(s.old), analyzer.PlanOptions{})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "==> How far can it go?\n\n$ wheelwatch plan\n%s\n", templates.PlanText(&plan, templates.Terminal{}))
	return nil
}

// fix returns the files that the command edits on the pull request's branch.
func (s story) fix(ctx context.Context, stage *stage, out io.Writer) (githubtest.Files, error) {
	const patchContext = 2
	proposal := analyzer.Proposal{Base: s.repository(s.old), Head: s.repository(s.new), Changed: []string{pinsPath}}
	mending, err := stage.analyzer.Fix(ctx, proposal, fix.Options{})
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(out, "==> A maintainer runs the command that the comment gives:\n\n$ wheelwatch fix --base origin/main\n%s\n$ git diff\n%s\n",
		templates.MendingText(&mending, true, templates.Terminal{}), fix.Patch(mending.Files, patchContext))
	mended := githubtest.Files{}
	for _, file := range mending.Files {
		mended[file.Path] = string(file.Edited)
	}
	return mended, nil
}

func recheck(ctx context.Context, stage *stage, pull *githubtest.Pull, out io.Writer) error {
	fmt.Fprint(out, "==> A maintainer comments /recheck, to have it checked again.\n\n")
	earlier := pull.Check().ID
	pull.Comment(githubtest.Maintainer, "/recheck")
	if err := stage.awaitAnswer(ctx, pull, earlier); err != nil {
		return err
	}
	comments := pull.Comments()
	fmt.Fprintf(out, "Reaction: %s\n", strings.Join(comments[len(comments)-1].Reactions, ", "))
	showCheck(out, pull)
	return nil
}

// showAnswer waits for the bot to review the head, and prints its comment and check run.
func showAnswer(ctx context.Context, stage *stage, pull *githubtest.Pull, out io.Writer) error {
	if err := stage.awaitAnswer(ctx, pull, 0); err != nil {
		return err
	}
	for _, comment := range pull.AppComments() {
		fmt.Fprintf(out, "%s\n\n", comment.Body)
	}
	showCheck(out, pull)
	return nil
}

func showCheck(out io.Writer, pull *githubtest.Pull) {
	check := pull.Check()
	fmt.Fprintf(out, "Check run: %s (%s)\n\n", check.Conclusion, check.Title)
}
