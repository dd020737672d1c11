package rules

import (
	"fmt"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

var coreIncompatible = Rule{
	ID: "core-incompatible", Level: report.Breaking,
	Explanation: "Importing a provider evaluates something that the pinned release of the core, pulumi, does not have, although their metadata lets the two be installed together. The import raises. For an SDK from `pulumi package add`, the same goes for what it calls to register each resource.",
	Advice:      "Move both in one pull request. Usually the core is too old: upgrade pulumi.",
	Check: func(p *Pass) {
		for change := range p.changes(report.CoreLacks) {
			p.reportChange(change, fmt.Sprintf("is not in the pinned pulumi, and %s needs it", whoNeedsCore(change)), "")
		}
		for change := range p.changes(report.CoreRefusesCall) {
			fault := "too many arguments"
			if len(change.Names) > 0 {
				fault = "no " + firstFew(change.Names)
			}
			p.reportChange(change, fmt.Sprintf("is called with %s by %s, which the pinned pulumi refuses", fault, whoNeedsCore(change)), "")
		}
	},
}

func whoNeedsCore(change *report.Change) string {
	if len(change.Places) > 0 && change.Places[0].Access == report.Declared {
		return "every resource and function of " + oneLine(change.NewValue)
	}
	return "importing " + oneLine(change.NewValue)
}
