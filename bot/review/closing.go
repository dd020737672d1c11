package review

import (
	"context"
	"encoding/json"
	"errors"
	"time"
)

const (
	// closingPoll is how often an analysis looks for news. The webhook may have come
	// to another node, so only the database can tell.
	closingPoll = time.Second
	// longAnalysis is one after which it is worth a request to see that the pull
	// request is still open, in case that webhook is late.
	longAnalysis = 5 * time.Second
)

// errClosed ends a run whose subject was closed meanwhile. The next run tidies up.
var errClosed = errors.New("closed during the review")

// whileOpen runs an analysis, and stops it if the subject is closed.
func (r *run) whileOpen(ctx context.Context, analyze func(context.Context) error) error {
	started := time.Now()
	watched, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		for sleep(watched, closingPoll) == nil {
			if r.closingHasArrived(watched) {
				cancel(errClosed)
			}
		}
	}()
	err := analyze(watched)
	if errors.Is(context.Cause(watched), errClosed) || r.closingHasArrived(ctx) {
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

// closingHasArrived reports whether the newest event since this run began is a closing.
func (r *run) closingHasArrived(ctx context.Context) (closed bool) {
	newer, _ := r.job.NewerRequests(ctx) // a database that fails stops the run at its next save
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
