package manifest

import (
	"fmt"

	"github.com/wheelwatch/wheelwatch/analyzer/manifest/specifier"
)

// Versions are the two releases that a Change compares. A side that is absent,
// or has no version because it comes from no index, is empty.
type Versions struct {
	Old, New string
	// Inferred says that a version was worked out from a range.
	Inferred bool
}

// Settle works out the versions to compare. Each list holds the unyanked
// versions on that side's index, and matters only if that side IsRange. Both
// versions may come out the same. It fails if a range allows no release.
func (c Change) Settle(oldListed, newListed []string) (Versions, error) {
	oldFloor, oldTop := c.Old.span(oldListed)
	newFloor, newTop := c.New.span(newListed)
	versions := Versions{Old: oldTop, New: newTop, Inferred: c.Old.IsRange() || c.New.IsRange()}
	switch {
	case c.New.IsRange() && newTop == "":
		return versions, c.noRelease("new", c.New)
	case c.Old.IsRange() && oldTop == "" && c.New != nil && c.New.Source.Kind == FromIndex:
		return versions, c.noRelease("old", c.Old)
	}
	// A raised floor moves only the installations that were still near the old
	// one. A new lock raises no floor: it records what the range already gave.
	sameTop := oldTop != "" && newTop != "" && specifier.Compare(oldTop, newTop) == 0
	if sameTop && c.Old.IsRange() && !c.New.locked && oldFloor != "" && newFloor != "" && specifier.Compare(oldFloor, newFloor) != 0 {
		versions.Old, versions.New = oldFloor, newFloor
	}
	return versions, nil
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
	if len(allowed) == 0 {
		return "", ""
	}
	if set.HasFloor() {
		floor = allowed[0]
	}
	return floor, allowed[len(allowed)-1]
}

func (c Change) noRelease(side string, r *Requirement) error {
	return fmt.Errorf("the index lists no release that the %s requirement, %s%s, allows", side, c.Package, r.Range)
}
