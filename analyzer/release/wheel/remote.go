package wheel

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
)

// Remotes opens wheels that are read over a network, where each read is a request.
// A file is fetched only when it is read, and only if no other of the wheels had
// it: most files are the same from one release to the next. The zero value is
// ready to use, and it is safe for concurrent use.
//
// Nothing checks such a wheel's layout or its hash, and a file is taken for another
// by its checksum. What it shows may feed advice, and never a verdict.
type Remotes struct {
	mutex    sync.Mutex
	contents map[fileVersion]content
}

// fileVersion is what a zip's directory says of a file's content.
type fileVersion struct {
	name  string
	size  uint64
	crc32 uint32
}

func versionOf(header *zip.File) fileVersion {
	return fileVersion{header.Name, header.UncompressedSize64, header.CRC32}
}

// Reuse offers the files of a wheel on disk, which must stay open.
func (rs *Remotes) Reuse(local *Release) {
	for _, file := range local.Files {
		if entry, isZipped := file.content.(*zipEntry); isZipped {
			rs.share(versionOf(entry.header), entry)
		}
	}
}

// share returns the first content that was offered for a version of a file.
func (rs *Remotes) share(version fileVersion, offered content) content {
	rs.mutex.Lock()
	defer rs.mutex.Unlock()
	if rs.contents == nil {
		rs.contents = map[fileVersion]content{}
	}
	if rs.contents[version] == nil {
		rs.contents[version] = offered
	}
	return rs.contents[version]
}

// Open reads a wheel's directory, with two reads of the archive. The result has
// no Metadata, and need not be closed.
func (rs *Remotes) Open(filename string, archive io.ReaderAt, size int64) (*Release, error) {
	if size > maxArchiveSize {
		return nil, tooLarge("the archive is over %d MiB", maxArchiveSize>>20)
	}
	tail := &tailReader{archive: archive, start: size}
	directory, err := readDirectory(io.NewSectionReader(tail, 0, size))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filename, err)
	}
	r := &Release{Filename: filename, Format: Wheel}
	for i, header := range directory.File {
		if err := r.admit(i, header.Name, header.UncompressedSize64, size); err != nil {
			return nil, err
		}
		if header.FileInfo().IsDir() {
			continue
		}
		entry := &remoteEntry{archive: archive, header: header.FileHeader, start: tail.headerOffset(header)}
		r.Files = append(r.Files, &File{
			Name: header.Name, Size: int64(header.UncompressedSize64), content: rs.share(versionOf(header), entry),
		})
	}
	return r, r.layOut()
}

// tailReader keeps the end of an archive. archive/zip reads the last kilobyte,
// and then the directory from its start in small pieces; here the first of those
// pieces brings the rest.
type tailReader struct {
	archive io.ReaderAt
	// held is the archive from start to its end.
	start int64
	held  []byte
	// asked, if set, is told where a read would begin, and nothing is read.
	asked *int64
}

var errOnlyAsked = errors.New("nothing was read")

func (t *tailReader) ReadAt(p []byte, offset int64) (int, error) {
	if t.asked != nil {
		*t.asked = offset
		return 0, errOnlyAsked
	}
	if missing := t.start - offset; missing > maxNameBytes {
		return 0, tooLarge("its directory is over %d MiB", maxNameBytes>>20)
	} else if missing > 0 {
		more := make([]byte, missing, missing+int64(len(t.held)))
		if _, err := t.archive.ReadAt(more, offset); err != nil {
			return 0, err
		}
		t.start, t.held = offset, append(more, t.held...)
	}
	return bytes.NewReader(t.held).ReadAt(p, offset-t.start)
}

// headerOffset returns where an entry starts. archive/zip has read that from the
// directory and does not tell, but it is where DataOffset begins to read.
func (t *tailReader) headerOffset(header *zip.File) (offset int64) {
	t.asked = &offset
	_, _ = header.DataOffset() // always errOnlyAsked
	t.asked = nil
	return offset
}

// remoteEntry is a file of a remote wheel. Its compressed bytes are kept once fetched.
type remoteEntry struct {
	archive io.ReaderAt
	header  zip.FileHeader
	start   int64

	mutex   sync.Mutex
	fetched *zipEntry
}

// longestLocalExtra is room for the extra field of an entry's own header, whose
// size the directory does not give. Wheels have none, or a few timestamps.
const longestLocalExtra = 128

func (e *remoteEntry) inflate(dst []byte) error {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.fetched != nil {
		return e.fetched.inflate(dst)
	}
	if e.header.CompressedSize64 > maxFileSize {
		return tooLarge("the file is over %d MiB", maxFileSize>>20)
	}
	size := int64(e.header.CompressedSize64)
	record := make([]byte, localSize+int64(len(e.header.Name))+longestLocalExtra+size)
	if _, err := e.archive.ReadAt(record, e.start); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	nameSize, extraSize := int64(little.Uint16(record[26:])), int64(little.Uint16(record[28:]))
	entry := &zipEntry{archive: bytes.NewReader(record), header: &zip.File{FileHeader: e.header}, offset: localSize + nameSize + extraSize, size: size}
	// Inflating checks the checksum, so bytes from a wrong place are never kept.
	if err := entry.inflate(dst); err != nil {
		return err
	}
	e.fetched = entry
	return nil
}

func (e *remoteEntry) equal(other content) bool { return content(e) == other }
