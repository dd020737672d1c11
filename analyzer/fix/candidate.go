package fix

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/release/successor"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

// candidate is a fix that has not been judged yet.
type candidate struct {
	// uses are those that it mends. A name in an annotation that is never evaluated has none.
	uses    []*report.Use
	edits   []report.Edit
	actions []action
	// checks say what a person should make sure of. With none it is safe.
	checks []string

	// path and reach are the code whose new hits are its doing: its call, or its keyword with the value.
	path  string
	reach span
	// replaced is the class or function for which it names another.
	replaced sdk.Symbol

	// gives is the input that it adds to holder, a call or a dict, by renaming or moving others.
	gives  string
	holder span
	// movesIntoBlock says that its edits also cover the neighbours of its use.
	movesIntoBlock bool

	// move is set if it takes a mention away from its import.
	move *move
	// drops are the names of an import that it deletes. It is made only once nothing needs them.
	drops []*binding
	// follows is a candidate without which it is not made.
	follows *candidate

	isWithdrawn bool
}

func (c *candidate) isSafe() bool { return len(c.checks) == 0 }

// check adds something to make sure of. Empty text adds nothing.
func (c *candidate) check(text string) {
	if text != "" && !slices.Contains(c.checks, text) {
		c.checks = append(c.checks, text)
	}
}

// give notes the input that an entry becomes.
func (c *candidate) give(file *source, e entry, input string) {
	c.gives = input
	if e.holder != nil {
		c.holder = file.span(e.holder)
	}
}

// absorb takes in the candidate for a hit that this one brought.
func (c *candidate) absorb(other *candidate) {
	c.edits = append(c.edits, other.edits...)
	for _, action := range other.actions {
		if !slices.Contains(c.actions, action) {
			c.actions = append(c.actions, action)
		}
	}
	for _, text := range other.checks {
		c.check(text)
	}
}

// wholeAction joins all that the candidate does.
func (c *candidate) wholeAction() action {
	whole := c.actions[0]
	for _, further := range c.actions[1:] {
		whole = whole.with(", and " + uncapitalized(further.text))
	}
	return whole
}

// asFix words the candidate, given all its edits.
func (c *candidate) asFix(edits []report.Edit, original func(path string) []byte) *report.Fix {
	fix := &report.Fix{Safety: report.Safe, Action: c.wholeAction().text, Edits: sortEdits(edits), Originals: map[string][]byte{}}
	fix.Message = fix.Action
	if !c.isSafe() {
		fix.Safety, fix.Message = report.Unsafe, fix.Action+". "+strings.Join(c.checks, " ")
	}
	for _, edit := range fix.Edits {
		fix.Originals[edit.Path] = original(edit.Path)
	}
	return fix
}

// action is something to do, in words.
type action struct {
	text string
	// newName and oldName are set if it is only to write the one for the other.
	newName, oldName string
}

func writeFor(newName, oldName string) action {
	return action{"Write " + rules.Code(newName) + " for " + rules.Code(oldName), newName, oldName}
}

// with adds to what is to be done. Empty text adds nothing.
func (a action) with(more string) action {
	if more == "" {
		return a
	}
	return action{text: a.text + more}
}

// checksOfDoubts has no entry for the zero Doubt.
var checksOfDoubts = map[successor.Doubt]string{
	successor.OnlyByName:    "Check that it means the same, since no notice says so.",
	successor.OtherMeaning:  "Check that it takes the same value, since the docs describe it in other words.",
	successor.Opposite:      "Check the setting in the preview, since the new flag means the reverse.",
	successor.OtherResource: "Check the preview: it has an alias for the old resource, but its inputs and defaults may differ.",
	successor.NoAlias:       "It has no alias for the old resource: import it or add one, or Pulumi deletes the old one and creates it anew.",
	successor.OtherFunction: "Check that it looks up the same thing.",
	successor.OtherValue:    "Check the preview, since its value is spelled differently.",
}

// The checks that come from the program, and not from the releases.
const (
	checkIgnored       = "Check that the preview shows no change: the old release said that it had no effect."
	checkOldDefault    = "Check it against what is deployed: it is the default that the old docs give."
	checkNeverNone     = "Check that the value is never None or already a list."
	checkNeverEmpty    = "Check that the list always has one item."
	checkOtherReaders  = "Check that nothing else reads the old key."
	checkUnseenInputs  = "Check the inputs that are passed with `**`, since it does not take all the old ones."
	checkInputTypes    = "Check the inputs' values, since some now have another type."
	checkOtherProjects = "Upgrade the other projects that import this file too, since it will no longer run on the old release."
	checkWithOthers    = "It goes with the unsafe fixes of this file."
)
