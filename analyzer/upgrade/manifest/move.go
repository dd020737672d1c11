package manifest

import (
	"maps"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Move is one package's move, however many files repeat it.
type Move struct {
	// Package is the normalised name.
	Package string
	// Old is nil for an added package, and New for a removed one.
	Old, New *Requirement
	// DeclaredIn are the places in the head tree, or in the base tree for a
	// removed package.
	DeclaredIn []report.Location
	// FormatChanged says that the two sides are in different formats. Tools list
	// different shares of a release's files, so a further hash is then no news.
	FormatChanged bool

	territory territory
}

// Governs reports whether the code at a path of the head tree runs with the
// changed package.
func (c Move) Governs(path string) bool { return c.territory.contains(path) }

// absorb leaves c's locations unsorted.
func (c *Move) absorb(other Move) {
	c.Old, c.New = c.Old.withHashesOf(other.Old), c.New.withHashesOf(other.New)
	c.DeclaredIn = append(c.DeclaredIn, other.DeclaredIn...)
	c.FormatChanged = c.FormatChanged && other.FormatChanged
	maps.Copy(c.territory.roots, other.territory.roots)
}

// mergeRepeats joins the changes of one package that say the same.
func mergeRepeats(changes []Move) []Move {
	var merged []Move
	alike := map[[2]string][]int{}
	for _, change := range changes {
		key := [2]string{change.Old.key(), change.New.key()}
		if at := slices.IndexFunc(alike[key], func(i int) bool { return merged[i].agreesOnHashes(change) }); at >= 0 {
			merged[alike[key][at]].absorb(change)
		} else {
			alike[key], merged = append(alike[key], len(merged)), append(merged, change)
		}
	}
	for i := range merged {
		merged[i].DeclaredIn = report.SortedLocations(merged[i].DeclaredIn)
	}
	return merged
}

// agreesOnHashes keeps one file's right hash from covering for another's wrong
// one. Tools list different shares of a release's files, so one list may hold
// the other, unless the hashes are all that changed.
func (c Move) agreesOnHashes(other Move) bool {
	agree := func(a, b *Requirement) bool {
		if a == nil {
			return true
		}
		if c.Old.key() == c.New.key() {
			return slices.EqualFunc(a.Hashes, b.Hashes, sameDigest)
		}
		return hasAllHashes(a.Hashes, b.Hashes) || hasAllHashes(b.Hashes, a.Hashes)
	}
	return agree(c.Old, other.Old) && agree(c.New, other.New)
}

// Requirement is what one side asks for. It holds no credentials.
type Requirement struct {
	// Version is set by a lock or a pin. It may be empty in a lock entry that
	// comes from no index.
	Version string
	// Range applies when there is no Version: PEP 440 specifiers, with " || "
	// between alternatives. An empty range allows every version.
	Range  string
	Source Source
	// Hashes are those of the files that the installer may choose from, sorted.
	Hashes []Hash

	// locked tells a lock's version from a pin that somebody chose.
	locked bool
}

// IsRange reports whether only the index can tell which version is meant.
func (r *Requirement) IsRange() bool {
	return r != nil && r.Version == "" && r.Source.Kind == FromIndex
}

func (r *Requirement) withHashesOf(other *Requirement) *Requirement {
	if r == nil || other == nil {
		return r
	}
	joined := *r
	joined.Hashes = sortedHashes(slices.Concat(r.Hashes, other.Hashes))
	return &joined
}

// Source says where a package is installed from.
type Source struct {
	Kind SourceKind
	// Index is the address of the index that the file names, with no trailing
	// slash. It is empty when none is named, which leaves the choice to the
	// installer's own settings. The public index, when named, is an address like
	// any other.
	Index string
	// ExtraIndexes may serve the package as well as Index, sorted. They come
	// from --extra-index-url, --find-links and their like.
	ExtraIndexes []string
	// Location is the path or address of a source that is no index.
	Location string
}

// SourceKind is the kind of place that a package comes from.
type SourceKind string

// The kinds of source.
const (
	FromIndex     SourceKind = "index"
	FromPath      SourceKind = "path"
	FromGit       SourceKind = "git" // or another version control system
	FromURL       SourceKind = "url"
	FromWorkspace SourceKind = "workspace"
)

// Hash is the digest of one file of a release.
type Hash struct {
	// Algorithm, such as "sha256", and the hexadecimal Digest are in lower case.
	Algorithm, Digest string
	// Filename is empty where the format does not keep it.
	Filename string
}
