package rules

import (
	"fmt"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// These rules concern a name that the new release no longer has.

var moduleRemoved = Rule{
	ID: "module-removed", Level: report.Breaking,
	Explanation: "A public module or package is gone, with all that it held. Importing or naming it raises.",
	Advice:      "Find where its contents went in the provider's upgrade guide, or stay on the old release.",
	Check:       checkRemoved(report.Module),
}

var resourceRemoved = Rule{
	ID: "resource-removed", Level: report.Breaking,
	Explanation: "A resource class is gone, with its Args class and the types that only it used. Naming it raises.",
	Advice:      "Move to its successor. Without an alias or an import, Pulumi deletes the old resource and creates the new one.",
	Check:       checkRemoved(report.Resource),
}

var functionRemoved = Rule{
	ID: "function-removed", Level: report.Breaking,
	Explanation: "A function is gone, with its _output form and its result class. Naming it raises.",
	Advice:      "Call its replacement, or stay on the old release.",
	Check:       checkRemoved(report.Function),
}

var methodRemoved = Rule{
	ID: "method-removed", Level: report.Breaking,
	Explanation: "A class no longer defines or inherits a public method. Calling it raises AttributeError.",
	Advice:      "Call its replacement, or stay on the old release.",
	Check:       checkRemoved(report.Method),
}

var classRemoved = Rule{
	ID: "class-removed", Level: report.Breaking,
	Explanation: "A class or enum is gone, or has another name. Code that names it raises; code that writes a dict in its place is not affected.",
	Advice:      "Use the new name, or write the value as a dict.",
	Check: func(p *Pass) {
		for change := range p.changes(report.Gone) {
			switch {
			case change.NameReused:
				reportRemoval(p, change, "now names another class")
			case change.Subject == report.Class:
				reportRemoval(p, change, "was removed")
			}
		}
	},
}

var variableRemoved = Rule{
	ID: "variable-removed", Level: report.Breaking,
	Explanation: "A module no longer has a public variable, or no longer re-exports another library's name. Naming it raises.",
	Advice:      "Use its replacement, or define the value yourself.",
	Check:       checkRemoved(report.Variable),
}

var enumMemberRemoved = Rule{
	ID: "enum-member-removed", Level: report.Breaking,
	Explanation: "An enum lost a member. Naming it raises AttributeError.",
	Advice:      "Use another member, or the plain value where the input takes one.",
	Check:       checkRemoved(report.EnumMember),
}

var configKeyRemoved = Rule{
	ID: "config-key-removed", Level: report.Breaking,
	Explanation: "The provider no longer has a config key. Reading it raises. A stack that still sets it fails its preview if the provider is bridged from Terraform, and otherwise may set nothing.",
	Advice:      "Remove the key from each Pulumi.<stack>.yaml, or set its replacement.",
	Check: func(p *Pass) {
		for change := range p.changes(report.Gone, report.ConfigKey) {
			reportRemoval(p, change, "is no longer a config key")
		}
	},
}

var propertyRemoved = Rule{
	ID: "property-removed", Level: report.Breaking,
	Explanation: "An input or output of a resource, function or nested type is gone. A keyword raises TypeError, and a dict key is sent on without meaning anything. Reading it raises AttributeError, or gives None if the resource still takes it as an input.",
	Advice:      "Stop setting and reading it. The provider's changelog may name a replacement.",
	Check: func(p *Pass) {
		for change := range p.changes(report.Gone, report.ResourceProperty, report.FunctionProperty, report.TypeField) {
			reportRemoval(p, change, "is no longer "+roles(change))
		}
	},
}

var parameterRemoved = Rule{
	ID: "parameter-removed", Level: report.Breaking,
	Explanation: "A method, or a hand-written function or constructor, lost a parameter. Passing it raises TypeError.",
	Advice:      "Stop passing it, or use its new name.",
	Check: func(p *Pass) {
		for change := range p.changes(report.Gone, report.PlainMember) {
			if change.Sides&report.Input != 0 {
				reportRemoval(p, change, "is no longer "+roles(change))
			}
		}
	},
}

var attributeRemoved = Rule{
	ID: "attribute-removed", Level: report.Breaking,
	Explanation: "A hand-written class no longer defines or inherits a public attribute. Reading it raises AttributeError.",
	Advice:      "Stop reading it, or use its new name.",
	Check: func(p *Pass) {
		for change := range p.changes(report.Gone, report.PlainMember) {
			// One that was a parameter too is left to parameter-removed.
			if change.Sides&report.Input == 0 {
				reportRemoval(p, change, "is no longer "+roles(change))
			}
		}
	},
}

var keyRespelled = Rule{
	ID: "key-respelled", Level: report.Breaking,
	Explanation: "A config key or nested field keeps its Python name, but the provider spells it differently. A camelCase dict that has the old spelling no longer sets it. Nor does a stack file, whose preview then fails if the provider is bridged from Terraform.",
	Advice:      "Write the key in its new spelling.",
	Check: func(p *Pass) {
		for change := range p.changes(report.WireNameChanged) {
			where := "as a camelCase dict key"
			if change.Subject == report.ConfigKey {
				where = "in stack files"
			}
			p.reportChange(change, fmt.Sprintf("is now spelled %s, not %s, %s", oneLine(change.NewValue), oneLine(change.OldValue), where), "")
		}
	},
}

// checkRemoved is the Check for a subject that is gone as a whole.
func checkRemoved(subject report.Subject) func(*Pass) {
	return func(p *Pass) {
		for change := range p.changes(report.Gone, subject) {
			if !change.NameReused { // class-removed has that
				reportRemoval(p, change, "was removed")
			}
		}
	}
}

func reportRemoval(p *Pass, change *report.Change, message string) {
	p.reportChange(change, message+lostWith(change), removalFix(change))
}

// lostWith ends a message with what the change took away besides.
func lostWith(change *report.Change) string {
	switch {
	case len(change.Also) == 0:
		return ""
	case change.Subject == report.Module:
		names := make([]string, len(change.Also))
		for i, symbol := range change.Also {
			names[i] = bind.LastPart(symbol)
		}
		return ", with " + firstFew(names)
	case len(change.Also) == 1:
		return "; one type went with it"
	default:
		return fmt.Sprintf("; %d types went with it", len(change.Also))
	}
}

// roles names the sides on which a member changed, as in "an input or an output".
func roles(change *report.Change) string {
	input, output := "an input", "an output"
	switch change.Subject {
	case report.FunctionProperty:
		input, output = "a parameter", "a field of the result"
	case report.PlainMember:
		input, output = "a parameter", "an attribute"
	}
	switch change.Sides &^ report.State {
	case report.Input:
		return input
	case report.Output:
		return output
	case report.Input | report.Output:
		return input + " or " + output
	default:
		return "a keyword of get"
	}
}
