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
	done, err := c.turns.Wait(ctx, key)
	if err != nil {
		return Result{}, err
	}
	defer done()
	entry := c.Cache.Pin(key, "comparison")
	defer entry.Release()
	if result, err := loadResult(entry); err == nil {
		return result, nil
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
	return Compare(ctx, pair.Old, pair.New)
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

func loadResult(entry cache.Entry) (result Result, err error) {
	file, err := os.Open(entry.Path)
	if err != nil {
		return result, err
	}
	defer file.Close()
	inflated, err := gzip.NewReader(file)
	if err != nil {
		return result, err
	}
	if err := gob.NewDecoder(inflated).Decode(&result); err != nil {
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
	if err := errors.Join(gob.NewEncoder(deflated).Encode(result), deflated.Close()); err != nil {
		return err
	}
	return draft.Commit(entry)
}
