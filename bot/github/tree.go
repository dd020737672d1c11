package github

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// commitTree is the tree.Tree of one commit. The lock of its objects guards it.
type commitTree struct {
	objects *objects
	sha     string
	// files is nil until the commit is listed. It holds submodules too.
	files map[string]entry
	// archived says that the commit's tarball has been read.
	archived bool
}

// Paths implements tree.Tree.
func (t *commitTree) Paths(ctx context.Context) ([]string, error) {
	files, err := t.listing(ctx)
	if err != nil {
		return nil, err
	}
	paths := slices.Sorted(maps.Keys(files))
	return slices.DeleteFunc(paths, func(path string) bool { return files[path].Mode == modeSubmodule }), nil
}

func (t *commitTree) listing(ctx context.Context) (map[string]entry, error) {
	t.objects.mutex.Lock()
	defer t.objects.mutex.Unlock()
	if t.files == nil {
		files, err := t.list(ctx)
		if err != nil {
			return nil, err
		}
		t.files = files
	}
	return t.files, nil
}

// Read implements tree.Tree.
func (t *commitTree) Read(ctx context.Context, paths []string) ([]tree.File, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	if _, err := t.listing(ctx); err != nil {
		return nil, err
	}
	t.objects.mutex.Lock()
	defer t.objects.mutex.Unlock()

	// Each round fetches one more step of every chain of links.
	files := make([]tree.File, len(paths))
	for {
		missing := map[string]bool{}
		for i, path := range paths {
			data, err := t.content(path)
			if blob, ok := errors.AsType[unfetched](err); ok {
				missing[string(blob)] = true
			}
			files[i] = tree.File{Path: path, Data: data, Err: err}
		}
		if len(missing) == 0 {
			return files, nil
		}
		if err := t.fetch(ctx, missing); err != nil {
			return nil, err
		}
	}
}

// unfetched is the SHA of a blob that is needed to go on.
type unfetched string

func (u unfetched) Error() string { return fmt.Sprintf("blob %s is not fetched", string(u)) }

func (t *commitTree) content(path string) ([]byte, error) {
	file, ok := t.files[path]
	if !ok || file.Mode == modeSubmodule {
		return nil, fs.ErrNotExist
	}
	return t.objects.blob(file)
}

func differingPaths(ctx context.Context, before, after *commitTree) ([]string, error) {
	old, err := before.listing(ctx)
	if err != nil {
		return nil, err
	}
	current, err := after.listing(ctx)
	if err != nil {
		return nil, err
	}
	var paths []string
	for path, file := range current {
		if was := old[path]; was.SHA != file.SHA || was.Mode != file.Mode {
			paths = append(paths, path)
		}
	}
	for path := range old {
		if _, kept := current[path]; !kept {
			paths = append(paths, path)
		}
	}
	return paths, nil
}
