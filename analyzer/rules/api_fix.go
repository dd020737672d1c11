package rules

import (
	"fmt"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// This file words what to write instead, where the releases give evidence for it.

// removalFix starts with what to do, since a notice such as "This is now
// ignored" would read as harmless on its own.
func removalFix(change *report.Change) string {
	var advice string
	isGuess := change.Successor == nil || change.Successor.IsGuess()
	switch {
	case isGuess && change.Suggested != "":
		advice = "replace it with " + change.Suggested
	case change.Successor != nil:
		advice = successorFix(change)
	case change.Deprecation == "":
		return ""
	case canBeLeftOut(change):
		advice = "remove it"
	default:
		advice = "stop using it"
	}
	if change.Deprecation == "" {
		return advice
	}
	return advice + "; the old release said: " + oneLine(change.Deprecation)
}

func successorFix(change *report.Change) string {
	name := change.Successor.Symbol
	switch {
	case change.Successor.IsOpposite:
		return fmt.Sprintf("use %s, which means the opposite", name)
	case change.Successor.Evidence == report.SameFields:
		return fmt.Sprintf("perhaps replaced by %s, which is new and has like fields", name)
	case change.Flip.NowList:
		return fmt.Sprintf("use %s, which is a list", name)
	case change.Flip.NowSingle:
		return fmt.Sprintf("use %s, which is one value, not a list", name)
	}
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
	case report.RelatedName, report.OnlyRequired:
		return fmt.Sprintf("perhaps replaced by %s, which is new and has the same type", name)
	case report.SimilarName, report.SameWords:
		return "likely renamed to " + name
	case report.Noted:
		return "replace it with " + name
	}
	return "use " + name
}

// retypedFix has advice only for a value that became a list of such values, or the reverse.
func retypedFix(change *report.Change) string {
	var give, read string
	switch flip := change.Flip; {
	case flip.NowList && flip.SameItem:
		give, read = "wrap the value in a list", "index or loop over it when reading"
	case flip.NowSingle && flip.SameItem:
		give, read = "give one value, not a list", "read it without an index"
	default:
		return ""
	}
	return bySides(change, give, read, give+", and "+read)
}
