package wheel

import (
	"slices"
	"strings"
)

// Pair is one file in two releases. Old or New is nil where a release lacks it.
type Pair struct {
	Old, New *File
}

// pairKey is a file's identity across versions and formats. It leaves out the
// folders whose names hold the version.
type pairKey struct {
	area Area
	path string
}

// Pairs matches the files of two releases by where they are installed, and
// sorts them by Path. With no old release, every file is new.
func Pairs(oldRelease, newRelease *Release) []Pair {
	unmatched := map[pairKey]*File{}
	if oldRelease != nil {
		unmatched = make(map[pairKey]*File, len(oldRelease.Files))
		for _, file := range oldRelease.Files {
			unmatched[file.key] = file
		}
	}
	pairs := make([]Pair, 0, len(newRelease.Files))
	for _, file := range newRelease.Files {
		pairs = append(pairs, Pair{Old: unmatched[file.key], New: file})
		delete(unmatched, file.key)
	}
	for _, file := range unmatched {
		pairs = append(pairs, Pair{Old: file})
	}
	slices.SortStableFunc(pairs, func(a, b Pair) int { return strings.Compare(a.Path(), b.Path()) })
	return pairs
}

// Path is the new file's path, or the old one's if it was removed.
func (p Pair) Path() string {
	if p.New != nil {
		return p.New.Path
	}
	return p.Old.Path
}

// Identical reports whether both files certainly have the same content, without
// inflating them. Equal files that were compressed differently are not
// recognised, so after false compare what Read returns.
func (p Pair) Identical() bool {
	return p.Old != nil && p.New != nil && p.Old.Size == p.New.Size && p.Old.content.equal(p.New.content)
}
