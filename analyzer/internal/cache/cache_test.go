package cache_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/cache"
)

func TestLeastRecentlyUsedGoesFirstUnlessPinned(t *testing.T) {
	dir := t.TempDir()
	stranger := filepath.Join(dir, "other", "file")
	if err := errors.Join(os.Mkdir(filepath.Dir(stranger), 0o700), os.WriteFile(stranger, make([]byte, 99), 0o600)); err != nil {
		t.Fatal(err)
	}
	store := cache.New(dir, 30)
	put := func(key string, age time.Duration) cache.Entry {
		entry := store.Pin(key, "file")
		draft, err := store.Draft()
		if err != nil {
			t.Fatal(err)
		}
		defer draft.Discard()
		_, err = draft.Write([]byte("ten bytes."))
		if err := errors.Join(err, draft.Commit(entry), os.Chtimes(entry.Path, time.Time{}, time.Now().Add(-age))); err != nil {
			t.Fatal(err)
		}
		return entry
	}
	pinned, reused, stale := put("pinned", 3*time.Hour), put("reused", 2*time.Hour), put("stale", time.Hour)
	reused.Release()
	stale.Release()
	store.Pin("reused", "file").Release()
	newest := put("newest", 0)

	for path, kept := range map[string]bool{stranger: true, pinned.Path: true, reused.Path: true, stale.Path: false, newest.Path: true} {
		if _, err := os.Stat(path); (err == nil) != kept {
			t.Errorf("%s: kept = %v, but got %v", path, kept, err)
		}
	}
}

func TestWaitingForATurnCanBeCancelled(t *testing.T) {
	var turns cache.Turns
	done, err := turns.Wait(t.Context(), "key")
	if err != nil {
		t.Fatal(err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := turns.Wait(cancelled, "key"); !errors.Is(err, context.Canceled) {
		t.Errorf("a taken key gave %v", err)
	}
	done()
	if _, err := turns.Wait(cancelled, "key"); err != nil {
		t.Errorf("a free key gave %v", err)
	}
}
