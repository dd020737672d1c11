package rules

import (
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// These rules concern which arguments a call must give, and how.

var inputNowRequired = Rule{
	ID: "input-now-required", Level: report.Breaking,
	Explanation: "An input, parameter or nested field must now be given. A call without it raises TypeError, and a dict without it is left for the provider to reject.",
	Advice:      "Set it wherever it is left out.",
	Check: func(p *Pass) {
		for change := range p.changes(report.NowRequired) {
			p.reportChange(change, describeRequired(change), "")
		}
	},
}

var echoFieldNowRequired = Rule{
	ID: "echo-field-now-required", Level: report.Note,
	Explanation: "A Get…Args type that mirrors part of a lookup's result has a new required field. Programs rarely build such a type.",
	Advice:      "Set the field if you build the type yourself.",
	Check: func(p *Pass) {
		for change := range p.changes(report.EchoNowRequired) {
			p.reportChange(change, describeRequired(change)+", on a type that echoes a lookup's result", "")
		}
	},
}

var parameterRestricted = Rule{
	ID: "parameter-restricted", Level: report.Breaking,
	Explanation: "A parameter became keyword-only or positional-only. Giving it the other way raises TypeError.",
	Advice:      "Give the argument in the way that remains.",
	Check: func(p *Pass) {
		for change := range p.changes(report.NowKeywordOnly) {
			p.reportChange(change, "can now be given only by keyword", "")
		}
		for change := range p.changes(report.NowPositionalOnly) {
			p.reportChange(change, "can now be given only by position", "")
		}
	},
}

var parametersShifted = Rule{
	ID: "parameters-shifted", Level: report.Note,
	Explanation: "A function's parameters changed places, so an argument given by position now binds to another one, and nothing raises.",
	Advice:      "Give the arguments by keyword.",
	Check: func(p *Pass) {
		for change := range p.changes(report.Shifted) {
			p.reportChange(change, "now takes "+firstFew(change.Names)+" at another position", "")
		}
	},
}

func describeRequired(change *report.Change) string {
	if change.IsNewMember {
		return "is new and required"
	}
	return "is now required"
}
