package templates

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/briefing"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// maxTitle is GitHub's limit on an annotation's title, and plenty for a check run's.
const maxTitle = 255

// CheckTitle returns the check run's title, as plain text.
func CheckTitle(r *report.Report, pr PullRequest) string {
	title := briefing.Title(r)
	if pr.AcceptedBy != "" {
		title = prose.Say("Accepted by {}. {}", prose.Code(pr.AcceptedBy), title)
	}
	return shortTitle(title)
}

// CheckSummary returns the check run's summary: the long form, within GitHub's limit.
func CheckSummary(r *report.Report, pr PullRequest) string {
	doc := layout{report: r, pr: &pr}.longDocument()
	doc.Alert = "" // the check run shows its own conclusion
	return doc.within(maxBytes)
}

// Annotation is the check run's note on one hit, as plain text within GitHub's limits.
type Annotation struct {
	Path           string
	Line           int
	Title, Message string
}

// Annotations returns a note for each hit.
func Annotations(r *report.Report) []Annotation {
	var notes []Annotation
	for i := range r.Upgrades {
		u := &r.Upgrades[i]
		title := shortTitle(prose.Say("{} breaks this line", briefing.Name(u)))
		for j := range u.Findings {
			for _, use := range u.Findings[j].Uses {
				if use.IsHit() {
					notes = append(notes, Annotation{use.Path, max(use.Line, 1), title, annotationMessage(u, &u.Findings[j], use)})
				}
			}
		}
	}
	slices.SortStableFunc(notes, func(a, b Annotation) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	return notes
}

func annotationMessage(u *report.Upgrade, f *report.Finding, use report.Use) string {
	hit := briefing.Hit(u, f, use)
	lines := []string{hit.What.String(), "Effect: " + hit.Effect.String()}
	if hit.Fix != nil {
		lines = append(lines, "Fix: "+hit.Fix.String())
	}
	return strings.Join(lines, "\n")
}

func shortTitle(title prose.Text) string {
	characters := []rune(title.String())
	if len(characters) > maxTitle {
		characters = append(characters[:maxTitle-1], '…')
	}
	return string(characters)
}
