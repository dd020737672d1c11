// Package wheel reads wheels, sdists and source folders in place, within fixed
// limits. Nothing is ever unpacked to disk.
//
// Whatever its format, a release is a list of files by where they are installed.
// These entries are all the one file "pulumi_demo/queue.py":
//
//	pulumi_demo/queue.py                               in a wheel
//	pulumi_demo-1.0.data/purelib/pulumi_demo/queue.py  in a wheel's data folder
//	pulumi_demo-1.1/src/pulumi_demo/queue.py           in an sdist
//
// So [Pairs] can match the files of any two releases, a wheel and an sdist too.
//
// What is compared must be what gets installed. Where an installer could see
// other files than this package does, as when an entry is in the archive twice,
// the release has an [Ambiguity].
package wheel

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Release is an open wheel, sdist or folder. It is safe for concurrent use.
type Release struct {
	Filename string
	Format   Format
	Metadata Metadata
	// Files is sorted by Path and holds no folders.
	Files []*File
	// Size is the sum of the files' inflated sizes.
	Size int64
	// Ambiguities are the reasons why an installer might see other files than these.
	Ambiguities []Ambiguity

	archive io.Closer
}

// Format is the form that a release is held in.
type Format string

// The formats.
const (
	Wheel Format = "wheel"
	Sdist Format = "sdist"
	// Folder is a project's source in a repository. It is built and installed as an sdist is.
	Folder Format = "folder"
)

// Open reads a release's list of files and its metadata. The file's extension
// decides its format, as it does for installers.
func Open(path string) (*Release, error) {
	archive, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := archive.Stat()
	if err != nil {
		return nil, errors.Join(err, archive.Close())
	}
	release, err := read(filepath.Base(path), io.NewSectionReader(archive, 0, info.Size()))
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", filepath.Base(path), err), archive.Close())
	}
	release.archive = archive
	return release, nil
}

func read(filename string, archive *io.SectionReader) (*Release, error) {
	if archive.Size() > maxArchiveSize {
		return nil, tooLarge("the archive is over %d MiB", maxArchiveSize>>20)
	}
	r := &Release{Filename: filename, Format: Sdist}
	list := r.listZip
	switch name := strings.ToLower(filename); {
	case strings.HasSuffix(name, ".whl"):
		r.Format = Wheel
	case strings.HasSuffix(name, ".tar.gz"), strings.HasSuffix(name, ".tgz"):
		list = r.listTar
	case !strings.HasSuffix(name, ".zip"):
		return nil, errors.New("not a wheel (.whl) or an sdist (.tar.gz, .zip)")
	}
	if err := list(archive); err != nil {
		return nil, err
	}
	if err := r.layOut(); err != nil {
		return nil, err
	}
	if err := r.readMetadata(); err != nil {
		return nil, err
	}
	r.checkIdentity()
	return r, nil
}

// Close releases the archive. Files cannot be read afterwards.
func (r *Release) Close() error {
	if r.Format == Folder {
		return nil
	}
	return r.archive.Close()
}

// File returns the file with the given Path, or nil.
func (r *Release) File(path string) *File {
	i, found := slices.BinarySearchFunc(r.Files, path, func(f *File, path string) int {
		return strings.Compare(f.Path, path)
	})
	if !found {
		return nil
	}
	return r.Files[i]
}

// Info returns a file of the dist-info or egg-info folder, such as "RECORD", or
// nil. An sdist's PKG-INFO goes by the name "METADATA".
func (r *Release) Info(name string) *File {
	key := pairKey{Info, name}
	for _, file := range r.Files {
		if file.key == key {
			return file
		}
	}
	return nil
}
