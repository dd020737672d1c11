// Package budget shares a fixed amount of memory among the jobs of one process.
// A job says what it is about to need, and waits until that is free.
//
// Memory is needed in two ways. A job takes it for a stretch of computing, such as
// comparing two releases, and gives it back. And it holds what it has read, such
// as source and findings, until it ends. A review might go:
//
//	ctx, end := memory.Open(ctx, job)
//	resume := budget.Waiting(ctx)             it downloads, to disk
//	resume()
//	giveBack, _ := memory.Take(ctx, 160<<20)  it compares the releases
//	budget.Hold(ctx, 9<<20)                   and keeps the findings
//	giveBack()
//	budget.Hold(ctx, 40<<20)                  it reads the repository's source
//	end()
//
// A job cannot know at its start how much it will hold, so jobs could each hold
// a part and all wait for the rest. Three rules keep them moving:
//
//   - Jobs share only a sixth of the budget for holding. One at a time may go past
//     that, by as much as it needs.
//   - What does not fit is still taken, once no other large stretch is running.
//   - Small needs have a reserve of their own, so they pass large ones.
//
// So the process can exceed the budget, by little more than its largest job.
// Among those that wait, owners take turns.
//
// What several jobs read, such as one commit's source, is held once (share.go).
// What outlives a job, such as a page between two views, is kept: see SetKept.
package budget

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
)

// The parts of a budget, each as what the total is divided by.
const (
	// A stretch is small up to an eighth, and small ones may always have a sixth.
	smallTake, reserveForSmallTakes = 8, 6
	// All jobs may hold a sixth, and a quarter for the sake of those that hold little.
	sharedHolds, sharedWithSmallHolds, smallHold = 6, 4, 64
	// A job may always hold this much, which covers its dependency files.
	freeHold = 1024
	// What outlives the jobs may have a sixth.
	keptPart = 6
)

// Budget is an amount of memory, in bytes. It is safe for concurrent use.
type Budget struct {
	total int64

	mutex                              sync.Mutex
	takenSmall, takenLarge, held, kept int64
	jobs                               map[*account]bool
	shares                             map[ShareKey]*share
	// largeHolder is the one job whose memory does not count against the shared part.
	largeHolder *account
	waiting     []*need
	// dispensable holds the way to stop each job that has said that it may be stopped.
	dispensable map[*account]context.CancelFunc
	// lastTurn numbers each waiting owner's latest large grant.
	lastTurn map[int64]int64
	turns    int64
}

// New returns a budget of total bytes.
func New(total int64) *Budget {
	return &Budget{
		total: total, jobs: map[*account]bool{}, shares: map[ShareKey]*share{},
		lastTurn: map[int64]int64{}, dispensable: map[*account]context.CancelFunc{},
	}
}

// RoomToKeep is the most that SetKept should be given.
func (b *Budget) RoomToKeep() int64 { return b.total / keptPart }

// SetKept says how much is in use outside any job. Jobs have that much less. It
// never waits: the caller stays within RoomToKeep by dropping what it kept before.
func (b *Budget) SetKept(size int64) { b.update(func() { b.kept = size }) }

// Job describes a job to the budget.
type Job struct {
	// Owner groups the jobs that take their turns together, such as one customer's.
	Owner int64
	// OnWait, if set, is called when a part of the job starts to wait for memory or
	// for a download. What it returns is called when that wait is over.
	OnWait func() (resume func())
}

// account is what one job has of the budget.
type account struct {
	Job
	budget    *Budget
	held      int64
	shares    []*share
	stretches int
	ended     bool
}

type accountKey struct{}

func accountIn(ctx context.Context) *account {
	found, _ := ctx.Value(accountKey{}).(*account)
	return found
}

// Open starts a job. What is held under the returned context is held until end is called.
func (b *Budget) Open(ctx context.Context, job Job) (_ context.Context, end func()) {
	opened := &account{Job: job, budget: b}
	b.update(func() { b.jobs[opened] = true })
	return context.WithValue(ctx, accountKey{}, opened), func() { b.update(func() { b.end(opened) }) }
}

func (b *Budget) end(job *account) {
	b.leaveShares(job)
	b.held -= job.held
	job.held, job.ended = 0, true
	delete(b.jobs, job)
	if stop := b.dispensable[job]; stop != nil {
		stop()
		delete(b.dispensable, job)
	}
	if b.largeHolder != job {
		return
	}
	b.largeHolder = nil
	// Others go on with what it shared. If that is much, there is no room for a newcomer to hold more.
	if b.held > b.total/sharedWithSmallHolds {
		b.largeHolder = slices.MaxFunc(slices.Collect(maps.Keys(b.jobs)), func(x, y *account) int { return cmp.Compare(x.held, y.held) })
	}
}

// Dispensable says that the rest of the job is only nice to have. The returned
// context ends when another job waits for memory of which this one has much.
func Dispensable(ctx context.Context) context.Context {
	job := accountIn(ctx)
	if job == nil {
		return ctx
	}
	ctx, stop := context.WithCancel(ctx)
	job.budget.update(func() { job.budget.dispensable[job] = stop })
	return ctx
}

// Waiting says that the job waits for something other than its own computing,
// until resume is called. Outside a job it does nothing.
func Waiting(ctx context.Context) (resume func()) {
	if job := accountIn(ctx); job != nil && job.OnWait != nil {
		return job.OnWait()
	}
	return func() {}
}

