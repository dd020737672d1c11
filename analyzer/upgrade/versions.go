package upgrade

import (
	"strconv"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

// RisesWithinMajor reports whether a move between two versions promises to break
// nothing, as 5.3.0 → 5.4.0 does.
func RisesWithinMajor(oldVersion, newVersion string) bool {
	from, oldErr := pep440.Parse(oldVersion)
	to, newErr := pep440.Parse(newVersion)
	if oldErr != nil || newErr != nil {
		return false
	}
	// The first pre-releases of a major, such as 7.0.0a1, are where its breaks belong.
	previewsMajor := from.IsPreRelease() && from.BaseVersion() == strconv.Itoa(specifier.Major(oldVersion))+".0.0"
	return to.GreaterThan(from) && specifier.Major(oldVersion) == specifier.Major(newVersion) && !previewsMajor
}
