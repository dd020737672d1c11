// Package parallel spreads work over goroutines without letting a panic in one
// of them take the whole server down.
package parallel

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls work for every item from 0 to count-1, starting them in order, and
// stops at the first error. Worker numbers the goroutine from 0 to workers-1,
// so that each can reuse its own buffers.
func Each(ctx context.Context, count, workers int, work func(worker, item int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for worker := range min(workers, count) {
		group.Go(func() error {
			return Guard(func() error {
				for item := int(next.Add(1)) - 1; item < count; item = int(next.Add(1)) - 1 {
					if err := ctx.Err(); err != nil {
						return err
					}
					if err := work(worker, item); err != nil {
						return err
					}
				}
				return nil
			})
		})
	}
	return group.Wait()
}

// All runs the tasks at once, and returns the first error.
func All(ctx context.Context, tasks ...func() error) error {
	return Each(ctx, len(tasks), len(tasks), func(_, item int) error { return tasks[item]() })
}

// Guard turns a panic in work into an error.
func Guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("wheelwatch has a bug: %v", cause)
		}
	}()
	return work()
}
