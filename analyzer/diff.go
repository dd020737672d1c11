package analyzer

import (
	"context"
	"path/filepath"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// DiffVersions compares two versions of a package from the index. If code is
// not nil, it is searched for uses.
func (a *Analyzer) DiffVersions(ctx context.Context, name, oldVersion, newVersion string, code tree.Tree) (report.Report, error) {
	return a.diffVersions(ctx, name, oldVersion, newVersion, code, a.findUsesAndFixes)
}

func (a *Analyzer) diffVersions(ctx context.Context, name, oldVersion, newVersion string, code tree.Tree, search search) (report.Report, error) {
	resolver := &upgrade.Resolver{Indexes: a.indexes}
	resolved, err := resolver.ResolveVersions(ctx, name, oldVersion, newVersion)
	if err != nil {
		return report.Report{}, err
	}
	d := &draft{Upgrade: report.Upgrade{Package: manifest.Normalize(name)}, resolved: resolved}
	defer d.close()
	a.compare(ctx, d)
	return finishDiff(ctx, d, code, search)
}

// DiffFiles compares two releases on disk, and caches no comparison. If code
// is not nil, it is searched for uses.
func (a *Analyzer) DiffFiles(ctx context.Context, oldSource, newSource release.Source, code tree.Tree) (report.Report, error) {
	return a.diffFiles(ctx, oldSource, newSource, code, a.findUsesAndFixes)
}

func (a *Analyzer) diffFiles(ctx context.Context, oldSource, newSource release.Source, code tree.Tree, search search) (report.Report, error) {
	// The files' names stand in for their metadata, should that be unreadable.
	d := &draft{Upgrade: report.Upgrade{Kind: report.Upgraded}}
	_, d.Old = wheel.Identify(oldSource.Path)
	d.Package, d.New = wheel.Identify(newSource.Path)

	var oldFile, newFile *report.Artifact
	err := parallel.All(ctx,
		func() (err error) { oldFile, err = describeFile(oldSource); return err },
		func() (err error) { newFile, err = describeFile(newSource); return err },
		func() error {
			compared, err := a.comparer.CompareUncached(ctx, oldSource, newSource)
			if err != nil {
				d.addError(err)
				return nil
			}
			d.nameAfter(compared)
			d.addComparison(compared)
			d.oldSource, d.newSource = oldSource, newSource
			return nil
		})
	if err != nil {
		return report.Report{}, err
	}
	if d.newSource.Exists() {
		d.OldFile, d.NewFile = oldFile, newFile
	}
	return finishDiff(ctx, d, code, search)
}

func describeFile(source release.Source) (*report.Artifact, error) {
	if source.IsFolder() {
		artifact := upgrade.DescribeFolder(source)
		return &artifact, nil
	}
	digest, err := index.Digest(source.Path, "sha256")
	return &report.Artifact{Filename: filepath.Base(source.Path), SHA256: digest}, err
}

func finishDiff(ctx context.Context, d *draft, code tree.Tree, search search) (report.Report, error) {
	drafts := []*draft{d}
	if code != nil {
		if err := search(ctx, Proposal{Head: code}, nil, drafts); err != nil {
			return report.Report{}, err
		}
	}
	return finish(report.Report{}, drafts), ctx.Err()
}
