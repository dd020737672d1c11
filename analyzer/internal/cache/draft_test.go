package cache

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"
)

// smallDisk is full while a certain file exists.
type smallDisk struct {
	file   *os.File
	filler string
}

func (d smallDisk) WriteAt(data []byte, offset int64) (int, error) {
	if _, err := os.Stat(d.filler); err == nil {
		return 0, &fs.PathError{Op: "write", Path: d.file.Name(), Err: syscall.ENOSPC}
	}
	return d.file.WriteAt(data, offset)
}

func TestAFullDiskEvictsWhatIsIdle(t *testing.T) {
	store := New(t.TempDir(), 1<<20)
	filler := store.Pin("filler", "file")
	put := func(entry Entry) error {
		draft, err := store.Draft()
		if err != nil {
			t.Fatal(err)
		}
		defer draft.Discard()
		draft.writer = smallDisk{draft.file, filler.Path}
		if _, err := draft.Write([]byte("content")); err != nil {
			return err
		}
		return draft.Commit(entry)
	}
	if err := put(filler); err != nil {
		t.Fatal(err)
	}

	wanted := store.Pin("wanted", "file")
	err := put(wanted)
	if !errors.Is(err, ErrUnwritable) || !strings.Contains(err.Error(), "the disk is full") || strings.Contains(err.Error(), store.dir) {
		t.Errorf("while the other file is in use, got %v", err)
	}
	filler.Release()
	err = put(wanted)
	if text, _ := os.ReadFile(wanted.Path); err != nil || string(text) != "content" {
		t.Errorf("once it is idle, got %q, %v", text, err)
	}
}
