package queue

import (
	"errors"
	"slices"
	"sync"
)

// batch gathers the writes that arrive during one commit into the next. SQLite
// has one writer, so without it a burst of webhooks would wait for one flush of
// the disk each.
type batch struct {
	mutex    sync.Mutex
	waiting  [len(laneShares)][]*pendingWrite
	draining bool
}

// lane keeps one kind of write from waiting behind a flood of another.
type lane int

const (
	leaseLane lane = iota
	requestLane
	jobLane
)

// laneShares is how many writes of each lane go into one commit. GitHub is
// waiting for a request to be stored, and nobody for a job.
var laneShares = [...]int{leaseLane: 1, requestLane: 64, jobLane: 8}

// maxWaitingRequests is as many as a slow disk stores before GitHub stops waiting.
const maxWaitingRequests = 1024

var errOverloaded = errors.New("too many requests are waiting to be stored")

// add reports whether the caller must start a drain.
func (b *batch) add(lane lane, write *pendingWrite) bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if lane == requestLane && len(b.waiting[lane]) >= maxWaitingRequests {
		write.result <- errOverloaded
		return false
	}
	b.waiting[lane] = append(b.waiting[lane], write)
	idle := !b.draining
	b.draining = true
	return idle
}

func (b *batch) take() (writes []*pendingWrite) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for lane, waiting := range b.waiting {
		count := min(len(waiting), laneShares[lane])
		writes = append(writes, waiting[:count]...)
		b.waiting[lane] = slices.Delete(waiting, 0, count)
	}
	b.draining = len(writes) > 0
	return writes
}

func (d *database) drain() {
	for writes := d.batch.take(); len(writes) > 0; writes = d.batch.take() {
		shared := d.commit(writes...)
		for _, write := range writes {
			if shared != nil && len(writes) > 1 {
				// One write's failure must not fail its neighbours.
				write.result <- d.commit(write)
			} else {
				write.result <- shared
			}
		}
	}
}
