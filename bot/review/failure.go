package review

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/settings"
	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/queue"
)

const (
	firstBackOff = time.Second
	maxBackOff   = 10 * time.Minute
	// quietFailures are retried without a word, which takes a few seconds.
	quietFailures = 2
	// maxFailures comes to about three hours.
	maxFailures = 30

	// SuspensionPause is how long a suspended installation is left alone, unless
	// an event says that it is back.
	SuspensionPause = 15 * time.Minute
)

// backOff counts a failure and puts off the next review.
func (r *run) backOff() time.Duration {
	wait := min(firstBackOff<<min(r.state.Failures, 20), maxBackOff)
	wait -= rand.N(wait / 4) // so that the victims of one outage do not return together
	r.state.Failures++
	r.state.RetryAt = time.Now().Add(wait)
	return wait
}

// recoverFrom deals with a failed run, and returns when to run again.
func (r *run) recoverFrom(ctx context.Context, cause error) time.Duration {
	if wait, ok := r.waitOut(ctx, cause); ok {
		return wait
	}
	answered := r.outcome != ""
	r.outcome = outcomeFailed
	wait := r.backOff()
	r.log.WarnContext(ctx, "run failed", "error", cause, "failures", r.state.Failures)
	if errors.Is(cause, errStorage) {
		return wait
	}

	mayBeBrief := errors.Is(cause, github.ErrTransient) || errors.Is(cause, github.ErrNotFound)
	if !answered && r.state.Due && (!mayBeBrief || r.state.Failures > quietFailures) {
		err := analyzer.Guard(func() error { return r.showFailure(ctx, cause) })
		if wait, ok := r.waitOut(ctx, err); ok {
			return wait
		}
		answered, r.outcome = err == nil && r.target != nil, outcomeFailed
		if err != nil {
			r.log.WarnContext(ctx, "cannot show the failure", "error", err)
			cause = err
		}
	}
	if !r.worthRetrying(cause, answered) {
		r.log.ErrorContext(ctx, "giving up until the next push or /recheck", "error", cause)
		r.state.reviewDone()
		if own := r.state.Standing; own.Head != "" && !own.Closed && own.Conclusion == "" {
			r.state.stand(standing{Head: own.Head, Conclusion: github.Failure}) // peers must not wait for ever
		}
		r.state.Commands, r.state.SecondLookAt = nil, time.Time{}
		return queue.Finished
	}
	return wait
}

// waitOut recognises the errors that say nothing about this subject.
func (r *run) waitOut(ctx context.Context, cause error) (wait time.Duration, ok bool) {
	until, limited := github.RetryAt(cause)
	switch {
	case cause == nil:
		return 0, false
	case errors.Is(cause, errClosed):
		r.outcome = outcomeInterrupted
		return 0, true
	case errors.Is(ctx.Err(), context.Canceled), errors.Is(cause, queue.ErrSuperseded):
		r.outcome = outcomeInterrupted
		return time.Second, true
	case limited:
		r.outcome = outcomeRateLimited
	case errors.Is(cause, github.ErrGone):
		r.outcome, until = outcomeSuspended, time.Now().Add(SuspensionPause)
	default:
		return 0, false
	}
	if err := r.Queue.Pause(ctx, r.job.InstallationID, until); err != nil {
		r.log.ErrorContext(ctx, "cannot pause the installation", "error", err)
		return max(time.Until(until), 0), true
	}
	return 0, true // the pause holds it back
}

func (r *run) worthRetrying(cause error, answered bool) bool {
	_, fromGitHub := errors.AsType[*github.Error](cause)
	switch {
	case !answered && (errors.Is(cause, github.ErrTransient) || errors.Is(cause, github.ErrCredentials)):
		return true // the outage will end, and the pull request has no answer yet
	case r.target == nil && errors.Is(cause, github.ErrNotFound):
		return r.state.Failures <= 2*quietFailures // the repository is gone, or no longer ours
	case answered && errors.Is(cause, context.DeadlineExceeded):
		return r.state.Failures <= quietFailures // it may have waited behind large jobs, but each try is long
	case answered && (errors.Is(cause, github.ErrTooLarge) || !fromGitHub):
		return false // a limit or a bug, which would only recur
	}
	return r.state.Failures < maxFailures
}

// showFailure publishes "not checked" with the cause. It starts a comment only
// where a dependency file changed, so that an outage does not put one everywhere.
func (r *run) showFailure(ctx context.Context, cause error) error {
	failed := &report.Report{Problems: []report.Problem{{Message: cause.Error(), Transient: errors.Is(cause, github.ErrTransient)}}}
	failed.ConcludeAndSort()
	if r.target != nil && !r.target.closed {
		return r.publish(ctx, failed, settings.Default(), r.target.mayUpgrade)
	}
	head, known := r.state.AnnouncedHead, r.state.Check
	unanswered := head != "" && (head != known.Head || !known.Concluded)
	if r.target == nil && unanswered && errors.Is(cause, github.ErrTransient) {
		// The pull request cannot be read, but its event named a commit to answer on.
		r.target = &target{head: head, ledgerOwner: &r.state, ledgerHead: head}
		r.target.repository.HTMLURL = r.App.WebURL() + "/" + r.job.Repository
		defer func() { r.target = nil }()
		return r.publish(ctx, failed, settings.Default(), false)
	}
	return r.abandonCheck(ctx, "Not checked: "+cause.Error())
}
