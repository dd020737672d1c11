package wheel

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"
)

// sample is an archive, with words that its error or ambiguity must hold.
type sample struct {
	filename string
	data     []byte
	want     string
}

func wheelWith(tb testing.TB, want string, entries ...entry) sample {
	return sample{wheelName, zipOf(tb, append(entries, wheelInfo)...), want}
}

func sdistWith(tb testing.TB, want string, entries ...entry) sample {
	return sample{sdistName, sdistOf(tb, append([]entry{sdistInfo}, entries...)...), want}
}

func replaced(data []byte, from, to string) []byte {
	return bytes.Replace(data, []byte(from), []byte(to), 1)
}

// withoutLastListing drops the last entry from a zip's directory and leaves its data.
func withoutLastListing(data []byte) []byte {
	listing, end := bytes.LastIndex(data, []byte(centralSignature)), len(data)-endSize
	record := slices.Clone(data[end:])
	record[8]--
	record[10]--
	little.PutUint32(record[12:], little.Uint32(record[12:])-uint32(end-listing))
	return slices.Concat(data[:listing], record)
}

func ambiguousSamples(tb testing.TB) map[string]sample {
	code := entry{name: "demo/a.py", content: "pass\n"}
	plain, stored := zipOf(tb, wheelInfo, code), storedZipOf(tb, code, wheelInfo)
	shortened := slices.Clone(stored)
	shortened[18]--
	return map[string]sample{
		"duplicate":          wheelWith(tb, "more than once", code, code),
		"duplicate by dots":  wheelWith(tb, "more than once", code, entry{name: "demo/./a.py"}),
		"duplicate by data":  wheelWith(tb, "more than once", code, entry{name: "demo-1.0.data/platlib/demo/a.py"}),
		"case":               wheelWith(tb, "on macOS", code, entry{name: "demo/A.py"}),
		"normal form":        wheelWith(tb, "on macOS", named("demo/\u00e9.py demo/e\u0301.py")...),
		"file and folder":    wheelWith(tb, "both a file and a folder", code, entry{name: "demo"}),
		"parent":             wheelWith(tb, "outside", entry{name: "demo/../../a.py"}),
		"absolute":           wheelWith(tb, "outside", entry{name: "/a.py"}),
		"backslash":          wheelWith(tb, "read differently", entry{name: `demo\a.py`}),
		"NUL":                wheelWith(tb, "read differently", entry{name: "a.pth\x00.txt"}),
		"trailing dot":       wheelWith(tb, "read differently", entry{name: "a.pth."}),
		"link":               wheelWith(tb, "link", entry{name: "demo/a.py", mode: fs.ModeSymlink}),
		"second name":        wheelWith(tb, "second name", entry{name: "a.txt", extra: "up\x0a\x00\x01....a.pth"}),
		"two dist-infos":     wheelWith(tb, "several dist-info", entry{name: "a-1.dist-info/METADATA"}),
		"local name":         {wheelName, replaced(plain, "demo/a.py", "demo/b.py"), "local header"},
		"local size":         {wheelName, shortened, "local header"},
		"unlisted entry":     {wheelName, withoutLastListing(plain), "does not list"},
		"leading data":       {wheelName, slices.Concat([]byte("#!/bin/sh\n"), plain), "does not list"},
		"two archives":       {wheelName, slices.Concat(stored, plain), "does not list"},
		"trailing data":      {wheelName, slices.Concat(plain, []byte("more")), "after its directory"},
		"other name":         {"other-1.0-py3-none-any.whl", plain, "another release"},
		"other version":      {"demo-1.1-py3-none-any.whl", plain, "another release"},
		"other folder":       {wheelName, zipOf(tb, entry{name: "demo-2.dist-info/METADATA", content: metadata}), "another release"},
		"two versions":       {wheelName, zipOf(tb, entry{name: wheelInfo.name, content: metadata + "Version: 2\n"}), "more than once"},
		"tar duplicate":      sdistWith(tb, "more than once", named("demo-1.0/setup.py demo-1.0/setup.py")...),
		"tar link":           sdistWith(tb, "link", entry{name: "demo-1.0/setup.py", mode: fs.ModeSymlink}),
		"tar second folder":  sdistWith(tb, "top folder", entry{name: "other/setup.py"}),
		"tar other version":  {"demo-1.1.tar.gz", sdistOf(tb, sdistInfo), "another release"},
		"tar after end mark": {sdistName, gzipped(tb, slices.Concat(tarOf(tb, sdistInfo), tarOf(tb, code))), "after its last entry"},
		"tar and zip":        {sdistName, slices.Concat(sdistOf(tb, sdistInfo), plain), "read as a zip"},
	}
}

