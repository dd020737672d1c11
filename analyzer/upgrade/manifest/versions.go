package manifest

import "github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"

// Versions are the two releases that a Move compares. A side that is absent,
// or has no version because it comes from no index, is empty.
type Versions struct {
	Old, New string
	// Inferred says that a version was worked out from a range.
	Inferred bool
}

// ResolveVersions works out the versions to compare. Each list holds the unyanked
// versions on that side's index, and matters only if that side IsRange. Both
// versions may come out the same. A range that allows no release gives none.
func (m Move) ResolveVersions(oldListed, newListed []string) Versions {
	oldFloor, oldTop := m.Old.span(oldListed)
	newFloor, newTop := m.New.span(newListed)
	versions := Versions{Old: oldTop, New: newTop, Inferred: m.Old.IsRange() || m.New.IsRange()}
	// A raised floor moves only the installations that were still near the old
	// one. A new lock raises no floor: it records what the range already gave.
	sameTop := oldTop != "" && newTop != "" && specifier.Compare(oldTop, newTop) == 0
	if sameTop && m.Old.IsRange() && !m.New.locked && oldFloor != "" && newFloor != "" && specifier.Compare(oldFloor, newFloor) != 0 {
		versions.Old, versions.New = oldFloor, newFloor
	}
	return versions
}

// span returns the lowest and the highest version that a side may install. A
// range that sets no floor has no lowest: nobody runs the first release ever.
func (r *Requirement) span(listed []string) (floor, top string) {
	if r == nil {
		return "", ""
	}
	if !r.IsRange() {
		return r.Version, r.Version
	}
	set := specifier.Set(r.Range)
	allowed := set.Allowed(listed)
	if r.PreReleases {
		allowed = set.AllowedWithPreReleases(listed)
	}
	if len(allowed) == 0 {
		return "", ""
	}
	if set.HasFloor() {
		floor = allowed[0]
	}
	return floor, allowed[len(allowed)-1]
}
