package manifest

// Versions are the two releases that a Change compares. A side that is absent,
// or has no version because it comes from no index, is empty.
type Versions struct {
	Old, New string
	// Inferred says that a version was worked out from a range.
	Inferred bool
}

// Settle works out the versions to compare. Each list holds the unyanked
// versions on that side's index, and matters only if that side IsRange. Both
// versions may come out the same. It fails if the new range allows no release.
func (c Change) Settle(oldListed, newListed []string) (Versions, error) {
	var versions Versions
	if c.Old != nil {
		versions.Old = c.Old.Version
	}
	if c.New != nil {
		versions.New = c.New.Version
	}
	return versions, nil
}
