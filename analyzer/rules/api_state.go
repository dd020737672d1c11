package rules

import (
	"fmt"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// These rules concern what happens to resources that are already in a stack's state.
var (
	tokenChanged = Rule{
		ID: "token-changed", Level: report.Breaking,
		Explanation: "A resource has a new type token and no alias for the old one. The program still runs, but Pulumi plans to delete each such resource and create it anew.",
		Advice:      "Add an alias for the old token to each such resource, and check the preview for replacements.",
	}
	aliasDropped = Rule{
		ID: "alias-dropped", Level: report.Warning,
		Explanation: "A resource no longer answers to an earlier type token. A stack whose state still has that token would replace the resource.",
		Advice:      "Run `pulumi up` on the old release first, so that the state takes the current token.",
	}
	replaceOnChangesAdded = Rule{
		ID: "replace-on-changes-added", Level: report.Warning,
		Explanation: "Changing a property now replaces the resource, where it used to update it.",
		Advice:      "Watch for replacements in the preview whenever the property changes.",
	}
	secretDropped = Rule{
		ID: "secret-dropped", Level: report.Warning,
		Explanation: "The SDK no longer marks a property as secret, so its value may reach the state and the logs as plain text.",
		Advice:      "Wrap the input in pulumi.Output.secret, and list the output in additional_secret_outputs.",
	}
)

func describeState(change *report.Change) report.Finding {
	switch change.Kind {
	case report.Retokened:
		old, next := quoteRelease(change.OldValue), quoteRelease(change.NewValue)
		finding := tokenChanged.changeFinding(change, fmt.Sprintf("changed its type token from %s to %s, with no alias", old, next))
		finding.Fix = fmt.Sprintf("add aliases=[pulumi.Alias(type_=%q)] to its ResourceOptions", old)
		return finding
	case report.AliasDropped:
		return aliasDropped.changeFinding(change, "no longer has an alias for "+firstFew(change.Names))
	case report.ReplacementAdded:
		changed := "it"
		if change.NewValue != "" {
			changed = quoteRelease(change.NewValue)
		}
		return replaceOnChangesAdded.changeFinding(change, "now has the resource replaced when "+changed+" changes")
	default:
		return secretDropped.changeFinding(change, "is no longer secret as "+strings.Join(roles(change), " or "))
	}
}
