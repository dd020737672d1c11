package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// These rules concern what happens to resources that are already in a stack's state.

var tokenChanged = Rule{
	ID: "token-changed", Level: report.Breaking,
	Explanation: "A resource has a new type token and no alias for the old one. The program still runs, but Pulumi plans to delete each such resource and create it anew.",
	Advice:      "Add an alias for the old token to each such resource, and check the preview for replacements.",
	Check: func(p *Pass) {
		for change := range p.changes(report.Retokened) {
			oldToken, newToken := oneLine(change.OldValue), oneLine(change.NewValue)
			p.reportChange(change,
				fmt.Sprintf("changed its type token from %s to %s, with no alias", oldToken, newToken),
				fmt.Sprintf("add aliases=[pulumi.Alias(type_=%q)] to its ResourceOptions", oldToken))
		}
	},
}

var aliasDropped = Rule{
	ID: "alias-dropped", Level: report.Warning,
	Explanation: "A resource no longer answers to an earlier type token. A stack whose state still has that token would replace the resource.",
	Advice:      "Run `pulumi up` on the old release first, so that the state takes the current token.",
	Check: func(p *Pass) {
		for change := range p.changes(report.AliasDropped) {
			p.reportChange(change, "no longer has an alias for "+firstFew(change.Names), "")
		}
	},
}

var replaceOnChangesAdded = Rule{
	ID: "replace-on-changes-added", Level: report.Warning,
	Explanation: "Changing a property now replaces the resource, where it used to update it.",
	Advice:      "Watch for replacements in the preview whenever the property changes.",
	Check: func(p *Pass) {
		for change := range p.changes(report.ReplacementAdded) {
			p.reportChange(change, "now has the resource replaced when "+cmp.Or(pythonPath(oneLine(change.NewValue)), "it")+" changes", "")
		}
	},
}

var secretDropped = Rule{
	ID: "secret-dropped", Level: report.Warning,
	Explanation: "The SDK no longer marks a property as secret, so its value may reach the state and the logs as plain text.",
	Advice:      "Wrap the input in pulumi.Output.secret, and list the output in additional_secret_outputs.",
	Check: func(p *Pass) {
		for change := range p.changes(report.SecretDropped) {
			p.reportChange(change, "is no longer secret as "+roles(change), "")
		}
	},
}

// wordStart matches where a word starts inside camelCase: at the I of vpcId, and at the A of kmsIDArn.
var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z]{2})`)

// pythonPath spells a path of the provider's names as a program does: rules[*].from_port for rules[*].fromPort.
func pythonPath(path string) string {
	return strings.ToLower(wordStart.ReplaceAllString(path, "${1}${3}_${2}${4}"))
}
