package tree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// Digesting is a Tree that notes all that it answers. Whatever is worked out from
// a tree alone is the same for two trees with one Digest.
type Digesting struct {
	Tree

	mutex   sync.Mutex
	answers map[string][sha256.Size]byte
}

// Paths implements Tree.
func (d *Digesting) Paths(ctx context.Context) ([]string, error) {
	paths, err := d.Tree.Paths(ctx)
	d.note("paths", fmt.Appendf(nil, "%q", paths))
	return paths, err
}

// Links implements Tree.
func (d *Digesting) Links(ctx context.Context) ([]Link, error) {
	links, err := d.Tree.Links(ctx)
	d.note("links", fmt.Appendf(nil, "%q", links))
	return links, err
}

// Read implements Tree.
func (d *Digesting) Read(ctx context.Context, paths []string) ([]File, error) {
	files, err := d.Tree.Read(ctx, paths)
	for _, file := range files {
		d.note(fmt.Sprintf("file %q %v", file.Path, file.Err), file.Data)
	}
	return files, err
}

func (d *Digesting) note(question string, answer []byte) {
	digest := sha256.Sum256(answer)
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.answers == nil {
		d.answers = map[string][sha256.Size]byte{}
	}
	d.answers[question] = digest
}

// Digest identifies all that has been read so far, in whatever order.
func (d *Digesting) Digest() string {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	digest := sha256.New()
	for _, question := range slices.Sorted(maps.Keys(d.answers)) {
		fmt.Fprintf(digest, "%s %x\n", question, d.answers[question])
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}