func TestAmbiguousArchives(t *testing.T) {
	for name, s := range ambiguousSamples(t) {
		release, err := readAll(s.filename, s.data)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if !slices.ContainsFunc(release.Ambiguities, func(a Ambiguity) bool { return strings.Contains(a.Reason(), s.want) }) {
			t.Errorf("%s: got %v, want %q", name, release.Ambiguities, s.want)
		}
	}
}

func TestOrdinaryArchivesAreNotAmbiguous(t *testing.T) {
	files := append(named("demo/ demo/a.py demo/a..b.py demo/é.py ./demo/c.py"), wheelInfo)
	for name, s := range map[string]sample{
		"streamed":        {filename: wheelName, data: zipOf(t, files...)},
		"stored":          {filename: wheelName, data: storedZipOf(t, files...)},
		"other spellings": {filename: "Demo-1.0.0-1-py2.py3-none-any.whl", data: zipOf(t, files...)},
		"renamed by hand": {filename: "old.whl", data: zipOf(t, files...)},
		"renamed sdist":   {filename: "old.tar.gz", data: sdistOf(t, sdistInfo)},
		"padded tar":      {filename: sdistName, data: gzipped(t, append(tarOf(t, sdistInfo), make([]byte, 8192)...))},
	} {
		release, err := readAll(s.filename, s.data)
		if err != nil || len(release.Ambiguities) > 0 {
			t.Errorf("%s: %v, %+v", name, err, release)
		}
	}
}

// declaring is a wheel whose entries claim to inflate to the given size.
func declaring(tb testing.TB, entries int, size uint64, data string) []byte {
	files := []entry{wheelInfo}
	for i := range entries {
		files = append(files, entry{name: fmt.Sprint(i), content: data})
	}
	return writeZip(tb, files, func(w *zip.Writer, header *zip.FileHeader, content string) (io.Writer, error) {
		if header.Name == wheelInfo.name {
			return w.CreateHeader(header)
		}
		header.Method, header.CompressedSize64, header.UncompressedSize64 = zip.Deflate, uint64(len(content)), size
		return w.CreateRaw(header)
	})
}

func TestUnreadableArchives(t *testing.T) {
	const emptyStream, streamOfA = "\x03\x00", "\x4b\x04\x00"
	stored, sdist := storedZipOf(t, wheelInfo, entry{name: "a.py", content: "pass"}), sdistOf(t, sdistInfo)
	overlapping := slices.Clone(stored)
	clear(overlapping[bytes.LastIndex(stored, []byte(centralSignature))+42:][:4])
	badChecksum := slices.Clone(sdist)
	badChecksum[len(sdist)-8]++
	for name, s := range map[string]sample{
		"empty":             {wheelName, nil, "corrupt archive"},
		"cut short":         {wheelName, stored[:len(stored)/2], "corrupt archive"},
		"changed byte":      {wheelName, replaced(stored, "pass", "past"), `"a.py": corrupt archive: zip: checksum error`},
		"overlap":           {wheelName, overlapping, "overlap"},
		"longer than said":  {wheelName, declaring(t, 1, 0, streamOfA), "does not end"},
		"shorter than said": {wheelName, declaring(t, 1, 2, streamOfA), "corrupt archive"},
		"data after stream": {wheelName, declaring(t, 1, 0, emptyStream+localSignature), "does not end"},
		"no dist-info":      {wheelName, zipOf(t, entry{name: "a.py"}), "no dist-info"},
		"no version":        {wheelName, zipOf(t, entry{name: wheelInfo.name, content: "Name: demo\n"}), "no name and version"},
		"other extension":   {"demo.egg", stored, "not a wheel"},
		"tar cut short":     {sdistName, sdist[:len(sdist)-10], "corrupt archive"},
		"tar checksum":      {sdistName, badChecksum, "corrupt archive"},
		"no PKG-INFO":       {sdistName, sdistOf(t), "no METADATA or PKG-INFO"},
	} {
		if _, err := readAll(s.filename, s.data); err == nil || !strings.Contains(err.Error(), s.want) {
			t.Errorf("%s: got %v, want %q", name, err, s.want)
		}
	}
}

