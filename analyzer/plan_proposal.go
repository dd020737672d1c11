package analyzer

import (
	"context"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/plan"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

// earlierSearch is what it takes to look for a release below an upgrade's target.
type earlierSearch struct {
	inUse   *upgrade.InUse
	target  string
	governs func(path string) bool
}

// earlierSearches lists the upgrades between two releases of an index that hit the
// code, or whose target is broken in itself.
func earlierSearches(drafts []*draft) []earlierSearch {
	var searches []earlierSearch
	for _, d := range drafts {
		isOnIndex := d.oldSource.Exists() && !d.oldSource.IsFolder() && !d.newSource.IsFolder()
		// No other version of this package alone is known to end a conflict of pins.
		if !isOnIndex || len(d.resolved.Facts.Conflicts) > 0 || (len(d.Hits()) == 0 && !d.IsBrokenInItself()) {
			continue
		}
		inUse := &upgrade.InUse{Package: d.Package, Version: d.Old, Source: d.move.New.Source}
		for _, pair := range d.move.Environments {
			inUse.Environments = append(inUse.Environments, pair.Head)
		}
		searches = append(searches, earlierSearch{inUse: inUse, target: d.New, governs: d.governs})
	}
	return searches
}

// CanFindUnaffected reports whether FindUnaffected has anything to look for.
func (r *Result) CanFindUnaffected() bool { return len(r.searches) > 0 }

// FindUnaffected adds advice to a result of Check: for each upgrade that breaks the
// code, the newest release up to its target that does not. It changes no verdict,
// and what it cannot find out before ctx ends it leaves unsaid. It reports whether
// it added anything.
func (a *Analyzer) FindUnaffected(ctx context.Context, proposal Proposal, result *Result) (found bool) {
	resolver := &upgrade.Resolver{Indexes: a.indexes, Repository: proposal.Repository}
	var head *program.Program
	for _, search := range result.searches {
		later, _ := resolver.Later(ctx, search.inUse) // unlisted, there is nothing to search
		between := slices.DeleteFunc(later, func(version string) bool { return specifier.Compare(version, search.target) >= 0 })
		if len(between) == 0 {
			continue
		}
		if head == nil {
			var err error
			if head, err = program.Load(ctx, proposal.Head, program.Scope{Governs: func(path string) bool {
				return slices.ContainsFunc(result.searches, func(other earlierSearch) bool { return other.governs(path) })
			}}); err != nil {
				return found
			}
		}
		releases := &laterReleases{
			analyzer: a, resolver: resolver, inUse: search.inUse, governs: search.governs, settings: result.Settings,
			code: impact.Code{Head: head, Base: proposal.Base, Changed: proposal.Changed},
		}
		if version := newestUnaffected(ctx, releases, search.target, between); version != "" {
			at := slices.IndexFunc(result.Report.Upgrades, func(u report.Upgrade) bool {
				return u.Package == search.inUse.Package && u.Old == search.inUse.Version && u.New == search.target
			})
			result.Report.Upgrades[at].NewestUnaffected, found = version, true
		}
	}
	return found
}

// newestUnaffected returns "" if there is none, or none that we would advise.
func newestUnaffected(ctx context.Context, releases *laterReleases, target string, between []string) string {
	defer releases.close()
	examined, err := releases.Examine(ctx, target)
	if err != nil {
		return ""
	}
	unaffected := plan.Search(ctx, releases, examined, between).Unaffected
	if unaffected == nil || unaffected.New == target || unaffected.Earns(report.NeedsInspection) {
		return ""
	}
	return unaffected.New
}
