package rules

import (
	"fmt"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

var (
	moduleRemoved = Rule{
		ID: "module-removed", Level: report.Breaking,
		Explanation: "A public module or package is gone, with all that it held. Importing or naming it raises.",
		Advice:      "Find where its contents went in the provider's upgrade guide, or stay on the old release.",
	}
	resourceRemoved = Rule{
		ID: "resource-removed", Level: report.Breaking,
		Explanation: "A resource class is gone, with its Args class and the types that only it used. Naming it raises.",
		Advice:      "Move to its successor. Without an alias or an import, Pulumi deletes the old resource and creates the new one.",
	}
	functionRemoved = Rule{
		ID: "function-removed", Level: report.Breaking,
		Explanation: "A function is gone, with its _output form and its result class. Naming it raises.",
		Advice:      "Call its replacement, or stay on the old release.",
	}
	methodRemoved = Rule{
		ID: "method-removed", Level: report.Breaking,
		Explanation: "A class no longer defines or inherits a public method. Calling it raises AttributeError.",
		Advice:      "Call its replacement, or stay on the old release.",
	}
	classRemoved = Rule{
		ID: "class-removed", Level: report.Breaking,
		Explanation: "A class or enum is gone, or has another name. Code that names it raises; code that writes a dict in its place is not affected.",
		Advice:      "Use the new name, or write the value as a dict.",
	}
	variableRemoved = Rule{
		ID: "variable-removed", Level: report.Breaking,
		Explanation: "A module no longer has a public variable, or no longer re-exports another library's name. Naming it raises.",
		Advice:      "Use its replacement, or define the value yourself.",
	}
	enumMemberRemoved = Rule{
		ID: "enum-member-removed", Level: report.Breaking,
		Explanation: "An enum lost a member. Naming it raises AttributeError.",
		Advice:      "Use another member, or the plain value where the input takes one.",
	}
	configKeyRemoved = Rule{
		ID: "config-key-removed", Level: report.Breaking,
		Explanation: "The provider no longer has a config key. Reading it raises, and a stack that sets it no longer configures anything.",
		Advice:      "Remove the key from each Pulumi.<stack>.yaml, or set its replacement.",
	}
	propertyRemoved = Rule{
		ID: "property-removed", Level: report.Breaking,
		Explanation: "An input or output of a resource, function or nested type is gone. A keyword raises TypeError, reading it raises AttributeError, and a dict key is sent on without meaning anything.",
		Advice:      "Stop setting and reading it. The provider's changelog may name a replacement.",
	}
	parameterRemoved = Rule{
		ID: "parameter-removed", Level: report.Breaking,
		Explanation: "A method, or a hand-written function or constructor, lost a parameter. Passing it raises TypeError.",
		Advice:      "Stop passing it, or use its new name.",
	}
	attributeRemoved = Rule{
		ID: "attribute-removed", Level: report.Breaking,
		Explanation: "A hand-written class no longer defines or inherits a public attribute. Reading it raises AttributeError.",
		Advice:      "Stop reading it, or use its new name.",
	}
	keyRespelled = Rule{
		ID: "key-respelled", Level: report.Breaking,
		Explanation: "A config key or nested field keeps its Python name, but the provider spells it differently. A stack file or a camelCase dict that has the old spelling no longer sets it.",
		Advice:      "Write the key in its new spelling.",
	}
)

func describeRespelling(change *report.Change) report.Finding {
	where := "as a camelCase dict key"
	if change.Subject == report.ConfigKey {
		where = "in stack files"
	}
	old, next := quoteRelease(change.OldValue), quoteRelease(change.NewValue)
	return keyRespelled.changeFinding(change, fmt.Sprintf("is now spelled %s, not %s, %s", next, old, where))
}

func describeRemoval(change *report.Change) report.Finding {
	rule, message := removalRule(change)
	finding := rule.changeFinding(change, message+lostWith(change))
	finding.Fix = removalFix(change)
	return finding
}

// lostWith ends a message with what the change took away besides.
func lostWith(change *report.Change) string {
	switch {
	case len(change.Also) == 0:
		return ""
	case change.Subject == report.Module:
		return ", with " + firstFew(lastNames(change.Also))
	case len(change.Also) == 1:
		return "; one type went with it"
	default:
		return fmt.Sprintf("; %d types went with it", len(change.Also))
	}
}

func lastNames(symbols []string) []string {
	names := make([]string, len(symbols))
	for i, symbol := range symbols {
		names[i] = symbol[strings.LastIndexByte(symbol, '.')+1:]
	}
	return names
}

// removedWhole holds the rules for subjects that have no sides.
var removedWhole = map[report.Subject]Rule{
	report.Module: moduleRemoved, report.Resource: resourceRemoved, report.Function: functionRemoved,
	report.Method: methodRemoved, report.Class: classRemoved, report.Variable: variableRemoved,
	report.EnumMember: enumMemberRemoved,
}

func removalRule(change *report.Change) (Rule, string) {
	if change.NameReused {
		return classRemoved, "now names another class"
	}
	if rule, isWhole := removedWhole[change.Subject]; isWhole {
		return rule, "was removed"
	}
	if change.Subject == report.ConfigKey {
		return configKeyRemoved, "is no longer a config key"
	}
	message := "is no longer " + strings.Join(roles(change), " or ")
	switch {
	case change.Subject != report.PlainMember:
		return propertyRemoved, message
	case change.Sides&report.Input != 0:
		return parameterRemoved, message
	default:
		return attributeRemoved, message
	}
}

// roles names the sides on which a member changed, as in "an input".
func roles(change *report.Change) []string {
	input, output := "an input", "an output"
	switch change.Subject {
	case report.FunctionProperty:
		input, output = "a parameter", "a field of the result"
	case report.PlainMember:
		input, output = "a parameter", "an attribute"
	}
	switch change.Sides &^ report.State {
	case report.Input:
		return []string{input}
	case report.Output:
		return []string{output}
	case report.Input | report.Output:
		return []string{input, output}
	default:
		return []string{"a keyword of get"}
	}
}

func removalFix(change *report.Change) string {
	var parts []string
	if change.Successor != nil {
		parts = append(parts, successorFix(change))
	}
	if change.Deprecation != "" && change.Deprecation != sdk.UnexplainedDeprecation {
		parts = append(parts, "the old release said: "+quoteRelease(change.Deprecation))
	}
	return strings.Join(parts, "; ")
}

func successorFix(change *report.Change) string {
	name := change.Successor.Symbol
	switch change.Successor.Evidence {
	case report.Alias:
		if change.Subject == report.Module {
			return fmt.Sprintf("use %s, which has aliases for most of its resources", name)
		}
		return fmt.Sprintf("use %s, which has an alias for it", name)
	case report.SamePlace:
		return fmt.Sprintf("use %s, which took its place", name)
	case report.Moved:
		if change.Subject == report.Module {
			return "import its names from " + name
		}
	case report.RelatedName:
		return fmt.Sprintf("perhaps replaced by %s, which is new and has the same type", name)
	case report.SimilarName:
		if flip := listFlip(change.OldType, change.Successor.Type); flip != "" {
			return fmt.Sprintf("use %s, which is %s", name, flip)
		}
		return "likely renamed to " + name
	}
	return "use " + name
}
