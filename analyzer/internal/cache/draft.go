package cache

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// ErrUnwritable marks a failure to write to the cache, which may pass. Such an
// error names no path, as it may be shown to others than the operator.
var ErrUnwritable = errors.New("wheelwatch cannot write to its cache")

func unwritable(err error) error {
	if isDiskFull(err) {
		return fmt.Errorf("%w: the disk is full", ErrUnwritable)
	}
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	} else if withPaths, ok := errors.AsType[*os.LinkError](err); ok {
		err = withPaths.Err
	}
	return fmt.Errorf("%w: %w", ErrUnwritable, err)
}

func isDiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

// Draft is a file being written, which no reader sees until it is committed.
type Draft struct {
	cache *Cache
	file  *os.File
	// writer is the file, except in a test of a full disk.
	writer io.WriterAt
	size   int64
}

// Draft starts a file. The caller must Discard it, even after Commit.
func (c *Cache) Draft() (*Draft, error) {
	var file *os.File
	err := c.withRoom(func() (err error) {
		// Releases from private indexes are kept here, so only the owner may look.
		if err = os.MkdirAll(c.dir, 0o700); err == nil {
			file, err = os.CreateTemp(c.dir, draftPrefix)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return &Draft{cache: c, file: file, writer: file}, nil
}

// withRoom tries a write and, if the disk is full, evicts all that is not in use
// and tries once more.
func (c *Cache) withRoom(write func() error) error {
	err := write()
	if isDiskFull(err) {
		c.trimTo(0)
		err = write()
	}
	if err != nil {
		return unwritable(err)
	}
	return nil
}

// Write appends to the draft.
func (d *Draft) Write(data []byte) (int, error) {
	err := d.cache.withRoom(func() error {
		_, err := d.writer.WriteAt(data, d.size)
		return err
	})
	if err != nil {
		return 0, err
	}
	d.size += int64(len(data))
	return len(data), nil
}

// Reset empties the draft.
func (d *Draft) Reset() error {
	d.size = 0
	return d.cache.withRoom(func() error { return d.file.Truncate(0) })
}

// Content reads what has been written, even if the cache has been deleted since.
func (d *Draft) Content() *io.SectionReader { return io.NewSectionReader(d.file, 0, d.size) }

// Commit makes the draft the content of a pinned entry, and evicts what no longer fits.
func (d *Draft) Commit(entry Entry) error {
	if _, err := os.Stat(d.file.Name()); !errors.Is(err, fs.ErrNotExist) {
		return d.moveTo(entry)
	}
	// The cache was deleted under the draft, whose bytes last while it is open.
	second, err := d.cache.Draft()
	if err != nil {
		return err
	}
	defer second.Discard()
	if _, err := io.Copy(second, d.Content()); err != nil {
		return err
	}
	return second.moveTo(entry)
}

func (d *Draft) moveTo(entry Entry) error {
	if err := d.file.Close(); err != nil {
		return unwritable(err)
	}
	err := d.cache.withRoom(func() error {
		if err := os.MkdirAll(filepath.Dir(entry.Path), 0o700); err != nil {
			return err
		}
		return os.Rename(d.file.Name(), entry.Path)
	})
	if err == nil {
		d.cache.trimTo(d.cache.limit)
	}
	return err
}

// Discard removes a draft that was not committed.
func (d *Draft) Discard() {
	_ = d.file.Close()
	_ = os.Remove(d.file.Name())
}
