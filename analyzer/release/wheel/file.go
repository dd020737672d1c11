package wheel

import (
	"fmt"
	"slices"
)

// File is one file of a release.
type File struct {
	// Path is where the file is installed, relative to site-packages. A file
	// that is installed elsewhere, or not at all, keeps its Name.
	Path string
	// Name is the file's place in the unpacked release: below the top folder,
	// for an sdist.
	Name       string
	Area       Area
	Size       int64
	Executable bool

	key     pairKey
	content content
}

// Area says what an installer does with a file.
type Area uint8

// The areas of a release.
const (
	// Library files go to site-packages, where Python imports them.
	Library Area = iota
	// Info files describe the release: dist-info, egg-info and PKG-INFO.
	Info
	// Data files go elsewhere in the environment, such as its scripts folder.
	Data
	// Source files are the rest of an sdist: build files, tests and docs.
	Source
)

// content is a file's bytes in their compressed form.
type content interface {
	// inflate fills dst, which has the file's exact size.
	inflate(dst []byte) error
	// equal reports whether other is known to hold the same compressed bytes.
	equal(other content) bool
}

// Read returns the file's content, in buf's memory if that is large enough.
// A nil file reads as empty, like the missing side of a Pair.
func (f *File) Read(buf []byte) ([]byte, error) {
	if f == nil {
		return buf[:0], nil
	}
	buf = slices.Grow(buf[:0], int(f.Size))[:f.Size]
	if err := f.content.inflate(buf); err != nil {
		return nil, fmt.Errorf("%q: %w", f.Name, corrupt(err))
	}
	return buf, nil
}

// InData returns a Data file's path below the wheel's .data folder, such as
// "scripts/tool".
func (f *File) InData() string { return f.key.path }

// ReadSmall reads a file of settings or metadata, which would take many times
// its size to hold once parsed, and so has a lower limit.
func (f *File) ReadSmall() ([]byte, error) {
	if f != nil && f.Size > maxSmallFileSize {
		return nil, fmt.Errorf("%q: %w", f.Name, tooLarge("the file is over %d MiB", maxSmallFileSize>>20))
	}
	return f.Read(nil)
}
