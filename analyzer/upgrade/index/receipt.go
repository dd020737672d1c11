package index

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/cache"
)

// trustedFor is how long a file is taken to be the same when its index gives no way to tell.
const trustedFor = time.Hour

// receipt remembers the download of a file for which the index lists no SHA-256.
// The cache keeps files by that hash, so it could not find this one again.
type receipt struct {
	SHA256             string
	ETag, LastModified string
	Time               time.Time
}

// pinReceipt returns the place of a file's receipt. Any other listed hash is part
// of the key, so a file that is replaced under a new MD5 has no receipt.
func (d *Downloader) pinReceipt(file File) cache.Entry {
	identity := fmt.Sprintln("receipt", file.IndexID(), canonical(file.address), file.Filename, file.Hashes)
	return d.Cache.Pin(fmt.Sprintf("%x", sha256.Sum256([]byte(identity))), "receipt")
}

// readReceipt returns the zero receipt if there is none.
func (d *Downloader) readReceipt(file File) receipt {
	entry := d.pinReceipt(file)
	defer entry.Release()
	var r receipt
	if text, err := os.ReadFile(entry.Path); err != nil || json.Unmarshal(text, &r) != nil {
		return receipt{}
	}
	return r
}

// writeReceipt ignores failure, which costs only another download.
func (d *Downloader) writeReceipt(file File, r receipt) {
	entry := d.pinReceipt(file)
	defer entry.Release()
	draft, err := d.Cache.Draft()
	if err != nil {
		return
	}
	defer draft.Discard()
	if json.NewEncoder(draft).Encode(r) == nil {
		_ = draft.Commit(entry)
	}
}

// vouchesFor reports whether the receipt's file can be used without asking the index.
func (r receipt) vouchesFor(file File) bool {
	canAsk := r.ETag != "" || r.LastModified != ""
	return file.hasCheckableHash() || (!canAsk && !file.fresh && time.Since(r.Time) < trustedFor)
}

// askIfChanged makes a request conditional.
func (r receipt) askIfChanged(header http.Header) {
	if r.ETag != "" {
		header.Set("If-None-Match", r.ETag)
	} else if r.LastModified != "" {
		header.Set("If-Modified-Since", r.LastModified)
	}
}
