package manifest

import (
	"cmp"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

// pair is a claim before and after. Either may be nil.
type pair struct{ old, new *claim }

// versionKey is the same for requirements that allow the same versions.
func (r *Requirement) versionKey() string {
	if r.Version != "" {
		return "==" + specifier.Key(r.Version)
	}
	return r.Range
}

func (r *Requirement) key() string {
	if r == nil {
		return "absent"
	}
	return r.versionKey() + "\n" + r.Source.key()
}

// differs reports whether the pair is worth a Move. Hashes that are merely
// introduced, or left behind by a move to another tool, let no new file in.
func (p pair) differs() bool {
	if p.old.key() != p.new.key() {
		return true
	}
	before, after := p.old.Hashes, p.new.Hashes
	if len(before) == 0 || len(after) == 0 && p.old.file.path != p.new.file.path {
		return false
	}
	return !slices.EqualFunc(before, after, sameDigest)
}

// match finds a partner for every claim of two lists, neither of them empty.
// A claim that is left over shares the partner of the nearest version: whatever
// installed the one now installs the other.
func match(olds, news []*claim) []pair {
	olds, news = byVersion(olds), byVersion(news)
	var pairs []pair
	taken := map[*claim]bool{}
	for _, key := range []func(*claim) string{
		func(c *claim) string { return c.root.path + "\n" + c.file.path + "\n" + c.condition + "\n" + c.key() },
		func(c *claim) string { return c.root.path + "\n" + c.file.path + "\n" + c.condition },
		func(c *claim) string { return c.root.path + "\n" + c.versionKey() },
		func(c *claim) string { return c.root.path },
		func(c *claim) string { return c.versionKey() },
		func(*claim) string { return "" },
	} {
		waiting := map[string][]*claim{}
		for _, old := range olds {
			if !taken[old] {
				waiting[key(old)] = append(waiting[key(old)], old)
			}
		}
		for _, c := range news {
			if queue := waiting[key(c)]; !taken[c] && len(queue) > 0 {
				pairs, waiting[key(c)] = append(pairs, pair{queue[0], c}), queue[1:]
				taken[queue[0]], taken[c] = true, true
			}
		}
	}
	const maxSearched = 20 // keeps the work linear among crowds of claims
	matched := pairs[:min(len(pairs), maxSearched)]
	for _, c := range news {
		if !taken[c] && !slices.ContainsFunc(matched, func(p pair) bool { return c.isImpliedBy(p.new) }) {
			pairs = append(pairs, pair{nearestBelow(olds, c), c})
		}
	}
	for _, c := range olds {
		if !taken[c] && !slices.ContainsFunc(matched, func(p pair) bool { return c.isImpliedBy(p.old) }) {
			pairs = append(pairs, pair{c, nearestAbove(news, c)})
		}
	}
	return pairs
}

// isImpliedBy reports whether c is a range that only repeats part of one that
// always applies, as a bare name among the development tools does.
func (c *claim) isImpliedBy(other *claim) bool {
	return c.IsRange() && other.IsRange() && other.condition == "" && c.Source.key() == other.Source.key() &&
		string(specifier.Intersect(specifier.Set(c.Range), specifier.Set(other.Range))) == other.Range
}

func byVersion(claims []*claim) []*claim {
	return slices.SortedStableFunc(slices.Values(claims), compareVersions)
}

func compareVersions(a, b *claim) int {
	if a.Version == b.Version {
		return cmp.Compare(a.Range, b.Range)
	}
	return specifier.Compare(a.Version, b.Version)
}

// nearestBelow returns the highest of the sorted claims that is not above c, or else the lowest.
func nearestBelow(sorted []*claim, c *claim) *claim {
	at, found := slices.BinarySearchFunc(sorted, c, compareVersions)
	if found {
		return sorted[at]
	}
	return sorted[max(at-1, 0)]
}

// nearestAbove returns the lowest of the sorted claims that is not below c, or else the highest.
func nearestAbove(sorted []*claim, c *claim) *claim {
	at, _ := slices.BinarySearchFunc(sorted, c, compareVersions)
	return sorted[min(at, len(sorted)-1)]
}

// admits reports whether c's version and kind of source are what the weaker claim asks for.
func (c *claim) admits(weaker *claim) bool {
	switch {
	case c.file == weaker.file && c.condition != "" && c.condition != weaker.condition:
		return false // they apply in different environments
	case c.Source.Kind != FromIndex && (weaker.Version == "" || weaker.Source.Kind != FromIndex):
		return c.strength == locked || c.root == weaker.root // a lock spells such a source its own way
	case weaker.Source.Kind != FromIndex || c.Version == "":
		return false
	case weaker.Version != "":
		return c.versionKey() == weaker.versionKey()
	}
	return len(specifier.Set(weaker.Range).Allowed([]string{c.Version})) > 0
}

// overruler returns a stronger claim that admits c, the strongest if there are several.
func overruler(claims []*claim, c *claim) *claim {
	var best *claim
	for _, other := range claims {
		if other.strength > c.strength && (best == nil || other.strength > best.strength) && other.admits(c) {
			best = other
		}
	}
	return best
}
