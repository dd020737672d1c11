package rules

import (
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Facts is what is known of one upgrade. Each stage fills in the parts that it
// knows, and a part that is left zero gives no finding.
type Facts struct {
	// Package is the canonical name, such as "pulumi-aws".
	Package string

	// These follow from the two releases alone.
	Changes  []*report.Change
	Contents Contents

	// These come from the dependency files and the index. They can change while
	// the releases stay the same, so their findings are never cached.
	Versions Versions
	Listing  Listing
	Lock     Lock
	Sources  Sources
	// Conflicts are the reasons why the head's environment cannot be installed.
	Conflicts []Conflict
	// UninstalledRoots are the top-level packages of a provider that is removed.
	UninstalledRoots []string

	// Rejections come from the repository's code.
	Rejections []Rejection
}

// Versions are those of the two releases. Old is empty for an added package.
type Versions struct {
	Old, New string
}

// Listing is what the index says of the project, and of the file of each
// release that most installers take.
type Listing struct {
	Quarantined bool
	// Yanked and Uploaded are about the new release's file. Uploaded is zero when
	// the index does not say.
	Yanked       bool
	YankedReason string
	Uploaded     time.Time
	// Now is the time of the review. A rule never reads the clock.
	Now time.Time

	OldHasProvenance, NewHasProvenance bool
	// Status is "archived" or "deprecated" where the index says so of the project.
	// StatusReason is the publisher's own text.
	Status, StatusReason string
	// MismatchedFiles names the downloads that lack the hash that the index lists for them.
	MismatchedFiles []string
}

// Lock is what the head's hashes show against the index and against the base's.
type Lock struct {
	// Mismatched are the hashes that no file on the index has.
	Mismatched []LockedHash
	// Changed are the hashes that replace another, though the version is the same.
	Changed []LockedHash
	// Lost are the files that had a hash at the base, and have none at the head.
	Lost []LockedFile
	// Unlisted are the files with no hash, and an address that the index does not list.
	Unlisted []LockedFile
}

// LockedFile is a file that a lock names.
type LockedFile struct {
	Filename string
	// Address is the repository's own text, without its secrets. It may be empty for a lost hash.
	Address string
}

// LockedHash is one hash in a dependency file.
type LockedHash struct {
	// Filename is empty where it is not known which file the hash is for.
	Filename          string
	Algorithm, Digest string
}

func (h LockedHash) String() string { return h.Algorithm + ":" + h.Digest }

// Sources is what changed about where the package is installed from.
type Sources struct {
	// Moved is nil while the package comes from the same hands.
	Moved *SourceMove
	// AddedIndexes may serve the package at the head, and could not at the base.
	AddedIndexes []Source
}

// SourceMove is a package's source at the base and at the head.
type SourceMove struct {
	Base, Head Source
}

// Source is a place that a package is installed from.
type Source struct {
	Kind SourceKind
	// Location is the index, path or address in the repository's own words. It is
	// never the operator's address for an index, which may hold a token.
	Location string
}

// SourceKind is a kind of Source. Its value is part of a finding's ID.
type SourceKind string

// The kinds of source. The first three have no Location.
const (
	DefaultIndex SourceKind = "default-index"
	// ConfiguredIndex is a private index that the operator set for the package.
	ConfiguredIndex SourceKind = "configured-index"
	Workspace       SourceKind = "workspace"
	NamedIndex      SourceKind = "named-index"
	LocalPath       SourceKind = "path"
	GitRepository   SourceKind = "git"
	Address         SourceKind = "address"
)

// String words a source so that it can follow "from".
func (s Source) String() string {
	switch s.Kind {
	case DefaultIndex:
		return "the default index"
	case ConfiguredIndex:
		return "the private index that is configured for it"
	case Workspace:
		return "the workspace"
	case NamedIndex:
		return "the index " + s.Location
	case LocalPath:
		return "the path " + s.Location
	case GitRepository:
		return "the git repository " + s.Location
	default:
		return "the address " + s.Location
	}
}

// Conflict is two demands on one package that no version meets.
type Conflict struct {
	Package       string
	First, Second Demand
}

// Demand is a range of versions that something asks for.
type Demand struct {
	// By and ByVersion are the release that asks. They are empty when the repository does.
	By, ByVersion string
	// Range is in PEP 440's spelling, such as "==5.1.0" or ">=4,<5".
	Range string
	// DeclaredIn are the lines that state the demand, or that pin the release that does.
	DeclaredIn []report.Location
}

// Rejection is something that the repository's code asks of the new release in
// vain, where no change explains it: a typo, or a line that was broken already.
type Rejection struct {
	// Symbol is spelled as in a finding, such as "s3.Bucket.versionning".
	Symbol string
	Reason report.Rejection
}
