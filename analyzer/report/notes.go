package report

// ReleaseNotes is what a provider's authors wrote that concerns the repository.
// It is untrusted text, and changes neither a verdict nor an impact.
type ReleaseNotes struct {
	// Notes come gravest first.
	Notes []ReleaseNote `json:"notes,omitempty"`
	// Guides are the https addresses that the notes give for a major's upgrade guide.
	Guides []string `json:"guides,omitempty"`
	// Unread says why some or all of the notes could not be read.
	Unread string `json:"unread,omitempty"`
}

// ReleaseNote is one note about one resource or function that the repository uses.
type ReleaseNote struct {
	// Symbol is spelled as in Finding.Group.
	Symbol string   `json:"symbol"`
	Kind   NoteKind `json:"kind"`
	Text   string   `json:"text"`
	// Source is the repository, as "owner/name", of whose Version this was written.
	Source  string `json:"source"`
	Version string `json:"version"`
	URL     string `json:"url"`
	// Lines declare the resource, or call the function.
	Lines []Location `json:"lines"`
}

// NoteKind is what a note's authors list it as.
type NoteKind string

// The kinds of note.
const (
	BreakingNote    NoteKind = "breaking"
	GeneralNote     NoteKind = "note"
	DeprecationNote NoteKind = "deprecation"
)

// NoteKinds lists every kind, gravest first.
var NoteKinds = []NoteKind{BreakingNote, GeneralNote, DeprecationNote}

// UsedSymbol is a resource or function that a program uses, and where.
type UsedSymbol struct {
	// Symbol is spelled as in Finding.Group, such as "s3.Bucket".
	Symbol string
	// Token is the provider's name for it, such as "aws:s3/bucket:Bucket".
	Token string
	Lines []Location
}
