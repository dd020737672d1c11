// Package tree is the analyzer's view of a repository: one commit, or a folder.
//
// The same repository gives the same Tree however it is held: as a folder (Dir),
// as a git work tree (OpenCheckout), or as a commit here or on GitHub (Stored).
// With a link web/common → ../common, each of them lists common/net.py once,
// reads web/common/net.py as that file, and has the link among its Links.
//
// A file that cannot be had is never taken for one that does not exist. Its File
// has another Err, so that the analysis can say what it did not read.
package tree

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
)

// MaxFileSize is the largest file of a repository that is read.
const MaxFileSize = 32 << 20

// ErrTooLarge is a File's Err when it is larger than MaxFileSize.
var ErrTooLarge = errors.New("file is larger than 32 MiB")

// Tree is a set of files with slash-separated paths from the repository's root.
// It reads in batches, so that a remote tree can answer many paths with one request.
type Tree interface {
	// Paths lists every file, sorted.
	Paths(ctx context.Context) ([]string, error)
	// Read returns one File for each path, in order. A symbolic link to another
	// file of the tree reads as that file. An error means that the tree itself
	// could not be reached.
	Read(ctx context.Context, paths []string) ([]File, error)
	// Links lists the symbolic links, and the submodules whose files are not at
	// hand, sorted by path.
	Links(ctx context.Context) ([]Link, error)
}

// File is a file's content, or the reason why there is none, such as
// fs.ErrNotExist or ErrTooLarge.
type File struct {
	Path string
	Data []byte
	Err  error
}

// Map is a Tree held in memory, from path to content.
type Map map[string]string

// Paths implements Tree.
func (m Map) Paths(context.Context) ([]string, error) {
	return slices.Sorted(maps.Keys(m)), nil
}

// Links implements Tree.
func (Map) Links(context.Context) ([]Link, error) { return nil, nil }

// Read implements Tree.
func (m Map) Read(_ context.Context, paths []string) ([]File, error) {
	files := make([]File, len(paths))
	for i, path := range paths {
		if content, ok := m[path]; ok {
			files[i] = File{Path: path, Data: []byte(content)}
		} else {
			files[i] = File{Path: path, Err: fs.ErrNotExist}
		}
	}
	return files, nil
}
