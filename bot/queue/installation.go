package queue

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/riverqueue/river"
)

// Pause holds back an installation's jobs on every node until a time. It never
// shortens a pause.
func (q *Queue) Pause(ctx context.Context, installationID int64, until time.Time) error {
	return q.db.exec(ctx, `
		INSERT INTO pauses (installation_id, ends_at) VALUES ($1, $2)
		ON CONFLICT (installation_id) DO UPDATE SET ends_at = excluded.ends_at WHERE pauses.ends_at < excluded.ends_at`,
		installationID, until.UnixMilli())
}

// Resume ends an installation's pause and wakes its waiting jobs.
func (q *Queue) Resume(ctx context.Context, installationID int64) error {
	if err := q.db.exec(ctx, `DELETE FROM pauses WHERE installation_id = $1`, installationID); err != nil {
		return err
	}
	rows, err := q.db.QueryContext(ctx, selectOwedJobs+` AND installation_id = $1`, installationID)
	waiting, err := collect(rows, err, owedJobFields)
	if err != nil {
		return err
	}
	return q.wake(ctx, waiting)
}

// ForgetInstallation drops all that is stored about an installation, and cancels its jobs.
func (q *Queue) ForgetInstallation(ctx context.Context, installationID int64) error {
	return q.db.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		rows, err := tx.QueryContext(ctx, `DELETE FROM subjects WHERE installation_id = $1 RETURNING job_id`, installationID)
		jobs, err := collect(rows, err, func(id *sql.NullInt64) []any { return []any{id} })
		if err != nil {
			return err
		}
		for _, id := range jobs {
			if !id.Valid {
				continue
			}
			if _, err := q.river.JobCancelTx(ctx, tx, id.Int64); err != nil && !errors.Is(err, river.ErrNotFound) {
				return err
			}
		}
		return nil
	})
}
