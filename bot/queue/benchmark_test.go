package queue

import (
	"context"
	"log/slog"
	"strconv"
	"sync"
	"testing"
	"time"
)

// BenchmarkJob is all that SQLite does for one new subject: its request, a
// claim, a save and the finish.
func BenchmarkJob(b *testing.B) {
	var jobs sync.WaitGroup
	q, err := Open(b.Context(), Options{Dir: b.TempDir(), Workers: 16, Logger: slog.New(slog.DiscardHandler),
		Handler: func(ctx context.Context, job *Job) time.Duration {
			defer jobs.Done()
			if err := job.Save(ctx); err != nil {
				b.Error(err)
			}
			return Finished
		},
	})
	if err != nil {
		b.Fatal(err)
	}
	defer q.Stop(b.Context()) //nolint:errcheck // the measurement is over
	if err := q.Start(b.Context()); err != nil {
		b.Fatal(err)
	}
	b.ResetTimer()
	for i := range b.N {
		jobs.Add(1)
		if _, err := q.Add(b.Context(), subject(1, strconv.Itoa(i)), request("{}")); err != nil {
			b.Fatal(err)
		}
	}
	jobs.Wait()
}
