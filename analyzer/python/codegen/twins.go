package codegen

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
)

// A stem is a type's name in the schema, such as BucketRule. The names of its
// twins add these to it. Each function of this file also takes a dotted name.
const (
	argsSuffix      = "Args"
	dictSuffix      = "Dict"
	outputSuffix    = "_output"
	awaitablePrefix = "Awaitable"
)

// ArgsName returns the input type of a stem: RuleArgs for Rule.
func ArgsName(stem string) string { return stem + argsSuffix }

// ArgsStem returns Rule for RuleArgs, and any other name as it is.
func ArgsStem(inputType string) string { return strings.TrimSuffix(inputType, argsSuffix) }

// DictName returns the TypedDict that mirrors an input type: RuleArgsDict for RuleArgs.
func DictName(inputType string) string { return inputType + dictSuffix }

// InputTypeOfDict returns RuleArgs for RuleArgsDict, and a name that does not end in Dict as it is.
func InputTypeOfDict(dict string) string { return strings.TrimSuffix(dict, dictSuffix) }

// IsArgsDict reports whether a name is like RuleArgsDict.
func IsArgsDict(name string) bool { return strings.HasSuffix(name, argsSuffix+dictSuffix) }

// AreDictTwins reports whether one name is an Args class and the other its ArgsDict, in either order.
func AreDictTwins(a, b string) bool {
	return (IsArgsDict(a) && InputTypeOfDict(a) == b) || (IsArgsDict(b) && InputTypeOfDict(b) == a)
}

// ResultName returns GetRuleResult for GetRule. Bridged providers name so a
// function's result, and also the output types inside it.
func ResultName(stem string) string { return stem + "Result" }

// OutputStems lists the stems that an output type may have, the name itself
// first. Bridged providers add Result to some, and native ones Response.
func OutputStems(outputType string) []string {
	return []string{outputType, strings.TrimSuffix(outputType, "Result"), strings.TrimSuffix(outputType, "Response")}
}

// IsOutputTwin reports whether two types, spelled as in annotations, are the
// output and input forms of one: "outputs.Rule" and "RuleArgs".
func IsOutputTwin(output, input string) bool {
	outputModule, outputName := bind.Parent(output), bind.LastPart(output)
	inputModule, inputName := bind.Parent(input), bind.LastPart(input)
	// Another package's module is imported under a longer name, such as _root_outputs.
	inOutputs := func(module string) bool { return strings.HasSuffix(module, OutputsModule) }
	return inOutputs(outputModule) && !inOutputs(inputModule) && slices.Contains(OutputStems(outputName), ArgsStem(inputName))
}

// OutputForm returns the twin of a function that takes and gives Outputs: get_rule_output for get_rule.
func OutputForm(function string) string { return function + outputSuffix }

// PlainForm returns get_rule for get_rule_output, and any other name as it is.
func PlainForm(function string) string { return strings.TrimSuffix(function, outputSuffix) }

// AwaitableName returns the subclass of a function's result that can be awaited.
func AwaitableName(result string) string { return awaitablePrefix + result }

// CutAwaitable returns GetRuleResult and true for AwaitableGetRuleResult, and any other name as it is.
func CutAwaitable(name string) (result string, isAwaitable bool) {
	return strings.CutPrefix(name, awaitablePrefix)
}

// IsStateName reports whether a name is like _BucketState, the private input
// type whose fields are the keywords of Bucket.get.
func IsStateName(name string) bool {
	return strings.HasPrefix(name, "_") && strings.HasSuffix(name, "State")
}
