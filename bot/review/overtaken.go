package review

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// requestPoll is how often long work looks for new requests. The webhook may have come
	// to another node, so only the database can tell.
	requestPoll = time.Second
	// longAnalysis is one after which it is worth a request to see that the pull
	// request is still open, in case that webhook is late.
	longAnalysis = 5 * time.Second
)

// errClosed ends a run whose subject was closed meanwhile. The next run tidies up.
var errClosed = errors.New("closed during the review")

// whileOpen runs an analysis, and stops it if the subject is closed.
func (r *run) whileOpen(ctx context.Context, analyze func(context.Context) error) error {
	started := time.Now()
	watched, stop := r.until(ctx, endsInClosing)
	defer stop()
	err := analyze(watched)
	if stop() {
		return errClosed
	}
	if err == nil && r.target.pull != nil && time.Since(started) > longAnalysis {
		// If GitHub does not answer, the finished analysis is still worth publishing.
		if pull, err := r.repository.PullRequest(ctx, r.target.pull.Number); err == nil && pull.State == "closed" {
			return errClosed
		}
	}
	return err
}

// until returns a context that ends once the requests that have come since the run
// began overtake the work. stop ends it too, and reports whether they have.
func (r *run) until(ctx context.Context, overtake func(newer []json.RawMessage) bool) (_ context.Context, stop func() bool) {
	var overtaken atomic.Bool
	look := func() bool {
		newer, _ := r.job.NewerRequests(ctx) // a database that fails stops the run at its next save
		if overtake(newer) {
			overtaken.Store(true)
		}
		return overtaken.Load()
	}
	watched, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for sleep(watched, requestPoll) == nil {
			if look() {
				return
			}
		}
	}()
	return watched, sync.OnceValue(func() bool {
		cancel()
		return look()
	})
}

// endsInClosing reports whether the newest event among some requests is a closing.
func endsInClosing(newer []json.RawMessage) (closed bool) {
	for _, data := range newer {
		var request Request
		if json.Unmarshal(data, &request) == nil && request.Kind == Changed {
			closed = request.Closed || (request.Group != nil && request.Group.Destroyed)
		}
	}
	return closed
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
