package tree

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

var errNotRegular = errors.New("not a regular file")

// Dir returns the files under a folder as a Tree. It leaves out git's own
// folder and virtual environments, and no link leads out of it.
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
	return links.resolved(), err
}

// walk visits all that is not a folder.
func (d dir) walk(ctx context.Context, visit func(root *os.Root, path string, mode fs.FileMode)) error {
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return err
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("list %s: %w", d, err)
		case !entry.IsDir():
			visit(root, path, entry.Type())
		case path != "." && (entry.Name() == ".git" || isVirtualEnv(root, path)):
			return fs.SkipDir
		}
		return ctx.Err()
	})
}

func isVirtualEnv(root *os.Root, folder string) bool {
	_, err := root.Lstat(filepath.Join(folder, "pyvenv.cfg"))
	return err == nil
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
	for i, path := range paths {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		data, err := readRegular(root, path)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err // File.Path already says which
		}
		files[i] = File{Path: path, Data: data, Err: err}
	}
	return files, nil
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
