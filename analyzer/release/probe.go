package release

import (
	"io"

	"github.com/wheelwatch/wheelwatch/analyzer/release/apidiff"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Prober compares a few modules of many releases with those of one old release.
// It is safe for concurrent use, and must be closed.
type Prober struct {
	old     *wheel.Release
	oldAPI  *sdk.API
	remotes wheel.Remotes
}

// NewProber opens the old release.
func NewProber(oldSource Source) (*Prober, error) {
	old, err := oldSource.open()
	if err != nil {
		return nil, err
	}
	prober := &Prober{old: old, oldAPI: sdk.Open(old)}
	prober.remotes.Reuse(old)
	return prober, nil
}

// Close closes the old release.
func (p *Prober) Close() error { return p.old.Close() }

// Local lists the changes in some modules of a release on disk.
func (p *Prober) Local(source Source, modules []string) ([]*report.Change, error) {
	newRelease, err := source.open()
	if err != nil {
		return nil, err
	}
	defer newRelease.Close()
	return p.compare(newRelease, modules)
}

// Remote lists the changes in some modules of a wheel that is read by byte range.
// Nothing has checked those bytes against the wheel's hash.
func (p *Prober) Remote(filename string, archive io.ReaderAt, size int64, modules []string) ([]*report.Change, error) {
	newRelease, err := p.remotes.Open(filename, archive, size)
	if err != nil {
		return nil, err
	}
	return p.compare(newRelease, modules)
}

// compare fails on a module that does not parse, which would seem to have no changes.
func (p *Prober) compare(newRelease *wheel.Release, modules []string) ([]*report.Change, error) {
	newAPI := sdk.Open(newRelease)
	newAPI.Load(modules)
	for _, name := range modules {
		if module := newAPI.Module(name); module != nil && module.Err != nil {
			return nil, module.Err
		}
	}
	return apidiff.CompareModules(p.oldAPI, newAPI, modules)
}
