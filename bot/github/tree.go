package github

import (
	"context"
	"maps"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// commit is the tree.Store of one commit. The lock of its objects guards it.
type commit struct {
	objects *objects
	sha     string
	// files is nil until the commit is listed.
	files map[string]tree.Blob
	// downloads counts the readings of the commit's tarball.
	downloads int
}

// Blobs implements tree.Store.
func (c *commit) Blobs(ctx context.Context) (map[string]tree.Blob, error) {
	c.objects.mutex.Lock()
	defer c.objects.mutex.Unlock()
	if c.files != nil {
		return c.files, nil
	}
	entries, err := c.list(ctx)
	if err != nil {
		return nil, err
	}
	c.files = make(map[string]tree.Blob, len(entries))
	for _, e := range entries {
		if e.Mode != modeFolder {
			c.files[e.Path] = tree.Blob{ID: e.SHA, Size: e.Size, Link: e.Mode == modeLink, Submodule: e.Mode == modeSubmodule}
		}
	}
	return c.files, nil
}

// Contents implements tree.Store, by blob or by tarball, whichever is cheaper.
func (c *commit) Contents(ctx context.Context, ids []string) (map[string][]byte, error) {
	o := c.objects
	o.mutex.Lock()
	defer o.mutex.Unlock()
	// A second download helps only if there was no room to keep all that might be read.
	mayDownload := c.downloads == 0 || (c.downloads == 1 && o.kept >= maxSpare)
	missing := o.missing(ids)
	tarballIsCheaper := len(missing) > 1 && o.blobRequests+len(missing) > cheapBlobs
	if mayDownload && tarballIsCheaper {
		if _, err := c.readArchive(ctx, missing); err != nil {
			return nil, err
		}
	}
	if err := o.fetchBlobs(ctx, slices.Sorted(maps.Keys(o.missing(ids)))); err != nil {
		return nil, err
	}
	contents := make(map[string][]byte, len(ids))
	for _, id := range ids {
		contents[id] = o.blobs[id]
	}
	return contents, nil
}
