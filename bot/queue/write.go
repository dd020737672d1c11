package queue

import (
	"context"
	"database/sql"
	"time"
)

const writeTimeout = 8 * time.Second

// change is part of a transaction. It may be run again after a rollback.
type change func(ctx context.Context, tx *sql.Tx) error

func (d *database) write(ctx context.Context, apply change) error {
	return d.writeIn(ctx, jobLane, apply)
}

// writeIn makes a change durable. It outlasts its context, so that a job that is
// being stopped can still record how far it came.
func (d *database) writeIn(ctx context.Context, lane lane, apply change) error {
	pending := &pendingChange{ctx: context.WithoutCancel(ctx), apply: apply, result: make(chan error, 1)}
	if d.batch == nil {
		return d.commit(pending)
	}
	if d.batch.add(lane, pending) {
		go d.drain()
	}
	return <-pending.result
}

func (d *database) exec(ctx context.Context, query string, arguments ...any) error {
	return d.write(ctx, statement(query, arguments...))
}

func statement(query string, arguments ...any) change {
	return func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, query, arguments...)
		return err
	}
}

type pendingChange struct {
	ctx    context.Context
	apply  change
	result chan error
}

func (d *database) commit(changes ...*pendingChange) error {
	deadline, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	tx, err := d.BeginTx(deadline, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after a commit
	for _, change := range changes {
		ctx, cancel := context.WithTimeout(change.ctx, writeTimeout)
		err := change.apply(ctx, tx)
		cancel()
		if err != nil {
			return err
		}
	}
	return tx.Commit()
}
