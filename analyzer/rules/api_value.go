package rules

import (
	"fmt"

	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

var (
	defaultChanged = Rule{
		ID: "default-changed", Level: report.Warning,
		Explanation: "An input, parameter or config key that is left out now gets another value, or comes from other environment variables.",
		Advice:      "Set it yourself to keep the old value.",
	}
	constantChanged = Rule{
		ID: "constant-changed", Level: report.Warning,
		Explanation: "The SDK now sends another fixed value for an input, whatever the program gives.",
		Advice:      "Check the preview for updates and replacements.",
	}
	enumValueChanged = Rule{
		ID: "enum-value-changed", Level: report.Warning,
		Explanation: "An enum member keeps its name but stands for another value.",
		Advice:      "Check the preview wherever the member is used.",
	}
	nowDeprecated = Rule{
		ID: "deprecated", Level: report.Note,
		Explanation: "A resource, function, class or property is newly deprecated. It still works, and may go in a later release.",
		Advice:      "Move to its replacement before the next major version.",
	}
)

func describeValue(change *report.Change) report.Finding {
	if change.Kind == report.NowDeprecated {
		message := "is now deprecated"
		if change.Deprecation != sdk.UnexplainedDeprecation {
			message += ": " + quoteRelease(change.Deprecation)
		}
		return nowDeprecated.changeFinding(change, message)
	}
	old, next := quoteRelease(change.OldValue), quoteRelease(change.NewValue)
	rule, noun := defaultChanged, "default"
	switch change.Kind {
	case report.ConstantChanged:
		rule, noun = constantChanged, "fixed value"
	case report.ValueChanged:
		rule, noun = enumValueChanged, "value"
	}
	switch {
	case old == "":
		return rule.changeFinding(change, fmt.Sprintf("now has the %s %s", noun, next))
	case next == "":
		return rule.changeFinding(change, fmt.Sprintf("no longer has the %s %s", noun, old))
	default:
		return rule.changeFinding(change, fmt.Sprintf("changed its %s from %s to %s", noun, old, next))
	}
}
