package tree

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// Store is a commit as git keeps it, on this machine or elsewhere.
type Store interface {
	// Blobs lists the commit's files and symbolic links, by path. It is called
	// often, so it should remember its answer.
	Blobs(ctx context.Context) (map[string]Blob, error)
	// Contents returns the content of every one of the blobs, by ID.
	Contents(ctx context.Context, ids []string) (map[string][]byte, error)
}

// Blob is a file, or a symbolic link whose content is its target.
type Blob struct {
	ID   string
	Size int64
	Link bool
}

// Links are followed as far as Linux would.
const (
	maxLinks      = 40
	maxLinkLength = 4096
)

var (
	errLinkEscapes = errors.New("a symbolic link leads out of the repository")
	errLinkLoops   = errors.New("too many levels of symbolic links")
)

// Stored returns a commit as a Tree. It follows links to files and through
// folders. A link to a folder is listed, and reads as fs.ErrNotExist.
func Stored(store Store) Tree { return stored{store} }

type stored struct{ Store }

func (s stored) Paths(ctx context.Context) ([]string, error) {
	blobs, err := s.Blobs(ctx)
	return slices.Sorted(maps.Keys(blobs)), err
}

func (s stored) Read(ctx context.Context, paths []string) ([]File, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	blobs, err := s.Blobs(ctx)
	if err != nil {
		return nil, err
	}
	known := resolver{blobs: blobs, contents: map[string][]byte{}}
	files := make([]File, len(paths))
	// Each round fetches one more step of every chain of links.
	for {
		known.missing = map[string]bool{}
		for i, name := range paths {
			data, err := known.read(name)
			files[i] = File{Path: name, Data: data, Err: err}
		}
		if len(known.missing) == 0 {
			return files, nil
		}
		fetched, err := s.Contents(ctx, slices.Sorted(maps.Keys(known.missing)))
		if err != nil {
			return nil, err
		}
		for id := range known.missing {
			known.contents[id] = fetched[id]
		}
	}
}

// resolver reads paths from the contents at hand, and notes which it lacks.
type resolver struct {
	blobs    map[string]Blob
	contents map[string][]byte
	missing  map[string]bool
}

func (r resolver) read(name string) ([]byte, error) {
	if blob, ok := r.blobs[name]; ok && !blob.Link {
		return r.content(blob)
	}
	folder, rest := ".", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		at := path.Join(folder, rest[0])
		rest = rest[1:]
		blob, ok := r.blobs[at]
		switch {
		case at == "..":
			return nil, errLinkEscapes
		case !ok:
			folder = at
		case !blob.Link && len(rest) == 0:
			return r.content(blob)
		case !blob.Link, blob.Size > maxLinkLength:
			return nil, fs.ErrNotExist
		case links == maxLinks:
			return nil, errLinkLoops
		default:
			target, err := r.content(blob)
			if err != nil || r.missing[blob.ID] {
				return nil, err
			}
			if path.IsAbs(string(target)) {
				return nil, errLinkEscapes
			}
			links, rest = links+1, append(strings.Split(string(target), "/"), rest...)
		}
	}
	return nil, fs.ErrNotExist
}

func (r resolver) content(blob Blob) ([]byte, error) {
	if blob.Size > MaxFileSize {
		return nil, ErrTooLarge
	}
	data, ok := r.contents[blob.ID]
	if !ok {
		r.missing[blob.ID] = true
	}
	return data, nil
}
