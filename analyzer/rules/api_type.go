package rules

import (
	"fmt"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/apidiff"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

var (
	typeChanged = Rule{
		ID: "type-changed", Level: report.Breaking,
		Explanation: "An input no longer takes all that it took, or an output may give what it never gave. That includes a list that is now one value, and the reverse.",
		Advice:      "Convert the values that you give and read.",
	}
	outputNowOptional = Rule{
		ID: "output-now-optional", Level: report.Note,
		Explanation: "An output that always had a value may now be None.",
		Advice:      "Handle None where you read it.",
	}
)

func describeType(change *apidiff.Change) report.Finding {
	switch change.Kind {
	case apidiff.NowOptional:
		return outputNowOptional.finding(change.Symbol, "may now be None")
	case apidiff.Reshaped:
		return typeChanged.finding(change.Symbol, "is now "+change.New[0])
	}
	old, next := quoteRelease(change.OldType.String()), quoteRelease(change.NewType.String())
	if change.OldType.Output != change.NewType.Output {
		old, next = withOutput(change.OldType, old), withOutput(change.NewType, next)
	}
	if change.Subject == apidiff.Function {
		return typeChanged.finding(change.Symbol, fmt.Sprintf("now returns %s, not %s", next, old))
	}
	message := fmt.Sprintf("changed type from %s to %s", old, next)
	if sides := change.Sides &^ apidiff.State; sides == apidiff.Input || sides == apidiff.Output {
		message += " as " + strings.Join(roles(change), "")
	}
	finding := typeChanged.finding(change.Symbol, message+lostWith(change))
	finding.Also, finding.Fix = change.Also, flipFix(change)
	return finding
}

func withOutput(t *sdk.Type, spelled string) string {
	if t.Output {
		return "Output[" + spelled + "]"
	}
	return spelled
}

const (
	nowList   = "a list"
	nowSingle = "one value, not a list"
)

// listFlip describes a type that became a list, or ceased to be one.
func listFlip(old, next *sdk.Type) string {
	switch {
	case old == nil || next == nil || old.Kind == sdk.Any || next.Kind == sdk.Any:
		return ""
	case next.Kind == sdk.List && old.Kind != sdk.List:
		return nowList
	case old.Kind == sdk.List && next.Kind != sdk.List:
		return nowSingle
	default:
		return ""
	}
}

func flipFix(change *apidiff.Change) string {
	var give, read string
	old, next := change.OldType, change.NewType
	switch flip := listFlip(old, next); {
	case flip == nowList && next.Elem.Kind == old.Kind:
		give, read = "wrap the value in a list", "index or loop over it when reading"
	case flip == nowSingle && old.Elem.Kind == next.Kind:
		give, read = "give one value, not a list", "read it without an index"
	default:
		return ""
	}
	switch change.Sides &^ apidiff.State {
	case apidiff.Input:
		return give
	case apidiff.Output:
		return read
	default:
		return give + ", and " + read
	}
}
