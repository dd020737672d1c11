package queue

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

const (
	// briefWait is a wait that is not worth giving up a worker for.
	briefWait = 100 * time.Millisecond
	// maxWaitingPerInstallation keeps one installation's slow index from filling
	// the node, and its requests within what GitHub allows at one time.
	maxWaitingPerInstallation = 64
	// maxTimeInLine is when a job goes back to the database, for a less busy node to find.
	maxTimeInLine = 30 * time.Second
	// suspectsAtOnce is how many runs that were interrupted once may run together.
	suspectsAtOnce = 4
)

var errNoWorker = errors.New("no worker is free")

// workers decides which of the jobs that River has fetched runs next. River would
// go by age alone, and keep a worker for a job that only waits. Here:
//
//   - Installations take turns, however many jobs one of them has.
//   - A run that waits, for a download or for memory, lends out its worker.
//   - Runs that were interrupted are suspects, as one of them may have killed the
//     process. They resume a few at a time, and after a second interruption one at
//     a time, the least suspected first. So the others finish, and only the one at
//     fault goes on being interrupted.
type workers struct {
	size int

	mutex sync.Mutex
	// busy may exceed size, since a run whose wait is over goes on at once.
	busy int
	line []*turn
	// suspicion is the sum over the runs that have started.
	suspicion int
	// waiting counts, by installation, the runs that have lent out their worker.
	waiting map[int64]int
	// lastStart numbers each installation's latest start.
	lastStart map[int64]int64
	starts    int64
	closed    chan struct{}
}

func newWorkers(size int) *workers {
	return &workers{size: size, waiting: map[int64]int{}, lastStart: map[int64]int64{}, closed: make(chan struct{})}
}

// turn is one job's place in the line, and then its worker.
type turn struct {
	workers       *workers
	installation  int64
	interruptions int
	started       chan struct{}

	// waits counts the parts of the run that wait. While there are any, the worker is lent out.
	waits int
	ended bool
}

func (t *turn) suspicion() int {
	if t.interruptions > 1 {
		return suspectsAtOnce
	}
	return t.interruptions
}

// await returns once a job may run. With errNoWorker, it should be handed back.
func (w *workers) await(ctx context.Context, installation int64, interruptions int) (*turn, error) {
	t := &turn{workers: w, installation: installation, interruptions: interruptions, started: make(chan struct{})}
	w.update(func() { w.line = append(w.line, t) })
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	deadline := time.Now().Add(maxTimeInLine)
	for {
		var mustLeave bool
		select {
		case <-t.started:
			return t, nil
		case <-ctx.Done():
			mustLeave = true
		case <-w.closed:
			mustLeave = true
		case now := <-tick.C:
			mustLeave = now.After(deadline)
		}
		var left bool
		w.update(func() {
			// A job that cannot start must not keep River from fetching one that can.
			if i := slices.Index(w.line, t); i >= 0 && (mustLeave || w.isCrowded(installation)) {
				w.line, left = slices.Delete(w.line, i, i+1), true
			}
		})
		if left {
			return nil, errNoWorker
		}
	}
}

func (w *workers) isCrowded(installation int64) bool {
	return w.waiting[installation] >= maxWaitingPerInstallation
}

// close sends away the jobs in the line, and any that come later.
func (w *workers) close() {
	w.update(func() {
		if w.size > 0 {
			w.size = 0
			close(w.closed)
		}
	})
}

// update changes the books, and then starts whatever can start.
func (w *workers) update(apply func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	apply()
	for w.busy < w.size {
		i := w.next()
		if i < 0 {
			break
		}
		t := w.line[i]
		w.line = slices.Delete(w.line, i, i+1)
		w.busy++
		w.starts++
		w.suspicion += t.suspicion()
		w.lastStart[t.installation] = w.starts
		close(t.started)
	}
	if len(w.line) == 0 && w.busy == 0 {
		clear(w.lastStart)
	}
}

// next returns the index in the line of the job whose turn it is, or -1.
func (w *workers) next() int {
	leastSuspected := 0
	for _, t := range w.line {
		if t.interruptions > 0 && (leastSuspected == 0 || t.interruptions < leastSuspected) {
			leastSuspected = t.interruptions
		}
	}
	best := -1
	for i, t := range w.line {
		heldAsSuspect := t.interruptions > leastSuspected || w.suspicion+t.suspicion() > suspectsAtOnce
		if heldAsSuspect || w.isCrowded(t.installation) {
			continue
		}
		if best < 0 || w.lastStart[t.installation] < w.lastStart[w.line[best].installation] {
			best = i
		}
	}
	return best
}

// wait lends out the worker until resume is called, unless that is soon.
func (t *turn) wait() (resume func()) {
	lend := time.AfterFunc(briefWait, func() { t.addWaits(1) })
	return func() {
		if !lend.Stop() {
			t.addWaits(-1)
		}
	}
}

func (t *turn) addWaits(count int) {
	t.workers.update(func() {
		if !t.ended {
			t.book(-1)
			t.waits += count
			t.book(1)
		}
	})
}

// book adds the run to the count that it belongs in, or with -1 takes it out.
func (t *turn) book(count int) {
	w := t.workers
	if t.waits <= 0 {
		w.busy += count
	} else if w.waiting[t.installation] += count; w.waiting[t.installation] == 0 {
		delete(w.waiting, t.installation)
	}
}

func (t *turn) end() {
	t.workers.update(func() {
		t.book(-1)
		t.workers.suspicion -= t.suspicion()
		t.ended = true
	})
}