func TestLimits(t *testing.T) {
	megabyte := strings.Repeat("x", 1<<20)
	tarEntry := tarOf(t, entry{name: "demo-1.0/a", content: megabyte})
	// Gzip members can be joined, which makes a bomb without the work of packing one.
	tarBomb := bytes.Repeat(gzipped(t, tarEntry[:len(tarEntry)-1024]), 500)
	paddingBomb := append(sdistOf(t, sdistInfo), bytes.Repeat(gzipped(t, make([]byte, 1<<20)), 500)...)
	longNames := slices.Repeat([]entry{{name: strings.Repeat("x", 60_000)}}, 500)
	for name, s := range map[string]sample{
		"100 MB file":    {wheelName, declaring(t, 1, 100e6, ""), "over 64 MiB"},
		"zip bomb":       {wheelName, declaring(t, 100, 50e6, ""), "inflates to over"},
		"many entries":   {wheelName, declaring(t, maxEntries, 0, ""), "entries"},
		"huge directory": {wheelName, storedZipOf(t, longNames...), "directory is over"},
		"long name":      wheelWith(t, "name is over", longNames[0]),
		"huge metadata":  {wheelName, zipOf(t, entry{name: wheelInfo.name, content: strings.Repeat(megabyte, 5)}), "over 4 MiB"},
		"tar bomb":       {sdistName, tarBomb, "inflates to over"},
		"padding bomb":   {sdistName, paddingBomb, "inflates to over"},
	} {
		if _, err := fromBytes(s.filename, s.data); !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), s.want) {
			t.Errorf("%s: got %v, want %q", name, err, s.want)
		}
	}
	if _, err := read(wheelName, io.NewSectionReader(nil, 0, maxArchiveSize+1)); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a huge archive gave %v", err)
	}
}

// FuzzRead takes each input as a zip and as a tar, which it compresses itself so
// that mutations get past gzip's checksum.
func FuzzRead(f *testing.F) {
	for _, s := range ambiguousSamples(f) {
		f.Add(s.data)
	}
	f.Add(tarOf(f, sdistInfo, entry{name: "demo-1.0/src/demo.egg-info/requires.txt", content: "a\n[b:c]\nd\n"},
		entry{name: "demo-1.0/src/demo.egg-info/top_level.txt", content: "demo\n"}, entry{name: "demo-1.0/src/demo/é.py"}))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, s := range []sample{{filename: wheelName, data: data}, {filename: "demo-1.0.zip", data: data},
			{filename: sdistName, data: data}, {filename: sdistName, data: gzipped(t, data)}} {
			release, err := readAll(s.filename, s.data)
			if err != nil {
				continue
			}
			for _, pair := range Pairs(release, release) {
				if !pair.Identical() || release.File(pair.Path()) != pair.Old || pair.Old != pair.New {
					t.Fatalf("%s does not pair with itself", pair.Path())
				}
			}
		}
	})
}
