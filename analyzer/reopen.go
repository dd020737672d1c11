package analyzer

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Diff is an upgrade that was reported before, open again for reading. It must be closed.
type Diff struct {
	// Upgrade holds what follows from the two files, and nothing of any repository.
	Upgrade report.Upgrade
	*release.Pair
	giveBack func()
}

// Close releases the archives and the memory that was set aside for them.
func (d *Diff) Close() error {
	defer d.giveBack()
	return d.Pair.Close()
}

// Reopen opens the files that a report named, fetching and comparing them again
// if the cache has lost them. oldFile may be nil. The caller vouches that whoever
// asks may see them.
func (a *Analyzer) Reopen(ctx context.Context, name string, oldFile, newFile *report.Artifact) (*Diff, error) {
	if newFile == nil {
		return nil, errors.New("no release was compared")
	}
	oldDownload, err := a.indexes.FetchAgain(ctx, name, oldFile)
	if err != nil {
		return nil, err
	}
	defer oldDownload.Release()
	newDownload, err := a.indexes.FetchAgain(ctx, name, newFile)
	if err != nil {
		return nil, err
	}
	defer newDownload.Release()
	oldSource := release.Source{Path: oldDownload.Path, SHA256: oldDownload.SHA256}
	newSource := release.Source{Path: newDownload.Path, SHA256: newDownload.SHA256}
	compared, err := a.comparer.Compare(ctx, oldSource, newSource)
	if err != nil {
		return nil, err
	}
	d := &draft{Upgrade: report.Upgrade{Kind: report.Upgraded, OldFile: oldFile, NewFile: newFile}}
	if oldFile == nil {
		d.Kind = report.Added
	}
	d.nameAfter(compared)
	d.addComparison(compared)

	diff := &Diff{Upgrade: finish(report.Report{}, []*draft{d}).Upgrades[0], giveBack: func() {}}
	// A wheel is read from disk a file at a time, so a page need not wait for a
	// large comparison to end. An sdist is held in memory.
	sdists := slices.DeleteFunc([]release.Source{oldSource, newSource}, func(source release.Source) bool { return !strings.HasSuffix(source.Path, ".gz") })
	if len(sdists) > 0 {
		if diff.giveBack, err = a.memory.Take(ctx, release.MemoryToRead(sdists...)); err != nil {
			return nil, err
		}
	}
	if diff.Pair, err = release.OpenPair(ctx, oldSource, newSource); err != nil {
		diff.giveBack()
		return nil, err
	}
	return diff, nil
}
