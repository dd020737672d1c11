package github

import (
	"context"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// commit is the tree.Store of one commit. The lock of its objects guards it.
type commit struct {
	objects *objects
	sha     string
	// files is nil until the commit is listed.
	files map[string]tree.Blob
	// early is nil unless the listing is already on its way.
	early *earlyListing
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
			c.objects.sizes[e.SHA] = e.Size
			c.files[e.Path] = tree.Blob{ID: e.SHA, Size: e.Size, Link: e.Mode == modeLink, Submodule: e.Mode == modeSubmodule}
		}
	}
	return c.files, nil
}

// Prefetch implements tree.Prefetcher.
func (c *commit) Prefetch(ctx context.Context, ids []string) error {
	c.objects.mutex.Lock()
	defer c.objects.mutex.Unlock()
	if _, size := c.objects.unread(ids); size > maxKept {
		return nil // if all of it is really read, that is refused
	}
	return c.spoolMany(ctx, ids)
}

// spoolMany reads the tarball, if that is cheaper than asking for each blob.
func (c *commit) spoolMany(ctx context.Context, ids []string) error {
	o := c.objects
	isWorthIt := func() bool {
		// A second download helps only if there was no room to keep all that might be read.
		mayDownload := c.downloads == 0 || (c.downloads == 1 && o.spared >= maxSpare)
		missing := len(o.missing(ids))
		return mayDownload && missing > 1 && o.blobRequests+missing > cheapBlobs
	}
	if !isWorthIt() {
		return nil
	}
	defer analyzer.Waiting(ctx)()
	done, err := o.spool.awaitDownload(ctx, c.sha)
	if err != nil {
		return err
	}
	defer done()
	if isWorthIt() { // another review of this commit may just have read it
		_, err = c.readArchive(ctx, o.missing(ids))
	}
	return err
}

// Contents implements tree.Store. It downloads first, and only then takes memory.
func (c *commit) Contents(ctx context.Context, ids []string) (map[string][]byte, error) {
	o := c.objects
	o.mutex.Lock()
	defer o.mutex.Unlock()
	unread, size := o.unread(ids)
	if o.kept+size > maxKept {
		return nil, errTooMuchSource
	}
	if err := c.spoolMany(ctx, unread); err != nil {
		return nil, err
	}
	if err := analyzer.HoldMemory(ctx, memoryPerReadFile*int64(len(unread))); err != nil {
		return nil, err
	}
	if err := o.readSpooled(ctx, unread); err != nil {
		return nil, err
	}
	unread, _ = o.unread(unread)
	if err := o.fetchBlobs(ctx, unread); err != nil {
		return nil, err
	}
	contents := make(map[string][]byte, len(ids))
	for _, id := range ids {
		contents[id] = o.blobs[id]
	}
	return contents, nil
}
