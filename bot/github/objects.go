package github

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"
	"strings"
	"sync"

	gogithub "github.com/google/go-github/v62/github"
	"golang.org/x/sync/errgroup"

	"github.com/wheelwatch/wheelwatch/analyzer"
)

const (
	// cheapBlobs is how many blobs a review fetches one by one before it turns
	// to a tarball. It covers the dependency files of a usual upgrade.
	cheapBlobs = 6
	// maxBlobs bounds the requests for files that a tarball lacks, to a fifth
	// of an installation's hourly quota.
	maxBlobs      = 1000
	parallelBlobs = 4
	// maxKept bounds the source that one review reads, and so holds in memory.
	maxKept = 512 << 20
	// memoryPerReadFile is what each review takes for a file besides its content.
	memoryPerReadFile = 600
)

var errTooMuchSource = fmt.Errorf("the repository's source is %w: over %d MiB", ErrTooLarge, maxKept>>20)

// objects holds, by SHA, what the trees of one review have downloaded.
type objects struct {
	repository *Repository
	spool      *spool

	mutex   sync.Mutex
	commits map[string]*commit
	// blobs are those that were read, and kept is their size. The memory budget has
	// been charged for them.
	blobs map[string][]byte
	kept  int64
	// sizes has every blob of the commits that were listed.
	sizes map[string]int64
	// folders holds the entries of git trees. It is used only for repositories
	// that are too large to be listed at once.
	folders map[string][]entry
	// spared is the size of what was spooled although nobody had asked for it.
	spared       int64
	blobRequests int
	treeRequests int
}

func newObjects(repository *Repository) *objects {
	return &objects{
		repository: repository, spool: repository.api.spools.of(repository.owner + "/" + repository.name),
		commits: map[string]*commit{}, blobs: map[string][]byte{}, sizes: map[string]int64{},
	}
}

func (o *objects) commit(sha string) *commit {
	if o.commits[sha] == nil {
		o.commits[sha] = &commit{objects: o, sha: sha}
	}
	return o.commits[sha]
}

// unread returns the blobs that are not in memory, and their size.
func (o *objects) unread(shas []string) (unread []string, size int64) {
	for _, sha := range shas {
		if _, isRead := o.blobs[sha]; !isRead {
			unread, size = append(unread, sha), size+o.sizes[sha]
		}
	}
	return unread, size
}

// missing returns the blobs that would have to be downloaded.
func (o *objects) missing(shas []string) map[string]bool {
	missing := map[string]bool{}
	for _, sha := range shas {
		if _, isRead := o.blobs[sha]; !isRead && !o.spool.has(sha) {
			missing[sha] = true
		}
	}
	return missing
}

func (o *objects) keep(sha string, data []byte) error {
	if o.kept += int64(len(data)); o.kept > maxKept {
		return errTooMuchSource
	}
	o.blobs[sha] = data
	return nil
}

// readSpooled keeps those of the blobs that a tarball brought unaltered. Reviews
// that ask for the same blobs, as those of one commit do, get the same bytes.
func (o *objects) readSpooled(ctx context.Context, shas []string) error {
	shas = slices.DeleteFunc(slices.Clone(shas), func(sha string) bool { return !o.spool.has(sha) })
	if len(shas) == 0 {
		return nil
	}
	_, size := o.unread(shas)
	key := sha256.Sum256([]byte(o.spool.id + strings.Join(shas, "")))
	blobs, err := analyzer.ShareMemory(ctx, key, size, func() (map[string][]byte, error) { return o.unspool(ctx, shas) })
	if err != nil {
		return err
	}
	for sha, data := range blobs {
		if err := o.keep(sha, data); err != nil {
			return err
		}
	}
	return nil
}

func (o *objects) unspool(ctx context.Context, shas []string) (map[string][]byte, error) {
	blobs := make(map[string][]byte, len(shas))
	for _, sha := range shas {
		data, err := o.spool.read(o.spool.named(sha), o.sizes[sha])
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if objectSHA("blob", data) != sha {
			// With eol=crlf in .gitattributes, the archive alters every text file.
			if data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")); objectSHA("blob", data) != sha {
				continue
			}
		}
		blobs[sha] = data
	}
	return blobs, nil
}

func (o *objects) fetchBlobs(ctx context.Context, shas []string) error {
	if o.blobRequests += len(shas); o.blobRequests > maxBlobs {
		return fmt.Errorf("the repository is %w: over %d of the files needed are not in its tarball (see export-ignore in .gitattributes)", ErrTooLarge, maxBlobs)
	}
	// A blob comes as base64 in JSON, which is buffered and decoded: three more copies.
	var size, largest int64
	for _, sha := range shas {
		size, largest = size+o.sizes[sha], max(largest, o.sizes[sha])
	}
	if err := analyzer.HoldMemory(ctx, size+3*largest); err != nil {
		return err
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
	digest := objectHash(kind, int64(len(data)))
	digest.Write(data)
	return hex.EncodeToString(digest.Sum(nil))
}

// objectHash is ready for an object's content.
func objectHash(kind string, size int64) hash.Hash {
	digest := sha1.New()
	fmt.Fprintf(digest, "%s %d\x00", kind, size)
	return digest
}
