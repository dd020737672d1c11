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

// Partial is a later release, of which only what is asked for is read.
type Partial struct {
	Old, New *sdk.API
	close    func() error
}

// Local opens a release on disk. It must be closed.
func (p *Prober) Local(source Source) (*Partial, error) {
	newRelease, err := source.open()
	if err != nil {
		return nil, err
	}
	return &Partial{Old: p.oldAPI, New: sdk.Open(newRelease), close: newRelease.Close}, nil
}

// Remote opens a wheel that is read by byte range. Nothing checks those bytes
// against the wheel's hash.
func (p *Prober) Remote(filename string, archive io.ReaderAt, size int64) (*Partial, error) {
	newRelease, err := p.remotes.Open(filename, archive, size)
	if err != nil {
		return nil, err
	}
	return &Partial{Old: p.oldAPI, New: sdk.Open(newRelease), close: func() error { return nil }}, nil
}

// Close closes the later release.
func (p *Partial) Close() error { return p.close() }

// Changes lists the changes in some modules. It fails on one that does not parse,
// which would seem to have none.
func (p *Partial) Changes(modules []string) ([]*report.Change, error) {
	p.New.Load(modules)
	for _, name := range modules {
		if module := p.New.Module(name); module != nil && module.Err != nil {
			return nil, module.Err
		}
	}
	return apidiff.CompareModules(p.Old, p.New, modules)
}
