package analyzer

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/patch"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Releases are the two sides of an upgrade, open for reading.
type Releases struct {
	// old is nil for a newly added package.
	old, next *wheel.Release
}

// OpenReleases opens two wheels or sdists. oldPath may be empty.
func OpenReleases(ctx context.Context, oldPath, newPath string) (*Releases, error) {
	releases := &Releases{}
	// Each side keeps its own error, so that the same one is reported on every run.
	var oldErr, newErr error
	err := parallel.All(ctx,
		func() error {
			if oldPath != "" {
				releases.old, oldErr = wheel.Open(oldPath)
			}
			return nil
		},
		func() error {
			releases.next, newErr = wheel.Open(newPath)
			return nil
		})
	if err := cmp.Or(err, newErr, oldErr); err != nil {
		_ = releases.Close()
		return nil, err
	}
	return releases, nil
}

// Contents returns both sides of a changed file. A side that lacks it is empty.
func (r *Releases) Contents(file report.File) (before, after []byte, err error) {
	if r.old != nil && file.Status != report.FileAdded {
		if before, err = r.old.File(cmp.Or(file.OldPath, file.Path)).Read(nil); err != nil {
			return nil, nil, err
		}
	}
	if file.Status != report.FileRemoved {
		after, err = r.next.File(file.Path).Read(nil)
	}
	return before, after, err
}

// WritePatch writes a git-style patch from the unpacked old release to the new one.
func (r *Releases) WritePatch(w io.Writer) error {
	return patch.Write(w, r.old, r.next)
}

// Close releases both archives.
func (r *Releases) Close() error {
	var errs []error
	for _, release := range []*wheel.Release{r.old, r.next} {
		if release != nil {
			errs = append(errs, release.Close())
		}
	}
	return errors.Join(errs...)
}
