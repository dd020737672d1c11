package index

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// ErrNoRanges means that a file can only be had whole: the index ignores Range,
// or answers it with other bytes than were asked for.
var ErrNoRanges = errors.New("the index does not serve parts of files")

// Remote is a listed file that is read in parts, where it is. The parts cannot be
// checked against the file's hash, so they may feed advice and never a verdict.
type Remote struct {
	ctx  context.Context
	file File
	size int64
}

// OpenRemote returns a Remote that can be read until ctx ends. If the index's page
// gives no size, it asks for the file's first byte, whose reply does.
func OpenRemote(ctx context.Context, file File) (*Remote, error) {
	remote := &Remote{ctx: ctx, file: file, size: file.Size}
	var err error
	if remote.size <= 0 {
		remote.size, err = remote.fetch(make([]byte, 1), 0)
	}
	return remote, err
}

// Size is that of the whole file.
func (r *Remote) Size() int64 { return r.size }

// ReadAt implements io.ReaderAt with one request, which is retried as a download is.
func (r *Remote) ReadAt(p []byte, offset int64) (int, error) {
	wanted := p[:max(0, min(int64(len(p)), r.size-offset))]
	if len(wanted) > 0 {
		size, err := r.fetch(wanted, offset)
		if err != nil {
			return 0, err
		}
		if size != r.size {
			return 0, fmt.Errorf("%w: it gives two sizes for %s", ErrNoRanges, r.file.Filename)
		}
	}
	if len(wanted) < len(p) {
		return len(wanted), io.EOF
	}
	return len(p), nil
}

// fetch fills p, and returns the size that the reply gives for the whole file.
func (r *Remote) fetch(p []byte, offset int64) (size int64, err error) {
	first, last := offset, offset+int64(len(p))-1
	// Ranges count the stored bytes, so nothing on the way may compress them.
	header := http.Header{"Accept-Encoding": {"identity"}, "Range": {fmt.Sprintf("bytes=%d-%d", first, last)}}
	err = r.file.index.get(r.ctx, r.file.address, header, func(reply *http.Response) error {
		var gotFirst, gotLast int64
		_, err := fmt.Sscanf(reply.Header.Get("Content-Range"), "bytes %d-%d/%d", &gotFirst, &gotLast, &size)
		if reply.StatusCode != http.StatusPartialContent || err != nil || gotFirst != first || gotLast != last {
			return permanent{ErrNoRanges}
		}
		_, err = io.ReadFull(reply.Body, p)
		return err
	})
	if refused, ok := errors.AsType[permanent](err); ok {
		err = refused.error
	}
	return size, err
}
