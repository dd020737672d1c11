package tree

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
)

// Store is a commit as git keeps it, on this machine or elsewhere.
type Store interface {
	// Blobs lists the commit's files, symbolic links and submodules, by path. It
	// is called often, so it should remember its answer.
	Blobs(ctx context.Context) (map[string]Blob, error)
	// Contents returns the content of the blobs, by ID. It leaves out only what a
	// partial clone has not fetched.
	Contents(ctx context.Context, ids []string) (map[string][]byte, error)
}

// Blob is a file, a symbolic link whose content is its target, or a submodule
// whose ID is that of a commit in another repository.
type Blob struct {
	ID        string
	Size      int64
	Link      bool
	Submodule bool
}

// ErrNotFetched is the Err of a file that a partial clone lacks.
var ErrNotFetched = errors.New("this partial clone lacks it; make one without --filter")

// Stored returns a commit as a Tree. It follows links to files and through
// folders. A link to a folder is listed, and reads as fs.ErrNotExist.
func Stored(store Store) Tree { return stored{store} }

type stored struct{ Store }

func (s stored) Paths(ctx context.Context) ([]string, error) {
	blobs, err := s.Blobs(ctx)
	paths := make([]string, 0, len(blobs))
	for path, blob := range blobs {
		if !blob.Submodule {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths, err
}

func (s stored) Links(ctx context.Context) ([]Link, error) {
	links := linkTable{}
	err := s.untilFetched(ctx, func(at *fetcher) {
		for path, blob := range at.blobs {
			if blob.Link || blob.Submodule {
				target, err := at.readLink(path)
				links[path] = writtenLink{target, err}
			}
		}
	})
	return links.resolved(), err
}

func (s stored) Read(ctx context.Context, paths []string) ([]File, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	files := make([]File, len(paths))
	err := s.untilFetched(ctx, func(at *fetcher) {
		for i, path := range paths {
			data, err := at.read(path)
			files[i] = File{Path: path, Data: data, Err: err}
		}
	})
	if err != nil {
		return nil, err
	}
	return files, nil
}

// untilFetched repeats some reading until it wants no more blobs. Each round
// fetches one batch, which takes every chain of links one step further.
func (s stored) untilFetched(ctx context.Context, read func(*fetcher)) error {
	blobs, err := s.Blobs(ctx)
	if err != nil {
		return err
	}
	at := &fetcher{blobs: blobs, fetched: map[string]File{}}
	for {
		at.wanted = map[string]bool{}
		if read(at); len(at.wanted) == 0 {
			return nil
		}
		contents, err := s.Contents(ctx, slices.Sorted(maps.Keys(at.wanted)))
		if err != nil {
			return err
		}
		for id := range at.wanted {
			if data, found := contents[id]; found {
				at.fetched[id] = File{Data: data}
			} else {
				at.fetched[id] = File{Err: ErrNotFetched}
			}
		}
	}
}

// fetcher reads paths from the blobs fetched so far, and notes which others it wants.
type fetcher struct {
	blobs   map[string]Blob
	fetched map[string]File
	wanted  map[string]bool
}

func (f *fetcher) read(path string) ([]byte, error) {
	blob, listed := f.blobs[path]
	if !listed || blob.Link {
		target, err := linkReader(f.readLink).follow(path)
		if err != nil {
			return nil, err
		}
		blob, listed = f.blobs[target]
	}
	if !listed || blob.Submodule {
		return nil, fs.ErrNotExist
	}
	return f.content(blob)
}

func (f *fetcher) readLink(path string) (string, error) {
	switch blob := f.blobs[path]; {
	case blob.Submodule:
		return "", ErrSubmodule
	case !blob.Link:
		return "", nil
	case blob.Size > maxLinkLength:
		return "", fs.ErrNotExist
	default:
		target, err := f.content(blob)
		if err == nil && len(target) == 0 {
			err = fs.ErrNotExist
		}
		return string(target), err
	}
}

func (f *fetcher) content(blob Blob) ([]byte, error) {
	if blob.Size > MaxFileSize {
		return nil, ErrTooLarge
	}
	file, found := f.fetched[blob.ID]
	if !found {
		f.wanted[blob.ID] = true
		return nil, ErrNotFetched // until the next round
	}
	return file.Data, file.Err
}
