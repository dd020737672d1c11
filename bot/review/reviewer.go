// Package review keeps a pull request's comment and check run, or a merge
// group's check run, in step with its head, and obeys the commands.
//
// A webhook is only a hint that something may have changed. A run reads the pull
// request as it is now, and makes GitHub say what it should. So events may come
// late, twice or out of order. For a new pull request that bumps a provider:
//
//	state.go       the request is absorbed: a review is due
//	commands.go    any /recheck or /accept is obeyed, if its author may write
//	target.go      the pull request is read and compared with its base
//	review.go      a check run starts, and the analyzer returns a report with one hit
//	objections.go  the hit is a reason to fail, which nobody has accepted (ledger.go)
//	publish.go     the report becomes a comment and an answer
//	comment.go     the one comment is created, or edited
//	check.go       the check run is concluded as a failure
//	standing.go    other pull requests with this head are told, as they share the check
//	unaffected.go  the newest release that breaks nothing is found, and added to the comment
//	failure.go     had a step failed: wait, say "not checked", or give up
//
// A run can be cut off anywhere. So before each write that cannot be repeated it
// saves what it is about to do, and the next run asks GitHub what became of it.
// If the reply to "create a check run" is lost, for example, the saved state holds
// the run's external ID and Unanswered. The next run finds that ID among the
// commit's check runs, and goes on with it rather than create a second.
package review

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/queue"
)

// Analyzer checks a proposal. An *analyzer.Analyzer is one.
type Analyzer interface {
	Check(context.Context, analyzer.Proposal) (analyzer.Result, error)
	FindUnaffected(context.Context, analyzer.Proposal, *analyzer.Result) (found bool)
	StartJob(context.Context, analyzer.Job) (_ context.Context, end func())
}

// Reviewer runs the queue's jobs.
type Reviewer struct {
	App      *github.App
	Analyzer Analyzer
	Queue    *queue.Queue
	// PageURL links an upgrade to its diff page. It is nil without a public URL.
	PageURL func(*report.Upgrade) string
	Logger  *slog.Logger
	// Observe is told how each run that did something ended.
	Observe func(Outcome, time.Duration)

	// searches counts those for an unaffected release that are under way.
	searches atomic.Int32
}

// Outcome is how a run ended: the verdict that it published, or one of these.
type Outcome string

const (
	outcomeClosed      Outcome = "closed"
	outcomeFailed      Outcome = "failed"
	outcomeInterrupted Outcome = "interrupted"
	outcomeRateLimited Outcome = "rate-limited"
	outcomeSuspended   Outcome = "suspended"
)

// run is one job in progress.
type run struct {
	*Reviewer
	job        *queue.Job
	repository *github.Repository
	log        *slog.Logger
	state      state

	// target is set once the subject was read, and outcome once its check is concluded.
	target  *target
	outcome Outcome
	// published is set once a pull request has its verdict.
	published *published

	// savedStanding is what peers can read. gonePeers are those that GitHub says have left.
	savedStanding standing
	gonePeers     map[string]bool
}

// Run is the queue's Handler.
func (v *Reviewer) Run(ctx context.Context, job *queue.Job) time.Duration {
	started := time.Now()
	r := &run{Reviewer: v, job: job, repository: v.App.Installation(job.InstallationID).Repository(job.Repository), gonePeers: map[string]bool{}}
	ctx, end := v.Analyzer.StartJob(ctx, analyzer.Job{Owner: job.InstallationID, OnWait: job.Wait})
	defer end()
	var damaged error
	r.state, damaged = decodeState(job.State)
	r.savedStanding = r.state.Standing
	damaged = errors.Join(damaged, r.state.absorb(job.Requests))
	r.log = v.Logger.With("delivery", r.state.Delivery, "installation", job.InstallationID,
		"repository", job.Repository, "subject", job.Name)
	if damaged != nil {
		// GitHub still has the comment and the check run, so a review can start over.
		r.log.ErrorContext(ctx, "the stored state is damaged", "error", damaged)
		r.state.reviewNow()
	}

	wait := queue.Finished
	if err := analyzer.Guard(func() error { return r.work(ctx) }); err != nil {
		wait = r.recoverFrom(ctx, err)
	}
	if err := r.tellPeers(ctx); err != nil {
		r.log.WarnContext(ctx, "cannot tell the other pull requests with this head", "error", err)
	}
	if wait == queue.Finished {
		wait = r.state.nextRun()
	}
	if r.outcome != "" {
		r.log.InfoContext(ctx, "run ended", "outcome", r.outcome, "head", r.state.Check.Head, "seconds", time.Since(started).Seconds())
		v.Observe(r.outcome, time.Since(started))
	}
	if r.published != nil && wait == queue.Finished {
		if err := analyzer.Guard(func() error { return r.addUnaffected(ctx, r.published) }); err != nil {
			r.log.WarnContext(ctx, "cannot add the newest unaffected release to the comment", "error", err)
		}
	}
	if err := r.encodeState(); err != nil {
		panic(err) // the queue must not take the requests for absorbed
	}
	return wait
}

func (r *run) work(ctx context.Context) error {
	if err := r.obeyCommands(ctx); err != nil {
		return err
	}
	if at := r.state.SecondLookAt; !at.IsZero() && !time.Now().Before(at) {
		if err := r.settleStrays(ctx); err != nil {
			return err
		}
		r.state.SecondLookAt, r.state.Due = time.Time{}, true
	}
	if !r.state.Due || time.Now().Before(r.state.RetryAt) {
		return nil
	}
	return r.review(ctx)
}

func (r *run) encodeState() (err error) {
	r.job.Head = cmp.Or(r.state.Standing.Head, r.state.Check.Head)
	r.job.State, err = json.Marshal(r.state)
	return err
}

// errStorage marks a fault of our database, which is not for a pull request to show.
var errStorage = errors.New("the database failed")

// save makes the state durable. It fails if another run has taken over.
func (r *run) save(ctx context.Context) error {
	if err := r.encodeState(); err != nil {
		return err
	}
	if err := r.job.Save(ctx); err != nil {
		return fmt.Errorf("%w: %w", errStorage, err)
	}
	r.savedStanding = r.state.Standing
	return nil
}
