package queue

import (
	"context"
	"database/sql"

	"github.com/pressly/goose/v3"
)

// This file holds all SQL on River's own table, for the two things that River's
// API cannot do: count jobs, and take back a running one. The table is not part
// of that API, so a test fails when River's schema moves on from the one that
// these queries were written for.

// Backlog counts the unfinished jobs of all nodes.
type Backlog struct {
	Running int
	// Due jobs wait for a worker, and Delayed ones for their time.
	Due, Delayed int
}

// Backlog counts the unfinished jobs.
func (q *Queue) Backlog(ctx context.Context) (Backlog, error) {
	now := "datetime('now', 'subsec')"
	if q.db.dialect == goose.DialectPostgres {
		now = "now()"
	}
	var backlog Backlog
	var claimed int
	err := q.db.QueryRowContext(ctx, `
		SELECT count(*) FILTER (WHERE state = 'running'),
		       count(*) FILTER (WHERE state <> 'running' AND scheduled_at <= `+now+`),
		       count(*) FILTER (WHERE state <> 'running' AND scheduled_at > `+now+`),
		       (SELECT count(*) FROM subjects WHERE job_id IS NOT NULL AND run > finished_run)
		FROM river_job WHERE state IN ('available', 'retryable', 'running')`,
	).Scan(&backlog.Running, &backlog.Due, &backlog.Delayed, &claimed)
	// To River, a job that stands in line on a node is running.
	inLine := max(backlog.Running-claimed, 0)
	backlog.Running, backlog.Due = backlog.Running-inLine, backlog.Due+inLine
	return backlog, err
}

// rescue frees the running jobs of the nodes whose lease has run out.
func (q *Queue) rescue(ctx context.Context) error {
	// attempted_by lists the nodes that have taken a job, the current one last.
	node := "json_extract(attempted_by, '$[#-1]')"
	if q.db.dialect == goose.DialectPostgres {
		node = "attempted_by[cardinality(attempted_by)]"
	}
	var rescued bool
	err := q.db.write(ctx, func(ctx context.Context, tx *sql.Tx) (err error) {
		rescued, err = changed(tx.ExecContext(ctx, `
			UPDATE river_job SET state = 'available'
			WHERE state = 'running' AND `+node+` NOT IN (SELECT id FROM nodes WHERE seen_at > `+q.db.now+` - $1)`,
			leaseLength.Milliseconds()))
		return err
	})
	if rescued && err == nil {
		q.logger.WarnContext(ctx, "resuming the jobs of a node that stopped")
	}
	return err
}
