package diagnostic

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/cilog"
)

// GitHub cuts an annotation's title and message at these many characters.
const (
	maxTitle   = 255
	maxMessage = 4096
)

var githubLevels = map[severity]string{critical: "error", failure: "error", warning: "warning", note: "notice"}

// GitHub returns a workflow command for each diagnostic. GitHub draws only ten
// of each level, so every cause comes once before any comes twice.
func GitHub(list []Diagnostic) string {
	type ranked struct {
		Diagnostic
		repeats int
	}
	ordered, seen := make([]ranked, len(list)), map[string]int{}
	for i, d := range list {
		key := githubLevels[d.severity] + d.cause
		ordered[i] = ranked{d, seen[key]}
		seen[key]++
	}
	slices.SortStableFunc(ordered, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.severity, b.severity), a.repeats-b.repeats) })

	var commands strings.Builder
	for _, d := range ordered {
		commands.WriteString(d.command())
	}
	return commands.String()
}

// GitHubWarning returns the workflow command for a warning about the run itself.
func GitHubWarning(title, message string) string {
	return Diagnostic{severity: warning, title: title, message: message}.command()
}

// GitHubNotice returns the workflow command for a notice about the run itself.
func GitHubNotice(title, message string) string {
	return Diagnostic{severity: note, title: title, message: message}.command()
}

var (
	messageEscaper  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscaper = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func (d Diagnostic) command() string {
	property := func(text string) string { return cilog.Text.Escape(propertyEscaper.Replace(text)) }
	var where string
	if at := d.at; at.path != "" {
		where = fmt.Sprintf("file=%s,line=%d,", property(at.path), max(at.line, 1))
		// GitHub takes columns only for a range within one line.
		if at.endLine > at.line {
			where += fmt.Sprintf("endLine=%d,", at.endLine)
		} else if at.column > 0 {
			where += fmt.Sprintf("col=%d,endColumn=%d,", at.column, max(at.endColumn, at.column))
		}
	}
	title, message := fmt.Sprintf("%.*s", maxTitle, d.title), fmt.Sprintf("%.*s", maxMessage, cilog.Text.Escape(d.message))
	return fmt.Sprintf("::%s %stitle=%s::%s\n", githubLevels[d.severity], where, property(title), messageEscaper.Replace(message))
}
