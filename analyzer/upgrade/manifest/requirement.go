package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

// Requirement is what a dependency file asks of a package. It holds no credentials.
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
	// Unhashed are the files that a lock gives an address and no hash, sorted.
	Unhashed []LockedFile
	// NoBinary says that the installer must build the sdist, though there are wheels.
	NoBinary bool
	// PreReleases says that a Range may resolve to one, though a final release fits.
	PreReleases bool

	// locked tells a lock's version from a pin that somebody chose.
	locked bool
	folder string
}

// Folder returns the folder, from the repository's root, of a package that is kept
// in the repository. It is "" for any other, for a folder that holds no code, and for nil.
func (r *Requirement) Folder() string {
	if r == nil {
		return ""
	}
	return r.folder
}

// IsRange reports whether only the index can tell which version is meant.
func (r *Requirement) IsRange() bool {
	return r != nil && r.Version == "" && r.Source.Kind == FromIndex
}

// versionKey is the same for requirements that allow the same versions.
func (r *Requirement) versionKey() string {
	if r.Version != "" {
		return "==" + specifier.Key(r.Version)
	}
	return r.Range
}

// key is the same for requirements that allow the same versions from the same source.
func (r *Requirement) key() string {
	if r == nil {
		return "absent"
	}
	preReleases := r.PreReleases && r.IsRange()
	return fmt.Sprint(r.versionKey(), "\n", r.Source.key(), "\n", r.folder, "\n", r.NoBinary, preReleases)
}

// withFilesOf returns a requirement that also allows the files of another.
func (r *Requirement) withFilesOf(other *Requirement) *Requirement {
	if r == nil || other == nil {
		return r
	}
	joined := *r
	joined.Hashes = sortedHashes(slices.Concat(r.Hashes, other.Hashes))
	joined.Unhashed = sortedFiles(slices.Concat(r.Unhashed, other.Unhashed))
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
	// FirstIndexes are those of ExtraIndexes that the installer asks before Index, in
	// its order. It takes the package from the first that has it, as uv does.
	FirstIndexes []string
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

// isUnnamed reports whether the source is whatever index the installer uses.
func (s Source) isUnnamed() bool {
	return s.Kind == FromIndex && s.Index == "" && len(s.ExtraIndexes) == 0
}

func (s Source) key() string {
	return strings.Join(slices.Concat([]string{string(s.Kind), s.Index, s.Location}, s.ExtraIndexes, s.FirstIndexes), "\n")
}

// Hash is the digest of one file of a release.
type Hash struct {
	// Algorithm, such as "sha256", and the hexadecimal Digest are in lower case.
	Algorithm, Digest string
	// Filename is empty where the format does not keep it.
	Filename string
}

// LockedFile is a file of a release, and where a lock says to fetch it.
type LockedFile struct {
	Filename string
	// Address has no user, password, query or fragment.
	Address string
}

func sortedFiles(files []LockedFile) []LockedFile {
	slices.SortFunc(files, func(a, b LockedFile) int {
		return cmp.Or(cmp.Compare(a.Filename, b.Filename), cmp.Compare(a.Address, b.Address))
	})
	return slices.Compact(files)
}

// sortedHashes keeps one of each digest, with its file name if any has it.
func sortedHashes(hashes []Hash) []Hash {
	slices.SortFunc(hashes, func(a, b Hash) int {
		return cmp.Or(compareDigests(a, b), cmp.Compare(b.Filename, a.Filename))
	})
	return slices.CompactFunc(hashes, sameDigest)
}

func compareDigests(a, b Hash) int {
	return cmp.Or(cmp.Compare(a.Algorithm, b.Algorithm), cmp.Compare(a.Digest, b.Digest))
}

func sameDigest(a, b Hash) bool { return compareDigests(a, b) == 0 }

// hasAllHashes reports whether the sorted hashes include every wanted one.
func hasAllHashes(hashes, wanted []Hash) bool {
	return !slices.ContainsFunc(wanted, func(hash Hash) bool {
		_, found := slices.BinarySearchFunc(hashes, hash, compareDigests)
		return !found
	})
}
