package queue

import (
	"errors"
	"slices"
	"sync"
)

// batch gathers the changes that arrive during one commit into the next. SQLite
// has one writer, so without it a burst of webhooks would wait for one flush of
// the disk each.
type batch struct {
	mutex    sync.Mutex
	waiting  [len(laneShares)][]*pendingChange
	draining bool
}

// lane keeps one kind of change from waiting behind a flood of another.
type lane int

const (
	leaseLane lane = iota
	requestLane
	jobLane
)

// laneShares is how many changes of each lane go into one commit. GitHub is
// waiting for a request to be stored, and nobody for a job.
var laneShares = [...]int{leaseLane: 1, requestLane: 64, jobLane: 8}

// maxWaitingRequests is as many as a slow disk stores before GitHub stops waiting.
const maxWaitingRequests = 1024

var errOverloaded = errors.New("too many requests are waiting to be stored")

// add reports whether the caller must start a drain.
func (b *batch) add(lane lane, change *pendingChange) bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if lane == requestLane && len(b.waiting[lane]) >= maxWaitingRequests {
		change.result <- errOverloaded
		return false
	}
	b.waiting[lane] = append(b.waiting[lane], change)
	idle := !b.draining
	b.draining = true
	return idle
}

func (b *batch) take() (changes []*pendingChange) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for lane, waiting := range b.waiting {
		count := min(len(waiting), laneShares[lane])
		changes = append(changes, waiting[:count]...)
		b.waiting[lane] = slices.Delete(waiting, 0, count)
	}
	b.draining = len(changes) > 0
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
