package github_test

import (
	"context"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

func (f *fixture) analyzerWith(budget int64) *analyzer.Analyzer {
	return must(analyzer.New(analyzer.Options{IndexURL: "https://index.example/simple", DataDir: f.TempDir(), MemoryBudget: budget}))
}

func TestReviewsOfOneCommitHoldItsSourceOnce(t *testing.T) {
	files := largeFiles()
	f := newFixture(t, githubtest.Options{}, files)
	// Only one review at a time could hold 4 MiB of its own, so a second charge would wait until the deadline.
	memory := f.analyzerWith(8 << 20)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	pull := f.repo.OpenPull(nil)
	// Another commit shares too, as far as the same files are read.
	reviews := []*github.Comparison{f.compare(pull), f.compare(pull), f.compare(f.repo.OpenPull(githubtest.Files{"README": ""}))}
	var read [][]tree.File
	for _, review := range reviews {
		ctx, end := memory.StartJob(ctx, analyzer.Job{})
		defer end()
		read = append(read, must(review.Head.Read(ctx, sortedPaths(files))))
	}
	for review := range reviews {
		for i, file := range read[review] {
			isShared := len(file.Data) == 0 || &file.Data[0] == &read[0][i].Data[0]
			if string(file.Data) != files[file.Path] || !isShared {
				t.Errorf("review %d has its own %s, or a wrong one", review, file.Path)
			}
		}
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestAListingWaitsForItsMemoryOnDisk(t *testing.T) {
	files := numbered(30_000, "service{tens}/{i}.ts")
	for name, options := range map[string]githubtest.Options{"listed at once": {}, "truncated": {TreeLimit: 5000}} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, options, files)
			head := f.compare(f.repo.OpenPull(githubtest.Files{"service0/0.ts": "changed"})).Head
			memory := f.analyzerWith(8 << 20)
			other, endOther := memory.StartJob(t.Context(), analyzer.Job{})
			if err := analyzer.HoldMemory(other, 8<<20); err != nil {
				t.Fatal(err)
			}
			heapAtStart, waited := liveHeap(), false
			ctx, end := memory.StartJob(t.Context(), analyzer.Job{OnWait: func() func() {
				// 30,000 entries would be 4 MiB. A batch and the spool's buffers are 2.
				// The stand-in shares this heap, and may take a moment to let go of its reply.
				for tries := 1; !waited && liveHeap()-heapAtStart > 3<<20; tries++ {
					if time.Sleep(100 * time.Millisecond); tries == 50 {
						t.Errorf("the review waits with %d KiB", (liveHeap()-heapAtStart)>>10)
						break
					}
				}
				waited = true
				endOther()
				return func() {}
			}})
			defer end()
			if paths := must(head.Paths(ctx)); !waited || !slices.Equal(paths, sortedPaths(files)) {
				t.Errorf("%d files were listed; it waited: %t", len(paths), waited)
			}
		})
	}
}
