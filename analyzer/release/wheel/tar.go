package wheel

import (
	"archive/tar"
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// listTar reads a whole sdist once. A gzip stream cannot be entered in the
// middle, so each file is kept in memory, compressed on its own.
func (r *Release) listTar(archive *io.SectionReader) error {
	inflated, err := gzip.NewReader(bufio.NewReaderSize(archive, 64<<10))
	if err != nil {
		return corrupt(err)
	}
	// Extended headers inflate too, so the limit is also put on the stream.
	limit := inflationLimit(archive.Size())
	stream := &io.LimitedReader{R: inflated, N: limit}
	err = r.readTarEntries(tar.NewReader(stream), archive.Size())
	if err == nil {
		err = r.checkTarEnd(stream)
	}
	if stream.N == 0 {
		return inflatesTooFar(limit)
	}
	if err != nil {
		return corrupt(err)
	}
	// pip tries any archive as a zip first.
	if _, err := readDirectory(archive); err == nil {
		r.addAmbiguity(Ambiguity{Kind: alsoZip})
	}
	return nil
}

func (r *Release) readTarEntries(entries *tar.Reader, archiveSize int64) error {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20))
	if err != nil {
		return err
	}
	packer := packer{encoder: encoder}
	nameBytes := 0
	for i := 0; ; i++ {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		if err := r.admit(i, header.Name, uint64(header.Size), archiveSize); err != nil {
			return err
		}
		if nameBytes += len(header.Name); nameBytes > maxNameBytes {
			return tooLarge("its entries' names are over %d MiB", maxNameBytes>>20)
		}
		// A name from an extended header would keep that whole header alive.
		name := strings.Clone(header.Name)
		switch header.Typeflag {
		case tar.TypeReg:
			packed, err := packer.pack(entries, int(header.Size))
			if err != nil {
				return err
			}
			r.Files = append(r.Files, &File{Name: name, Size: header.Size, Executable: header.Mode&0o111 != 0, content: packed})
		case tar.TypeDir:
		case tar.TypeXGlobalHeader:
			// Python applies these to every later entry, and Go does not.
			if header.PAXRecords["path"] != "" || header.PAXRecords["size"] != "" {
				r.addAmbiguity(Ambiguity{Kind: globalHeaderApplies})
			}
		default:
			r.addAmbiguity(Ambiguity{Name: name, Kind: notRegularFile})
		}
	}
}

// checkTarEnd reads on to gzip's checksum. Only padding may follow a tar's end mark.
func (r *Release) checkTarEnd(stream io.Reader) error {
	chunk := make([]byte, 32<<10)
	for {
		n, err := stream.Read(chunk)
		switch {
		case bytes.Count(chunk[:n], []byte{0}) < n, errors.Is(err, gzip.ErrHeader):
			r.addAmbiguity(Ambiguity{Kind: dataAfterLastEntry})
			return nil
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
}

// packer compresses files for keeping in memory.
type packer struct {
	encoder        *zstd.Encoder
	plain, scratch []byte
	total          int
}

func (p *packer) pack(file io.Reader, size int) (packed, error) {
	p.plain = slices.Grow(p.plain[:0], size)[:size]
	if _, err := io.ReadFull(file, p.plain); err != nil {
		return nil, err
	}
	p.scratch = p.encoder.EncodeAll(p.plain, p.scratch[:0])
	if p.total += len(p.scratch); p.total > maxPackedSize {
		return nil, tooLarge("its files need over %d MiB of memory", maxPackedSize>>20)
	}
	return bytes.Clone(p.scratch), nil
}

// packed is a file's content as one Zstandard frame.
type packed []byte

var unpacker = sync.OnceValues(func() (*zstd.Decoder, error) { return zstd.NewReader(nil) })

func (p packed) inflate(dst []byte) error {
	decoder, err := unpacker()
	if err == nil {
		_, err = decoder.DecodeAll(p, dst[:0])
	}
	return err
}

func (p packed) equal(other content) bool {
	o, ok := other.(packed)
	return ok && bytes.Equal(p, o)
}
