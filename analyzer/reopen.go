package analyzer

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// Recall returns what follows from the two files that an upgrade names, and nothing
// of any repository. It fetches and compares them again if the cache has lost them.
// The caller vouches that whoever asks may see them.
func (a *Analyzer) Recall(ctx context.Context, named *report.Upgrade) (report.Upgrade, error) {
	sources, unpin, err := a.findAgain(ctx, Proposal{}, named)
	defer unpin()
	if err != nil {
		return report.Upgrade{}, err
	}
	compared, err := a.comparer.Compare(ctx, sources[0], sources[1])
	if err != nil {
		return report.Upgrade{}, err
	}
	d := &draft{Upgrade: report.Upgrade{Kind: report.Upgraded, OldFile: named.OldFile, NewFile: named.NewFile}}
	if named.OldFile == nil {
		d.Kind = report.Added
	}
	d.nameAfter(compared)
	d.addComparison(compared)
	return finish(report.Report{}, []*draft{d}).Upgrades[0], nil
}

// Releases are the two releases of an upgrade, open for reading. They must be closed.
type Releases struct {
	*release.Pair
	giveBack func()
}

// Close releases the archives and the memory that was set aside for them.
func (r *Releases) Close() error {
	defer r.giveBack()
	return r.Pair.Close()
}

// OpenReleases opens the two releases that an upgrade of a report compared. SDKs
// kept in the repository are read from the proposal's trees, and files from the
// cache or their index. The caller vouches that whoever asks may see them, and
// closes them before it opens others.
func (a *Analyzer) OpenReleases(ctx context.Context, proposal Proposal, upgrade *report.Upgrade) (*Releases, error) {
	sources, unpin, err := a.findAgain(ctx, proposal, upgrade)
	defer unpin() // an open file stays readable if the cache removes it
	if err != nil {
		return nil, err
	}
	opened := &Releases{giveBack: func() {}}
	// A wheel is read from disk a file at a time, so a page need not wait for a
	// large comparison to end. An sdist is held in memory.
	sdists := slices.DeleteFunc(slices.Clone(sources[:]), func(source release.Source) bool { return !strings.HasSuffix(source.Path, ".gz") })
	if len(sdists) > 0 {
		if opened.giveBack, err = a.memory.Take(ctx, release.MemoryToRead(sdists...)); err != nil {
			return nil, err
		}
	}
	if opened.Pair, err = release.OpenPair(ctx, sources[0], sources[1]); err != nil {
		opened.giveBack()
		return nil, err
	}
	return opened, nil
}

// findAgain returns an upgrade's old release and its new one. Their files stay in
// the cache until unpin is called, which it must be after an error too.
func (a *Analyzer) findAgain(ctx context.Context, proposal Proposal, upgrade *report.Upgrade) (sources [2]release.Source, unpin func(), err error) {
	unpin = func() {}
	if upgrade.NewFile == nil {
		return sources, unpin, errors.New("no release was compared")
	}
	trees := [2]tree.Tree{proposal.Base, proposal.Head}
	for side, artifact := range [2]*report.Artifact{upgrade.OldFile, upgrade.NewFile} {
		if artifact != nil && artifact.Folder != "" {
			if sources[side], err = release.ReadFolder(ctx, trees[side], artifact.Folder); err != nil {
				return sources, unpin, err
			}
			continue
		}
		download, err := a.indexes.FetchAgain(ctx, upgrade.Package, artifact)
		if err != nil {
			return sources, unpin, err
		}
		unpinEarlier := unpin
		unpin = func() { unpinEarlier(); download.Release() }
		sources[side] = release.Source{Path: download.Path, SHA256: download.SHA256}
	}
	return sources, unpin, nil
}
