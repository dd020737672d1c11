package analyzer

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// mergeRepeats joins the upgrades that were declared differently and proved to
// be the same, such as a pin and a range that resolves to it.
func mergeRepeats(subjects []*subject) []*subject {
	type identity struct {
		name, old, next, skipReason, oldPath, newPath string
		kind                                          report.Kind
	}
	first := map[identity]*subject{}
	return slices.DeleteFunc(subjects, func(s *subject) bool {
		u := &s.upgrade
		id := identity{u.Package, u.Old, u.New, u.SkipReason, s.oldPath, s.newPath, u.Kind}
		earlier, repeated := first[id]
		if repeated {
			earlier.absorb(s)
		} else {
			first[id] = s
		}
		return repeated
	})
}

func (s *subject) absorb(other *subject) {
	s.find(s.unheardOf(other.upgrade.Findings)...)
	s.addProblems(other.upgrade.Problems)
	s.upgrade.Inferred = s.upgrade.Inferred || other.upgrade.Inferred
	s.upgrade.DeclaredIn = report.SortedLocations(slices.Concat(s.upgrade.DeclaredIn, other.upgrade.DeclaredIn))
	governs := s.governs
	s.governs = func(path string) bool { return governs(path) || other.governs(path) }
}

// unheardOf returns those of the findings that the upgrade does not have yet.
func (s *subject) unheardOf(findings []report.Finding) []report.Finding {
	type cause struct {
		rule            report.RuleID
		symbol, message string
	}
	known := map[cause]bool{}
	for _, finding := range s.upgrade.Findings {
		known[cause{finding.Rule, finding.Symbol, finding.Message}] = true
	}
	return slices.DeleteFunc(slices.Clone(findings), func(finding report.Finding) bool {
		return known[cause{finding.Rule, finding.Symbol, finding.Message}]
	})
}

func (s *subject) addProblems(problems []report.Problem) {
	for _, problem := range problems {
		if !slices.Contains(s.upgrade.Problems, problem) {
			s.upgrade.Problems = append(s.upgrade.Problems, problem)
		}
	}
}
