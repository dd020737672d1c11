package releasetest

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Release describes a small release to build.
type Release struct {
	Name, Version string
	// Files maps paths to content. In a wheel, "dist-info/" and "data/" stand
	// for the release's own folders, and a METADATA, WHEEL or RECORD given here
	// replaces the one that would be written.
	Files map[string]string
	// Requires holds Requires-Dist lines.
	Requires []string
	// Tags follows the version in a wheel's name. It defaults to "py3-none-any".
	Tags string
}

func (r Release) stem() string {
	return strings.ReplaceAll(r.Name, "-", "_") + "-" + r.Version
}

func (r Release) metadata() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Metadata-Version: 2.1\nName: %s\nVersion: %s\n", r.Name, r.Version)
	for _, requirement := range r.Requires {
		fmt.Fprintf(&text, "Requires-Dist: %s\n", requirement)
	}
	return text.String()
}

// WriteWheel builds the release as a wheel in dir and returns its path.
func (r Release) WriteWheel(dir string) (string, error) {
	tags := r.Tags
	if tags == "" {
		tags = "py3-none-any"
	}
	info := r.stem() + ".dist-info/"
	files := map[string]string{
		info + "METADATA": r.metadata(),
		info + "WHEEL":    "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: " + tags + "\n",
	}
	for path, content := range r.Files {
		if strings.HasPrefix(path, "dist-info/") || strings.HasPrefix(path, "data/") {
			path = r.stem() + "." + path
		}
		files[path] = content
	}
	if _, given := files[info+"RECORD"]; !given {
		files[info+"RECORD"] = record(files) + info + "RECORD,,\n"
	}

	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.Create(path)
		if err != nil {
			return "", err
		}
		if _, err := io.WriteString(entry, files[path]); err != nil {
			return "", err
		}
	}
	path := filepath.Join(dir, r.stem()+"-"+tags+".whl")
	return path, errors.Join(archive.Close(), os.WriteFile(path, data.Bytes(), 0o600))
}

func record(files map[string]string) string {
	var rows strings.Builder
	for _, path := range slices.Sorted(maps.Keys(files)) {
		sum := sha256.Sum256([]byte(files[path]))
		fmt.Fprintf(&rows, "\"%s\",sha256=%s,%d\n", strings.ReplaceAll(path, `"`, `""`),
			base64.RawURLEncoding.EncodeToString(sum[:]), len(files[path]))
	}
	return rows.String()
}

// WriteSdist builds the release as an sdist in dir and returns its path.
func (r Release) WriteSdist(dir string) (string, error) {
	files := map[string]string{"PKG-INFO": r.metadata()}
	maps.Copy(files, r.Files)

	var data bytes.Buffer
	compressed := gzip.NewWriter(&data)
	archive := tar.NewWriter(compressed)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		header := &tar.Header{Name: r.stem() + "/" + path, Mode: 0o644, Size: int64(len(files[path]))}
		if err := archive.WriteHeader(header); err != nil {
			return "", err
		}
		if _, err := io.WriteString(archive, files[path]); err != nil {
			return "", err
		}
	}
	path := filepath.Join(dir, r.stem()+".tar.gz")
	return path, errors.Join(archive.Close(), compressed.Close(), os.WriteFile(path, data.Bytes(), 0o600))
}
