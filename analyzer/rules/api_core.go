package rules

import (
	"fmt"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

var coreIncompatible = Rule{
	ID: "core-incompatible", Level: report.Breaking,
	Explanation: "Importing a provider evaluates something that the pinned release of the core, pulumi, does not have, although their metadata lets the two be installed together. The import raises.",
	Advice:      "Move both in one pull request. Usually the core is too old: upgrade pulumi.",
	Check: func(p *Pass) {
		for change := range p.changes(report.CoreLacks) {
			p.reportChange(change, fmt.Sprintf("is not in the pinned pulumi, and importing %s needs it", oneLine(change.NewValue)), "")
		}
		for change := range p.changes(report.CoreRefusesCall) {
			fault := "too many arguments"
			if len(change.Names) > 0 {
				fault = "no " + firstFew(change.Names)
			}
			p.reportChange(change, fmt.Sprintf("is called with %s for the pinned pulumi when %s is imported", fault, oneLine(change.NewValue)), "")
		}
	},
}
