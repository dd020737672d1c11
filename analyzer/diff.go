package analyzer

import (
	"context"
	"fmt"
	"path/filepath"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// DiffVersions compares two versions of a package from the index. If code is
// not nil, it is searched for uses.
func (a *Analyzer) DiffVersions(ctx context.Context, name, old, next string, code tree.Tree) (report.Report, error) {
	for _, version := range []string{old, next} {
		if _, err := pep440.Parse(version); err != nil {
			return report.Report{}, fmt.Errorf("%q is not a version, such as 5.4.0", version)
		}
	}
	fromIndex := manifest.Source{Kind: manifest.FromIndex}
	examined := a.newExamination(manifest.Move{
		Package: manifest.Normalize(name),
		Old:     &manifest.Requirement{Version: old, Source: fromIndex},
		New:     &manifest.Requirement{Version: next, Source: fromIndex},
	}, newListings(Repository{}, false))
	defer examined.release()
	examined.alwaysCompare = true
	if err := examined.run(ctx); err != nil {
		return report.Report{}, err
	}
	return a.reportOn(ctx, &examined.subject, code)
}

// DiffFiles compares two wheels or sdists on disk, and writes nothing to the
// cache. If code is not nil, it is searched for uses.
func (a *Analyzer) DiffFiles(ctx context.Context, oldPath, newPath string, code tree.Tree) (report.Report, error) {
	s := &subject{upgrade: report.Upgrade{Kind: report.Upgraded}}
	_, s.upgrade.Old = wheel.Identify(oldPath)
	s.upgrade.Package, s.upgrade.New = wheel.Identify(newPath)
	var oldFile, newFile *report.Artifact
	err := parallel.All(ctx,
		func() (err error) { oldFile, err = describeFile(oldPath); return err },
		func() (err error) { newFile, err = describeFile(newPath); return err },
		func() error {
			compared, err := a.compareAdmitted(ctx, oldPath, newPath)
			if err != nil {
				s.fail(err)
				return nil
			}
			s.adoptWhole(compared)
			s.oldPath, s.newPath = oldPath, newPath
			return nil
		})
	if err != nil {
		return report.Report{}, err
	}
	if s.newPath != "" {
		s.upgrade.OldFile, s.upgrade.NewFile = oldFile, newFile
	}
	return a.reportOn(ctx, s, code)
}

func describeFile(path string) (*report.Artifact, error) {
	digest, err := index.Digest(path, "sha256")
	return &report.Artifact{Filename: filepath.Base(path), SHA256: digest}, err
}

func (a *Analyzer) reportOn(ctx context.Context, s *subject, code tree.Tree) (report.Report, error) {
	if code != nil {
		if err := a.findUses(ctx, nil, code, []*subject{s}); err != nil {
			return report.Report{}, err
		}
	}
	result := report.Report{Upgrades: []report.Upgrade{s.finish()}}
	result.Settle()
	return result, ctx.Err()
}
