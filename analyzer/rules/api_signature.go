package rules

import (
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

var (
	inputNowRequired = Rule{
		ID: "input-now-required", Level: report.Breaking,
		Explanation: "An input, parameter or nested field must now be given. A call without it raises TypeError, and a dict without it is left for the provider to reject.",
		Advice:      "Set it wherever it is left out.",
	}
	echoFieldNowRequired = Rule{
		ID: "echo-field-now-required", Level: report.Note,
		Explanation: "A Get…Args type that mirrors part of a lookup's result has a new required field. Programs rarely build such a type.",
		Advice:      "Set the field if you build the type yourself.",
	}
	parameterRestricted = Rule{
		ID: "parameter-restricted", Level: report.Breaking,
		Explanation: "A parameter became keyword-only or positional-only. Giving it the other way raises TypeError.",
		Advice:      "Give the argument in the way that remains.",
	}
	parametersShifted = Rule{
		ID: "parameters-shifted", Level: report.Note,
		Explanation: "A function's parameters changed places, so an argument given by position now binds to another one, and nothing raises.",
		Advice:      "Give the arguments by keyword.",
	}
)

func describeSignature(change *report.Change) report.Finding {
	switch change.Kind {
	case report.NowKeywordOnly:
		return parameterRestricted.changeFinding(change, "can now be given only by keyword")
	case report.NowPositionalOnly:
		return parameterRestricted.changeFinding(change, "can now be given only by position")
	case report.Shifted:
		return parametersShifted.changeFinding(change, "now takes "+firstFew(change.Names)+" at another position")
	}
	message := "is new and required"
	if !change.IsNewMember {
		message = "is now required"
	}
	if change.Kind == report.EchoNowRequired {
		return echoFieldNowRequired.changeFinding(change, message+", on a type that echoes a lookup's result")
	}
	return inputNowRequired.changeFinding(change, message)
}
