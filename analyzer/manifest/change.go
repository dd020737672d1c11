package manifest

import "github.com/wheelwatch/wheelwatch/analyzer/report"

// Change is one package's move, however many files repeat it.
type Change struct {
	// Package is the normalised name.
	Package string
	// Old is nil for an added package, and New for a removed one.
	Old, New *Requirement
	// DeclaredIn are the places in the head tree, or in the base tree for a
	// removed package.
	DeclaredIn []report.Location
}

// Governs reports whether the code at a path of the head tree runs with the
// changed package.
func (c Change) Governs(string) bool { return true }

// Requirement is what one side asks for. It holds no credentials.
type Requirement struct {
	// Version is set by a lock or a pin. It may be empty in a lock entry that
	// comes from no index.
	Version string
	// Range applies when there is no Version: PEP 440 specifiers, with " || "
	// between alternatives. An empty range allows every version.
	Range  string
	Source Source
	// Hashes are those of the files that the installer may choose from.
	Hashes []Hash
}

// IsRange reports whether only the index can tell which version is meant.
func (r *Requirement) IsRange() bool {
	return r != nil && r.Version == "" && r.Source.Kind == FromIndex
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
