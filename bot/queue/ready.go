package queue

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

// refusalLasts is how long a node stays unready for a request that it could not
// store. It must end by itself, as an unready node is sent no request to succeed with.
const refusalLasts = 15 * time.Second

var errCannotWrite = errors.New("the database cannot be written")

// writeHealth remembers how the latest writes went, so that asking costs no write.
type writeHealth struct {
	leaseFailed atomic.Bool
	// refusedAt is in Unix milliseconds, and 0 once a request was stored again. On a
	// full disk a lease may still be rewritten in place, while a new row has no room.
	refusedAt atomic.Int64
}

func (h *writeHealth) noteRequest(err error) {
	switch {
	case err == nil:
		h.refusedAt.Store(0)
	case !errors.Is(err, errOverloaded):
		h.refusedAt.Store(time.Now().UnixMilli())
	}
}

// Ready reports whether the database answers, and takes writes.
func (q *Queue) Ready(ctx context.Context) error {
	var one int
	if q.db.QueryRowContext(ctx, `SELECT 1`).Scan(&one) != nil {
		return errors.New("the database does not answer") // the cause may name its host
	}
	if q.health.leaseFailed.Load() || time.Since(time.UnixMilli(q.health.refusedAt.Load())) < refusalLasts {
		return errCannotWrite
	}
	return nil
}
