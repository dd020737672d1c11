// Package report holds the result of an analysis. Its JSON form is a public
// contract: keys may be added, but never renamed or removed.
package report

// Report is everything found for one pull request, or one pair of releases.
type Report struct {
	Verdict  Verdict   `json:"verdict"`
	Impact   Impact    `json:"impact"`
	Upgrades []Upgrade `json:"upgrades"`
	// Problems could be hiding an upgrade, so each one earns NotChecked.
	Problems []Problem `json:"problems,omitempty"`
	// Notices are mistakes worth telling that hide nothing and change no verdict.
	Notices []Problem `json:"notices,omitempty"`
	// NotExamined are providers that moved for programs in other languages. They change no verdict.
	NotExamined []OtherProvider `json:"not_examined,omitempty"`

	// FixArguments are those with which `wheelwatch fix` mends this report's code, if
	// whoever asked for the report knows them.
	FixArguments []string `json:"-"`
}

// OtherProvider is a provider's SDK for a language other than Python.
type OtherProvider struct {
	// Package is spelled as its language does, such as "@pulumi/aws".
	Package string `json:"package"`
	// Old and New are versions or ranges as written. Either may be empty.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
	// Path is the dependency file in which it moved.
	Path string `json:"path"`
}

// Upgrade is one package's move between two releases.
type Upgrade struct {
	Package string `json:"package"`
	// Old is empty for an added provider, and New for a removed one.
	Old     string  `json:"old"`
	New     string  `json:"new"`
	Kind    Kind    `json:"kind"`
	Verdict Verdict `json:"verdict"`
	Impact  Impact  `json:"impact"`
	// Via is the package that pulls this one in, where no file declares it.
	Via string `json:"via,omitempty"`
	// Library says that the package is no provider: it is the core, or asks for
	// no plugin. Changes to it that touch nothing here earn no verdict.
	Library bool `json:"library,omitempty"`
	// Inferred says that a version was worked out from a range, with no lock.
	Inferred bool `json:"inferred,omitempty"`
	// BreaksWithoutMajor says that breaking changes came with no major version bump.
	BreaksWithoutMajor bool `json:"breaks_without_major,omitempty"`
	// SkipReason says why an upgrade of kind Skipped has no releases to compare.
	SkipReason string `json:"skip_reason,omitempty"`

	DeclaredIn []Location `json:"declared_in,omitempty"`
	// Projects are the folders of the Pulumi projects to preview; "." is the root.
	Projects []string  `json:"projects,omitempty"`
	OldFile  *Artifact `json:"old_file,omitempty"`
	NewFile  *Artifact `json:"new_file,omitempty"`

	// Problems are the causes of NotChecked.
	Problems []Problem `json:"problems,omitempty"`
	// Notices name code that was not read or not followed in full, where that
	// cannot hide a hit. They make the impact Unknown, and change no verdict.
	Notices []Problem `json:"notices,omitempty"`
	// CodeSearched says that the repository was searched for uses, so that a
	// finding without any is known to miss it.
	CodeSearched bool `json:"code_searched"`
	// FilesSearched counts the files of the repository that the search read.
	FilesSearched int `json:"files_searched,omitempty"`
	// Used lists the resources and functions that the code calls, spelled as in
	// Finding.Group. It is not part of the JSON contract.
	Used []string `json:"-"`
	// NewestUnaffected is the highest version that breaks no line, if this one
	// breaks some. It is advice, and is not part of the JSON contract.
	NewestUnaffected string `json:"-"`
	// ReleaseNotes is nil if none were asked for, or if they have nothing to tell.
	ReleaseNotes *ReleaseNotes `json:"release_notes,omitempty"`
	// Ignored counts the findings that the repository's settings left out.
	Ignored int `json:"ignored,omitempty"`

	Files     []File     `json:"files"`
	Findings  []Finding  `json:"findings"`
	Additions []Addition `json:"additions"`
}

// Kind says how a package's declaration changed.
type Kind string

// The kinds of upgrade.
const (
	// Upgraded is any change of version, downgrades included.
	Upgraded Kind = "upgraded"
	Added    Kind = "added"
	Removed  Kind = "removed"
	// Relocked keeps its version but changes its hashes or its source.
	Relocked Kind = "relocked"
	// Skipped comes from a path, git or a workspace, not from an index.
	Skipped Kind = "skipped"
)

// Artifact identifies a wheel or an sdist well enough to fetch it again.
type Artifact struct {
	Filename string `json:"filename"`
	SHA256   string `json:"sha256"`
	// Index is an opaque ID of the configured index that served it.
	// It is empty for a file given on the command line.
	Index string `json:"index,omitempty"`
	// Folder is set for an SDK that the repository keeps, and Filename is then
	// its last part. Such an SDK is the repository's own, and has no public page.
	Folder string `json:"folder,omitempty"`
}

// Location is a place in the repository. Line counts from 1; 0 is the whole file.
type Location struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
}

// Problem is something that could not be fetched, read or understood.
type Problem struct {
	// Path and Line are set when the cause is a file of the repository.
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
	// Transient says that trying again later may help.
	Transient bool `json:"transient,omitempty"`
}

// File is one file that differs between the two releases.
type File struct {
	// Path is where the file is installed, in the new release if it has one.
	Path string `json:"path"`
	// OldPath is set when it differs from Path, as it does in dist-info.
	OldPath  string     `json:"old_path,omitempty"`
	Status   FileStatus `json:"status"`
	Added    int        `json:"added"`
	Removed  int        `json:"removed"`
	Category Category   `json:"category"`
	Binary   bool       `json:"binary,omitempty"`
	// Approximate says that the counts are right for some diff, but that a
	// smaller one may exist.
	Approximate bool `json:"approximate,omitempty"`
}

// FileStatus says which of the releases hold a file.
type FileStatus string

// The statuses of a file.
const (
	FileAdded   FileStatus = "added"
	FileRemoved FileStatus = "removed"
	FileChanged FileStatus = "changed"
)

// Category tells a reviewer whether a changed file can be skipped.
type Category string

// The categories of a changed file.
const (
	// Code is anything that could change what runs.
	Code Category = "code"
	// Docs differs only in docstrings, comments or prose.
	Docs Category = "docs"
	// Cosmetic is the same program after the generator's respellings.
	Cosmetic Category = "cosmetic"
)

// Addition is something that the new release offers and the old one did not.
type Addition struct {
	Kind   AdditionKind `json:"kind"`
	Symbol string       `json:"symbol"`
	// Group is the resource or function of the old release that gained it, if any.
	Group string `json:"group,omitempty"`
}

// AdditionKind groups additions for counting.
type AdditionKind string

// The kinds of addition.
const (
	AddedResource   AdditionKind = "resource"
	AddedFunction   AdditionKind = "function"
	AddedType       AdditionKind = "type"
	AddedProperty   AdditionKind = "property"
	AddedMethod     AdditionKind = "method"
	AddedEnumMember AdditionKind = "enum-member"
	AddedConfigKey  AdditionKind = "config-key"
)
