package release

import (
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"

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
	identity := fmt.Sprintln(buildID(), oldSource.SHA256, filepath.Base(oldSource.Path), newSource.SHA256, filepath.Base(newSource.Path))
	key := fmt.Sprintf("%x", sha256.Sum256([]byte(identity)))
	entry := c.Cache.Pin(key, "comparison")
	defer entry.Release()
	done, err := c.turns.Wait(ctx, key)
	if err != nil {
		return Result{}, err
	}
	done = sync.OnceFunc(done)
	defer done()
	if _, err := os.Stat(entry.Path); err == nil {
		done() // loading may wait for memory, which a job that wants this turn may hold
		if result, err := loadResult(ctx, entry); err == nil || ctx.Err() != nil {
			return result, err
		}
	}
	result, err := c.CompareUncached(ctx, oldSource, newSource)
	if err != nil {
		return Result{}, err
	}
	if err := c.storeResult(entry, result); err != nil {
		slog.Warn("could not cache a comparison", "error", err)
	}
	return result, nil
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
	return result, budget.Hold(ctx, result.memory())
}

// memory estimates the bytes that a result takes, with the report that is made of it.
func (r *Result) memory() int64 {
	const perFile, perAddition, perFinding, perPlace = 400, 200, 2000, 200
	size := perFile*len(r.Files) + perAddition*len(r.Additions) + perFinding*len(r.Findings)
	for _, finding := range r.Findings {
		if finding.Change != nil {
			size += perPlace * len(finding.Change.Places)
		}
	}
	return int64(size)
}

// buildID differs for every build, so no comparison outlives the rules that
// made it and nobody has a version number to remember.
var buildID = sync.OnceValue(func() string {
	id := ""
	if build, ok := debug.ReadBuildInfo(); ok {
		id = build.String()
	}
	if path, err := os.Executable(); err == nil {
		if info, err := os.Stat(path); err == nil {
			id += fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		}
	}
	return id
})

func loadResult(ctx context.Context, entry cache.Entry) (result Result, err error) {
	file, err := os.Open(entry.Path)
	if err != nil {
		return result, err
	}
	defer file.Close()
	inflated, err := gzip.NewReader(file)
	if err != nil {
		return result, err
	}
	// The size comes first, so that the memory can be had before it is used.
	decoder := gob.NewDecoder(inflated)
	var size int64
	if err := decoder.Decode(&size); err != nil {
		return result, err
	}
	if err := budget.Hold(ctx, size); err != nil {
		return result, err
	}
	if err := decoder.Decode(&result); err != nil {
		return result, err
	}
	// gzip verifies its checksum only at the end.
	_, err = io.Copy(io.Discard, inflated)
	return result, err
}

func (c *Comparer) storeResult(entry cache.Entry, result Result) error {
	draft, err := c.Cache.Draft()
	if err != nil {
		return err
	}
	defer draft.Discard()
	deflated, err := gzip.NewWriterLevel(draft, gzip.BestSpeed)
	if err != nil {
		return err
	}
	encoder := gob.NewEncoder(deflated)
	if err := errors.Join(encoder.Encode(result.memory()), encoder.Encode(result), deflated.Close()); err != nil {
		return err
	}
	return draft.Commit(entry)
}
