package report

// RuleID names a rule, such as "property-removed".
type RuleID string

// Finding is one cause for concern, however many twins in the SDK repeat it.
//
// Message and Fix are plain text, and may quote a release: whoever shows them
// must escape them.
type Finding struct {
	Rule  RuleID `json:"rule"`
	Level Level  `json:"level"`
	// Symbol is spelled as a Python user writes it, without the root package.
	// For a finding about a file it is the file's path; about a dependency, its
	// name; about the release as a whole, the package's name.
	Symbol string `json:"symbol"`
	// Message completes a sentence that starts with the symbol.
	Message string `json:"message"`
	// Fix says what to write instead, when the releases give evidence for it.
	Fix string `json:"fix,omitempty"`
	// Group is the resource or function that the symbol is reached through.
	Group string `json:"group,omitempty"`
	// Also lists the types that went away with the symbol, and have no finding of their own.
	Also []string `json:"also,omitempty"`
	// Origin is the change in the release that caused the finding.
	Origin Origin `json:"origin,omitzero"`
	Uses   []Use  `json:"uses"`

	// Targets tell the usage resolver what to look for. They are not part of
	// the JSON contract.
	Targets []Target `json:"-"`
}

// Level is how much a finding matters.
type Level string

// The levels, worst first.
const (
	Critical Level = "critical"
	Breaking Level = "breaking"
	Warning  Level = "warning"
	Note     Level = "note"
)

// Levels lists every level, worst first.
var Levels = []Level{Critical, Breaking, Warning, Note}

// Origin is a place in the releases. Path is a File's Path, and a line is 0 on
// a side that has nothing to point at.
type Origin struct {
	Path    string `json:"path"`
	OldLine int    `json:"old_line,omitempty"`
	NewLine int    `json:"new_line,omitempty"`
}
