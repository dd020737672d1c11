package manifest

import (
	"cmp"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Move is one package's move, however many files and environments repeat it.
type Move struct {
	// Package is the normalised name.
	Package string
	// Old is nil for an added package, and New for a removed one.
	Old, New *Requirement
	// DeclaredIn are the places in the head tree, or in the base tree for a
	// removed package.
	DeclaredIn []report.Location
	// FormatChanged says that the two sides are in different kinds of file, as
	// after a switch from Poetry to uv. Tools list different shares of a release's
	// files, so a further hash is then to be expected.
	FormatChanged bool
	// IsLeftBehind marks the removal of a package whose pin has only gone to a folder
	// below. It is no news unless code outside that folder still imports the package.
	IsLeftBehind bool
	// ByLockOnly says that the package is watched only because a lock shows that it
	// depends on the core. It is worth a review only where its index is configured.
	ByLockOnly bool
	// Environments are those in which the package moves in this way.
	Environments []EnvironmentPair
}

// EnvironmentPair is one environment in the two trees. Its folder may have moved.
type EnvironmentPair struct {
	// Base is nil for an environment that the proposal adds, or takes a file to.
	// Head is nil for one that it removes.
	Base, Head *Environment
	// Absence says, of a package that is removed, how sure it is that the code can no longer import it.
	Absence Absence
	// KeptIn lists the folders below this one whose own files still install a package that is removed.
	KeptIn []string

	governed   governedCode
	declaredIn []report.Location
}

// Absence is how sure it is that a removed package is no longer installed.
type Absence int

const (
	// StillSupplied means that another file of the repository installs it for the same code.
	StillSupplied Absence = iota
	// LikelyAbsent means that nothing names it, but that an unwatched package could require it.
	LikelyAbsent
	// Absent means that all that is installed is known.
	Absent
)

// Governs reports whether the code at a path of the head tree runs with the
// package that moves in this environment.
func (p EnvironmentPair) Governs(path string) bool { return p.governed.contains(path) }

// Governs reports whether the code at a path of the head tree runs with the
// package that moves, in any of its environments.
func (m Move) Governs(path string) bool {
	return slices.ContainsFunc(m.Environments, func(pair EnvironmentPair) bool { return pair.Governs(path) })
}

// Python returns the range of Python versions that the move's ranges are resolved
// for. It is empty if they may be for any, or if the move has no range.
func (m Move) Python() string {
	if len(m.Environments) == 0 || (!m.Old.IsRange() && !m.New.IsRange()) {
		return ""
	}
	if environment := cmp.Or(m.Environments[0].Head, m.Environments[0].Base); environment != nil {
		return environment.Python
	}
	return ""
}

// Installs returns the folders of the repository that the move's environments
// install as packages in the head, sorted.
func (m Move) Installs() []string {
	folders := map[string]bool{}
	for _, pair := range m.Environments {
		if pair.Head != nil {
			for _, folder := range pair.Head.Installs {
				folders[folder] = true
			}
		}
	}
	return sortedKeys(folders)
}

// In returns the move as it happens in one of its environments.
func (m Move) In(pair EnvironmentPair) Move {
	m.Environments, m.DeclaredIn = []EnvironmentPair{pair}, report.SortedLocations(slices.Clone(pair.declaredIn))
	return m
}

// LeavesCoreOpen reports whether the core moves to no version that a file gives.
// A range then stands for the newest core, and there is nothing to fetch, unless
// it is to come from somewhere else.
func (m Move) LeavesCoreOpen() bool {
	keepsSource := m.Old == nil || m.New == nil || m.Old.Source.key() == m.New.Source.key()
	return m.Package == Core && keepsSource && (m.New == nil || m.New.IsRange())
}

// mayShutOutProvider reports whether a new range of the core may conflict with a provider
// beside it. Providers ask for a recent core of one major version, so the usual raise
// from ">=3.100,<4" to ">=3.200,<4" cannot, and need not cost a request.
func (m Move) mayShutOutProvider() bool {
	reachesNewest := func(r *Requirement) bool { return r.IsRange() && r.allows(lastCoreOfMajor) }
	if m.New == nil || (reachesNewest(m.New) && (m.Old == nil || reachesNewest(m.Old))) {
		return false
	}
	return slices.ContainsFunc(m.Environments, func(pair EnvironmentPair) bool { return !pair.Head.Locked && len(pair.Head.Packages) > 1 })
}

// lastCoreOfMajor is above every release of the core's current major version.
const lastCoreOfMajor = "3.99999"

// staysInRepository reports whether a move only respells what one of the repository's
// libraries asks of another, so that no index is concerned.
func (r *resolution) staysInRepository(m Move) bool {
	if m.New == nil || !m.New.Source.isUnnamed() {
		return false
	}
	return !slices.ContainsFunc(m.Environments, func(pair EnvironmentPair) bool { return !r.isMetFromFolder(m.Package, m.New, pair.Head) })
}

// mergeRepeats joins the moves of one package that say the same.
func mergeRepeats(moves []Move) []Move {
	var merged []Move
	alike := map[[3]string][]int{} // places in merged
	for _, move := range moves {
		// One range may resolve differently for two versions of Python.
		key := [3]string{move.Old.key(), move.New.key(), move.Python()}
		if at := slices.IndexFunc(alike[key], func(i int) bool { return merged[i].agreesOnHashes(move) }); at >= 0 {
			merged[alike[key][at]].absorb(move)
		} else {
			alike[key], merged = append(alike[key], len(merged)), append(merged, move)
		}
	}
	for i := range merged {
		merged[i].DeclaredIn = report.SortedLocations(merged[i].DeclaredIn)
	}
	return merged
}

// absorb adds the places and environments of an equal move. It leaves the places unsorted.
func (m *Move) absorb(other Move) {
	m.IsLeftBehind = m.IsLeftBehind && other.IsLeftBehind
	m.Old, m.New = m.Old.withFilesOf(other.Old), m.New.withFilesOf(other.New)
	m.DeclaredIn = append(m.DeclaredIn, other.DeclaredIn...)
	m.FormatChanged = m.FormatChanged && other.FormatChanged
	for _, pair := range other.Environments {
		// Moves are found one environment after another, so a repeat can only be of the last.
		if last := &m.Environments[len(m.Environments)-1]; last.Base == pair.Base && last.Head == pair.Head {
			last.governed.add(pair.governed)
			last.declaredIn = append(last.declaredIn, pair.declaredIn...)
		} else {
			m.Environments = append(m.Environments, pair)
		}
	}
}

// agreesOnHashes keeps one file's right hash from covering for another's wrong
// one. Tools list different shares of a release's files, so one list may hold
// the other, unless the hashes are all that changed.
func (m Move) agreesOnHashes(other Move) bool {
	agree := func(a, b *Requirement) bool {
		if a == nil {
			return true
		}
		if !slices.Equal(a.Unhashed, b.Unhashed) {
			return false
		}
		if m.Old.key() == m.New.key() {
			return slices.EqualFunc(a.Hashes, b.Hashes, sameDigest)
		}
		return hasAllHashes(a.Hashes, b.Hashes) || hasAllHashes(b.Hashes, a.Hashes)
	}
	return agree(m.Old, other.Old) && agree(m.New, other.New)
}
