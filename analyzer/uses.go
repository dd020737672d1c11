package analyzer

import (
	"cmp"
	"context"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// findUses searches head, in one pass, for what the upgrades' findings touch. base may be nil.
func (a *Analyzer) findUses(ctx context.Context, base, head tree.Tree, subjects []*subject) error {
	subjects = slices.DeleteFunc(slices.Clone(subjects), func(s *subject) bool { return s.newPath == "" })
	if len(subjects) == 0 {
		return nil
	}
	var paths []string
	for _, s := range subjects {
		if s.hasTargets() {
			paths = append(paths, s.oldPath, s.newPath)
		}
	}
	leave, err := a.admit(ctx, paths...)
	if err != nil {
		return err
	}
	defer leave()

	upgrades := make([]impact.Upgrade, len(subjects))
	for i, s := range subjects {
		upgrades[i] = impact.Upgrade{Findings: s.upgrade.Findings, Governs: s.governs}
		if !s.hasTargets() {
			continue
		}
		releases, err := OpenReleases(ctx, s.oldPath, s.newPath)
		if err != nil {
			return err
		}
		defer releases.Close()
		upgrades[i].Old, upgrades[i].New = sdk.Open(releases.old), sdk.Open(releases.next)
	}
	results, err := impact.Find(ctx, base, head, upgrades)
	if err != nil {
		return err
	}
	for i, s := range subjects {
		s.adoptUses(results[i])
		if s.hasTargets() {
			if err := cmp.Or(upgrades[i].Old.Err(), upgrades[i].New.Err()); err != nil {
				s.fail(err)
			}
		}
	}
	return nil
}

func (s *subject) hasTargets() bool {
	return slices.ContainsFunc(s.upgrade.Findings, func(finding report.Finding) bool { return len(finding.Targets) > 0 })
}

func (s *subject) adoptUses(found impact.Result) {
	for i, uses := range found.Uses {
		s.upgrade.Findings[i].Uses = uses
	}
	s.upgrade.Problems = append(s.upgrade.Problems, found.Problems...)
	s.upgrade.Projects, s.upgrade.CodeSearched = found.Projects, true
}
