package queue

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// line joins jobs to some workers, and hands over each turn as it starts.
type line struct {
	*workers
	started chan *turn
	refused chan error
}

func newLine(size int) line {
	return line{newWorkers(size), make(chan *turn, 1000), make(chan error, 1000)}
}

func (l line) join(installation int64, interruptions int) {
	go func() {
		if t, err := l.await(context.Background(), installation, interruptions); err == nil {
			l.started <- t
		} else {
			l.refused <- err
		}
	}()
	synctest.Wait()
}

// newlyStarted returns the turns that have started since it was last called.
func (l line) newlyStarted() (turns []*turn) {
	for synctest.Wait(); len(l.started) > 0; {
		turns = append(turns, <-l.started)
	}
	return turns
}

func TestInstallationsTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLine(1)
		for _, installation := range []int64{1, 1, 1, 1, 2, 2, 3} {
			l.join(installation, 0)
		}
		var order []int64
		for turns := l.newlyStarted(); len(turns) == 1; turns = l.newlyStarted() {
			order = append(order, turns[0].installation)
			turns[0].end()
		}
		if !slices.Equal(order, []int64{1, 2, 3, 1, 2, 1, 1}) {
			t.Errorf("order: %v", order)
		}
	})
}

func TestARunThatWaitsLendsOutItsWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLine(1)
		for range 3 {
			l.join(1, 0)
		}
		first := l.newlyStarted()[0]
		first.wait()()
		if time.Sleep(time.Second); len(l.newlyStarted()) != 0 {
			t.Fatal("a brief wait gave up the worker")
		}
		resumeOne, resumeOther := first.wait(), first.wait()
		time.Sleep(time.Second)
		second := l.newlyStarted()
		if len(second) != 1 {
			t.Fatalf("%d jobs started during the wait", len(second))
		}
		resumeOne()
		resumeOther()
		if second[0].end(); len(l.newlyStarted()) != 0 {
			t.Error("the run that resumed has no worker")
		}
		if first.end(); len(l.newlyStarted()) != 1 {
			t.Error("the last job did not start")
		}
	})
}

func TestAnInstallationThatOnlyWaitsLeavesRoomForOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLine(1)
		for range maxWaitingPerInstallation {
			l.join(1, 0)
			l.newlyStarted()[0].wait()
			time.Sleep(time.Second)
		}
		l.join(1, 0)
		l.join(2, 0)
		time.Sleep(2 * time.Second)
		if turns := l.newlyStarted(); len(turns) != 1 || turns[0].installation != 2 || !errors.Is(<-l.refused, errNoWorker) {
			t.Errorf("started: %v", turns)
		}
	})
}

func TestSuspectsResumeSoThatTheOneAtFaultEndsUpAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLine(16)
		for _, interruptions := range []int{1, 3, 2, 1, 1, 1, 1, 2, 0} {
			l.join(1, interruptions)
		}
		var waves [][]int
		for turns := l.newlyStarted(); len(turns) > 0; turns = l.newlyStarted() {
			var wave []int
			for _, started := range turns {
				wave = append(wave, started.interruptions)
				started.end()
			}
			waves = append(waves, wave)
		}
		if got := fmt.Sprint(waves); got != "[[1 1 1 1 0] [1] [2] [2] [3]]" {
			t.Errorf("these ran together: %s", got)
		}
	})
}

func TestAnotherInstallationsJobIsFetchedBeforeTheRestOfAFlood(t *testing.T) {
	onEachDatabase(t, func(c cluster) {
		c.options.Workers = 1
		handler, jobs := recorder(Finished)
		q := c.open(handler)
		for i := range 60 {
			c.add(q, subject(1, fmt.Sprint(i)), "1")
		}
		c.add(q, subject(2, "a"), "1")
		c.must(q.Start(c.Context()))
		for ahead := 0; c.next(jobs, "1").InstallationID != 2; ahead++ {
			if ahead > 20 {
				c.Fatal("it waits for the flood")
			}
		}
	})
}

func TestAJobInLineIsDueAndIsHandedBackUnharmed(t *testing.T) {
	onEachDatabase(t, func(c cluster) {
		c.options.Workers, c.options.Standby = 1, 4
		first := c.start(func(ctx context.Context, _ *Job) time.Duration {
			<-ctx.Done()
			return Finished
		})
		c.add(first, subject(1, "a"), "1")
		c.awaitBacklog(first, Backlog{Running: 1})
		c.add(first, subject(1, "b"), "2")
		for inLine := 0; inLine == 0; time.Sleep(10 * time.Millisecond) {
			first.workers.update(func() { inLine = len(first.workers.line) })
		}
		c.awaitBacklog(first, Backlog{Running: 1, Due: 1})
		c.must(first.Stop(c.Context()))

		handler, jobs := recorder(Finished)
		c.start(handler)
		if job := c.next(jobs, "2"); job.Interruptions != 0 {
			c.Errorf("%d interruptions", job.Interruptions)
		}
	})
}

func TestAFullDatabaseIsNotReadyUntilItTakesRequestsAgain(t *testing.T) {
	c := cluster{t, Options{Dir: t.TempDir(), Workers: 1, Logger: slog.New(slog.DiscardHandler)}}
	q := c.open(nil)
	c.must(q.Ready(t.Context()))
	for _, pages := range []int{1, 100_000} { // SQLite takes the first as "no more than now"
		_, err := q.db.Exec(fmt.Sprint("PRAGMA max_page_count = ", pages))
		c.must(err)
		_, err = q.Add(t.Context(), subject(1, "a"), request(strings.Repeat("1", 100_000)))
		if ready := q.Ready(t.Context()); (err != nil) != (pages == 1) || (ready != nil) != (pages == 1) {
			t.Errorf("with %d pages: Add = %v, and Ready = %v", pages, err, ready)
		}
	}
	_, err := q.db.Exec("PRAGMA query_only = true")
	c.must(err)
	if q.renewLease(t.Context()) == nil || !errors.Is(q.Ready(t.Context()), errCannotWrite) {
		t.Error("a read-only database is ready")
	}
}
