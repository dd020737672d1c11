package github

import (
	"context"
	"errors"
	"slices"
	"strings"

	gogithub "github.com/google/go-github/v62/github"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// PullRequest is a pull request as it is now.
type PullRequest struct {
	Number int
	// State is "open" or "closed".
	State string
	Head  struct{ SHA string }
	Base  struct {
		Ref string
		// SHA may lag behind the branch, and is not the merge base.
		SHA  string
		Repo RepositoryInfo
	}
}

func pullRequestOf(reply *gogithub.PullRequest) PullRequest {
	pull := PullRequest{Number: reply.GetNumber(), State: reply.GetState()}
	base, repository := reply.GetBase(), reply.GetBase().GetRepo()
	pull.Head.SHA, pull.Base.Ref, pull.Base.SHA = reply.GetHead().GetSHA(), base.GetRef(), base.GetSHA()
	pull.Base.Repo = RepositoryInfo{
		ID: repository.GetID(), FullName: repository.GetFullName(), Private: repository.GetPrivate(), HTMLURL: repository.GetHTMLURL(),
	}
	return pull
}

// RepositoryInfo has the same form in replies and in webhooks.
type RepositoryInfo struct {
	ID       int64  `json:"id"`
	FullName string `json:"full_name"`
	Private  bool   `json:"private"`
	HTMLURL  string `json:"html_url"`
}

// PullRequest costs one request.
func (r *Repository) PullRequest(ctx context.Context, number int) (PullRequest, error) {
	reply, err := repeatable(ctx, r.api, func(ctx context.Context, client *gogithub.Client) (*gogithub.PullRequest, *gogithub.Response, error) {
		return client.PullRequests.Get(ctx, r.owner, r.name, number)
	})
	if err == nil && reply.GetHead().GetSHA() == "" {
		err = incomplete("a pull request", "head commit")
	}
	return pullRequestOf(reply), err
}

// Comparison is what a head commit changes. Its trees are read on demand and
// share what they download, so keep it for one review only.
type Comparison struct {
	MergeBase string
	// Changed is sorted, and holds both paths of a renamed file. A submodule
	// that moved and cannot be read is "path/".
	Changed []string
	// Patches holds the hunks of the changed files, by their paths at the head.
	// A file that was only renamed has "". A file is absent if GitHub gave no
	// patch for it, as for one that is binary or large.
	Patches map[string]string
	// Base is the merge base, and Policy the tip of the base branch.
	Base, Head, Policy tree.Tree

	commits []*commit
}

// StartListing says that all three trees will be read. Their listings are then
// downloaded side by side, while the caller does something else.
func (c *Comparison) StartListing(ctx context.Context) {
	for _, commit := range c.commits {
		commit.startListing(ctx)
	}
}

// maxComparedFiles is where GitHub cuts a comparison's file list, without saying so.
const maxComparedFiles = 300

// ComparePull compares a pull request's head with the base branch as it is now.
// A fork's commits are read through the base repository.
func (r *Repository) ComparePull(ctx context.Context, pull PullRequest) (*Comparison, error) {
	comparison, err := r.Compare(ctx, pull.Base.Ref, pull.Head.SHA)
	if IsMissing(err) { // the branch was just renamed or deleted
		return r.Compare(ctx, pull.Base.SHA, pull.Head.SHA)
	}
	return comparison, err
}

// Compare compares the commit head with its merge base with base, a branch or
// a commit. It costs one request, and two more if GitHub's list of files may
// not be the whole story. The trees include the submodules that may be read.
func (r *Repository) Compare(ctx context.Context, base, head string) (*Comparison, error) {
	compare := func(page *gogithub.ListOptions) (*gogithub.CommitsComparison, error) {
		return repeatable(ctx, r.api, func(ctx context.Context, client *gogithub.Client) (*gogithub.CommitsComparison, *gogithub.Response, error) {
			return client.Repositories.CompareCommits(ctx, r.owner, r.name, base, head, page)
		})
	}
	reply, err := compare(nil)
	if isDiffTooLarge(err) { // later pages have the merge base and no files
		reply, err = compare(&gogithub.ListOptions{Page: 2, PerPage: 1})
	}
	if err != nil {
		return nil, err
	}
	mergeBase, tip := reply.GetMergeBaseCommit().GetSHA(), reply.GetBaseCommit().GetSHA()
	if mergeBase == "" || tip == "" {
		return nil, incomplete("a comparison", "base commit or merge base")
	}
	objects := newObjects(r)
	submodules := newSubmodules(objects)
	baseCommit, headCommit := submodules.within(mergeBase), submodules.within(head)
	comparison := &Comparison{
		MergeBase: mergeBase, Patches: patchesOf(reply.Files),
		Base: tree.Stored(baseCommit), Head: tree.Stored(headCommit), Policy: tree.Stored(submodules.within(tip)),
		commits: []*commit{objects.commit(mergeBase), objects.commit(head), objects.commit(tip)},
	}

	var changed []string
	for _, file := range reply.Files {
		changed = append(changed, file.GetFilename())
		if previous := file.GetPreviousFilename(); previous != "" {
			changed = append(changed, previous)
		}
	}
	// The list is optional, so an empty one does not prove that nothing changed.
	mayBeCut := len(reply.Files) == 0 || len(reply.Files) >= maxComparedFiles
	if mayBeCut || slices.ContainsFunc(reply.Files, mayMoveSubmodule) {
		if changed, err = tree.Differing(ctx, baseCommit, headCommit); err != nil {
			return nil, err
		}
	}
	slices.Sort(changed)
	comparison.Changed = slices.Compact(changed)
	return comparison, nil
}

func patchesOf(files []*gogithub.CommitFile) map[string]string {
	// Past its limits for one diff, GitHub gives files no patch and counts no
	// changes in them. A file that was renamed and edited then looks only renamed.
	isComplete := !slices.ContainsFunc(files, func(file *gogithub.CommitFile) bool {
		return file.Patch == nil && file.GetStatus() != "renamed"
	})
	patches := map[string]string{}
	for _, file := range files {
		onlyRenamed := isComplete && file.GetChanges() == 0
		if file.Patch != nil || onlyRenamed {
			patches[file.GetFilename()] = file.GetPatch()
		}
	}
	return patches
}

func isDiffTooLarge(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && (errors.Is(failure, ErrTooLarge) || strings.Contains(failure.Message, "diff is taking too long"))
}
