package queue

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// Key identifies a subject. It is all that a job's arguments hold, so that a job
// is never out of date.
type Key struct {
	RepositoryID int64  `json:"repository_id"`
	Name         string `json:"name"`
}

// Subject is what requests are about, as the newest of them described it.
type Subject struct {
	Key
	InstallationID int64
	// Repository is "owner/name".
	Repository string
}

// Request asks for work on a subject.
type Request struct {
	// Identity is the same for two deliveries of one request.
	Identity   string
	Delivery   string
	ReceivedAt time.Time
	Data       json.RawMessage
}

// Add stores a request, and makes its subject's job run as soon as it can. It
// reports false for a request that was stored before.
func (q *Queue) Add(ctx context.Context, subject Subject, request Request) (added bool, err error) {
	received := request.ReceivedAt.UnixMilli()
	err = q.db.writeIn(ctx, requestLane, func(ctx context.Context, tx *sql.Tx) error {
		var sequence int64
		if err := tx.QueryRowContext(ctx, `
			INSERT INTO subjects (repository_id, name, installation_id, repository, requested_at, want)
			VALUES ($1, $2, $3, $4, $5, 1)
			ON CONFLICT (repository_id, name) DO UPDATE SET
				installation_id = excluded.installation_id, repository = excluded.repository,
				requested_at = excluded.requested_at, want = subjects.want + 1
			RETURNING want`,
			subject.RepositoryID, subject.Name, subject.InstallationID, subject.Repository, received,
		).Scan(&sequence); err != nil {
			return err
		}
		added, err = changed(tx.ExecContext(ctx, `
			INSERT INTO requests (repository_id, name, identity, sequence, delivery, received_at, data)
			VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`,
			subject.RepositoryID, subject.Name, request.Identity, sequence, request.Delivery, received, string(request.Data)))
		if err != nil || !added {
			return err
		}
		return q.schedule(ctx, tx, subject.Key, 0)
	})
	q.health.noteRequest(err)
	return added, err
}

// Saved is a subject as its last run saved it.
type Saved struct {
	Name  string
	State json.RawMessage
}

// WithHead finds the subjects of a repository that were last saved with a head.
func (q *Queue) WithHead(ctx context.Context, repositoryID int64, head string) ([]Saved, error) {
	rows, err := q.db.QueryContext(ctx,
		`SELECT name, state FROM subjects WHERE repository_id = $1 AND head = $2 ORDER BY name`, repositoryID, head)
	return collect(rows, err, func(saved *Saved) []any { return []any{&saved.Name, (*[]byte)(&saved.State)} })
}

// unfinishedStates are those in which a River job will still run, or is running.
var unfinishedStates = []rivertype.JobState{
	rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRetryable,
	rivertype.JobStateRunning, rivertype.JobStateScheduled,
}

// schedule makes sure that a subject has a job that runs within delay. The
// caller holds the subject's row.
func (q *Queue) schedule(ctx context.Context, tx *sql.Tx, key Key, delay time.Duration) error {
	priority, err := priorityOf(ctx, tx, key)
	if err != nil {
		return err
	}
	options := &river.InsertOpts{Priority: priority, UniqueOpts: river.UniqueOpts{ByArgs: true, ByState: unfinishedStates}}
	due := time.Now().Add(delay)
	if delay > 0 {
		options.ScheduledAt = due
	}
	inserted, err := q.river.InsertTx(ctx, tx, arguments{key}, options)
	if err != nil {
		return err
	}
	job := inserted.Job
	// A running job looks for new requests as it ends. A waiting one is woken.
	if inserted.UniqueSkippedAsDuplicate && job.State != rivertype.JobStateRunning && job.ScheduledAt.After(due) {
		if _, err := q.river.JobRetryTx(ctx, tx, job.ID); err != nil {
			return err
		}
	}
	_, err = tx.ExecContext(ctx,
		`UPDATE subjects SET job_id = $3 WHERE repository_id = $1 AND name = $2`, key.RepositoryID, key.Name, job.ID)
	return err
}

// priorityOf puts a job behind those of installations with less to do, so that a
// node fetches another's one job before the rest of a flood. River has four
// priorities, and fetches 1 first.
func priorityOf(ctx context.Context, tx *sql.Tx, key Key) (int, error) {
	const jobsPerPriority, lowest = 16, 4
	var owed int
	err := tx.QueryRowContext(ctx, `
		SELECT count(*) FROM (
			SELECT 1 FROM subjects WHERE job_id IS NOT NULL AND installation_id =
				(SELECT installation_id FROM subjects WHERE repository_id = $1 AND name = $2)
			LIMIT $3
		) AS owed`, key.RepositoryID, key.Name, (lowest-1)*jobsPerPriority).Scan(&owed)
	return 1 + owed/jobsPerPriority, err
}

func keyFields(key *Key) []any { return []any{&key.RepositoryID, &key.Name} }

// changed reports whether a statement touched any row.
func changed(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	count, err := result.RowsAffected()
	return count > 0, err
}
