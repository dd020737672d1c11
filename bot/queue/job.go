package queue

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
)

// ErrSuperseded means that another run has taken over the subject, or that the
// subject was forgotten. The run that gets it must do no more.
var ErrSuperseded = errors.New("the job was taken over or removed")

// Job is one run for one subject.
type Job struct {
	Subject
	// Requests are those that State does not cover yet, oldest first.
	Requests []Request
	// State is the handler's to keep. It starts as "{}".
	State json.RawMessage
	// Head is a commit by which WithHead finds the subject.
	Head string
	// Interruptions counts the runs just before this one that never ended, most
	// likely because their process died.
	Interruptions int

	db   *database
	turn *turn
	// run fences off older runs, and sequence is that of the last of Requests.
	run, sequence int64
}

// Wait lends the run's worker to another job, until resume is called. Several
// parts of a run may wait at one time.
func (j *Job) Wait() (resume func()) { return j.turn.wait() }

// NewerRequests returns the data of the requests that have come since the run
// began, oldest first. The next run is still handed them.
func (j *Job) NewerRequests(ctx context.Context) ([]json.RawMessage, error) {
	rows, err := j.db.QueryContext(ctx,
		`SELECT data FROM requests WHERE repository_id = $1 AND name = $2 AND sequence > $3 ORDER BY sequence`, j.RepositoryID, j.Name, j.sequence)
	return collect(rows, err, func(data *json.RawMessage) []any { return []any{(*[]byte)(data)} })
}

// Save stores State and Head. From then on, Requests are not handed out again.
func (j *Job) Save(ctx context.Context) error {
	return j.db.write(ctx, j.save)
}

func (j *Job) save(ctx context.Context, tx *sql.Tx) error {
	saved, err := changed(tx.ExecContext(ctx, `
		UPDATE subjects SET state = $4, head = $5, done = $6 WHERE repository_id = $1 AND name = $2 AND run = $3`,
		j.RepositoryID, j.Name, j.run, string(j.State), j.Head, j.sequence))
	if err == nil && !saved {
		return ErrSuperseded
	}
	return err
}

// State returns what was last saved for a subject, or "{}".
func (q *Queue) State(ctx context.Context, key Key) (json.RawMessage, error) {
	state := "{}"
	err := q.db.QueryRowContext(ctx,
		`SELECT state FROM subjects WHERE repository_id = $1 AND name = $2`, key.RepositoryID, key.Name).Scan(&state)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return json.RawMessage(state), err
}

type arguments struct{ Key }

func (arguments) Kind() string { return "review" }

type worker struct {
	river.WorkerDefaults[arguments]
	queue *Queue
}

// NextRetry applies only when the database fails or a handler panics. River's
// own back-off grows to weeks.
func (w *worker) NextRetry(job *river.Job[arguments]) time.Time {
	return time.Now().Add(time.Duration(job.Attempt) * 2 * time.Second)
}

func (w *worker) Work(ctx context.Context, row *river.Job[arguments]) error {
	ctx, cancel := w.queue.lease.bind(ctx)
	defer cancel()
	turn, err := w.queue.awaitTurn(ctx, row.Args.Key)
	if errors.Is(err, errNoWorker) {
		// River would leave a snooze of over 5 seconds to its scheduler.
		return river.JobSnooze(time.Second + rand.N(3*time.Second))
	}
	if err != nil {
		return err
	}
	defer turn.end()
	job, err := w.queue.claim(ctx, row)
	if job == nil || err != nil {
		return err
	}
	job.turn = turn
	delay := w.queue.handler(ctx, job)
	if err := w.queue.finish(ctx, row, job, delay); !errors.Is(err, ErrSuperseded) {
		return err
	}
	// The row may be another run's by now, or its subject may have been requested
	// anew. Handing it back is right for both.
	return river.JobSnooze(0)
}

// awaitTurn comes before the claim, so that a job that only stood in line when its
// process died does not count as interrupted.
func (q *Queue) awaitTurn(ctx context.Context, key Key) (*turn, error) {
	var installation int64
	var interruptions int
	err := q.db.QueryRowContext(ctx,
		`SELECT installation_id, run - finished_run FROM subjects WHERE repository_id = $1 AND name = $2`, key.RepositoryID, key.Name,
	).Scan(&installation, &interruptions)
	if err != nil && !errors.Is(err, sql.ErrNoRows) { // claim deals with a subject that is gone
		return nil, err
	}
	return q.workers.await(ctx, installation, interruptions)
}

