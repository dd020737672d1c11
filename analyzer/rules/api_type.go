package rules

import (
	"fmt"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// These rules concern the type of a value that a program gives or reads.

var typeChanged = Rule{
	ID: "type-changed", Level: report.Breaking,
	Explanation: "An input no longer takes all that it took, or an output may give what it never gave. That includes a list that is now one value, and the reverse.",
	Advice:      "Convert the values that you give and read.",
	Check: func(p *Pass) {
		for change := range p.changes(report.Retyped) {
			oldType, newType := spellTypes(change)
			if change.Subject == report.Function {
				p.reportChange(change, fmt.Sprintf("now returns %s, not %s", newType, oldType), "")
				continue
			}
			message := fmt.Sprintf("changed type from %s to %s", oldType, newType)
			if sides := change.Sides &^ report.State; sides == report.Input || sides == report.Output {
				message += " as " + roles(change)
			}
			p.reportChange(change, message+lostWith(change), retypedFix(change))
		}
		for change := range p.changes(report.NowMethod) {
			p.reportChange(change, "is now a method", "")
		}
		for change := range p.changes(report.NowAttribute) {
			p.reportChange(change, "is now an attribute", "")
		}
	},
}

var outputNowOptional = Rule{
	ID: "output-now-optional", Level: report.Note,
	Explanation: "An output that always had a value may now be None.",
	Advice:      "Handle None where you read it.",
	Check: func(p *Pass) {
		for change := range p.changes(report.NowOptional) {
			p.reportChange(change, "may now be None", "")
		}
	},
}

// spellTypes writes Output[…] only where one of the types has it and the other does not.
func spellTypes(change *report.Change) (oldText, newText string) {
	oldType, newType := change.OldType, change.NewType
	oldText, newText = oneLine(oldType.String()), oneLine(newType.String())
	switch {
	case oldType.Output && !newType.Output:
		oldText = "Output[" + oldText + "]"
	case newType.Output && !oldType.Output:
		newText = "Output[" + newText + "]"
	}
	return oldText, newText
}
