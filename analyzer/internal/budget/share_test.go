package budget

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func loadSource() (Files, error) { return Files{"a.py": []byte("a = 1")}, nil }

func TestSharedFilesAreLoadedAndChargedOnceUntilTheLastJobEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		memory := New(total)
		first, endFirst := memory.Open(t.Context(), Job{})
		second, endSecond := memory.Open(t.Context(), Job{})
		loaded, _ := Share(first, ShareKey{1}, 500, loadSource)
		joined, _ := Share(second, ShareKey{1}, 500, loadSource)
		if &loaded["a.py"][0] != &joined["a.py"][0] || memory.held != 500 {
			t.Errorf("the files were loaded twice, or are charged as %d", memory.held)
		}

		other, endOther := memory.Open(t.Context(), Job{})
		hasMemory := start(func() { _, _ = Share(other, ShareKey{2}, 500, loadSource) })
		if endFirst(); hasMemory() || memory.held != 500 {
			t.Errorf("%d is charged while the second job holds the files", memory.held)
		}
		if !start(func() { _ = Hold(second, 200) })() {
			t.Error("the job that took over the charge cannot go on")
		}
		if endSecond(); !hasMemory() {
			t.Error("the memory was not passed on")
		}
		if endOther(); memory.held != 0 || len(memory.shares) != 0 {
			t.Errorf("%d is left, in %d shares", memory.held, len(memory.shares))
		}
	})
}

func TestOneJobsFailureToLoadIsNotShared(t *testing.T) {
	memory := New(total)
	first, _ := memory.Open(t.Context(), Job{})
	second, _ := memory.Open(t.Context(), Job{})
	if _, err := Share(first, ShareKey{}, 1, func() (Files, error) { return Files{}, context.Canceled }); !errors.Is(err, context.Canceled) {
		t.Errorf("the first job got %v", err)
	}
	if files, err := Share(second, ShareKey{}, 1, loadSource); err != nil || len(files) != 1 {
		t.Errorf("the second job got %v, %v", files, err)
	}
}

func TestJobsThatShareCannotKeepAnotherOwnerOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		memory := New(total)
		first, endFirst := memory.Open(t.Context(), Job{Owner: 1})
		later, _ := memory.Open(t.Context(), Job{Owner: 1})
		stranger, endStranger := memory.Open(t.Context(), Job{Owner: 2})
		_, _ = Share(first, ShareKey{}, 500, loadSource)
		strangerHasMemory := start(func() { _ = Hold(stranger, 500) })
		synctest.Wait()
		laterHasFiles := start(func() { _, _ = Share(later, ShareKey{}, 500, loadSource) })
		synctest.Wait()
		if endFirst(); !strangerHasMemory() || laterHasFiles() {
			t.Error("the later job passed the stranger")
		}
		if endStranger(); !laterHasFiles() {
			t.Error("the later job never got its turn")
		}
	})
}

// In a bubble, jobs that wait for each other fail the test at once.
func TestAnyMixOfSharingJobsEndsWithEachShareChargedOnce(t *testing.T) {
	sizes := []int64{1, 10, 40, 100, 300, 500}
	for seed := range uint64(200) {
		synctest.Test(t, func(t *testing.T) {
			memory := New(total)
			var jobs sync.WaitGroup
			for i := range uint64(20) {
				jobs.Go(func() {
					random := rand.New(rand.NewPCG(seed, i))
					ctx, end := memory.Open(t.Context(), Job{Owner: random.Int64N(3)})
					defer end()
					for range 3 {
						time.Sleep(time.Duration(random.IntN(100)))
						which := random.IntN(len(sizes))
						_, _ = Share(ctx, ShareKey{byte(which)}, sizes[which], loadSource)
						giveBack, _ := memory.Take(ctx, random.Int64N(900)>>random.IntN(6))
						time.Sleep(time.Duration(random.IntN(100)))
						giveBack()
						assertBooksBalance(t, memory)
					}
				})
			}
			jobs.Wait()
			if memory.held != 0 || memory.largeHolder != nil || len(memory.shares) > 0 {
				t.Errorf("seed %d: memory was not given back", seed)
			}
		})
	}
}

// assertBooksBalance is for jobs that hold nothing but shares.
func assertBooksBalance(t *testing.T, memory *Budget) {
	t.Helper()
	memory.mutex.Lock()
	defer memory.mutex.Unlock()
	var inShares, inJobs int64
	for _, shared := range memory.shares {
		inShares += shared.size
	}
	for job := range memory.jobs {
		inJobs += job.held
	}
	if inShares != memory.held || inJobs != memory.held {
		t.Errorf("%d is held, %d is in shares and %d is charged to jobs", memory.held, inShares, inJobs)
	}
}
