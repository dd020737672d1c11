package github

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"sync"
	"weak"

	"github.com/klauspost/compress/s2"
	"golang.org/x/sync/semaphore"
)

const (
	// A file is spooled in chunks, so that no download needs more memory than one.
	chunkSize = 256 << 10
	// maxInlineChunks, in bytes, keeps small repositories off the disk.
	maxInlineChunks = 1 << 20
	// maxSharedSpool is the size from which later reviews start a new spool, so that
	// that of a repository which is never idle still ends.
	maxSharedSpool = 1 << 30
)

// spool holds a repository's long listings, and the files that came in its tarballs,
// until a review has the memory for them. A tarball brings far more than is read,
// and may take minutes. Reviews that run at the same time share one spool.
//
// The source stays as private as in memory: the file has no name, its content is
// encrypted with a key that is never stored, and it goes with the last review that
// uses it, when the collector closes it.
type spool struct {
	// id tells it from every other spool.
	id  string
	dir string
	key cipher.Block

	mutex  sync.Mutex
	blobs  map[string][]chunk
	inline int
	file   *os.File
	size   int64
	// downloads lets one review at a time read a commit's tarball.
	downloads map[string]*semaphore.Weighted
}

// chunk is a compressed part of a file: inline, or else at an offset in the spool's file.
type chunk struct {
	inline []byte
	offset int64
	length int
}

// spools are those of one installation's repositories that are in use.
type spools struct {
	// dir is empty for the system's temporary folder.
	dir string

	mutex sync.Mutex
	inUse map[string]weak.Pointer[spool]
}

func (s *spools) of(repository string) *spool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if shared := s.inUse[repository].Value(); shared != nil && !shared.isFull() {
		return shared
	}
	secret := make([]byte, 32)
	_, _ = rand.Read(secret)        // it cannot fail
	key, _ := aes.NewCipher(secret) // nor can this, with that length
	created := &spool{id: rand.Text(), dir: s.dir, key: key, blobs: map[string][]chunk{}, downloads: map[string]*semaphore.Weighted{}}
	if s.inUse == nil {
		s.inUse = map[string]weak.Pointer[spool]{}
	}
	maps.DeleteFunc(s.inUse, func(_ string, other weak.Pointer[spool]) bool { return other.Value() == nil })
	s.inUse[repository] = weak.Make(created)
	return created
}

func (s *spool) isFull() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.size >= maxSharedSpool
}

func (s *spool) has(sha string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	_, found := s.blobs[sha]
	return found
}

// awaitDownload waits until no other review is reading a commit's tarball.
func (s *spool) awaitDownload(ctx context.Context, commit string) (done func(), err error) {
	s.mutex.Lock()
	if s.downloads[commit] == nil {
		s.downloads[commit] = semaphore.NewWeighted(1)
	}
	turn := s.downloads[commit]
	s.mutex.Unlock()
	return func() { turn.Release(1) }, turn.Acquire(ctx, 1)
}

// spoolWriter stores one file after another, with the same buffers.
type spoolWriter struct {
	*spool
	plain, packed []byte
}

// write stores size bytes. They can be read once they are given a name.
func (w *spoolWriter) write(content io.Reader, size int64) (chunks []chunk, err error) {
	if w.plain == nil {
		w.plain, w.packed = make([]byte, chunkSize), make([]byte, s2.MaxEncodedLen(chunkSize))
	}
	for ; size > 0; size -= chunkSize {
		plain := w.plain[:min(size, chunkSize)]
		if _, err := io.ReadFull(content, plain); err != nil {
			return nil, err
		}
		stored, err := w.store(s2.Encode(w.packed, plain)) //nolint:staticcheck // its successor is another module, and no chunk outlives the process
		if err != nil {
			return nil, diskFailure(err)
		}
		chunks = append(chunks, stored)
	}
	return chunks, nil
}

// store may overwrite packed.
func (s *spool) store(packed []byte) (chunk, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.inline+len(packed) <= maxInlineChunks {
		s.inline += len(packed)
		return chunk{inline: append([]byte(nil), packed...)}, nil
	}
	if s.file == nil {
		file, err := os.CreateTemp(s.dir, "spool-")
		if err != nil {
			return chunk{}, err
		}
		_ = os.Remove(file.Name()) // where an open file cannot be removed, it is at least unreadable
		s.file = file
	}
	stored := chunk{offset: s.size, length: len(packed)}
	s.size += int64(len(packed)) // also if the write fails: an offset's key stream serves once
	s.crypt(packed, stored.offset)
	_, err := s.file.WriteAt(packed, stored.offset)
	return stored, err
}

// crypt encrypts or decrypts a chunk in place.
func (s *spool) crypt(data []byte, offset int64) {
	var counter [aes.BlockSize]byte
	binary.BigEndian.PutUint64(counter[:], uint64(offset)) // the other half counts the chunk's blocks
	cipher.NewCTR(s.key, counter[:]).XORKeyStream(data, data)
}

func (s *spool) name(sha string, chunks []chunk) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.blobs[sha] = chunks
}

func (s *spool) named(sha string) []chunk {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.blobs[sha]
}

// read returns what was stored. size is a hint.
func (s *spool) read(chunks []chunk, size int64) ([]byte, error) {
	s.mutex.Lock()
	file := s.file
	s.mutex.Unlock()
	data := make([]byte, 0, size)
	for _, part := range chunks {
		packed := part.inline
		if packed == nil {
			packed = make([]byte, part.length)
			if _, err := file.ReadAt(packed, part.offset); err != nil {
				return nil, diskFailure(err)
			}
			s.crypt(packed, part.offset)
		}
		// Decode writes into the spare room if that is enough, and then append moves nothing.
		plain, err := s2.Decode(data[len(data):cap(data)], packed)
		if err != nil {
			return nil, diskFailure(err)
		}
		data = append(data, plain...)
	}
	return data, nil
}

// diskFailure names the cause without the server's path, since a pull request will show it.
func diskFailure(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return &Error{Request: "keeping the repository's files", Message: "the server's disk failed: " + err.Error(), kind: ErrTransient}
}
