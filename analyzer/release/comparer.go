package release

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/budget"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/cache"
)

// Comparer compares releases within a memory budget, and remembers the
// results on disk. It is safe for concurrent use.
type Comparer struct {
	Cache  *cache.Cache
	Memory *budget.Budget

	turns cache.Turns
}

// Compare compares two releases, or recalls their comparison. Callers that ask
// for the same pair at one time share the work.
func (c *Comparer) Compare(ctx context.Context, oldSource, newSource Source) (Result, error) {
	// The names count too: a file's name must agree with the metadata inside it.
	identity := fmt.Sprintln(oldSource.SHA256, filepath.Base(oldSource.Path), newSource.SHA256, filepath.Base(newSource.Path))
	return Remember(ctx, c, "comparison", identity, func() (Result, error) { return c.CompareUncached(ctx, oldSource, newSource) })
}

// CompareUncached compares two releases, and neither reads nor writes the cache.
func (c *Comparer) CompareUncached(ctx context.Context, oldSource, newSource Source) (Result, error) {
	giveBack, err := c.Memory.Take(ctx, MemoryToRead(oldSource, newSource))
	if err != nil {
		return Result{}, err
	}
	defer giveBack()
	pair, err := OpenPair(ctx, oldSource, newSource)
	if err != nil {
		return Result{}, err
	}
	defer pair.Close()
	result, err := Compare(ctx, pair.Old, pair.New)
	if err != nil {
		return Result{}, err
	}
	return result, budget.Hold(ctx, result.Memory())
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
