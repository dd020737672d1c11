package wheel

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"strings"
	"sync"

	"github.com/klauspost/compress/flate"
)

const (
	flagEncrypted      = 1 << 0
	flagDataDescriptor = 1 << 3
)

func (r *Release) listZip(archive *io.SectionReader) error {
	directory, err := readDirectory(archive)
	if err != nil {
		return corrupt(err)
	}
	entries := make([]*zipEntry, len(directory.File))
	for i, header := range directory.File {
		if err := r.admit(i, header.Name, header.UncompressedSize64, archive.Size()); err != nil {
			return err
		}
		if entries[i], err = newZipEntry(archive, header); err != nil {
			return fmt.Errorf("%q: %w", header.Name, corrupt(err))
		}
		r.addZipEntry(entries[i])
	}
	return r.checkZipLayout(archive, entries, directory.Comment)
}

func (r *Release) addZipEntry(entry *zipEntry) {
	header := entry.header
	if strings.HasSuffix(header.Name, "/") {
		if header.UncompressedSize64 > 0 {
			r.addAmbiguity(Ambiguity{Name: header.Name, Kind: folderWithContent})
		}
		return
	}
	if header.Mode()&fs.ModeType != 0 {
		r.addAmbiguity(Ambiguity{Name: header.Name, Kind: notRegularFile})
	}
	r.Files = append(r.Files, &File{
		Name: header.Name,
		Size: int64(header.UncompressedSize64),
		// Installers take the Unix mode whichever system made the archive.
		Executable: header.ExternalAttrs>>16&0o111 != 0,
		content:    entry,
	})
}

// readDirectory lists a zip. archive/zip keeps every entry that it finds,
// whatever count the archive declares, so its reading is limited.
func readDirectory(archive *io.SectionReader) (*zip.Reader, error) {
	limited := &limitedReaderAt{archive: archive, left: maxNameBytes}
	directory, err := zip.NewReader(limited, archive.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	limited.left = maxArchiveSize // each entry's DataOffset reads a little more
	return directory, nil
}

type limitedReaderAt struct {
	archive io.ReaderAt
	left    int
}

func (r *limitedReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	if r.left -= len(p); r.left < 0 {
		return 0, tooLarge("its directory is over %d MiB", maxNameBytes>>20)
	}
	return r.archive.ReadAt(p, offset)
}

// zipEntry is a file's compressed bytes, left where they are in the archive.
type zipEntry struct {
	archive      io.ReaderAt
	header       *zip.File
	offset, size int64
}

func newZipEntry(archive *io.SectionReader, header *zip.File) (*zipEntry, error) {
	if header.Flags&flagEncrypted != 0 {
		return nil, errors.New("the entry is encrypted")
	}
	if header.Method != zip.Store && header.Method != zip.Deflate {
		return nil, fmt.Errorf("compression method %d is not supported", header.Method)
	}
	offset, err := header.DataOffset()
	if err != nil {
		return nil, err
	}
	if offset > archive.Size() || header.CompressedSize64 > uint64(archive.Size()-offset) {
		return nil, io.ErrUnexpectedEOF
	}
	return &zipEntry{archive: archive, header: header, offset: offset, size: int64(header.CompressedSize64)}, nil
}

// inflater holds the buffers that reading an entry needs.
type inflater struct {
	section io.SectionReader
	raw     *bufio.Reader
	deflate io.Reader
	chunks  [2][32 << 10]byte
}

var inflaters = sync.Pool{New: func() any {
	raw := bufio.NewReaderSize(nil, 64<<10)
	return &inflater{raw: raw, deflate: flate.NewReader(raw)}
}}

func (e *zipEntry) inflate(dst []byte) error {
	in := inflaters.Get().(*inflater)
	defer inflaters.Put(in)
	in.section = *io.NewSectionReader(e.archive, e.offset, e.size)
	in.raw.Reset(&in.section)
	var stream io.Reader = in.raw
	if e.header.Method == zip.Deflate {
		if err := in.deflate.(flate.Resetter).Reset(in.raw, nil); err != nil {
			return err
		}
		stream = in.deflate
	}
	if _, err := io.ReadFull(stream, dst); err != nil {
		return err
	}
	// A streaming installer would take bytes after the stream for further entries.
	for _, rest := range [...]io.Reader{stream, in.raw} {
		if _, err := io.ReadFull(rest, in.chunks[0][:1]); !errors.Is(err, io.EOF) {
			return errors.New("the entry does not end where the directory says")
		}
	}
	if crc32.ChecksumIEEE(dst) != e.header.CRC32 {
		return zip.ErrChecksum
	}
	return nil
}

func (e *zipEntry) equal(other content) bool {
	o, ok := other.(*zipEntry)
	if !ok || e.size != o.size || e.header.Method != o.header.Method || e.header.CRC32 != o.header.CRC32 {
		return false
	}
	in := inflaters.Get().(*inflater)
	defer inflaters.Put(in)
	for done := int64(0); done < e.size; {
		n := min(e.size-done, int64(len(in.chunks[0])))
		a, b := in.chunks[0][:n], in.chunks[1][:n]
		_, errA := e.archive.ReadAt(a, e.offset+done)
		_, errB := o.archive.ReadAt(b, o.offset+done)
		// A failed read proves nothing, and inflating will report it.
		if errA != nil || errB != nil || !bytes.Equal(a, b) {
			return false
		}
		done += n
	}
	return true
}
