package analyzer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
)

// Diff is an upgrade that was reported before, open again for reading. It must be closed.
type Diff struct {
	// Upgrade holds what follows from the two files, and nothing of any repository.
	Upgrade report.Upgrade
	*Releases
	leave func()
}

// Close releases the archives and the memory that was set aside for them.
func (d *Diff) Close() error {
	defer d.leave()
	return d.Releases.Close()
}

// Reopen opens the files that a report named, fetching and comparing them again
// if the cache has lost them. old may be nil. The caller vouches that whoever
// asks may see them.
func (a *Analyzer) Reopen(ctx context.Context, name string, old, next *report.Artifact) (*Diff, error) {
	if next == nil {
		return nil, errors.New("no release was compared")
	}
	before, err := a.refetch(ctx, name, old)
	if err != nil {
		return nil, err
	}
	defer before.Release()
	after, err := a.refetch(ctx, name, next)
	if err != nil {
		return nil, err
	}
	defer after.Release()
	compared, err := a.compareCached(ctx, before, after)
	if err != nil {
		return nil, err
	}
	s := &subject{upgrade: report.Upgrade{Kind: report.Upgraded, OldFile: old, NewFile: next}}
	if old == nil {
		s.upgrade.Kind = report.Added
	}
	s.adoptWhole(compared)
	result, err := a.reportOn(ctx, s, nil)
	if err != nil {
		return nil, err
	}

	diff := &Diff{Upgrade: result.Upgrades[0], leave: func() {}}
	// A wheel is read from disk a file at a time, so a page need not wait for a
	// large comparison to end. An sdist is held in memory.
	sdists := slices.DeleteFunc([]string{before.Path, after.Path}, func(path string) bool { return !strings.HasSuffix(path, ".gz") })
	if len(sdists) > 0 {
		if diff.leave, err = a.admit(ctx, sdists...); err != nil {
			return nil, err
		}
	}
	if diff.Releases, err = OpenReleases(ctx, before.Path, after.Path); err != nil {
		diff.leave()
		return nil, err
	}
	return diff, nil
}

func (a *Analyzer) refetch(ctx context.Context, name string, artifact *report.Artifact) (index.Download, error) {
	if artifact == nil {
		return index.Download{}, nil
	}
	source, err := a.indexes.Named(artifact.Index)
	if err != nil {
		return index.Download{}, err
	}
	if download, ok := a.downloader.Cached(artifact.Filename, artifact.SHA256); ok {
		return download, nil
	}
	project, err := source.Project(ctx, name, false)
	if err != nil {
		return index.Download{}, err
	}
	file, err := project.File(artifact.Filename)
	if err != nil {
		return index.Download{}, err
	}
	download, err := a.downloader.Fetch(ctx, file)
	if err == nil && download.SHA256 != artifact.SHA256 {
		download.Release()
		return index.Download{}, fmt.Errorf("%s has changed on the index since it was compared", artifact.Filename)
	}
	return download, err
}
