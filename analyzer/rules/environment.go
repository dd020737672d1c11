package rules

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/pytype"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// These rules concern the packages that are installed together.

var pinsConflict = Rule{
	ID: "pins-conflict", Level: report.Breaking,
	Explanation: "Two requirements of one environment allow no version of a package in common, so the installer refuses them.",
	Advice:      "Move the two packages together, or keep the old version until the other allows the new one.",
	Check: func(p *Pass) {
		for _, conflict := range p.Conflicts {
			first, second := conflict.First, conflict.Second
			var uses []report.Use
			for _, line := range report.SortedLocations(slices.Concat(first.DeclaredIn, second.DeclaredIn)) {
				uses = append(uses, report.Use{Path: line.Path, Line: line.Line, Effect: report.Fails, Outcome: "cannot be installed"})
			}
			p.keep(found{
				symbol:   conflict.Package,
				message:  "has no version that suits both: " + describeDemand(first) + ", and " + describeDemand(second),
				action:   "Choose versions that agree on " + Code(conflict.Package),
				identity: []string{first.By, first.ByVersion, first.Range, second.By, second.ByVersion, second.Range},
				uses:     uses,
			})
		}
	},
}

// providerRemoved is about the code and not a release, so its uses alone decide the verdict.
var providerRemoved = Rule{
	ID: "provider-removed", Level: report.Note,
	Explanation: "The dependency files no longer install a provider that the code still imports.",
	Advice:      "Keep the provider, or remove the code that uses it.",
	Check: func(p *Pass) {
		for _, root := range p.UninstalledRoots {
			imported := report.Place{Owner: pytype.Ref{Module: root}, Access: report.Named, Kind: report.Uninstalled}
			change := &report.Change{Kind: report.Uninstalled, Subject: report.Module, Symbol: root, Places: []report.Place{imported}}
			p.reportChange(change, "is no longer installed", "")
		}
	},
}

func describeDemand(demand Demand) string {
	if demand.By == "" {
		return "this repository asks for " + clipped(demand.Range)
	}
	return clipped(demand.By+" "+demand.ByVersion) + " needs " + clipped(demand.Range)
}
