package analyzer

import (
	"context"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/plan"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

// earlierSearch is what it takes to look for a release below an upgrade's target.
type earlierSearch struct {
	inUse *upgrade.InUse
	// target is the upgrade as Check judged it, and code is what it was judged on.
	target  report.Upgrade
	code    impact.Code
	governs func(path string) bool
}

// earlierSearches lists the upgrades between two releases of an index that hit the
// code, or whose target is broken in itself.
func earlierSearches(drafts []*draft) []earlierSearch {
	var searches []earlierSearch
	for _, d := range drafts {
		isOnIndex := d.oldSource.Exists() && !d.oldSource.IsFolder() && !d.newSource.IsFolder()
		// No other version of this package alone is known to end a conflict of pins.
		if !isOnIndex || len(d.resolved.Facts.Conflicts) > 0 {
			continue
		}
		// The search compares releases, so it cannot see what the core lacks.
		target := d.Upgrade
		target.Findings = slices.DeleteFunc(slices.Clone(d.Findings), func(finding report.Finding) bool {
			return finding.Change != nil && finding.Change.Kind.IsOfEnvironment()
		})
		if len(target.Hits()) == 0 && !target.IsBrokenInItself() {
			continue
		}
		inUse := &upgrade.InUse{Package: d.Package, Version: d.Old, Source: d.move.New.Source}
		for _, pair := range d.move.Environments {
			inUse.Environments = append(inUse.Environments, pair.Head)
		}
		searches = append(searches, earlierSearch{inUse: inUse, target: target, code: d.code, governs: d.governs})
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
	for _, search := range result.searches {
		later, _ := resolver.Later(ctx, search.inUse) // unlisted, there is nothing to search
		between := slices.DeleteFunc(later, func(version string) bool { return specifier.Compare(version, search.target.New) >= 0 })
		if len(between) == 0 {
			continue
		}
		releases := &laterReleases{
			analyzer: a, resolver: resolver, inUse: search.inUse, governs: search.governs, code: search.code, settings: result.Settings,
		}
		if version := newestUnaffected(ctx, releases, search.target, between); version != "" {
			at := slices.IndexFunc(result.Report.Upgrades, func(u report.Upgrade) bool {
				return u.Package == search.inUse.Package && u.Old == search.inUse.Version && u.New == search.target.New
			})
			result.Report.Upgrades[at].NewestUnaffected, found = version, true
		}
	}
	return found
}

// newestUnaffected returns "" if there is none, or none that we would advise.
func newestUnaffected(ctx context.Context, releases *laterReleases, target report.Upgrade, between []string) string {
	defer releases.close()
	if releases.fetch(ctx, target.New) != nil {
		return ""
	}
	unaffected := plan.Search(ctx, releases, target, between).Unaffected
	if unaffected == nil || unaffected.Earns(report.NeedsInspection) {
		return ""
	}
	if inUse := releases.inUse; releases.resolver.NeedsCore(ctx, inUse.Package, unaffected.New, inUse.Source, inUse.Environments...) != "" {
		return ""
	}
	return unaffected.New
}
