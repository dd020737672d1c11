// Package analyzer is the flow from two trees, or two releases, to a Report.
// It reads releases and programs as text, and runs neither.
package analyzer

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"golang.org/x/sync/semaphore"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/cache"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
)

// The defaults of Options.
const (
	DefaultCacheSize    = 2 << 30
	DefaultMemoryBudget = 768 << 20
)

// Options configure an Analyzer.
type Options struct {
	// IndexURL is the main index. Empty means the public one.
	IndexURL       string
	PrivateIndexes []index.Private
	// DataDir holds the cache of downloads and comparisons.
	DataDir   string
	CacheSize int64
	// MemoryBudget is about how much the releases being read at one time may
	// take. A pair that needs more runs alone.
	MemoryBudget int64
	Progress     index.Progress
}

// Analyzer checks upgrades. It is safe for concurrent use, and callers that
// want the same upgrade share one download and one comparison.
type Analyzer struct {
	indexes    *index.Set
	cache      *cache.Cache
	downloader *index.Downloader
	comparing  cache.Turns

	memory       *semaphore.Weighted
	memoryBudget int64
}

// New returns an Analyzer. It touches neither the disk nor the network.
func New(options Options) (*Analyzer, error) {
	indexes, err := index.NewSet(options.IndexURL, options.PrivateIndexes)
	if err != nil {
		return nil, err
	}
	store := cache.New(filepath.Join(options.DataDir, "cache"), cmp.Or(options.CacheSize, DefaultCacheSize))
	budget := cmp.Or(options.MemoryBudget, DefaultMemoryBudget)
	return &Analyzer{
		indexes: indexes, cache: store, downloader: &index.Downloader{Cache: store, Progress: options.Progress},
		memory: semaphore.NewWeighted(budget), memoryBudget: budget,
	}, nil
}

// What reading releases takes, going by the benchmark pairs.
const (
	memoryPerJob         = 16 << 20
	memoryPerArchiveByte = 8
)

// admit waits until there is memory to read the release files at paths.
func (a *Analyzer) admit(ctx context.Context, paths ...string) (leave func(), err error) {
	need := int64(memoryPerJob)
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			need += info.Size() * memoryPerArchiveByte
		}
	}
	need = min(need, a.memoryBudget)
	if err := a.memory.Acquire(ctx, need); err != nil {
		return nil, err
	}
	return func() { a.memory.Release(need) }, nil
}

// Guard turns a panic in work into an error, as the analyzer does for its own
// goroutines, so that one review's bug cannot stop a server.
func Guard(work func() error) error { return parallel.Guard(work) }
