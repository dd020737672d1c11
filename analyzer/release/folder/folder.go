// Package folder reads a project's source as a release, so that an SDK which
// `pulumi package add` wrote into a repository can be compared like a wheel.
//
// Nothing is built. The name, version and requirements come from the settings
// as far as they are literal, and the folder may have any of these shapes, with
// or without its settings:
//
//	pyproject.toml    setup.py              __init__.py
//	pulumi_acme/…     src/pulumi_acme/…     role.py      (the package itself)
package folder

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
)

// ErrNoPackage is wrapped by the error for a folder that holds nothing to import.
var ErrNoPackage = errors.New("the folder holds no Python package")

// Open makes a release of a folder's files, which go by their slash-separated
// paths below it. They are kept, not copied.
func Open(folder string, files map[string][]byte) (*wheel.Release, error) {
	release, err := open(path.Base(folder), files)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	return release, nil
}

func open(name string, files map[string][]byte) (*wheel.Release, error) {
	metadata, err := readSettings(files)
	if err != nil {
		return nil, err
	}
	prefix := ""
	if _, hasInit := files["__init__.py"]; hasInit && metadata.Path == "" {
		prefix = name + "/" // the folder is the package itself
	}
	sources := make(map[string][]byte, len(files))
	for file, content := range files {
		if !IsByproduct(file) {
			sources[prefix+file] = content
		}
	}
	release, err := wheel.FromSource(name, sources, metadata)
	if err != nil {
		return nil, err
	}
	first := slices.IndexFunc(release.Files, func(file *wheel.File) bool {
		return file.Area == wheel.Library && path.Ext(file.Path) == ".py"
	})
	if first < 0 {
		return nil, ErrNoPackage
	}
	return release, completeMetadata(release, release.Files[first])
}

// IsByproduct reports whether a path below a project's folder is left there by
// building, installing or running the project. Such a file is no part of the
// release, so a caller of Open need not read it.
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

// placeholderVersion is what the generator writes where it is not told the
// version. It also stands for a version that only a build would work out.
const placeholderVersion = "0.0.0"

// completeMetadata names a project after its package, and gives it its plugin's
// version, where the settings do not say. module is any file of the package.
func completeMetadata(r *wheel.Release, module *wheel.File) error {
	root, _, _ := strings.Cut(module.Path, "/")
	r.Metadata.Name = cmp.Or(r.Metadata.Name, strings.TrimSuffix(root, ".py"))
	if r.Metadata.Version != "" && r.Metadata.Version != placeholderVersion {
		return nil
	}
	text, err := r.File(root + "/" + codegen.PluginFile).ReadSmall()
	var plugin struct {
		Version          string
		Parameterization struct{ Version string }
	}
	_ = json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &plugin) // the audit reports a file that cannot be read
	// A parameterized SDK's outer version is that of terraform-provider or the like.
	r.Metadata.Version = cmp.Or(plugin.Parameterization.Version, plugin.Version, placeholderVersion)
	return err
}
