package analyzer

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

	"github.com/wheelwatch/wheelwatch/analyzer/internal/cache"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
)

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

// compareCached compares two downloads once, however many callers ask. old may be zero.
func (a *Analyzer) compareCached(ctx context.Context, old, next index.Download) (release.Result, error) {
	identity := fmt.Sprintln(buildID(), old.SHA256, filepath.Base(old.Path), next.SHA256, filepath.Base(next.Path))
	key := fmt.Sprintf("%x", sha256.Sum256([]byte(identity)))
	done, err := a.comparing.Wait(ctx, key)
	if err != nil {
		return release.Result{}, err
	}
	defer done()
	entry := a.cache.Pin(key, "comparison")
	defer entry.Release()
	if compared, err := loadComparison(entry); err == nil {
		return compared, nil
	}
	compared, err := a.compareAdmitted(ctx, old.Path, next.Path)
	if err != nil {
		return release.Result{}, err
	}
	if err := a.storeComparison(entry, compared); err != nil {
		slog.Warn("could not cache a comparison", "error", err)
	}
	return compared, nil
}

func (a *Analyzer) compareAdmitted(ctx context.Context, oldPath, newPath string) (release.Result, error) {
	leave, err := a.admit(ctx, oldPath, newPath)
	if err != nil {
		return release.Result{}, err
	}
	defer leave()
	releases, err := OpenReleases(ctx, oldPath, newPath)
	if err != nil {
		return release.Result{}, err
	}
	defer releases.Close()
	return release.Releases(ctx, releases.old, releases.next)
}

func loadComparison(entry cache.Entry) (compared release.Result, err error) {
	file, err := os.Open(entry.Path)
	if err != nil {
		return compared, err
	}
	defer file.Close()
	inflated, err := gzip.NewReader(file)
	if err != nil {
		return compared, err
	}
	if err := gob.NewDecoder(inflated).Decode(&compared); err != nil {
		return compared, err
	}
	// gzip verifies its checksum only at the end.
	_, err = io.Copy(io.Discard, inflated)
	return compared, err
}

func (a *Analyzer) storeComparison(entry cache.Entry, compared release.Result) error {
	draft, err := a.cache.Draft()
	if err != nil {
		return err
	}
	defer draft.Discard()
	deflated, err := gzip.NewWriterLevel(draft, gzip.BestSpeed)
	if err != nil {
		return err
	}
	if err := errors.Join(gob.NewEncoder(deflated).Encode(compared), deflated.Close()); err != nil {
		return err
	}
	return draft.Commit(entry)
}
