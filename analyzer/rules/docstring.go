package rules

import (
	"fmt"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// These rules concern what only the docstrings state. Docs can be stale, so each
// is a note, and its message says who claims it.

var statedDefaultChanged = Rule{
	ID: "stated-default-changed", Level: report.Note,
	Explanation: "The docs state another default for an input. The provider applies it, so no signature shows it. A resource that exists may be updated or replaced, or may keep its value. It counts as a warning where a call leaves the input out.",
	Advice:      "Set the input yourself to keep the old value, and check the preview.",
	Check: func(p *Pass) {
		for change := range p.statedChanges(report.DefaultChanged) {
			message := fmt.Sprintf("now defaults to %s, not %s, according to the docs", oneLine(change.NewValue), oneLine(change.OldValue))
			p.reportChange(change, message+replacementRemark(change), "")
		}
	},
}

var validValueRemoved = Rule{
	ID: "valid-value-removed", Level: report.Note,
	Explanation: "The docs' list of an input's valid values has lost one, which the provider may now reject. It counts as a warning where a call passes that value.",
	Advice:      "Pass one of the values that are still listed.",
	Check: func(p *Pass) {
		for change := range p.statedChanges(report.ValueNoLongerValid) {
			p.reportChange(change, "no longer takes "+firstFew(change.Names)+", according to the docs"+replacementRemark(change), "")
		}
	},
}

var apiVersionChanged = Rule{
	ID: "api-version-changed", Level: report.Note,
	Explanation: "The docs state that an Azure Native resource now uses another version of Azure's API, whose defaults and behaviour may differ. Azure can change or withdraw a preview version. It counts as a warning where the resource is declared.",
	Advice:      "Run `pulumi refresh`, then check the preview. To stay on the old version, generate its SDK with `pulumi package add`.",
	Check: func(p *Pass) {
		for change := range p.statedChanges(report.APIVersionChanged) {
			message := fmt.Sprintf("moves from API version %s to %s, according to the docs", oneLine(change.OldValue), oneLine(change.NewValue))
			if isPreview(change.NewValue) && !isPreview(change.OldValue) {
				message += "; that is from a stable version to a preview"
			}
			p.reportChange(change, message, "")
		}
	},
}

var statedDeprecation = Rule{
	ID: "stated-deprecation", Level: report.Note,
	Explanation: "The docs newly call a resource, function or input deprecated, though the code gives no warning.",
	Advice:      "Move to its replacement before the next major version.",
	Check: func(p *Pass) {
		for change := range p.statedChanges(report.NowDeprecated) {
			p.reportChange(change, "is now deprecated, according to the docs: "+oneLine(change.Deprecation), "")
		}
	},
}

func replacementRemark(change *report.Change) string {
	if change.Replaces {
		return "; they also say that changing it replaces the resource"
	}
	return ""
}

// isPreview knows 2024-05-01-preview, and also -beta and -privatepreview.
func isPreview(apiVersion string) bool { return strings.Count(apiVersion, "-") > 2 }
