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
	"runtime/debug"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/budget"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/cache"
)

// Sized is an answer that can estimate the memory it takes.
type Sized interface{ Memory() int64 }

// Remember returns the answer that the cache holds for an identity, or works it
// out and stores it. Callers that ask at one time share the work. kind names the
// cache's file.
func Remember[Answer Sized](ctx context.Context, c *Comparer, kind, identity string, work func() (Answer, error)) (Answer, error) {
	return recallOrWork(ctx, c, kind, identity, load[Answer], work)
}

// fill is Remember for a caller that wants only the cache to have the answer.
func fill[Answer Sized](ctx context.Context, c *Comparer, kind, identity string, work func() (Answer, error)) error {
	loadNothing := func(context.Context, cache.Entry) (none Answer, err error) { return none, nil }
	_, err := recallOrWork(ctx, c, kind, identity, loadNothing, work)
	return err
}

func recallOrWork[Answer Sized](
	ctx context.Context, c *Comparer, kind, identity string,
	recall func(context.Context, cache.Entry) (Answer, error), work func() (Answer, error),
) (answer Answer, err error) {
	key := fmt.Sprintf("%x", sha256.Sum256([]byte(fmt.Sprintln(buildID(), kind, identity))))
	entry := c.Cache.Pin(key, kind)
	defer entry.Release()
	done, err := c.turns.Wait(ctx, key)
	if err != nil {
		return answer, err
	}
	done = sync.OnceFunc(done)
	defer done()
	if _, err := os.Stat(entry.Path); err == nil {
		done() // loading may wait for memory, which a job that wants this turn may hold
		if stored, err := recall(ctx, entry); err == nil || ctx.Err() != nil {
			return stored, err
		}
	}
	if answer, err = work(); err != nil {
		return answer, err
	}
	if err := store(c.Cache, entry, answer); err != nil {
		slog.Warn("could not cache a "+kind, "error", err)
	}
	return answer, nil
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

func load[Answer Sized](ctx context.Context, entry cache.Entry) (answer Answer, err error) {
	file, err := os.Open(entry.Path)
	if err != nil {
		return answer, err
	}
	defer file.Close()
	inflated, err := gzip.NewReader(file)
	if err != nil {
		return answer, err
	}
	// The size comes first, so that the memory can be had before it is used.
	decoder := gob.NewDecoder(inflated)
	var size int64
	if err := decoder.Decode(&size); err != nil {
		return answer, err
	}
	if err := budget.Hold(ctx, size); err != nil {
		return answer, err
	}
	if err := decoder.Decode(&answer); err != nil {
		return answer, err
	}
	// gzip verifies its checksum only at the end.
	_, err = io.Copy(io.Discard, inflated)
	return answer, err
}

func store[Answer Sized](in *cache.Cache, entry cache.Entry, answer Answer) error {
	draft, err := in.Draft()
	if err != nil {
		return err
	}
	defer draft.Discard()
	deflated, err := gzip.NewWriterLevel(draft, gzip.BestSpeed)
	if err != nil {
		return err
	}
	encoder := gob.NewEncoder(deflated)
	if err := errors.Join(encoder.Encode(answer.Memory()), encoder.Encode(answer), deflated.Close()); err != nil {
		return err
	}
	return draft.Commit(entry)
}
