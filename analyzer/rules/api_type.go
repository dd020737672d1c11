package rules

import (
	"fmt"
	"strings"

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

func describeType(change *report.Change) report.Finding {
	switch change.Kind {
	case report.NowOptional:
		return outputNowOptional.changeFinding(change, "may now be None")
	case report.NowMethod:
		return typeChanged.changeFinding(change, "is now a method")
	case report.NowAttribute:
		return typeChanged.changeFinding(change, "is now an attribute")
	}
	old, next := quoteRelease(change.OldType.String()), quoteRelease(change.NewType.String())
	if change.OldType.Output != change.NewType.Output {
		old, next = withOutput(change.OldType, old), withOutput(change.NewType, next)
	}
	if change.Subject == report.Function {
		return typeChanged.changeFinding(change, fmt.Sprintf("now returns %s, not %s", next, old))
	}
	message := fmt.Sprintf("changed type from %s to %s", old, next)
	if sides := change.Sides &^ report.State; sides == report.Input || sides == report.Output {
		message += " as " + strings.Join(roles(change), "")
	}
	finding := typeChanged.changeFinding(change, message+lostWith(change))
	finding.Fix = flipFix(change)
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

func flipFix(change *report.Change) string {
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
	switch change.Sides &^ report.State {
	case report.Input:
		return give
	case report.Output:
		return read
	default:
		return give + ", and " + read
	}
}
