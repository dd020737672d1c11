package upgrade

import (
	"context"
	"fmt"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
)

// Indexes are the package indexes that may be contacted, and the downloader
// that every review shares.
type Indexes struct {
	Configured *index.Set
	Downloader *index.Downloader
}

// Resolver resolves the moves of one review. It is safe for concurrent use.
type Resolver struct {
	Indexes
	// Repository decides which private indexes may be asked.
	Repository index.Repository
	// Base and Head are the trees that SDKs kept in the repository are read from.
	Base, Head tree.Tree
	// Fresh asks each index afresh, past any cache on the way.
	Fresh bool

	pages    memo[pageKey, *index.Project]
	allowed  memo[string, []string]
	required memo[string, []index.Dependency]
}

type pageKey struct {
	index *index.Index
	name  string
}

// page returns what one index lists for a package.
func (r *Resolver) page(ctx context.Context, on *index.Index, name string) (*index.Project, error) {
	return r.pages.get(pageKey{on, name}, func() (*index.Project, error) { return on.Project(ctx, name, r.Fresh) })
}

// FetchAgain returns a file that an earlier report named, from the cache if it is
// still there. A nil artifact gives the zero Download. The caller vouches that
// whoever asks may see the file, and must release it.
func (x Indexes) FetchAgain(ctx context.Context, name string, artifact *report.Artifact) (index.Download, error) {
	if artifact == nil {
		return index.Download{}, nil
	}
	source, err := x.Configured.Named(artifact.Index)
	if err != nil {
		return index.Download{}, err
	}
	if download, ok := x.Downloader.Cached(artifact.Filename, artifact.SHA256); ok {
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
	download, err := x.Downloader.Fetch(ctx, file)
	if err == nil && download.SHA256 != artifact.SHA256 {
		download.Release()
		return index.Download{}, fmt.Errorf("%s has changed on the index since it was compared", artifact.Filename)
	}
	return download, err
}
