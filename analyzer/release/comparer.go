package release

import (
	"context"
	"fmt"
	"path/filepath"
	"sync/atomic"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/budget"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/cache"
)

// Comparer compares releases within a memory budget, and remembers the
// results on disk. It is safe for concurrent use.
type Comparer struct {
	Cache  *cache.Cache
	Memory *budget.Budget
	// KeepsLast has the pair that was compared last stay open for Open, with the
	// modules that were read. Memory does not count it, so it does not suit a server.
	KeepsLast bool

	turns cache.Turns
	last  atomic.Pointer[keptPair]
}

// keptPair is a pair that has been compared, and is still open.
type keptPair struct {
	*Pair
	identity string
}

// largestKept bounds, by MemoryToRead, the pair that is kept. The models of a larger
// one would make the collector work for longer than it takes to read a few again.
const largestKept = 256 << 20

// Open is OpenPair, but hands over the pair that is kept if it is the same.
func (c *Comparer) Open(ctx context.Context, oldSource, newSource Source) (*Pair, error) {
	if last := c.last.Load(); last != nil && last.identity == fullIdentity(oldSource, newSource) && c.last.CompareAndSwap(last, nil) {
		return last.Pair, nil
	}
	return OpenPair(ctx, oldSource, newSource)
}

func fullIdentity(oldSource, newSource Source) string {
	return fmt.Sprintf("%q", []string{oldSource.Path, oldSource.SHA256, newSource.Path, newSource.SHA256})
}

// keep closes the pair that is kept, and keeps another. That may be nil.
func (c *Comparer) keep(pair *keptPair) {
	if earlier := c.last.Swap(pair); earlier != nil {
		_ = earlier.Close() // it was only read
	}
}

// Compare compares two releases, or recalls their comparison. Callers that ask
// for the same pair at one time share the work.
func (c *Comparer) Compare(ctx context.Context, oldSource, newSource Source) (Result, error) {
	return Remember(ctx, c, comparisonKind, contentIdentity(oldSource, newSource), func() (Result, error) {
		return c.CompareUncached(ctx, oldSource, newSource)
	})
}

// Prepare compares two releases into the cache, unless they are there. It holds no memory afterwards.
func (c *Comparer) Prepare(ctx context.Context, oldSource, newSource Source) error {
	return fill(ctx, c, comparisonKind, contentIdentity(oldSource, newSource), func() (Result, error) {
		return c.compare(ctx, oldSource, newSource, func(Result) error { return nil })
	})
}

const comparisonKind = "comparison"

// contentIdentity takes in the names too: a file's name must agree with the metadata inside it.
func contentIdentity(oldSource, newSource Source) string {
	return fmt.Sprintln(oldSource.SHA256, filepath.Base(oldSource.Path), newSource.SHA256, filepath.Base(newSource.Path))
}

// CompareUncached compares two releases, and neither reads nor writes the cache.
func (c *Comparer) CompareUncached(ctx context.Context, oldSource, newSource Source) (Result, error) {
	return c.compare(ctx, oldSource, newSource, func(result Result) error { return budget.Hold(ctx, result.Memory()) })
}

// compare calls use while the memory that it took still covers the result.
func (c *Comparer) compare(ctx context.Context, oldSource, newSource Source, use func(Result) error) (Result, error) {
	c.keep(nil)
	size := MemoryToRead(oldSource, newSource)
	giveBack, err := c.Memory.Take(ctx, size)
	if err != nil {
		return Result{}, err
	}
	defer giveBack()
	pair, err := OpenPair(ctx, oldSource, newSource)
	if err != nil {
		return Result{}, err
	}
	result, err := pair.compare(ctx)
	if err == nil && c.KeepsLast && size <= largestKept {
		c.keep(&keptPair{Pair: pair, identity: fullIdentity(oldSource, newSource)})
	} else {
		defer pair.Close()
	}
	if err != nil {
		return Result{}, err
	}
	return result, use(result)
}

// Memory estimates the bytes that a result takes, with the report that is made of it.
func (r Result) Memory() int64 {
	const perFile, perAddition, perFinding, perPlace = 400, 200, 2000, 200
	size := perFile*len(r.Files) + perAddition*len(r.Additions) + perFinding*len(r.Findings)
	for _, finding := range r.Findings {
		if finding.Change != nil {
			size += perPlace * len(finding.Change.Places)
		}
	}
	return int64(size)
}
