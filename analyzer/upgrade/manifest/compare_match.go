package manifest

import (
	"cmp"
	"iter"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

// pair is an old declaration and the new one that takes its place. Either may be nil.
type pair struct{ old, new *Declaration }

// differs reports whether the pair is worth a Move. Hashes that are merely
// introduced, or left behind by a move to another tool, let no new file in.
func (p pair) differs() bool {
	if p.old.key() != p.new.key() || p.new.keptSDKChanged || (p.new.overwrites && p.new.IsRange() && !p.old.overwrites) {
		return true
	}
	// With no hash, a file is whatever its address serves.
	if slices.ContainsFunc(p.new.Unhashed, func(file LockedFile) bool { return !slices.Contains(p.old.Unhashed, file) }) {
		return true
	}
	introduced := len(p.old.Hashes) == 0
	leftBehind := len(p.new.Hashes) == 0 && p.old.file.path != p.new.file.path
	return !introduced && !leftBehind && !slices.EqualFunc(p.old.Hashes, p.new.Hashes, sameDigest)
}

// match finds a partner for every declaration of two lists, neither of them empty.
// A declaration that is left over shares the partner of the nearest version: whatever
// installed the one now installs the other.
func match(olds, news []*Declaration) []pair {
	olds, news = byVersion(olds), byVersion(news)
	var pairs []pair
	taken := map[*Declaration]bool{}
	pairBy := func(key func(*Declaration) string) {
		waiting := map[string][]*Declaration{}
		for _, old := range olds {
			if !taken[old] {
				waiting[key(old)] = append(waiting[key(old)], old)
			}
		}
		for _, d := range news {
			if queue := waiting[key(d)]; !taken[d] && len(queue) > 0 {
				pairs, waiting[key(d)] = append(pairs, pair{queue[0], d}), queue[1:]
				taken[queue[0]], taken[d] = true, true
			}
		}
	}
	// Each round pairs what is left by a looser likeness: first the same line of
	// the same file, and at last anything.
	pairBy(func(d *Declaration) string { return d.root.path + "\n" + d.slot() + "\n" + d.key() })
	pairBy(func(d *Declaration) string { return d.root.path + "\n" + d.slot() })
	pairBy(func(d *Declaration) string { return d.root.path + "\n" + d.versionKey() })
	pairBy(func(d *Declaration) string { return d.root.path })
	// When requirements.txt goes from "-r a.txt" to "-r b.txt", b.txt stands alone only
	// in the base, and a.txt only in the head. The one has not become the other.
	for alone, included := range includedOnOtherSide(olds, news, taken) {
		pairs, taken[alone], taken[included] = append(pairs, pair{alone, included}), true, true
	}
	for alone, included := range includedOnOtherSide(news, olds, taken) {
		pairs, taken[alone], taken[included] = append(pairs, pair{included, alone}), true, true
	}
	pairBy(func(d *Declaration) string { return d.versionKey() })
	pairBy(func(*Declaration) string { return "" })

	const maxSearched = 20 // keeps the work linear among crowds of declarations
	matched := pairs[:min(len(pairs), maxSearched)]
	for _, d := range news {
		if !taken[d] && !slices.ContainsFunc(matched, func(p pair) bool { return d.isImpliedBy(p.new) }) {
			pairs = append(pairs, pair{nearestBelow(olds, d), d})
		}
	}
	for _, d := range olds {
		if !taken[d] && !slices.ContainsFunc(matched, func(p pair) bool { return d.isImpliedBy(p.old) }) {
			pairs = append(pairs, pair{d, nearestAbove(news, d)})
		}
	}
	return pairs
}

// slot is the same for the declarations of one file that have the same condition.
func (d *Declaration) slot() string { return d.file.path + "\n" + d.condition }

// includedOnOtherSide yields each declaration that is not taken, and whose file stands
// alone on its side, with the one from the same file where the other side includes that.
func includedOnOtherSide(side, otherSide []*Declaration, taken map[*Declaration]bool) iter.Seq2[*Declaration, *Declaration] {
	return func(yield func(alone, included *Declaration) bool) {
		included := map[string]*Declaration{}
		for _, d := range otherSide {
			if d.file != d.root {
				included[d.slot()] = d
			}
		}
		for _, d := range side {
			if other := included[d.slot()]; other != nil && d.file == d.root && !taken[d] && !yield(d, other) {
				return
			}
		}
	}
}

// isImpliedBy reports whether d is a range that only repeats part of one that
// always applies, as a bare name among the development tools does.
func (d *Declaration) isImpliedBy(other *Declaration) bool {
	return d.IsRange() && !d.overwrites && other.IsRange() && other.condition == "" && d.Source.key() == other.Source.key() &&
		string(specifier.Intersect(specifier.Set(d.Range), specifier.Set(other.Range))) == other.Range
}

func byVersion(declarations []*Declaration) []*Declaration {
	return slices.SortedStableFunc(slices.Values(declarations), compareVersions)
}

func compareVersions(a, b *Declaration) int {
	if a.Version == b.Version {
		return cmp.Compare(a.Range, b.Range)
	}
	return specifier.Compare(a.Version, b.Version)
}

// nearestBelow returns the highest of the sorted declarations that is not above d, or else the lowest.
func nearestBelow(sorted []*Declaration, d *Declaration) *Declaration {
	at, found := slices.BinarySearchFunc(sorted, d, compareVersions)
	if found {
		return sorted[at]
	}
	return sorted[max(at-1, 0)]
}

// nearestAbove returns the lowest of the sorted declarations that is not below d, or else the highest.
func nearestAbove(sorted []*Declaration, d *Declaration) *Declaration {
	at, _ := slices.BinarySearchFunc(sorted, d, compareVersions)
	return sorted[min(at, len(sorted)-1)]
}
