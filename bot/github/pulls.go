package github

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// PullRequest is a pull request as it is now.
type PullRequest struct {
	Number int `json:"number"`
	// State is "open" or "closed".
	State string `json:"state"`
	Head  struct {
		SHA string `json:"sha"`
	} `json:"head"`
	Base struct {
		Ref string `json:"ref"`
		// SHA may lag behind the branch, and is not the merge base.
		SHA  string         `json:"sha"`
		Repo RepositoryInfo `json:"repo"`
	} `json:"base"`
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
	pull := PullRequest{Number: number}
	err := r.api.get(ctx, r.path("pulls/%d", number), &pull)
	if err == nil && pull.Head.SHA == "" {
		err = incomplete("a pull request", "head commit")
	}
	return pull, err
}

// Comparison is what a head commit changes. Its trees are read on demand and
// share what they download, so keep it for one review only.
type Comparison struct {
	MergeBase string
	// Changed is sorted, and holds both paths of a renamed file.
	Changed []string
	// Base is the merge base, and Policy the tip of the base branch.
	Base, Head, Policy tree.Tree
}

// maxComparedFiles is where GitHub cuts a comparison's file list, without saying so.
const maxComparedFiles = 300

// ComparePull compares a pull request's head with the base branch as it is now.
// A fork's commits are read through the base repository.
func (r *Repository) ComparePull(ctx context.Context, pull PullRequest) (*Comparison, error) {
	comparison, err := r.Compare(ctx, cmp.Or(pull.Base.Ref, pull.Base.SHA), pull.Head.SHA)
	if IsMissing(err) { // the branch was just renamed or deleted
		return r.Compare(ctx, pull.Base.SHA, pull.Head.SHA)
	}
	return comparison, err
}

// Compare compares the commit head with its merge base with base, a branch or
// a commit. It costs one request, and two more if GitHub lists no files or 300.
func (r *Repository) Compare(ctx context.Context, base, head string) (*Comparison, error) {
	var reply struct {
		Tip       struct{ SHA string } `json:"base_commit"`
		MergeBase struct{ SHA string } `json:"merge_base_commit"`
		Files     []struct {
			Filename string `json:"filename"`
			Previous string `json:"previous_filename"`
		} `json:"files"`
	}
	path := r.path("compare/%s...%s", escapeRef(base), escapeRef(head))
	err := r.api.get(ctx, path, &reply)
	if isDiffTooLarge(err) { // later pages have the merge base and no files
		err = r.api.get(ctx, path+"?per_page=1&page=2", &reply)
	}
	if err != nil {
		return nil, err
	}
	if reply.MergeBase.SHA == "" {
		return nil, incomplete("a comparison", "merge base")
	}
	objects := newObjects(r)
	before, after := objects.commit(reply.MergeBase.SHA), objects.commit(head)
	comparison := &Comparison{
		MergeBase: reply.MergeBase.SHA,
		Base:      tree.Stored(before), Head: tree.Stored(after), Policy: tree.Stored(objects.commit(cmp.Or(reply.Tip.SHA, base))),
	}

	var changed []string
	for _, file := range reply.Files {
		changed = append(changed, file.Filename)
		if file.Previous != "" {
			changed = append(changed, file.Previous)
		}
	}
	// The list is optional, so an empty one does not prove that nothing changed.
	if len(reply.Files) == 0 || len(reply.Files) >= maxComparedFiles {
		if changed, err = differingPaths(ctx, before, after); err != nil {
			return nil, err
		}
	}
	slices.Sort(changed)
	comparison.Changed = slices.Compact(changed)
	return comparison, nil
}

func isDiffTooLarge(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && (errors.Is(failure, ErrTooLarge) || strings.Contains(failure.Message, "diff is taking too long"))
}

func escapeRef(ref string) string {
	return strings.ReplaceAll(url.PathEscape(ref), "%2F", "/")
}
