package diagnostic

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// CodeQualityIssue is an item of GitLab's Code Quality report.
type CodeQualityIssue struct {
	Description string        `json:"description"`
	CheckName   report.RuleID `json:"check_name"`
	Fingerprint string        `json:"fingerprint"`
	Severity    string        `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

var gitlabSeverities = map[severity]string{critical: "blocker", failure: "critical", warning: "minor", note: "info"}

// GitLab returns a Code Quality report, to be written as JSON.
func GitLab(list []Diagnostic) []CodeQualityIssue {
	issues := make([]CodeQualityIssue, len(list))
	for i, d := range list {
		issue := CodeQualityIssue{
			Description: strings.ReplaceAll(d.text(), "\n", ". "), // GitLab shows it on one line
			CheckName:   d.rule, Fingerprint: d.fingerprint, Severity: gitlabSeverities[d.severity],
		}
		issue.Location.Path, issue.Location.Lines.Begin = d.position()
		issues[i] = issue
	}
	return issues
}