// claim starts a run. It returns no job when the subject is gone or paused.
func (q *Queue) claim(ctx context.Context, row *river.Job[arguments]) (job *Job, err error) {
	key := row.Args.Key
	err = q.db.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		job = &Job{Subject: Subject{Key: key}, db: q.db}
		var state string
		var pauseEnd int64
		err := tx.QueryRowContext(ctx, `
			UPDATE subjects SET run = run + 1 WHERE repository_id = $1 AND name = $2
			RETURNING installation_id, repository, state, head, done, run, run - finished_run - 1,
				coalesce((SELECT ends_at FROM pauses WHERE pauses.installation_id = subjects.installation_id), 0)`,
			key.RepositoryID, key.Name,
		).Scan(&job.InstallationID, &job.Repository, &state, &job.Head, &job.sequence, &job.run, &job.Interruptions, &pauseEnd)
		if errors.Is(err, sql.ErrNoRows) {
			job = nil
			return complete(ctx, tx, row)
		}
		if err != nil {
			return err
		}
		if pause := time.Until(time.UnixMilli(pauseEnd)); pause > 0 {
			job = nil
			// Jobs that came back together could use up the next allowance with none finished.
			return q.endRun(ctx, tx, row, pause+rand.N(min(pause, 30*time.Second)))
		}
		job.State = json.RawMessage(state)
		return job.loadRequests(ctx, tx)
	})
	return job, err
}

func (j *Job) loadRequests(ctx context.Context, tx *sql.Tx) error {
	type stored struct {
		identity, delivery, data string
		received                 int64
	}
	rows, err := tx.QueryContext(ctx, `
		SELECT identity, delivery, data, received_at, sequence FROM requests
		WHERE repository_id = $1 AND name = $2 AND sequence > $3 ORDER BY sequence`, j.RepositoryID, j.Name, j.sequence)
	requests, err := collect(rows, err, func(s *stored) []any {
		return []any{&s.identity, &s.delivery, &s.data, &s.received, &j.sequence}
	})
	for _, s := range requests {
		j.Requests = append(j.Requests, Request{
			Identity: s.identity, Delivery: s.delivery, ReceivedAt: time.UnixMilli(s.received), Data: json.RawMessage(s.data),
		})
	}
	return err
}

func (q *Queue) finish(ctx context.Context, row *river.Job[arguments], job *Job, delay time.Duration) error {
	return q.db.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if err := job.save(ctx, tx); err != nil {
			return err
		}
		var requested bool
		if err := tx.QueryRowContext(ctx,
			`SELECT EXISTS (SELECT 1 FROM requests WHERE repository_id = $1 AND name = $2 AND sequence > $3)`,
			job.RepositoryID, job.Name, job.sequence,
		).Scan(&requested); err != nil {
			return err
		}
		if requested {
			return q.endRun(ctx, tx, row, 0)
		}
		return q.endRun(ctx, tx, row, delay)
	})
}

// endRun completes the job and inserts its successor while the subject's row is
// held. A snooze would be written after the row is released, and a request that
// came in between would find the job running and not wake it.
func (q *Queue) endRun(ctx context.Context, tx *sql.Tx, row *river.Job[arguments], delay time.Duration) error {
	if _, err := tx.ExecContext(ctx,
		`UPDATE subjects SET finished_run = run, job_id = NULL WHERE repository_id = $1 AND name = $2`,
		row.Args.RepositoryID, row.Args.Name); err != nil {
		return err
	}
	if err := complete(ctx, tx, row); err != nil || delay == Finished {
		return err
	}
	return q.schedule(ctx, tx, row.Args.Key, delay)
}

func complete(ctx context.Context, tx *sql.Tx, row *river.Job[arguments]) error {
	_, err := river.JobCompleteTx[riverdriver.Driver[*sql.Tx]](ctx, tx, row)
	return err
}
