package analyzer

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Recall returns what follows from two files that a report named, and nothing of
// any repository. It fetches and compares them again if the cache has lost them.
// oldFile may be nil. The caller vouches that whoever asks may see them.
func (a *Analyzer) Recall(ctx context.Context, name string, oldFile, newFile *report.Artifact) (report.Upgrade, error) {
	oldSource, newSource, unpin, err := a.fetchAgain(ctx, name, oldFile, newFile)
	if err != nil {
		return report.Upgrade{}, err
	}
	defer unpin()
	compared, err := a.comparer.Compare(ctx, oldSource, newSource)
	if err != nil {
		return report.Upgrade{}, err
	}
	d := &draft{Upgrade: report.Upgrade{Kind: report.Upgraded, OldFile: oldFile, NewFile: newFile}}
	if oldFile == nil {
		d.Kind = report.Added
	}
	d.nameAfter(compared)
	d.addComparison(compared)
	return finish(report.Report{}, []*draft{d}).Upgrades[0], nil
}

// Diff is the two releases of an upgrade, open again for reading. It must be closed.
type Diff struct {
	*release.Pair
	giveBack func()
}

// Close releases the archives and the memory that was set aside for them.
func (d *Diff) Close() error {
	defer d.giveBack()
	return d.Pair.Close()
}

// Reopen opens the same files as Recall, without comparing them.
func (a *Analyzer) Reopen(ctx context.Context, name string, oldFile, newFile *report.Artifact) (*Diff, error) {
	oldSource, newSource, unpin, err := a.fetchAgain(ctx, name, oldFile, newFile)
	if err != nil {
		return nil, err
	}
	defer unpin() // an open file stays readable if the cache removes it
	diff := &Diff{giveBack: func() {}}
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

// fetchAgain keeps both files in the cache until unpin is called.
func (a *Analyzer) fetchAgain(ctx context.Context, name string, oldFile, newFile *report.Artifact) (oldSource, newSource release.Source, unpin func(), err error) {
	if newFile == nil {
		return oldSource, newSource, nil, errors.New("no release was compared")
	}
	oldDownload, err := a.indexes.FetchAgain(ctx, name, oldFile)
	if err != nil {
		return oldSource, newSource, nil, err
	}
	newDownload, err := a.indexes.FetchAgain(ctx, name, newFile)
	if err != nil {
		oldDownload.Release()
		return oldSource, newSource, nil, err
	}
	oldSource = release.Source{Path: oldDownload.Path, SHA256: oldDownload.SHA256}
	newSource = release.Source{Path: newDownload.Path, SHA256: newDownload.SHA256}
	return oldSource, newSource, func() { oldDownload.Release(); newDownload.Release() }, nil
}
