package queue

import (
	"context"
	"database/sql"
	"errors"
	"time"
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

// sweep replaces the jobs that River discarded while work was still owed.
func (q *Queue) sweep(ctx context.Context) error {
	return q.wake(ctx, `NOT EXISTS (SELECT 1 FROM river_job WHERE id = job_id AND finalized_at IS NULL)`)
}

// wake runs now the subjects that are owed work and meet an SQL condition.
func (q *Queue) wake(ctx context.Context, condition string, arguments ...any) error {
	rows, err := q.db.QueryContext(ctx, `SELECT repository_id, name FROM subjects WHERE job_id IS NOT NULL AND `+condition, arguments...)
	keys, err := collect(rows, err, keyFields)
	if err != nil {
		return err
	}
	for _, key := range keys {
		if err := q.db.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
			// The update changes nothing, and locks the row.
			owed, err := changed(tx.ExecContext(ctx,
				`UPDATE subjects SET want = want WHERE repository_id = $1 AND name = $2 AND job_id IS NOT NULL`, key.RepositoryID, key.Name))
			if err != nil || !owed {
				return err
			}
			return q.schedule(ctx, tx, key, 0)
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
		q.db.exec(ctx, `DELETE FROM pauses WHERE ends_at < $1`, before(0)),
		q.db.exec(ctx, `DELETE FROM nodes WHERE seen_at < $1`, before(day)),
	)
}
