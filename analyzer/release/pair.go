package release

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/patch"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Pair is the two releases of an upgrade, open for reading. It must be closed.
type Pair struct {
	// Old is nil for a newly added package.
	Old, New *wheel.Release

	oldAPI, newAPI *sdk.API
}

// APIs returns the releases' APIs, with all that has been read of them so far.
// oldAPI is nil where Old is. It is not safe for concurrent use, though they are.
func (p *Pair) APIs() (oldAPI, newAPI *sdk.API) {
	if p.newAPI == nil {
		p.oldAPI, p.newAPI = sdk.OpenBoth(p.Old, p.New)
	}
	return p.oldAPI, p.newAPI
}

// OpenPair opens two releases. oldSource is zero for a newly added package.
func OpenPair(ctx context.Context, oldSource, newSource Source) (*Pair, error) {
	pair := &Pair{}
	// Each side keeps its own error, so that the same one is reported on every run.
	var oldErr, newErr error
	err := parallel.All(ctx,
		func() error { pair.Old, oldErr = oldSource.open(); return nil },
		func() error { pair.New, newErr = newSource.open(); return nil })
	if err := cmp.Or(err, newErr, oldErr); err != nil {
		_ = pair.Close()
		return nil, err
	}
	return pair, nil
}

// Contents returns both sides of a changed file. A side that lacks it is empty.
func (p *Pair) Contents(file report.File) (oldContent, newContent []byte, err error) {
	if p.Old != nil && file.Status != report.FileAdded {
		if oldContent, err = p.Old.File(cmp.Or(file.OldPath, file.Path)).Read(nil); err != nil {
			return nil, nil, err
		}
	}
	if file.Status != report.FileRemoved {
		newContent, err = p.New.File(file.Path).Read(nil)
	}
	return oldContent, newContent, err
}

// WritePatch writes a git-style patch from the unpacked old release to the new one.
func (p *Pair) WritePatch(w io.Writer) error {
	return patch.Write(w, p.Old, p.New)
}

// Close closes both archives.
func (p *Pair) Close() error {
	var errs []error
	for _, side := range []*wheel.Release{p.Old, p.New} {
		if side != nil {
			errs = append(errs, side.Close())
		}
	}
	return errors.Join(errs...)
}
