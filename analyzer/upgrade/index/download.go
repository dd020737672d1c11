package index

import (
	"context"
	"crypto"
	_ "crypto/md5"  // older indexes list nothing stronger
	_ "crypto/sha1" // likewise
	_ "crypto/sha256"
	_ "crypto/sha512"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"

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
	if download, ok := d.Cached(file.Filename, file.SHA256()); ok {
		return download, nil
	}
	download, err := d.download(ctx, file)
	if err != nil {
		return Download{}, fmt.Errorf("download %s: %w", file.Filename, err)
	}
	return download, nil
}

func (d *Downloader) download(ctx context.Context, file File) (Download, error) {
	draft, err := d.Cache.Draft()
	if err != nil {
		return Download{}, err
	}
	defer draft.Discard()
	// Without this, a server that labels .tar.gz as gzip-encoded has it inflated on the way.
	header := http.Header{"Accept-Encoding": {"identity"}}
	err = file.index.get(ctx, file.address, header, func(reply *http.Response) error {
		return d.save(draft, file.Filename, reply)
	})
	if err != nil {
		return Download{}, err
	}

	var download Download
	if download.SHA256, err = Digest(draft.Name(), "sha256"); err != nil {
		return Download{}, err
	}
	if download.Mismatch, err = contradicts(draft.Name(), download.SHA256, file); err != nil {
		return Download{}, err
	}
	download.Entry = d.Cache.Pin(download.SHA256, file.Filename)
	if err := draft.Commit(download.Entry); err != nil {
		download.Release()
		return Download{}, err
	}
	return download, nil
}

func (d *Downloader) save(draft *cache.Draft, filename string, reply *http.Response) error {
	tooLarge := permanent{fmt.Errorf("it is larger than %d MiB", MaxDownloadSize>>20)}
	if reply.ContentLength > MaxDownloadSize {
		return tooLarge
	}
	if err := draft.Truncate(0); err != nil {
		return permanent{err}
	}
	var destination io.Writer = io.NewOffsetWriter(draft, 0)
	if d.Progress != nil {
		progress := d.Progress(filename, reply.ContentLength)
		defer progress.Close()
		destination = io.MultiWriter(destination, progress)
	}
	size, err := io.Copy(destination, io.LimitReader(reply.Body, MaxDownloadSize+1))
	if size > MaxDownloadSize {
		return tooLarge
	}
	return err
}

// contradicts checks the listed SHA-256 or, with none, whatever else is listed.
func contradicts(path, sha256 string, file File) (bool, error) {
	if file.SHA256() != "" {
		return file.SHA256() != sha256, nil
	}
	for _, algorithm := range slices.Sorted(maps.Keys(file.Hashes)) {
		if CanDigest(algorithm) {
			if digest, err := Digest(path, algorithm); err != nil || digest != file.Hashes[algorithm] {
				return true, err
			}
		}
	}
	return false, nil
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
