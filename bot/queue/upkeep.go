package queue

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/riverqueue/river"
)

const (
	day = 24 * time.Hour
	// requestRetention outlasts the week for which GitHub can redeliver.
	requestRetention = 8 * day
	subjectRetention = 90 * day
)

// every runs a chore now and then at intervals, until ctx ends.
func (q *Queue) every(ctx context.Context, interval time.Duration, name string, chore func(context.Context) error) {
	q.upkeep.Go(func() {
		for ctx.Err() == nil {
			if err := chore(ctx); err != nil && ctx.Err() == nil {
				q.logger.ErrorContext(ctx, "cannot "+name, "error", err)
			}
			select {
			case <-ctx.Done():
			case <-time.After(interval):
			}
		}
	})
}

// owedJob is a subject that is owed work, with the River job that should do it.
type owedJob struct {
	Key
	jobID int64
}

const selectOwedJobs = `SELECT repository_id, name, job_id FROM subjects WHERE job_id IS NOT NULL`

func owedJobFields(owed *owedJob) []any { return append(keyFields(&owed.Key), &owed.jobID) }

// sweep replaces the jobs that River discarded while work was still owed.
func (q *Queue) sweep(ctx context.Context) error {
	rows, err := q.db.QueryContext(ctx, selectOwedJobs)
	all, err := collect(rows, err, owedJobFields)
	if err != nil {
		return err
	}
	const jobsPerQuery = 500
	for some := range slices.Chunk(all, jobsPerQuery) {
		lost := map[int64]owedJob{}
		for _, owed := range some {
			lost[owed.jobID] = owed
		}
		unfinished, err := q.river.JobList(ctx,
			river.NewJobListParams().IDs(slices.Collect(maps.Keys(lost))...).States(unfinishedStates...).First(jobsPerQuery))
		if err != nil {
			return err
		}
		for _, job := range unfinished.Jobs {
			delete(lost, job.ID)
		}
		if err := q.wake(ctx, slices.Collect(maps.Values(lost))); err != nil {
			return err
		}
	}
	return nil
}

// wake makes subjects run now, unless they have moved on to another job meanwhile.
func (q *Queue) wake(ctx context.Context, jobs []owedJob) error {
	for _, owed := range jobs {
		if err := q.db.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
			// The update changes nothing, and locks the row.
			stillOwed, err := changed(tx.ExecContext(ctx,
				`UPDATE subjects SET want = want WHERE repository_id = $1 AND name = $2 AND job_id = $3`, owed.RepositoryID, owed.Name, owed.jobID))
			if err != nil || !stillOwed {
				return err
			}
			return q.schedule(ctx, tx, owed.Key, 0)
		}); err != nil {
			return err
		}
	}
	return nil
}

func (q *Queue) prune(ctx context.Context, now time.Time) error {
	before := func(age time.Duration) int64 { return now.Add(-age).UnixMilli() }
	return errors.Join(
		q.db.exec(ctx, `DELETE FROM subjects WHERE requested_at < $1`, before(subjectRetention)),
		q.db.exec(ctx, `
			DELETE FROM requests WHERE received_at < $1 AND sequence <=
				(SELECT done FROM subjects WHERE subjects.repository_id = requests.repository_id AND subjects.name = requests.name)`,
			before(requestRetention)),
		q.db.exec(ctx, `DELETE FROM redeliveries WHERE failed_at < $1`, before(requestRetention)),
		q.db.exec(ctx, `DELETE FROM pauses WHERE ends_at < $1`, before(0)),
		q.db.exec(ctx, `DELETE FROM nodes WHERE seen_at < $1`, before(day)),
	)
}
