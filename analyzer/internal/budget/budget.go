// Package budget shares a fixed amount of memory among the large jobs of one
// process. A job says what it is about to need, and waits until that is free.
package budget

import (
	"context"

	"golang.org/x/sync/semaphore"
)

// Budget is an amount of memory, in bytes. It is safe for concurrent use.
type Budget struct {
	total int64
	free  *semaphore.Weighted
}

// New returns a budget of total bytes.
func New(total int64) *Budget {
	return &Budget{total: total, free: semaphore.NewWeighted(total)}
}

// Take waits until size bytes are free, and holds them until giveBack is called.
// A job that needs more than the whole budget takes all of it, and so runs alone.
func (b *Budget) Take(ctx context.Context, size int64) (giveBack func(), err error) {
	size = min(size, b.total)
	if err := b.free.Acquire(ctx, size); err != nil {
		return nil, err
	}
	return func() { b.free.Release(size) }, nil
}
