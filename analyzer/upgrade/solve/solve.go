// Package solve works out which versions an installer would choose where no lock
// says so. It knows only the watched packages, which is enough: providers require
// one another and the core, and little else that could hold them back.
//
// For
//
//	pulumi-awsx==2.21.1
//	pulumi-aws>=6
//
// it reads that this awsx requires pulumi-aws>=6.0.4,<7, and so chooses aws 6.83.2
// though 7 is out. With the second line gone it would choose the same, and say that
// awsx pulls aws in. With pulumi-aws==7.1.0 there, it finds a [Conflict].
//
// A demand is a range that someone asks of a package. It is firm if no choice can
// change it: the repository's own, and those of a pinned release. Each package gets
// the newest version that meets the demands on it, and whose own demands can be met
// along with the firm ones. That is repeated until no choice changes.
package solve

import (
	"maps"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

// maxRounds is the longest chain of packages that pull one another in.
const maxRounds = 8

// Catalog is what the indexes know.
type Catalog interface {
	// Allowed lists the versions of a package that a range can resolve to, lowest first.
	Allowed(name string, within specifier.Set) ([]string, error)
	// Requires returns the range that a release asks of each watched package.
	Requires(name, version string) (map[string]specifier.Set, error)
}

// Declared is what the repository's own files ask of a package.
type Declared struct {
	Range specifier.Set
	// Constraint says that it limits the package's version but does not install it.
	Constraint bool
	// Override says that it applies in place of what other packages ask.
	Override bool
}

// Demand is a range that a release, or the repository, asks of a package.
type Demand struct {
	// By and ByVersion name the release. They are empty for the repository.
	By, ByVersion string
	Range         specifier.Set
}

// Choice is the version that a package gets.
type Choice struct {
	// Version is empty if none fits, or if Err is set.
	Version string
	// Demands are those on the package, the repository's first.
	Demands []Demand
	// Err says why the package's versions could not be listed.
	Err error

	// isOnlyOption says that no other version would do better, so that what this
	// one requires is as firm as a pin.
	isOnlyOption bool
}

// Range returns what all the demands on the package allow.
func (c Choice) Range() specifier.Set { return intersect(c.Demands) }

// Conflict is two firm demands on one package that no version meets.
type Conflict struct {
	Package       string
	First, Second Demand
}

// Solution is what an environment installs.
type Solution struct {
	// Choices holds each package that is declared or pulled in.
	Choices   map[string]Choice
	Conflicts []Conflict
}

// Solve chooses a version for each package that is declared, or that those pull
// in. A release whose requirements cannot be read counts as requiring nothing.
func Solve(catalog Catalog, declared map[string]Declared) Solution {
	s := &solver{catalog: catalog, declared: declared}
	var choices map[string]Choice
	for range maxRounds {
		s.firm = s.demandsOf(choices, true)
		again := map[string]Choice{}
		for name, demands := range s.demandsOf(choices, false) {
			if isInstalled := len(demands) > 1 || !declared[name].Constraint; isInstalled {
				again[name] = s.choose(name, demands)
			}
		}
		isSettled := maps.EqualFunc(choices, again, func(a, b Choice) bool {
			return a.Version == b.Version && a.isOnlyOption == b.isOnlyOption && slices.Equal(a.Demands, b.Demands)
		})
		if choices = again; isSettled {
			break
		}
	}
	return Solution{Choices: choices, Conflicts: s.conflicts()}
}

type solver struct {
	catalog  Catalog
	declared map[string]Declared
	// firm holds the firm demands on each package.
	firm map[string][]Demand
}

// demandsOf lists, by package, what the repository and the chosen releases ask.
func (s *solver) demandsOf(choices map[string]Choice, onlyFirm bool) map[string][]Demand {
	demands := map[string][]Demand{}
	for name, declared := range s.declared {
		demands[name] = []Demand{{Range: declared.Range}}
	}
	for _, name := range slices.Sorted(maps.Keys(choices)) {
		choice := choices[name]
		if choice.Version == "" || (onlyFirm && !choice.isOnlyOption) {
			continue
		}
		for required, within := range s.requires(name, choice.Version) {
			demands[required] = append(demands[required], Demand{By: name, ByVersion: choice.Version, Range: within})
		}
	}
	return demands
}

// requires leaves out what the repository overrides.
func (s *solver) requires(name, version string) map[string]specifier.Set {
	required, _ := s.catalog.Requires(name, version) // unread, it requires nothing
	required = maps.Clone(required)
	maps.DeleteFunc(required, func(other string, _ specifier.Set) bool { return other == name || s.declared[other].Override })
	return required
}

func (s *solver) choose(name string, demands []Demand) Choice {
	choice := Choice{Demands: demands}
	if pinned, isPinned := s.declared[name].Range.Pin(); isPinned {
		choice.Version, choice.isOnlyOption = pinned, true
		return choice
	}
	var candidates []string
	if candidates, choice.Err = s.catalog.Allowed(name, choice.Range()); len(candidates) == 0 {
		return choice
	}
	newestFirst := slices.Clone(candidates)
	slices.Reverse(newestFirst)
	at, triedAll := firstFitting(newestFirst, func(version string) bool { return s.fitsFirmDemands(name, version) })
	if at >= 0 {
		choice.Version = newestFirst[at]
		return choice
	}
	// No release fits. The newest then stands for them all, and names the conflict,
	// unless it was only another choice that ruled out the rest.
	choice.Version = newestFirst[0]
	choice.isOnlyOption = triedAll && slices.Equal(demands, s.firm[name])
	return choice
}

// fitsFirmDemands reports whether all that a release requires can be met along
// with the firm demands of everyone else.
func (s *solver) fitsFirmDemands(name, version string) bool {
	for required, within := range s.requires(name, version) {
		for _, demand := range s.firm[required] {
			if demand.By != name && s.excludeEachOther(required, within, demand.Range) {
				return false
			}
		}
	}
	return true
}

// excludeEachOther reports whether two ranges certainly share no version of a package.
func (s *solver) excludeEachOther(name string, a, b specifier.Set) bool {
	if a == "" || b == "" {
		return false
	}
	if pinned, isPinned := a.Pin(); isPinned {
		return len(b.Allowed([]string{pinned})) == 0
	}
	if pinned, isPinned := b.Pin(); isPinned {
		return len(a.Allowed([]string{pinned})) == 0
	}
	if a.EndsBelow(b) || b.EndsBelow(a) {
		return true
	}
	allowsAny := func(within specifier.Set) bool {
		versions, _ := s.catalog.Allowed(name, within) // unlisted, nothing is certain
		return len(versions) > 0
	}
	// A range that allows nothing by itself may only be ahead of a mirror.
	return allowsAny(a) && allowsAny(b) && !allowsAny(specifier.Intersect(a, b))
}

func (s *solver) conflicts() []Conflict {
	var conflicts []Conflict
	for _, name := range slices.Sorted(maps.Keys(s.firm)) {
		demands := s.firm[name]
		for i, first := range demands {
			for _, second := range demands[i+1:] {
				if s.excludeEachOther(name, first.Range, second.Range) {
					conflicts = append(conflicts, Conflict{Package: name, First: first, Second: second})
				}
			}
		}
	}
	return conflicts
}

func intersect(demands []Demand) specifier.Set {
	ranges := make([]specifier.Set, len(demands))
	for i, demand := range demands {
		ranges[i] = demand.Range
	}
	return specifier.Intersect(ranges...)
}
