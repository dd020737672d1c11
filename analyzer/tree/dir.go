package tree

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
)

var errNotRegular = errors.New("not a regular file")

// Dir returns the files under a folder as a Tree. It leaves out git's own
// folder and the packages of virtual environments, and no link leads out of it.
func Dir(path string) Tree { return dir(path) }

type dir string

func (d dir) Paths(ctx context.Context) ([]string, error) {
	var paths []string
	err := d.walk(ctx, func(root *os.Root, path string, mode fs.FileMode) {
		if isFile(root, path, mode) {
			paths = append(paths, path)
		}
	})
	slices.Sort(paths)
	return paths, err
}

func (d dir) Links(ctx context.Context) ([]Link, error) {
	links := linkTable{}
	err := d.walk(ctx, func(root *os.Root, path string, mode fs.FileMode) {
		if mode&fs.ModeSymlink != 0 {
			target, err := root.Readlink(path)
			links[path] = writtenLink{target, err}
		}
	})
	for _, path := range d.emptySubmodules(ctx) {
		links[path] = writtenLink{err: ErrSubmodule}
	}
	return links.resolved(), err
}

// emptySubmodules lists the folders that .gitmodules names, and that nothing was checked out into.
func (d dir) emptySubmodules(ctx context.Context) []string {
	files, err := d.Read(ctx, []string{".gitmodules"})
	if err != nil {
		return nil // the walk has met the same error
	}
	return slices.DeleteFunc(slices.Collect(maps.Keys(submoduleURLs(string(files[0].Data)))), func(path string) bool {
		if !filepath.IsLocal(path) {
			return true
		}
		entries, err := os.ReadDir(filepath.Join(string(d), path))
		return err != nil || len(entries) > 0
	})
}

// walk visits all that is not a folder.
func (d dir) walk(ctx context.Context, visit func(root *os.Root, path string, mode fs.FileMode)) error {
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return err
	}
	defer root.Close()
	// WalkDir follows no link. Through the root, each folder would be opened part by part.
	return fs.WalkDir(os.DirFS(string(d)), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("list %s: %w", d, err)
		case !entry.IsDir():
			visit(root, path, entry.Type())
		case path != "." && (entry.Name() == ".git" || isVirtualEnvLibrary(root, path)):
			return fs.SkipDir
		}
		return ctx.Err()
	})
}

// isVirtualEnvLibrary reports whether a folder is where a virtual environment
// installs: lib/python3.12/site-packages, or Lib/site-packages on Windows.
func isVirtualEnvLibrary(root *os.Root, folder string) bool {
	if filepath.Base(folder) != "site-packages" {
		return false
	}
	return slices.ContainsFunc([]string{"../../..", "../.."}, func(up string) bool {
		_, err := root.Lstat(filepath.Join(folder, up, "pyvenv.cfg"))
		return err == nil
	})
}

// isFile is true for a link that leads nowhere, so that reading it can say so.
func isFile(root *os.Root, path string, mode fs.FileMode) bool {
	if mode&fs.ModeSymlink == 0 {
		return mode.IsRegular()
	}
	target, err := root.Stat(path)
	return err != nil || !target.IsDir()
}

func (d dir) Read(ctx context.Context, paths []string) ([]File, error) {
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	files := make([]File, len(paths))
	err = parallel.Each(ctx, len(paths), parallel.Cores, func(_, i int) error {
		data, err := readRegular(root, paths[i])
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err // File.Path already says which
		}
		files[i] = File{Path: paths[i], Data: data, Err: err}
		return nil
	})
	return files, err
}

func readRegular(root *os.Root, path string) ([]byte, error) {
	// Without O_NONBLOCK, opening a FIFO waits for a writer.
	file, err := root.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, fs.ErrNotExist
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fs.ErrNotExist
	case !info.Mode().IsRegular():
		return nil, errNotRegular
	case info.Size() > MaxFileSize:
		return nil, ErrTooLarge
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, err
	}
	return data, nil
}
