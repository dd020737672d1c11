package rules

import (
	"fmt"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// These rules concern a new release that is broken in itself.

var syntaxError = Rule{
	ID: "syntax-error", Level: report.Critical,
	Explanation: "A module of the new release is not valid Python, and was before or is new. Importing it, or a package that imports it, raises SyntaxError.",
	Advice:      "Skip this release and tell its maintainers. What the file defines was not compared.",
	Check: func(p *Pass) {
		for change := range p.changes(report.Unparsable) {
			p.reportChange(change, fmt.Sprintf("does not parse, at line %d: %s", change.Origin.NewLine, oneLine(change.NewValue)), "")
		}
	},
}

var importUnresolved = Rule{
	ID: "import-unresolved", Level: report.Critical,
	Explanation: "The new release needs a module or name of its own that it does not contain: in an import that no try guards, in __all__, in a call of the generator's helpers, or in an annotation that Pulumi evaluates.",
	Advice:      "Skip this release and tell its maintainers.",
	Check: func(p *Pass) {
		for change := range p.changes(report.Unresolved) {
			message := fmt.Sprintf("needs %s, which the release does not provide", oneLine(change.NewValue))
			if len(change.Also) > 0 {
				message += "; also needed by " + firstFew(change.Also)
			}
			p.reportChange(change, message, "")
		}
	},
}

var getFails = Rule{
	ID: "get-fails", Level: report.Breaking,
	Explanation: "Every call of a resource's get now raises TypeError, because the constructor checks its inputs even when it only reads an existing resource. Passing them to get does not help. SDKs that were generated in October 2023 have this fault.",
	Advice:      "If the program calls get, skip to a later release.",
	Check: func(p *Pass) {
		for change := range p.changes(report.GetFails) {
			message := "now always raises TypeError"
			if len(change.Names) > 0 {
				message += ", as the constructor demands " + firstFew(change.Names)
			}
			p.reportChange(change, message, "")
		}
	},
}
