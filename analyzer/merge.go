package analyzer

import (
	"cmp"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// mergeRepeats joins the upgrades that were declared differently and proved to
// be the same, such as a pin in one project and a range that resolves to it in another.
func mergeRepeats(drafts []*draft) []*draft {
	type identity struct {
		name, oldVersion, newVersion string
		oldPath, newPath             string
		kind                         report.Kind
		skipReason                   string
	}
	var merged []*draft
	first := map[identity]*draft{}
	for _, d := range drafts {
		id := identity{d.Package, d.Old, d.New, d.oldSource.Path, d.newSource.Path, d.Kind, d.SkipReason}
		if earlier, isRepeat := first[id]; isRepeat {
			earlier.merge(d)
		} else {
			first[id] = d
			merged = append(merged, d)
		}
	}
	return merged
}

func (d *draft) merge(other *draft) {
	d.addFindings(d.notYetFound(other.Findings)...)
	d.addProblems(other.Problems...)
	d.move.IsLeftBehind = d.move.IsLeftBehind && other.move.IsLeftBehind
	d.Inferred = d.Inferred || other.Inferred
	d.DeclaredIn = report.SortedLocations(slices.Concat(d.DeclaredIn, other.DeclaredIn))
	d.Via = cmp.Or(d.Via, other.Via)
	d.installs = slices.Concat(d.installs, other.installs)
	d.move.Environments = slices.Concat(d.move.Environments, other.move.Environments)
	governs := d.governs
	d.governs = func(path string) bool { return governs(path) || other.governs(path) }
}
