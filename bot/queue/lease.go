package queue

import (
	"context"
	"errors"
	"sync"
	"time"
)

// River finds a killed job only by its age, and so no sooner than the longest
// job may take. Instead, each node holds a lease, and the jobs of a node whose
// lease has run out are handed to the others.
const (
	heartbeat   = 2 * time.Second
	leaseLength = 15 * time.Second
)

var errLeaseLost = errors.New("this node lost touch with the database")

// lease interrupts this node's jobs shortly before others would take them over.
type lease struct {
	mutex sync.Mutex
	held  context.Context
	timer *time.Timer
}

func (l *lease) extend(until time.Time) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.timer != nil && l.timer.Stop() {
		l.timer.Reset(time.Until(until))
		return
	}
	held, lose := context.WithCancelCause(context.Background())
	l.held, l.timer = held, time.AfterFunc(time.Until(until), func() { lose(errLeaseLost) })
}

// bind returns a context that also ends when the lease does.
func (l *lease) bind(ctx context.Context) (context.Context, context.CancelFunc) {
	l.mutex.Lock()
	held := l.held
	l.mutex.Unlock()
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(held, func() { cancel(errLeaseLost) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

func (q *Queue) renewLease(ctx context.Context) error {
	asked := time.Now()
	err := q.db.writeIn(ctx, leaseLane, statement(`
		INSERT INTO nodes (id, seen_at) VALUES ($1, `+q.db.now+`)
		ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at`, q.river.ID()))
	q.health.leaseFailed.Store(err != nil)
	if err == nil {
		q.lease.extend(asked.Add(leaseLength - heartbeat))
	}
	return err
}

func (q *Queue) releaseLease(ctx context.Context) error {
	return q.db.exec(ctx, `DELETE FROM nodes WHERE id = $1`, q.river.ID())
}
