package report

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
)

// RuleID names a rule, such as "property-removed".
type RuleID string

// Finding is one cause for concern, however many twins in the SDK repeat it.
//
// Message, Action and Fix are plain text, and may quote a release: whoever shows them
// must escape them.
type Finding struct {
	ID    FindingID `json:"id"`
	Rule  RuleID    `json:"rule"`
	Level Level     `json:"level"`
	// Symbol is spelled as a Python user writes it, without the root package.
	// For a finding about a file it is the file's path; about a dependency, its
	// name; about the release as a whole, the package's name.
	Symbol string `json:"symbol"`
	// Message completes a sentence that starts with the symbol.
	Message string `json:"message"`
	// Action is what to do on a line that the finding touches: an imperative with
	// no full stop and with names in backticks, such as "Remove `vpc=`".
	Action string `json:"action,omitempty"`
	// Fix says what to write instead, when the releases give evidence for it.
	Fix string `json:"fix,omitempty"`
	// Group is the resource or function that the symbol is reached through.
	Group string `json:"group,omitempty"`
	// Also lists the types that went away with the symbol, and have no finding of their own.
	Also []string `json:"also,omitempty"`
	// Origin is the change in the release that caused the finding.
	Origin Origin `json:"origin,omitzero"`
	Uses   []Use  `json:"uses"`

	// Change is the difference between the APIs that the finding words. It is
	// nil for a finding about a release's files or its listing, and is not part
	// of the JSON contract.
	Change *Change `json:"-"`
}

// FindingID tells a finding from the others of its package. It is made from
// facts and never from wording, so it is the same in every version of
// wheelwatch, and for every pair of releases that has the same change.
type FindingID string

// NewFinding starts a finding that is not about the API. The caller words it.
//
// The facts are whatever, besides the rule and the symbol, tells this finding
// from one that a reviewer would have to judge afresh: the call that was found,
// the file's hash, the address. An acceptance lasts for as long as they are equal.
func NewFinding(rule RuleID, level Level, symbol string, facts ...string) Finding {
	// %q keeps ("ab", "c") apart from ("a", "bc"). The ID is long enough that
	// the author of a release cannot craft a finding to match an accepted one.
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", rule, symbol, facts))
	return Finding{ID: FindingID(hex.EncodeToString(sum[:16])), Rule: rule, Level: level, Symbol: symbol}
}

// NewChangeFinding starts the finding for a change. The caller words it.
func NewChangeFinding(rule RuleID, level Level, change *Change) Finding {
	finding := NewFinding(rule, level, change.Symbol, change.identifyingFacts()...)
	finding.Change, finding.Group, finding.Origin = change, change.Group, change.Origin
	if change.Kind != Unresolved { // whose Also lists files, not types
		finding.Also = change.Also
	}
	return finding
}

// identifyingFacts leaves out lines, which move from release to release, and
// advice such as the successor, which improves without the change being another.
func (c *Change) identifyingFacts() []string {
	facts := []string{c.Kind.String(), strconv.Itoa(int(c.Sides))}
	switch c.Kind {
	case Unparsable: // its NewValue is our own wording
		return append(facts, strconv.Itoa(c.Origin.NewLine))
	case Retyped:
		return append(facts, c.OldType.String(), c.NewType.String())
	default:
		return append(append(facts, c.OldValue, c.NewValue), c.Names...)
	}
}

// HasPlaces reports whether a line of a program could meet the finding's change.
func (f Finding) HasPlaces() bool { return f.Change != nil && len(f.Change.Places) > 0 }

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
