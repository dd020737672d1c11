// Package cache keeps files in a folder, up to a total size, and drops the
// least recently used first. Losing any of it costs only time.
package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// The prefixes keep the cache from evicting what else its folder may hold.
	entryPrefix = "entry-"
	draftPrefix = "draft-"
	// A draft this old belongs to a process that was killed.
	abandonedAfter = time.Hour
)

// Cache is a folder with one sub-folder for each key. It is safe for concurrent use.
type Cache struct {
	dir   string
	limit int64

	mutex sync.Mutex
	pins  map[string]int
}

// New returns a cache in dir, which is created when it is first written to.
func New(dir string, limit int64) *Cache {
	return &Cache{dir: dir, limit: limit, pins: map[string]int{}}
}

// Entry is a place in the cache, which is not evicted until it is released.
// The file at Path may be missing or damaged: its reader must check.
type Entry struct {
	Path    string
	release func()
}

// Release lets the entry be evicted.
func (e Entry) Release() {
	if e.release != nil {
		e.release()
	}
}

// Pin returns the entry for a file name under a key, and marks it as just used.
// Both must be plain names, with no separator.
func (c *Cache) Pin(key, name string) Entry {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.pins[key]++
	path := filepath.Join(c.dir, entryPrefix+key, name)
	_ = os.Chtimes(path, time.Time{}, time.Now()) // there may be no file yet
	return Entry{Path: path, release: sync.OnceFunc(func() {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		if c.pins[key]--; c.pins[key] == 0 {
			delete(c.pins, key)
		}
	})}
}

// stored is a file in the folder of a key.
type stored struct {
	key  string
	info fs.FileInfo
}

// survey lists the stored files and removes abandoned drafts. It ignores errors:
// another process may be trimming too, and what is left now goes with the next commit.
func (c *Cache) survey() (files []stored, total int64) {
	for _, child := range contents(c.dir) {
		if key, isEntry := strings.CutPrefix(child.Name(), entryPrefix); isEntry {
			for _, info := range contents(filepath.Join(c.dir, child.Name())) {
				files, total = append(files, stored{key, info}), total+info.Size()
			}
		} else if strings.HasPrefix(child.Name(), draftPrefix) && time.Since(child.ModTime()) > abandonedAfter {
			_ = os.Remove(filepath.Join(c.dir, child.Name()))
		}
	}
	return files, total
}

func contents(folder string) (infos []fs.FileInfo) {
	children, _ := os.ReadDir(folder)
	for _, child := range children {
		if info, err := child.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	return infos
}

func (c *Cache) trimTo(limit int64) {
	files, total := c.survey()
	slices.SortFunc(files, func(a, b stored) int { return a.info.ModTime().Compare(b.info.ModTime()) })

	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, file := range files {
		if total > limit && c.pins[file.key] == 0 && os.RemoveAll(filepath.Join(c.dir, entryPrefix+file.key)) == nil {
			total -= file.info.Size()
		}
	}
}
