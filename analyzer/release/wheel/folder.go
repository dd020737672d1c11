package wheel

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// ErrNoPackage is wrapped by the error for a folder that holds nothing to import.
var ErrNoPackage = errors.New("the folder holds no Python package")

// OpenFolder makes a release of a project's source, such as the SDK that
// `pulumi package add` writes into a repository. The files go by their
// slash-separated paths below the folder, and are kept, not copied. The folder
// may have any of these shapes, with or without its settings:
//
//	pyproject.toml    setup.py                __init__.py
//	pulumi_acme/…     src/pulumi_acme/…       role.py      (the package itself)
func OpenFolder(folder string, files map[string][]byte) (*Release, error) {
	r := &Release{Filename: path.Base(folder), Format: Folder}
	if err := r.readFolder(files); err != nil {
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	return r, nil
}

func (r *Release) readFolder(files map[string][]byte) error {
	_, hasInit := files["__init__.py"]
	hasSettings := slices.ContainsFunc(settingsFiles, func(settings settingsFile) bool {
		_, exists := files[settings.name]
		return exists
	})
	prefix := ""
	if hasInit && !hasSettings {
		prefix = r.Filename + "/"
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if IsByproduct(name) {
			continue
		}
		if err := r.admit(len(r.Files), name, uint64(len(files[name])), maxArchiveSize); err != nil {
			return err
		}
		r.Files = append(r.Files, &File{Name: prefix + name, Size: int64(len(files[name])), content: plain(files[name])})
	}
	if err := r.readSettings(); err != nil {
		return err
	}
	if err := r.layOut(); err != nil {
		return err
	}
	first := slices.IndexFunc(r.Files, func(file *File) bool { return file.Area == Library && path.Ext(file.Path) == ".py" })
	if first < 0 {
		return ErrNoPackage
	}
	return r.completeMetadata(r.Files[first])
}

// IsByproduct reports whether a path below a project's folder is left there by
// building, installing or running the project. Such a file is no part of the
// release, so a caller of OpenFolder need not read it.
func IsByproduct(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	// `pip install sdks/acme` leaves a whole second copy of the package in build/lib.
	if top != name && (top == "build" || top == "dist" || top == "venv" || strings.HasPrefix(top, ".")) {
		return true
	}
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if folder == "__pycache__" || folder == "site-packages" || strings.HasSuffix(folder, ".egg-info") {
			return true
		}
	}
	return false
}

// plain is a file's content as it is.
type plain []byte

func (p plain) inflate(dst []byte) error {
	copy(dst, p)
	return nil
}

func (p plain) equal(other content) bool {
	o, ok := other.(plain)
	return ok && bytes.Equal(p, o)
}
