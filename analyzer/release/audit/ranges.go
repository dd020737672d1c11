package audit

import (
	"slices"
	"strings"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

// noMinimum is where a range such as "<4" starts.
var noMinimum = pep440.MustParse("0")

// compareRanges returns "" if the new ranges force no newer version, nor an older major.
func compareRanges(oldRanges, newRanges []string) rules.DependencyDifference {
	oldMinimum, newMinimum := lowestAllowed(oldRanges), lowestAllowed(newRanges)
	oldMajor, newMajor := specifier.Major(oldMinimum.String()), specifier.Major(newMinimum.String())
	// Where there was no minimum, there is no major version to leave.
	forcesHigherMajor := newMajor > oldMajor && oldMinimum.GreaterThan(noMinimum)
	// A lowered minimum forces nothing while the old one is still allowed.
	forcesLowerMajor := newMajor < oldMajor && !anyRangeAllows(newRanges, oldMinimum)
	switch {
	case forcesHigherMajor, forcesLowerMajor:
		return rules.OtherMajor
	case newMinimum.GreaterThan(oldMinimum):
		return rules.HigherMinimum
	default:
		return ""
	}
}

// lowestAllowed returns the lowest version that any of the ranges starts at.
func lowestAllowed(ranges []string) pep440.Version {
	lowest := noMinimum
	for i, text := range ranges {
		floor := noMinimum
		for clause := range strings.SplitSeq(text, ",") {
			// Clauses with < or != keep their operator, and do not parse.
			bound := strings.TrimSuffix(strings.Trim(clause, "~>= \t"), ".*")
			if version, err := pep440.Parse(bound); err == nil && version.GreaterThan(floor) {
				floor = version
			}
		}
		if i == 0 || floor.LessThan(lowest) {
			lowest = floor
		}
	}
	return lowest
}

func anyRangeAllows(ranges []string, version pep440.Version) bool {
	return slices.ContainsFunc(ranges, func(text string) bool {
		set, err := specifier.Parse(text)
		return err != nil || len(set.Allowed([]string{version.String()})) > 0
	})
}
