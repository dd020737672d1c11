package action

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	gogithub "github.com/google/go-github/v62/github"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// event is the pull request or the merge group that started the workflow.
type event struct {
	// number is 0 for a merge group.
	number     int
	base, head string
	// baseBranch is empty for a merge group, which nobody can push a fix to.
	baseBranch               string
	isFromFork, isDependabot bool
}

// payload is what is read of the event's file. go-github's own types for the
// whole cannot decode a repository that has a multi-select custom property.
type payload struct {
	PullRequest *struct {
		Number     int
		Base, Head struct {
			SHA, Ref string
			Repo     struct{ ID int64 }
		}
	} `json:"pull_request"`
	MergeGroup *gogithub.MergeGroup `json:"merge_group"`
}

func (r Runner) readEvent() (event, error) {
	if r.EventName != "pull_request" && r.EventName != "merge_group" {
		return event{}, fmt.Errorf("the action runs on pull_request and merge_group, not on %q; "+
			"elsewhere, give it check: false and run wheelwatch in a step of your own", r.EventName)
	}
	data, err := os.ReadFile(r.EventPath)
	var sent payload
	if err == nil {
		err = json.Unmarshal(data, &sent)
	}
	if err != nil {
		return event{}, fmt.Errorf("read the event in GITHUB_EVENT_PATH: %w", err)
	}
	found := event{base: sent.MergeGroup.GetBaseSHA(), head: sent.MergeGroup.GetHeadSHA()}
	if pull := sent.PullRequest; pull != nil {
		found = event{
			number: pull.Number, base: pull.Base.SHA, head: pull.Head.SHA, baseBranch: pull.Base.Ref,
			isFromFork: pull.Head.Repo.ID != pull.Base.Repo.ID, isDependabot: r.Actor == "dependabot[bot]",
		}
	}
	if found.base == "" || found.head == "" {
		return event{}, fmt.Errorf("the event in GITHUB_EVENT_PATH names no commits of a %s", r.EventName)
	}
	return found, nil
}

// openCheckout sets the current folder's work tree against the event's base, and
// returns the commit that is checked out. It refuses a commit that is not the
// event's, in which the upgrade would go unseen.
func (r Runner) openCheckout(ctx context.Context, e event) (proposal analyzer.Proposal, commit string, err error) {
	commit, err = resolve(ctx, "HEAD")
	if err != nil {
		return proposal, "", fmt.Errorf("no repository is checked out here; run actions/checkout first, with fetch-depth: 2 (%w)", err)
	}
	var base, depth string
	switch commit {
	case e.head:
		// A merge group, or a workflow that asked for the pull request's own branch.
		base, depth = e.base, "0"
	case r.SHA:
		// The trial merge. Its first parent is the base branch as it is now, which the event's may lag behind.
		base, depth = "HEAD^1", "2"
	default:
		return proposal, commit, fmt.Errorf("commit %.7s is checked out, which is not this event's; leave ref out of actions/checkout", commit)
	}
	if _, err := resolve(ctx, base); err != nil {
		return proposal, commit, fmt.Errorf("the checkout is too shallow to hold the base; set fetch-depth: %s in actions/checkout", depth)
	}
	checkout, err := tree.OpenCheckout(ctx, ".", base)
	if err != nil {
		return proposal, commit, err
	}
	return analyzer.Proposal{Base: checkout.Base, Head: checkout.Work, Policy: checkout.Tip, Changed: checkout.Changed}, commit, nil
}

// resolve returns the ID of a commit that the checkout holds.
func resolve(ctx context.Context, ref string) (string, error) {
	output, err := exec.CommandContext(ctx, "git", "rev-parse", "--verify", "--end-of-options", ref+"^{commit}").Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	return strings.TrimSpace(string(output)), err
}
