// Package review keeps a pull request's comment and check run, or a merge
// group's check run, in step with its head, and obeys the commands.
//
// A run can be cut off anywhere. So before each write that cannot be repeated it
// saves what it is about to do, and the next run asks GitHub what became of it.
package review

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/queue"
)

// Analyzer checks a change. An *analyzer.Analyzer is one.
type Analyzer interface {
	Check(context.Context, analyzer.Change) (analyzer.Result, error)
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
	memory     memory

	// target is set once the subject was read, and outcome once its check is concluded.
	target  *target
	outcome Outcome
}

// Run is the queue's Handler.
func (v *Reviewer) Run(ctx context.Context, job *queue.Job) time.Duration {
	started := time.Now()
	r := &run{Reviewer: v, job: job, repository: v.App.Installation(job.InstallationID).Repository(job.Repository)}
	damaged := errors.Join(json.Unmarshal(job.State, &r.memory), r.memory.absorb(job.Requests))
	r.log = v.Logger.With("delivery", r.memory.Delivery, "installation", job.InstallationID,
		"repository", job.Repository, "subject", job.Name)
	if damaged != nil {
		// GitHub still has the comment and the check run, so a review can start over.
		r.log.ErrorContext(ctx, "the stored state is damaged", "error", damaged)
		r.memory.reviewNow()
	}

	var wait time.Duration
	if err := analyzer.Guard(func() error { return r.work(ctx) }); err != nil {
		wait = r.recoverFrom(ctx, err)
	} else {
		wait = r.memory.nextRun()
	}
	if r.outcome != "" {
		r.log.InfoContext(ctx, "run ended", "outcome", r.outcome, "head", r.memory.Check.Head, "seconds", time.Since(started).Seconds())
		v.Observe(r.outcome, time.Since(started))
	}
	if err := r.remember(); err != nil {
		panic(err) // the queue must not take the requests for absorbed
	}
	return wait
}

func (r *run) work(ctx context.Context) error {
	if err := r.obeyCommands(ctx); err != nil {
		return err
	}
	if at := r.memory.SecondLookAt; !at.IsZero() && !time.Now().Before(at) {
		if err := r.settleStrays(ctx); err != nil {
			return err
		}
		r.memory.SecondLookAt, r.memory.Due = time.Time{}, true
	}
	if !r.memory.Due || time.Now().Before(r.memory.RetryAt) {
		return nil
	}
	return r.review(ctx)
}

func (r *run) remember() (err error) {
	r.job.Head = r.memory.Check.Head
	r.job.State, err = json.Marshal(r.memory)
	return err
}

// errStorage marks a fault of our database, which is not for a pull request to show.
var errStorage = errors.New("the database failed")

// save makes the memory durable. It fails if another run has taken over.
func (r *run) save(ctx context.Context) error {
	if err := r.remember(); err != nil {
		return err
	}
	if err := r.job.Save(ctx); err != nil {
		return fmt.Errorf("%w: %w", errStorage, err)
	}
	return nil
}
