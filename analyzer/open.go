package analyzer

import (
	"context"

	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// OpenReleases opens the two releases that an upgrade of a report compared. SDKs
// kept in the repository are read from the proposal's trees, and files from the
// cache or their index. The caller vouches that whoever asks may see them.
func (a *Analyzer) OpenReleases(ctx context.Context, proposal Proposal, upgrade *report.Upgrade) (*release.Pair, error) {
	var sources [2]release.Source
	trees := [2]tree.Tree{proposal.Base, proposal.Head}
	for side, artifact := range [2]*report.Artifact{upgrade.OldFile, upgrade.NewFile} {
		if artifact != nil && artifact.Folder != "" {
			var err error
			if sources[side], err = release.ReadFolder(ctx, trees[side], artifact.Folder); err != nil {
				return nil, err
			}
			continue
		}
		download, err := a.indexes.FetchAgain(ctx, upgrade.Package, artifact)
		if err != nil {
			return nil, err
		}
		defer download.Release() // an open file outlives its place in the cache
		sources[side] = release.Source{Path: download.Path}
	}
	return release.OpenPair(ctx, sources[0], sources[1])
}
