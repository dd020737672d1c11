package index

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/mail"
	"os"
	"strings"

	"deps.dev/util/pypi"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/budget"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
)

// maxMetadataSize leaves room for a long README, which is part of the metadata.
const maxMetadataSize = 8 << 20

// Requires is what a release needs to have installed beside it.
type Requires struct {
	Dist []Dependency
}

// Dependency is one Requires-Dist line.
type Dependency struct {
	// Name is normalised.
	Name string
	// Range holds PEP 440 specifiers. It is empty for any version, and for an address.
	Range string
	// Conditional says that a marker or an extra decides whether it applies.
	Conditional bool
}

// Requires reads a release's requirements. It fetches only the metadata where the
// index serves that apart (PEP 658), and otherwise the whole file.
func (d *Downloader) Requires(ctx context.Context, file File) (Requires, error) {
	if lines, ok := file.requiresFromIndex(ctx); ok {
		return parseRequires(lines), nil
	}
	download, err := d.Fetch(ctx, file)
	if err != nil {
		return Requires{}, err
	}
	defer download.Release()
	if download.Mismatch {
		return Requires{}, fmt.Errorf("%s does not have the hash that the index lists", file.Filename)
	}
	// A wheel's list of files, or all of an sdist, is in memory while it is open.
	var size int64
	if info, err := os.Stat(download.Path); err == nil {
		size = 2 * info.Size()
	}
	giveBack, err := budget.TakeInJob(ctx, size)
	if err != nil {
		return Requires{}, err
	}
	defer giveBack()
	release, err := wheel.Open(download.Path)
	if err != nil {
		return Requires{}, fmt.Errorf("read %s: %w", file.Filename, err)
	}
	defer release.Close()
	return parseRequires(release.Metadata.Requires), nil
}

// requiresFromIndex reports no cause when it fails, since the file itself has the
// same answer. Mirrors often copy the offer of metadata, but not the metadata.
func (f File) requiresFromIndex(ctx context.Context) (lines []string, ok bool) {
	if !f.metadata.offered {
		return nil, false
	}
	address := f.address + ".metadata"
	if path, query, signed := strings.Cut(f.address, "?"); signed {
		address = path + ".metadata?" + query
	}
	var body []byte
	err := f.index.get(ctx, address, http.Header{}, func(reply *http.Response) (err error) {
		body, err = io.ReadAll(io.LimitReader(reply.Body, maxMetadataSize+1))
		return err
	})
	if err != nil || len(body) > maxMetadataSize {
		return nil, false
	}
	for algorithm, listed := range f.metadata.hashes {
		if CanDigest(algorithm) {
			if digest, _ := digestOf(bytes.NewReader(body), algorithm); !strings.EqualFold(digest, listed) {
				return nil, false
			}
		}
	}
	message, err := mail.ReadMessage(bytes.NewReader(body))
	if err != nil || pypi.CanonPackageName(message.Header.Get("Name")) != f.project {
		return nil, false
	}
	return message.Header["Requires-Dist"], true
}

// parseRequires leaves out a line that is no requirement, as it binds no installer.
func parseRequires(lines []string) Requires {
	var requires Requires
	for _, line := range lines {
		parsed, err := pypi.ParseDependency(line)
		if err != nil {
			continue
		}
		dependency := Dependency{Name: pypi.CanonPackageName(parsed.Name), Conditional: parsed.Environment != ""}
		if !strings.HasPrefix(parsed.Constraint, "@") { // "name @ address"
			dependency.Range = parsed.Constraint
		}
		requires.Dist = append(requires.Dist, dependency)
	}
	return requires
}
