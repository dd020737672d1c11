package budget

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const total = 768

// start runs a step until it ends or waits, and returns whether it has ended by now.
func start(step func()) (hasEnded func() bool) {
	var ended atomic.Bool
	go func() {
		step()
		ended.Store(true)
	}()
	return func() bool {
		synctest.Wait()
		return ended.Load()
	}
}

func TestASmallNeedPassesLargeOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		memory := New(total)
		ctx, cancel := context.WithCancel(t.Context())
		first, _ := memory.Open(ctx, Job{})
		_ = Hold(first, 500)
		_, _ = memory.Take(first, 900)

		waits := 0
		second, _ := memory.Open(ctx, Job{OnWait: func() func() { waits++; return func() { waits-- } }})
		var err error
		if start(func() { err = Hold(second, 200) })() || waits != 1 {
			t.Errorf("a second large holder was let in, or is not waiting (%d)", waits)
		}
		if start(func() { _, _ = memory.Take(ctx, 200) })() {
			t.Error("a large stretch runs beside one that fills the budget")
		}
		small, _ := memory.Open(ctx, Job{})
		if !start(func() { _ = Hold(small, 5); _, _ = memory.Take(small, 30) })() {
			t.Error("a small job waits")
		}
		cancel()
		if synctest.Wait(); !errors.Is(err, context.Canceled) || waits != 0 || len(memory.waiting) != 0 {
			t.Errorf("after giving up: %v, %d waits", err, waits)
		}
	})
}

func TestADispensableJobIsStoppedWhenItIsInTheWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		memory := New(total)
		large, endLarge := memory.Open(t.Context(), Job{})
		small, endSmall := memory.Open(t.Context(), Job{})
		defer endSmall()
		_, _ = Hold(large, 500), Hold(small, 1)
		large, small = Dispensable(large), Dispensable(small)
		needy, _ := memory.Open(t.Context(), Job{})
		if _ = Hold(needy, 10); large.Err() != nil {
			t.Error("it was stopped for a need that fits")
		}
		hasMemory := start(func() { _ = Hold(needy, 500) })
		if hasMemory() || large.Err() == nil || small.Err() != nil {
			t.Errorf("the large job: %v; the small one: %v", large.Err(), small.Err())
		}
		if endLarge(); !hasMemory() {
			t.Error("the memory was not passed on")
		}
	})
}

func TestWhatIsKeptLeavesJobsLess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		memory := New(total)
		memory.SetKept(memory.RoomToKeep())
		_, _ = memory.Take(t.Context(), total/2)
		hasMemory := start(func() { _, _ = memory.Take(t.Context(), total/2) })
		if hasMemory() {
			t.Error("the whole budget was taken beside what is kept")
		}
		if memory.SetKept(0); !hasMemory() {
			t.Error("what is no longer kept was not passed on")
		}
	})
}

func TestOwnersTakeTurns(t *testing.T) {
	for name, need := range map[string]func(context.Context, *Budget){
		"taking": func(ctx context.Context, memory *Budget) {
			giveBack, _ := memory.Take(ctx, total)
			time.Sleep(time.Second)
			giveBack()
		},
		"holding": func(ctx context.Context, _ *Budget) {
			_ = Hold(ctx, total)
			time.Sleep(time.Second)
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			memory, finished := New(total), make(chan int64, 6)
			for _, owner := range []int64{1, 1, 1, 1, 2, 2} {
				start(func() {
					ctx, end := memory.Open(t.Context(), Job{Owner: owner})
					defer end()
					need(ctx, memory)
					finished <- owner
				})()
			}
			var order []int64
			for range cap(finished) {
				order = append(order, <-finished)
			}
			if !slices.Equal(order, []int64{1, 2, 1, 2, 1, 1}) {
				t.Errorf("%s: %v", name, order)
			}
		})
	}
}

// In a bubble, jobs that wait for each other fail the test at once.
func TestAnyMixOfJobsEndsAndStaysWithinItsBound(t *testing.T) {
	for seed := range uint64(200) {
		synctest.Test(t, func(t *testing.T) {
			const largestHold, largestTake, steps = 150, 900, 4
			memory := New(total)
			var used atomic.Int64
			use := func(size int64) {
				if now := used.Add(size); now > total/sharedWithSmallHolds+total/reserveForSmallTakes+steps*largestHold+largestTake {
					t.Errorf("seed %d: %d in use", seed, now)
				}
			}
			var jobs sync.WaitGroup
			for i := range uint64(20) {
				jobs.Go(func() {
					random := rand.New(rand.NewPCG(seed, i))
					size := func(most int64) int64 { return random.Int64N(most) >> random.IntN(6) }
					ctx, end := memory.Open(t.Context(), Job{Owner: random.Int64N(3)})
					defer end()
					for range steps {
						held, taken := size(largestHold), size(largestTake)
						_ = Hold(ctx, held)
						use(held)
						defer use(-held)
						giveBack, _ := memory.Take(ctx, taken)
						use(taken)
						_ = Hold(ctx, 1)
						time.Sleep(time.Duration(random.IntN(100)))
						use(-taken)
						giveBack()
					}
				})
			}
			jobs.Wait()
			if memory.held+memory.takenSmall+memory.takenLarge != 0 || memory.largeHolder != nil || len(memory.jobs) > 0 {
				t.Errorf("seed %d: memory was not given back", seed)
			}
		})
	}
}
