package wheel

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"hash/crc32"
	"io"
	"io/fs"
	"testing"
)

const (
	wheelName = "demo-1.0-py3-none-any.whl"
	sdistName = "demo-1.0.tar.gz"
	metadata  = "Metadata-Version: 2.1\nName: demo\nVersion: 1.0\n"
)

// entry is a member of an archive, which unlike releasetest's may be malformed.
type entry struct {
	name, content string
	mode          fs.FileMode
	extra         string
}

var (
	wheelInfo = entry{name: "demo-1.0.dist-info/METADATA", content: metadata}
	sdistInfo = entry{name: "demo-1.0/PKG-INFO", content: metadata}
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// zipOf deflates entries as a streaming writer does, with data descriptors.
func zipOf(tb testing.TB, entries ...entry) []byte {
	return writeZip(tb, entries, func(w *zip.Writer, header *zip.FileHeader, _ string) (io.Writer, error) {
		header.Method = zip.Deflate
		return w.CreateHeader(header)
	})
}

// storedZipOf stores entries with their sizes in the local headers.
func storedZipOf(tb testing.TB, entries ...entry) []byte {
	return writeZip(tb, entries, func(w *zip.Writer, header *zip.FileHeader, content string) (io.Writer, error) {
		header.CRC32 = crc32.ChecksumIEEE([]byte(content))
		header.CompressedSize64, header.UncompressedSize64 = uint64(len(content)), uint64(len(content))
		return w.CreateRaw(header)
	})
}

func writeZip(tb testing.TB, entries []entry, create func(*zip.Writer, *zip.FileHeader, string) (io.Writer, error)) []byte {
	tb.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name, Extra: []byte(e.extra)}
		header.SetMode(e.mode | 0o644)
		w, err := create(archive, header, e.content)
		must(tb, err)
		_, err = io.WriteString(w, e.content)
		must(tb, err)
	}
	must(tb, archive.Close())
	return data.Bytes()
}

func tarOf(tb testing.TB, entries ...entry) []byte {
	tb.Helper()
	var data bytes.Buffer
	archive := tar.NewWriter(&data)
	for _, e := range entries {
		header := &tar.Header{Name: e.name, Mode: int64(e.mode.Perm() | 0o644), Size: int64(len(e.content))}
		if e.mode&fs.ModeSymlink != 0 {
			header.Typeflag, header.Linkname = tar.TypeSymlink, "elsewhere"
		}
		must(tb, archive.WriteHeader(header))
		_, err := io.WriteString(archive, e.content)
		must(tb, err)
	}
	must(tb, archive.Close())
	return data.Bytes()
}

func gzipped(tb testing.TB, plain []byte) []byte {
	tb.Helper()
	var data bytes.Buffer
	w, err := gzip.NewWriterLevel(&data, gzip.BestSpeed)
	must(tb, err)
	_, err = w.Write(plain)
	must(tb, err)
	must(tb, w.Close())
	return data.Bytes()
}

func sdistOf(tb testing.TB, entries ...entry) []byte { return gzipped(tb, tarOf(tb, entries...)) }

func fromBytes(filename string, data []byte) (*Release, error) {
	return read(filename, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

func mustRead(tb testing.TB, filename string, data []byte) *Release {
	tb.Helper()
	release, err := fromBytes(filename, data)
	must(tb, err)
	return release
}

// readAll opens a release and inflates every file.
func readAll(filename string, data []byte) (*Release, error) {
	release, err := fromBytes(filename, data)
	if err != nil {
		return nil, err
	}
	var buf []byte
	for _, file := range release.Files {
		if buf, err = file.Read(buf); err != nil {
			return nil, err
		}
	}
	return release, nil
}
