// Package queue stores requests and runs the jobs that answer them, on River.
//
// Every request is about a subject, such as a pull request. A subject has at
// most one job, which is handed all the requests that have gathered and the
// state that its last run saved. A request that arrives during a run causes
// another, so the newest is never lost and a flood is merged:
//
//	Add(pull/7, "opened")    a job is inserted; its run is handed ["opened"]
//	Add(pull/7, "push 1")    the job is running, so the request is only stored
//	Add(pull/7, "push 2")    likewise
//	the run ends             it saves its state, sees newer requests and inserts a job
//	the next run starts      with that state and ["push 1", "push 2"]
//
// River alone would drop both pushes, as duplicates of a running job. So requests
// and state live in tables of our own (migrations/), and a River job holds only
// the subject's key. Whoever changes a subject's requests or job locks its row first.
//
// Replicas share the database. Each holds a lease (lease.go), and the jobs of one
// whose lease has run out go to the others. Runs are numbered, and only a
// subject's newest run can save, so a node that was merely cut off does no harm.
// On each node, workers.go decides which job runs next.
package queue

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// JobTimeout is the longest that one run may take.
const JobTimeout = 15 * time.Minute

// Handler does one run's work. It returns how long to wait before the next run,
// or Finished. The job is saved afterwards.
type Handler func(ctx context.Context, job *Job) time.Duration

// Finished is a Handler's answer when nothing is owed until the next request.
const Finished time.Duration = -1

// Options configure a Queue.
type Options struct {
	// DatabaseURL names a PostgreSQL database. Without it, SQLite is used in Dir.
	DatabaseURL string
	Dir         string
	// Workers is how many jobs run at a time. Up to Standby more are on the node,
	// in line or waiting without a worker (see Job.Wait).
	Workers, Standby int
	// DrainTimeout is how long Stop waits before it interrupts running jobs.
	DrainTimeout time.Duration
	Handler      Handler
	Logger       *slog.Logger
}

// Queue is one node's connection to the shared queue.
type Queue struct {
	db      *database
	river   *river.Client[*sql.Tx]
	handler Handler
	logger  *slog.Logger
	lease   lease
	workers *workers
	health  writeHealth

	stopUpkeep context.CancelFunc
	upkeep     sync.WaitGroup
}

// Open connects to the database and migrates it. Jobs run after Start.
func Open(ctx context.Context, options Options) (*Queue, error) {
	db, err := openDatabase(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	logger := slog.New(warnings{options.Logger.Handler()})
	if err := db.migrate(ctx, logger); err != nil {
		return nil, errors.Join(fmt.Errorf("prepare the database: %w", err), db.close())
	}
	q := &Queue{db: db, handler: options.Handler, logger: options.Logger, workers: newWorkers(options.Workers), stopUpkeep: func() {}}
	kinds := river.NewWorkers()
	river.AddWorker(kinds, &worker{queue: q})
	q.river, err = river.NewClient(db.driver, &river.Config{
		ID:      rand.Text(),
		Logger:  logger,
		Workers: kinds,
		Queues:  map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: min(options.Workers+options.Standby, river.QueueNumWorkersMax)}},
		Hooks:   []rivertype.Hook{river.HookInsertBeginFunc(skipScheduler)},
		// An insert within the cooldown of another wakes nobody, and waits for a poll.
		FetchCooldown:     river.FetchCooldownMin,
		FetchPollInterval: 500 * time.Millisecond,
		JobTimeout:        JobTimeout,
		// This rescues a job that hangs on a live node. A dead node's jobs are found
		// much sooner, by their lease.
		RescueStuckJobsAfter:        JobTimeout + time.Minute,
		SoftStopTimeout:             options.DrainTimeout,
		CompletedJobRetentionPeriod: time.Hour,
	})
	if err != nil {
		return nil, errors.Join(err, db.close())
	}
	return q, nil
}

func openDatabase(ctx context.Context, options Options) (*database, error) {
	if options.DatabaseURL != "" {
		return openPostgres(ctx, options.DatabaseURL)
	}
	return openSQLite(options.Dir)
}

// skipScheduler makes a delayed job available at once. River still fetches it
// only when it is due, but without waiting for an elected leader to promote it.
func skipScheduler(_ context.Context, job *rivertype.JobInsertParams) error {
	job.State = rivertype.JobStateAvailable
	return nil
}

// Start runs jobs until Stop.
func (q *Queue) Start(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	if err := q.renewLease(ctx); err != nil {
		return fmt.Errorf("start the queue: %w", err)
	}
	if err := q.river.Start(ctx); err != nil {
		return fmt.Errorf("start the queue: %w", err)
	}
	ctx, q.stopUpkeep = context.WithCancel(ctx)
	q.every(ctx, heartbeat, "renew the lease", q.renewLease)
	q.every(ctx, heartbeat, "rescue jobs", q.rescue)
	q.every(ctx, time.Minute, "sweep for lost jobs", q.sweep)
	q.every(ctx, time.Hour, "prune old rows", func(ctx context.Context) error { return q.prune(ctx, time.Now()) })
	return nil
}

// Stop lets running jobs finish, hands back those that do not, and disconnects.
// It gives up waiting when ctx ends.
func (q *Queue) Stop(ctx context.Context) error {
	q.workers.close()
	err := q.river.Stop(ctx)
	q.stopUpkeep()
	q.upkeep.Wait()
	return errors.Join(err, q.releaseLease(ctx), q.db.close())
}

// warnings keeps River's routine chatter out of the log.
type warnings struct{ slog.Handler }

func (w warnings) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}
