package release

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/folder"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// Source is where a release is: a wheel or an sdist on disk, or a folder that
// has been read. The zero Source stands for no release.
type Source struct {
	Path string
	// SHA256 identifies the content. Only a comparison that is cached needs it.
	SHA256 string
	// files holds a folder's content, by the paths below it. It is nil for an archive.
	files map[string][]byte
}

// Exists is false for the zero Source.
func (s Source) Exists() bool { return s.Path != "" }

// IsFolder reports whether the release is a project's source, and no archive.
func (s Source) IsFolder() bool { return s.files != nil }

// GeneratedPackages lists the folders, from the root of its tree, of the packages
// that Pulumi's generator wrote in a folder. Their code is a release, and no part
// of the program that lies around it.
func (s Source) GeneratedPackages() []string {
	var packages []string
	for name := range s.files {
		if path.Base(name) == codegen.PluginFile {
			packages = append(packages, path.Join(s.Path, path.Dir(name)))
		}
	}
	slices.Sort(packages)
	return packages
}

func (s Source) open() (*wheel.Release, error) {
	switch {
	case !s.Exists():
		return nil, nil
	case s.IsFolder():
		return folder.Open(s.Path, s.files)
	}
	return wheel.Open(s.Path)
}

// ErrNotThere is wrapped by the error for a path that holds no release.
var ErrNotThere = errors.New("is not a file or a folder")

// Find returns the release at a path on disk: a wheel, an sdist or a folder.
func Find(ctx context.Context, path string) (Source, error) {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.Mode().IsRegular():
		return Source{Path: path}, nil
	case err != nil || !info.IsDir():
		return Source{}, fmt.Errorf("%s %w", path, ErrNotThere)
	}
	source, err := ReadFolder(ctx, tree.Dir(path), ".")
	// A folder that is the package itself gives the package its name, so "." will not do.
	if name := filepath.Base(path); name == "." || name == ".." {
		path, _ = filepath.Abs(path)
	}
	source.Path = filepath.ToSlash(filepath.Clean(path))
	return source, err
}

// ReadFolder reads the release whose source is in a folder of a tree, such as an
// SDK that `pulumi package add` wrote. The top "." is the whole tree. A file that
// cannot be read is an error, since the release would seem to have lost it.
func ReadFolder(ctx context.Context, from tree.Tree, top string) (Source, error) {
	prefix := strings.TrimPrefix(top+"/", "./")
	paths, err := from.Paths(ctx)
	if err != nil {
		return Source{}, err
	}
	var wanted []string
	for _, path := range paths {
		if name, isBelow := strings.CutPrefix(path, prefix); isBelow && !folder.IsByproduct(name) {
			wanted = append(wanted, path)
		}
	}
	contents, err := from.Read(ctx, wanted)
	if err != nil {
		return Source{}, err
	}
	files, digest := map[string][]byte{}, sha256.New()
	for _, file := range contents {
		if errors.Is(file.Err, fs.ErrNotExist) {
			continue // a link that leads nowhere installs nothing
		}
		if file.Err != nil {
			return Source{}, &UnreadFileError{Path: file.Path, Err: file.Err}
		}
		name := strings.TrimPrefix(file.Path, prefix)
		files[name] = file.Data
		fmt.Fprintf(digest, "%q %x\n", name, sha256.Sum256(file.Data))
	}
	return Source{Path: top, SHA256: fmt.Sprintf("%x", digest.Sum(nil)), files: files}, nil
}

// UnreadFileError is a fault of one file in a folder, and not of the tree that holds it.
type UnreadFileError struct {
	Path string
	Err  error
}

func (e *UnreadFileError) Error() string { return e.Path + " could not be read: " + e.Err.Error() }

// What reading releases takes, going by the benchmark pairs. Source is about ten
// times the size of its archive.
const (
	memoryPerJob         = 16 << 20
	memoryPerArchiveByte = 8
	memoryPerSourceByte  = 2
)

// MemoryToRead estimates the bytes that it takes to read and model some releases,
// all at one time.
func MemoryToRead(sources ...Source) int64 {
	size := int64(memoryPerJob)
	for _, source := range sources {
		if source.IsFolder() {
			for _, content := range source.files {
				size += int64(len(content)) * memoryPerSourceByte
			}
		} else if info, err := os.Stat(source.Path); err == nil {
			size += info.Size() * memoryPerArchiveByte
		}
	}
	return size
}
