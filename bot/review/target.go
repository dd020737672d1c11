package review

import (
	"context"
	"fmt"

	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/queue"
)

// target is a pull request or a merge group as it is now.
type target struct {
	head       string
	repository github.RepositoryInfo
	closed     bool
	// mayUpgrade is set once a dependency file is known to have changed.
	mayUpgrade bool
	// pull is nil for a merge group.
	pull *github.PullRequest
	// ledgerOwner is the state of the pull request whose acceptances apply, and
	// ledgerHead is its head. For a merge group it is a copy, which is not saved.
	ledgerOwner *state
	ledgerHead  string
}

func (r *run) findTarget(ctx context.Context) (*target, error) {
	number, isPull := pullNumber(r.job.Name)
	if !isPull {
		return r.findGroup(ctx)
	}
	pull, err := r.repository.PullRequest(ctx, number)
	if err != nil {
		return nil, err
	}
	if announced := r.state.AnnouncedHead; announced != "" && announced != pull.Head.SHA {
		// Either that event was late, or the API lags behind it.
		r.state.lookAgainSoon()
	}
	r.state.AnnouncedHead = ""
	return &target{
		head: pull.Head.SHA, repository: pull.Base.Repo, closed: pull.State == "closed", pull: &pull,
		ledgerOwner: &r.state, ledgerHead: pull.Head.SHA,
	}, nil
}

// findGroup carries over what was accepted on the group's pull request, which
// could otherwise never leave the merge queue.
func (r *run) findGroup(ctx context.Context) (*target, error) {
	group := r.state.Group
	if group == nil { // Re-run was pressed for a group that is long forgotten
		return &target{closed: true}, nil
	}
	stored, err := r.Queue.State(ctx, queue.Key{RepositoryID: r.job.RepositoryID, Name: PullName(group.pullNumber())})
	var pull state
	if err == nil {
		pull, err = decodeState(stored)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errStorage, err)
	}
	return &target{
		head: group.HeadSHA, closed: group.Destroyed, ledgerOwner: &pull, ledgerHead: pull.Check.Head,
		repository: github.RepositoryInfo{FullName: r.job.Repository, Private: group.Private, HTMLURL: group.RepositoryURL},
	}, nil
}

func (r *run) compare(ctx context.Context) (*github.Comparison, error) {
	if r.target.pull != nil {
		return r.repository.ComparePull(ctx, *r.target.pull)
	}
	return r.repository.Compare(ctx, r.state.Group.BaseSHA, r.target.head)
}
