package tree

import (
	"context"
	"slices"
)

// Prefetcher is a Store that is far away, and can bring blobs near without
// bringing them into memory.
type Prefetcher interface {
	Store
	Prefetch(ctx context.Context, ids []string) error
}

// Prefetch says that the wanted files will be read later. A caller can so wait
// for a slow download before it holds anything else. It changes no result.
func Prefetch(ctx context.Context, from Tree, wanted func(path string) bool) error {
	remote, ok := prefetcherOf(from)
	if !ok {
		return nil
	}
	blobs, err := remote.Blobs(ctx)
	if err != nil {
		return err
	}
	var ids []string
	for path, blob := range blobs {
		if !blob.Submodule && blob.Size <= MaxFileSize && wanted(path) {
			ids = append(ids, blob.ID)
		}
	}
	slices.Sort(ids)
	return remote.Prefetch(ctx, slices.Compact(ids))
}

// IsRemote reports whether Prefetch may have anything to download.
func IsRemote(from Tree) bool {
	_, ok := prefetcherOf(from)
	return ok
}

func prefetcherOf(from Tree) (Prefetcher, bool) {
	commit, _ := from.(stored)
	store := commit.Store
	if withSubmodules, ok := store.(*nested); ok {
		store = withSubmodules.outermost
	}
	remote, ok := store.(Prefetcher)
	return remote, ok
}
