package index

import (
	"cmp"
	"context"
	"crypto"
	_ "crypto/md5"  // older indexes list nothing stronger
	_ "crypto/sha1" // likewise
	_ "crypto/sha256"
	_ "crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/cache"
)

// MaxDownloadSize is the largest release file that is fetched.
const MaxDownloadSize = 512 << 20

var algorithms = map[string]crypto.Hash{
	"md5": crypto.MD5, "sha1": crypto.SHA1, "sha224": crypto.SHA224,
	"sha256": crypto.SHA256, "sha384": crypto.SHA384, "sha512": crypto.SHA512,
}

var validSHA256 = regexp.MustCompile(`^[0-9a-f]{64}$`)

// Progress is told of each download, whose size is -1 if unknown. The bytes are
// copied to the writer that it returns, which is closed at the end.
type Progress func(filename string, size int64) io.WriteCloser

// Downloader fetches files into a cache, where they are kept by their hash.
type Downloader struct {
	Cache    *cache.Cache
	Progress Progress
	turns    cache.Turns
}

// Download is a release file on disk. It must be released.
type Download struct {
	cache.Entry
	SHA256 string
	// Mismatch says that the content is not what the index's hash promised.
	Mismatch bool
}

// Cached returns a file from the cache if it is there, and whole.
func (d *Downloader) Cached(filename, sha256 string) (Download, bool) {
	if !validSHA256.MatchString(sha256) || !validFilename.MatchString(filename) {
		return Download{}, false
	}
	entry := d.Cache.Pin(sha256, filename)
	if digest, err := Digest(entry.Path, "sha256"); err != nil || digest != sha256 {
		entry.Release()
		return Download{}, false
	}
	return Download{Entry: entry, SHA256: sha256}, true
}

// Fetch returns a listed file. Callers that want the same one share a download.
func (d *Downloader) Fetch(ctx context.Context, file File) (Download, error) {
	done, err := d.turns.Wait(ctx, file.address)
	if err != nil {
		return Download{}, err
	}
	defer done()
	download, err := d.fetch(ctx, file)
	if err != nil {
		return Download{}, fmt.Errorf("download %s: %w", file.Filename, err)
	}
	return download, nil
}

func (d *Downloader) fetch(ctx context.Context, file File) (Download, error) {
	var earlier receipt
	if file.SHA256() == "" {
		earlier = d.readReceipt(file)
	}
	cached, isCached := d.Cached(file.Filename, cmp.Or(file.SHA256(), earlier.SHA256))
	if isCached && earlier.vouchesFor(file) {
		return cached, nil
	}
	if !isCached {
		earlier = receipt{}
	}
	download, err := d.download(ctx, file, earlier)
	if isCached && errors.Is(err, errNotModified) {
		return cached, nil
	}
	cached.Release()
	return download, err
}

// download fetches a file into the cache, unless it is the same as at an earlier time.
func (d *Downloader) download(ctx context.Context, file File, earlier receipt) (Download, error) {
	draft, err := d.Cache.Draft()
	if err != nil {
		return Download{}, err
	}
	defer draft.Discard()

	header := http.Header{}
	earlier.askIfChanged(header)
	got, err := d.transfer(ctx, file, draft, header)
	if err != nil {
		return Download{}, err
	}
	// A wrong hash is a grave charge against a release, and more often a fault on
	// the way. So it takes the same whole file twice, once past every cache.
	if got.mismatch || got.damage != nil {
		first := got
		if got, err = d.transfer(ctx, file, draft, http.Header{"Cache-Control": {"no-cache"}}); err != nil {
			return Download{}, err
		}
		if got.mismatch && got.damage == nil && got.SHA256 != first.SHA256 {
			got.damage = errUnsteady
		}
	}
	if got.damage != nil {
		return Download{}, fmt.Errorf("%w: %w", ErrUnavailable, got.damage)
	}

	download := Download{Entry: d.Cache.Pin(got.SHA256, file.Filename), SHA256: got.SHA256, Mismatch: got.mismatch}
	if err := draft.Commit(download.Entry); err != nil {
		download.Release()
		return Download{}, err
	}
	if file.SHA256() == "" && !got.mismatch {
		d.writeReceipt(file, got.receipt)
	}
	return download, nil
}

// transferred describes what one transfer left in a draft.
type transferred struct {
	receipt
	// mismatch says that it lacks a hash that the index lists.
	mismatch bool
	// damage is nil for a file that has the listed hash, whatever it holds.
	damage error
}

func (d *Downloader) transfer(ctx context.Context, file File, draft *cache.Draft, header http.Header) (transferred, error) {
	// Without this, a server that labels .tar.gz as gzip-encoded has it inflated on the way.
	header.Set("Accept-Encoding", "identity")
	var got transferred
	err := file.index.get(ctx, file.address, header, func(reply *http.Response) (err error) {
		got.receipt = receipt{ETag: reply.Header.Get("ETag"), LastModified: reply.Header.Get("Last-Modified"), Time: time.Now()}
		got.SHA256, err = d.save(draft, file.Filename, reply)
		if errors.Is(err, cache.ErrUnwritable) {
			return permanent{err} // the index is not at fault
		}
		return err
	})
	if err != nil {
		return transferred{}, err
	}
	got.mismatch = contradicts(draft, got.SHA256, file)
	if got.mismatch || !file.hasCheckableHash() {
		got.damage = findDamage(draft.Content())
	}
	return got, nil
}

// save writes a reply to a draft, and returns its SHA-256.
func (d *Downloader) save(draft *cache.Draft, filename string, reply *http.Response) (string, error) {
	tooLarge := permanent{fmt.Errorf("it is larger than %d MiB", MaxDownloadSize>>20)}
	if reply.ContentLength > MaxDownloadSize {
		return "", tooLarge
	}
	if err := draft.Reset(); err != nil {
		return "", err
	}
	var destination io.Writer = draft
	if d.Progress != nil {
		progress := d.Progress(filename, reply.ContentLength)
		defer progress.Close()
		destination = io.MultiWriter(destination, progress)
	}
	digest, err := digestOf(io.TeeReader(io.LimitReader(reply.Body, MaxDownloadSize+1), destination), "sha256")
	if draft.Content().Size() > MaxDownloadSize {
		return "", tooLarge
	}
	return digest, err
}

// contradicts checks the listed SHA-256 or, with none, whatever else is listed.
func contradicts(draft *cache.Draft, sha256 string, file File) bool {
	if file.SHA256() != "" {
		return file.SHA256() != sha256
	}
	for algorithm, listed := range file.Hashes {
		if CanDigest(algorithm) {
			if digest, _ := digestOf(draft.Content(), algorithm); digest != listed {
				return true
			}
		}
	}
	return false
}

func (f File) hasCheckableHash() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(f.Hashes)), CanDigest)
}

// CanDigest reports whether Digest knows an algorithm.
func CanDigest(algorithm string) bool { return algorithms[algorithm] != 0 }

// Digest returns a file's hash in hex.
func Digest(path, algorithm string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return digestOf(file, algorithm)
}

func digestOf(content io.Reader, algorithm string) (string, error) {
	hash := algorithms[algorithm].New()
	if _, err := io.Copy(hash, content); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
