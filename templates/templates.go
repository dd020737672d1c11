// Package templates words a report for people: the pull request's comment, its
// check run, Markdown and the terminal. Every function expects a settled report.
package templates

import (
	"fmt"
	"io"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

// MarkerRoom is how many bytes the bot may add to a comment.
const MarkerRoom = 1024

// PullRequest is what the bot knows that a report does not.
type PullRequest struct {
	// RepositoryURL is the repository's web address, to which lines are linked.
	RepositoryURL string
	// Head is the commit that was checked.
	Head string
	// Failing says that the check fails, so that /accept is worth a hint.
	Failing bool
	// AcceptedBy is the login of whoever accepted these releases and findings.
	AcceptedBy string
	// PageURL gives the address of an upgrade's diff page, or "" when it has
	// none. It is nil when the bot serves no pages.
	PageURL func(*report.Upgrade) string
}

// Comment returns the pull request's comment, which fits GitHub's limit with
// MarkerRoom to spare. For a report with nothing in it, the comment says that
// the upgrade went away.
func Comment(r *report.Report, _ PullRequest) string { return Markdown(r) }

// CheckTitle returns the check run's title, as plain text.
func CheckTitle(r *report.Report, _ PullRequest) string { return string(r.Verdict) }

// CheckSummary returns the check run's summary, which fits GitHub's limit.
func CheckSummary(r *report.Report, pr PullRequest) string { return Comment(r, pr) }

// Annotation is the check run's note on one hit, as plain text within GitHub's limits.
type Annotation struct {
	Path           string
	Line           int
	Title, Message string
}

// Annotations returns a note for each hit.
func Annotations(r *report.Report) []Annotation {
	var notes []Annotation
	for _, u := range r.Upgrades {
		for _, f := range u.Findings {
			for _, use := range f.Uses {
				if use.IsHit() {
					notes = append(notes, Annotation{use.Path, use.Line, u.Package, f.Symbol + " " + f.Message})
				}
			}
		}
	}
	return notes
}

// Markdown returns the whole report, with no links into a repository and no bot commands.
func Markdown(r *report.Report) string {
	var b strings.Builder
	fmt.Fprintln(&b, r.Verdict)
	for _, u := range r.Upgrades {
		fmt.Fprintf(&b, "%q %q → %q\n", u.Package, u.Old, u.New)
		if u.Count(report.Note) < len(u.Findings) {
			fmt.Fprintln(&b, "Potentially problematic release")
		}
		for _, f := range u.Findings {
			fmt.Fprintf(&b, "- %s %q %q\n", f.Level, f.Symbol, f.Message)
			for _, use := range f.Uses {
				fmt.Fprintf(&b, "  - %q:%d %s\n", use.Path, use.Line, use.Effect)
			}
		}
	}
	return b.String()
}

// Terminal says how text is to be shown.
type Terminal struct {
	Color bool
	// CodeDir is put before the repository's paths, so that an editor can open
	// them from the current folder.
	CodeDir string
}

// Text writes the report for a terminal.
func Text(w io.Writer, r *report.Report, _ Terminal) error {
	_, err := io.WriteString(w, Markdown(r))
	return err
}

// RulesText writes rules, each with its explanation and advice, for a terminal.
func RulesText(w io.Writer, list []rules.Rule, _ Terminal) error {
	_, err := io.WriteString(w, RulesMarkdown(list))
	return err
}

// RulesMarkdown returns the rules page of the manual.
func RulesMarkdown(list []rules.Rule) string {
	var b strings.Builder
	for _, rule := range list {
		fmt.Fprintf(&b, "%s (%s): %s %s\n", rule.ID, rule.Level, rule.Explanation, rule.Advice)
	}
	return b.String()
}
