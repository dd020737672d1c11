package queue

import (
	"context"
	"database/sql"
	"time"
)

const writeTimeout = 8 * time.Second

// writeFunc is part of a transaction. It may be run again after a rollback.
type writeFunc func(ctx context.Context, tx *sql.Tx) error

func (d *database) write(ctx context.Context, apply writeFunc) error {
	return d.writeIn(ctx, jobLane, apply)
}

// writeIn makes a write durable. It outlasts its context, so that a job that is
// being stopped can still record how far it came.
func (d *database) writeIn(ctx context.Context, lane lane, apply writeFunc) error {
	pending := &pendingWrite{ctx: context.WithoutCancel(ctx), apply: apply, result: make(chan error, 1)}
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

func statement(query string, arguments ...any) writeFunc {
	return func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, query, arguments...)
		return err
	}
}

type pendingWrite struct {
	ctx    context.Context
	apply  writeFunc
	result chan error
}

func (d *database) commit(writes ...*pendingWrite) error {
	deadline, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	tx, err := d.BeginTx(deadline, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after a commit
	for _, write := range writes {
		ctx, cancel := context.WithTimeout(write.ctx, writeTimeout)
		err := write.apply(ctx, tx)
		cancel()
		if err != nil {
			return err
		}
	}
	return tx.Commit()
}