// Hold waits until the job may keep size more bytes until it ends. Outside a job,
// as on the command line, it does nothing. The caller must not have anything that
// another job could be waiting for, such as a turn in the cache.
func Hold(ctx context.Context, size int64) error {
	job := accountIn(ctx)
	if job == nil {
		return nil
	}
	return job.budget.await(ctx, &need{account: job, size: size, isHold: true})
}

// Take waits until size bytes are free, and has them until giveBack is called.
// The caller must not take more meanwhile.
func (b *Budget) Take(ctx context.Context, size int64) (giveBack func(), err error) {
	job := cmp.Or(accountIn(ctx), &account{budget: b})
	if err := b.await(ctx, &need{account: job, size: size}); err != nil {
		return nil, err
	}
	return func() {
		b.update(func() {
			*b.takenLike(size) -= size
			job.stretches--
		})
	}, nil
}

// TakeInJob is Take for code that knows no budget but its job's. Outside a job it does nothing.
func TakeInJob(ctx context.Context, size int64) (giveBack func(), err error) {
	job := accountIn(ctx)
	if job == nil {
		return func() {}, nil
	}
	return job.budget.Take(ctx, size)
}

func (b *Budget) isSmallTake(size int64) bool { return size <= b.total/smallTake }

func (b *Budget) takenLike(size int64) *int64 {
	if b.isSmallTake(size) {
		return &b.takenSmall
	}
	return &b.takenLarge
}

// need is one call of Take, Hold or Share.
type need struct {
	*account
	size   int64
	isHold bool
	// share is nil unless the hold may be shared. Once granted, it is the one to use.
	share   *share
	granted chan struct{}
}

func (n *need) isGranted() bool {
	select {
	case <-n.granted:
		return true
	default:
		return false
	}
}

func (b *Budget) await(ctx context.Context, n *need) (err error) {
	n.granted = make(chan struct{})
	b.update(func() { b.waiting = append(b.waiting, n) })
	if n.isGranted() {
		return nil
	}
	defer Waiting(ctx)()
	select {
	case <-n.granted:
	case <-ctx.Done():
		b.update(func() {
			if !n.isGranted() {
				b.waiting, err = slices.DeleteFunc(b.waiting, func(other *need) bool { return other == n }), ctx.Err()
			}
		})
	}
	return err
}

// update changes the books, and then grants whatever can be granted.
func (b *Budget) update(apply func()) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	apply()
	for granted := true; granted; {
		granted = b.grantOne()
	}
	if slices.ContainsFunc(b.waiting, func(n *need) bool { return b.dispensable[n.account] == nil }) {
		for job, stop := range b.dispensable {
			if job.held > b.total/smallHold || job.stretches > 0 {
				stop()
			}
		}
	}
	if len(b.waiting) == 0 && b.takenLarge == 0 && b.largeHolder == nil {
		clear(b.lastTurn)
	}
}

func (b *Budget) grantOne() bool {
	// The owner whose turn is longest ago comes first, and its needs in their order.
	line := slices.Clone(b.waiting)
	slices.SortStableFunc(line, func(x, y *need) int { return cmp.Compare(b.lastTurn[x.Owner], b.lastTurn[y.Owner]) })
	behindLargeTake := false
	for i, n := range line {
		var granted bool
		switch {
		case n.share != nil:
			granted = b.tryShare(n, line[:i])
		case n.isHold:
			granted = b.tryHold(n)
		default:
			granted = b.tryTake(n, behindLargeTake)
		}
		if granted {
			b.waiting = slices.DeleteFunc(b.waiting, func(other *need) bool { return other == n })
			close(n.granted)
			return true
		}
		behindLargeTake = behindLargeTake || (!n.isHold && !b.isSmallTake(n.size))
	}
	return false
}

func (b *Budget) tryTake(n *need, behindLargeTake bool) bool {
	fits := b.kept+b.held+b.takenSmall+b.takenLarge+n.size <= b.total
	if b.isSmallTake(n.size) {
		if !fits && b.takenSmall+n.size > b.total/reserveForSmallTakes {
			return false
		}
	} else {
		// Were large ones to pass each other, the largest would never run.
		if behindLargeTake || (!fits && b.takenLarge > 0) {
			return false
		}
		b.countTurn(n.Owner)
	}
	*b.takenLike(n.size) += n.size
	n.stretches++
	return true
}

func (b *Budget) tryHold(n *need) bool {
	wanted, shared, limit := n.held+n.size, b.held+n.size, b.total/sharedHolds
	if b.largeHolder != nil {
		shared -= b.largeHolder.held
	}
	if wanted <= b.total/smallHold {
		limit = b.total / sharedWithSmallHolds
	}
	switch {
	case n.ended:
		return true
	case b.largeHolder == n.account, wanted <= b.total/freeHold, shared <= limit:
	case b.largeHolder == nil:
		b.largeHolder = n.account
		b.countTurn(n.Owner)
	case n.stretches > 0:
		// The large holder may be waiting for this job's stretch to end.
	default:
		return false
	}
	n.held += n.size
	b.held += n.size
	return true
}

func (b *Budget) countTurn(owner int64) {
	b.turns++
	b.lastTurn[owner] = b.turns
}
