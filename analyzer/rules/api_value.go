package rules

import (
	"fmt"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// These rules concern programs that still run, but may mean something else.

var defaultChanged = Rule{
	ID: "default-changed", Level: report.Warning,
	Explanation: "An input, parameter or config key that is left out now gets another value, or comes from other environment variables.",
	Advice:      "Set it yourself to keep the old value.",
	Check:       checkValue(report.DefaultChanged, "default"),
}

var constantChanged = Rule{
	ID: "constant-changed", Level: report.Warning,
	Explanation: "The SDK now sends another fixed value for an input, whatever the program gives.",
	Advice:      "Check the preview for updates and replacements.",
	Check:       checkValue(report.ConstantChanged, "fixed value"),
}

var enumValueChanged = Rule{
	ID: "enum-value-changed", Level: report.Warning,
	Explanation: "An enum member keeps its name but stands for another value.",
	Advice:      "Check the preview wherever the member is used.",
	Check:       checkValue(report.ValueChanged, "value"),
}

var deprecated = Rule{
	ID: "deprecated", Level: report.Note,
	Explanation: "A resource, function, class or property is newly deprecated. It still works, and may go in a later release.",
	Advice:      "Move to its replacement before the next major version.",
	Check: func(p *Pass) {
		for change := range p.changes(report.NowDeprecated) {
			message := "is now deprecated"
			if change.Standing {
				message = "is deprecated"
			}
			if change.Deprecation != "" {
				message += ": " + oneLine(change.Deprecation)
			}
			p.reportChange(change, message, "")
		}
	},
}

// checkValue is the Check for a kind of change that has an old and a new value.
func checkValue(kind report.ChangeKind, noun string) func(*Pass) {
	return func(p *Pass) {
		for change := range p.changes(kind) {
			oldValue, newValue := oneLine(change.OldValue), oneLine(change.NewValue)
			switch {
			case oldValue == "":
				p.reportChange(change, fmt.Sprintf("now has the %s %s", noun, newValue), "")
			case newValue == "":
				p.reportChange(change, fmt.Sprintf("no longer has the %s %s", noun, oldValue), "")
			default:
				p.reportChange(change, fmt.Sprintf("changed its %s from %s to %s", noun, oldValue, newValue), "")
			}
		}
	}
}
