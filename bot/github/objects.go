package github

import (
	"context"
	"crypto/sha1"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"sync"

	gogithub "github.com/google/go-github/v62/github"
	"golang.org/x/sync/errgroup"
)

const (
	// cheapBlobs is how many blobs a review fetches one by one before it turns
	// to a tarball. It covers the dependency files of a usual upgrade.
	cheapBlobs = 6
	// maxBlobs bounds the requests for files that a tarball lacks, to a fifth
	// of an installation's hourly quota.
	maxBlobs      = 1000
	parallelBlobs = 4
	// maxKept bounds the source that one review holds in memory.
	maxKept = 512 << 20
)

// objects holds, by SHA, what the trees of one review have downloaded.
type objects struct {
	repository *Repository

	mutex   sync.Mutex
	commits map[string]*commit
	blobs   map[string][]byte
	// folders holds the entries of git trees. It is used only for repositories
	// that are too large to be listed at once.
	folders      map[string][]entry
	kept         int64
	blobRequests int
	treeRequests int
}

func newObjects(repository *Repository) *objects {
	return &objects{repository: repository, commits: map[string]*commit{}, blobs: map[string][]byte{}}
}

func (o *objects) commit(sha string) *commit {
	if o.commits[sha] == nil {
		o.commits[sha] = &commit{objects: o, sha: sha}
	}
	return o.commits[sha]
}

func (o *objects) missing(shas []string) map[string]bool {
	missing := map[string]bool{}
	for _, sha := range shas {
		if _, ok := o.blobs[sha]; !ok {
			missing[sha] = true
		}
	}
	return missing
}

func (o *objects) keep(sha string, data []byte) error {
	if _, ok := o.blobs[sha]; ok {
		return nil
	}
	if o.kept += int64(len(data)); o.kept > maxKept {
		return fmt.Errorf("the repository's source is %w: over %d MiB", ErrTooLarge, maxKept>>20)
	}
	o.blobs[sha] = data
	return nil
}

func (o *objects) fetchBlobs(ctx context.Context, shas []string) error {
	if o.blobRequests += len(shas); o.blobRequests > maxBlobs {
		return fmt.Errorf("the repository is %w: over %d of the files needed are not in its tarball (see export-ignore in .gitattributes)", ErrTooLarge, maxBlobs)
	}
	var keeping sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelBlobs)
	for _, sha := range shas {
		group.Go(func() error {
			data, err := o.fetchBlob(ctx, sha)
			if err != nil {
				return err
			}
			keeping.Lock()
			defer keeping.Unlock()
			return o.keep(sha, data)
		})
	}
	return group.Wait()
}

func (o *objects) fetchBlob(ctx context.Context, sha string) ([]byte, error) {
	r := o.repository
	return repeatable(ctx, r.api, func(ctx context.Context, client *gogithub.Client) ([]byte, *gogithub.Response, error) {
		blob, response, err := client.Git.GetBlob(ctx, r.owner, r.name, sha)
		if err != nil {
			return nil, response, err
		}
		// A file that came empty or cut short would pass every check.
		data, err := base64.StdEncoding.DecodeString(blob.GetContent())
		if err != nil || objectSHA("blob", data) != sha {
			return nil, response, incomplete("a file", "content that matches its hash")
		}
		return data, response, nil
	})
}

// objectSHA is the name that git gives to an object.
func objectSHA(kind string, data []byte) string {
	hash := sha1.New()
	fmt.Fprintf(hash, "%s %d\x00", kind, len(data))
	hash.Write(data)
	return hex.EncodeToString(hash.Sum(nil))
}
