package upgrade

import (
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// DescribeFolder says how a report names a release that is a folder.
func DescribeFolder(source release.Source) report.Artifact {
	return report.Artifact{Filename: path.Base(source.Path), Folder: source.Path, SHA256: source.SHA256}
}

// resolveKept reads an SDK that the head keeps in the repository, and whatever the
// base installed in its place. The versions in the dependency files say little here:
// regenerating an SDK can change all of it and neither of them.
func (r *resolution) resolveKept(ctx context.Context) error {
	newFile, err := r.readKept(ctx, r.head, r.move.New)
	if err != nil {
		return err
	}
	var oldFile File
	switch base := r.move.Old; {
	case base == nil:
	case base.Folder() != "":
		oldFile, err = r.readKept(ctx, r.resolver.Base, base)
	case base.Source.Kind == manifest.FromPath || base.Source.Kind == manifest.FromWorkspace:
		err = fmt.Errorf("the base does not hold the code of %s; run `wheelwatch diff` on the two folders", r.resolver.describe(r.move.Package, base.Source))
	default:
		oldFile, err = r.fetchOldAlone(ctx)
	}
	if err != nil {
		r.addProblem(fmt.Errorf("the old release could not be compared: %w", err))
	}
	if oldFile.SHA256 == newFile.SHA256 {
		r.Kind = report.Relocked
		return nil
	}
	if r.Kind == report.Relocked {
		r.Kind = report.Upgraded
	}
	r.Pairs = []FilePair{{Old: oldFile, New: newFile}}
	return nil
}

// resolveFromKept pairs the files of a release on an index with the SDK that the
// base kept in the repository, as after a provider is first published.
func (r *resolution) resolveFromKept(ctx context.Context) error {
	base := r.move.Old
	r.move.Old, r.Kind = nil, report.Upgraded
	if err := r.resolveOnIndex(ctx); err != nil {
		return err
	}
	oldFile, err := r.readKept(ctx, r.resolver.Base, base)
	if err != nil {
		return fmt.Errorf("the old release could not be compared: %w", err)
	}
	for i := range r.Pairs {
		r.Pairs[i].Old = oldFile
	}
	return nil
}

// fetchOldAlone downloads the base's release from its index.
func (r *resolution) fetchOldAlone(ctx context.Context) (File, error) {
	project, err := r.resolver.list(ctx, r.move.Package, r.move.Old.Source)
	if err != nil {
		return File{}, err
	}
	files, err := filesOf(project, r.move.Old, r.move.ResolveVersions(project.Candidates(r.move.Python()), nil).Old)
	if err != nil {
		return File{}, err
	}
	r.Inferred = r.move.Old.IsRange()
	err = r.download(ctx, files[0])
	return r.downloaded(files[0]), err
}

func (r *resolution) readKept(ctx context.Context, from tree.Tree, requirement *manifest.Requirement) (File, error) {
	source, err := release.ReadFolder(ctx, from, requirement.Folder())
	if _, isOneFile := errors.AsType[*release.UnreadFileError](err); err != nil && !isOneFile {
		r.treeErr = err
	}
	if err != nil {
		return File{}, err
	}
	return File{Source: source, Artifact: DescribeFolder(source)}, nil
}
