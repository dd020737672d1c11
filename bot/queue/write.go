package queue

import (
	"context"
	"database/sql"
	"sync"
	"time"
)

const writeTimeout = 8 * time.Second

// change is part of a transaction. It may be run again after a rollback.
type change func(ctx context.Context, tx *sql.Tx) error

// write makes a change durable. It outlasts its context, so that a job that is
// being stopped can still record how far it came.
func (d *database) write(ctx context.Context, apply change) error {
	pending := &pendingChange{ctx: context.WithoutCancel(ctx), apply: apply, result: make(chan error, 1)}
	if d.batch == nil {
		return d.commit(pending)
	}
	if d.batch.add(pending) {
		go d.drain()
	}
	return <-pending.result
}

func (d *database) exec(ctx context.Context, query string, arguments ...any) error {
	return d.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, query, arguments...)
		return err
	})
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

// batch gathers the changes that arrive during one commit into the next. SQLite
// has one writer, so without it a burst of webhooks would wait for one flush of
// the disk each.
type batch struct {
	mutex    sync.Mutex
	waiting  []*pendingChange
	draining bool
}

// add reports whether the caller must start a drain.
func (b *batch) add(change *pendingChange) bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.waiting = append(b.waiting, change)
	idle := !b.draining
	b.draining = true
	return idle
}

func (b *batch) take() []*pendingChange {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	changes := b.waiting
	b.waiting, b.draining = nil, len(changes) > 0
	return changes
}

func (d *database) drain() {
	for changes := d.batch.take(); len(changes) > 0; changes = d.batch.take() {
		shared := d.commit(changes...)
		for _, change := range changes {
			if shared != nil && len(changes) > 1 {
				// One change's failure must not fail its neighbours.
				change.result <- d.commit(change)
			} else {
				change.result <- shared
			}
		}
	}
}
