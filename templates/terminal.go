package templates

import (
	"io"
	"path/filepath"
	"strconv"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
	"github.com/wheelwatch/wheelwatch/templates/internal/review"
)

// Terminal says how text is to be shown.
type Terminal struct {
	Color bool
	// CodeDir is put before the repository's paths, so that an editor can open
	// them from the current folder.
	CodeDir string
}

// terminalRows bounds the lists that would push the findings off the screen.
var terminalRows = map[review.Topic]int{
	review.Additions: 30, review.CodeFiles: 100, review.DocsFiles: 10, review.CosmeticFiles: 10,
}

// screen is what report.txt.tmpl draws.
type screen struct {
	Headline string
	Reasons  []string
	Parts    []screenPart
	Verdict  string
	Preview  string
}

type screenPart struct {
	Title string
	Lines []string
}

// Text writes the report for a terminal, in the order of the comment. A line
// about the repository starts with path:line:, as a compiler's does.
func Text(w io.Writer, r *report.Report, t Terminal) error {
	v := review.Of(r)
	s := screen{
		Headline: t.text(v.Headline),
		Verdict:  t.paint(verdictColors[r.Verdict], string(r.Verdict)),
		Preview:  t.text(preview(r)),
	}
	for _, reason := range v.Reasons {
		s.Reasons = append(s.Reasons, t.item(reason, "  ")...)
	}
	s.Parts = t.sections(v.Concerns)
	if len(v.Overview) > 0 {
		overview := screenPart{Title: t.paint(bold, "Providers")}
		for _, row := range v.Overview {
			overview.Lines = append(overview.Lines, "  "+t.text(prose.Join(": ", review.Name(row.Upgrade), row.Result())))
		}
		s.Parts = append(s.Parts, overview)
	}
	for _, detail := range v.Details {
		if len(v.Overview) > 0 {
			s.Parts = append(s.Parts, screenPart{Title: t.paint(bold, "== "+review.Name(detail.Upgrade).String()+" ==")})
		}
		s.Parts = append(s.Parts, t.sections(detail.Sections)...)
		if len(detail.Files) > 0 {
			s.Parts = append(s.Parts, t.files(detail))
		}
	}
	_, err := io.WriteString(w, fill("report.txt.tmpl", s))
	return err
}

func (t Terminal) sections(sections []review.Section) []screenPart {
	parts := make([]screenPart, len(sections))
	for i, section := range sections {
		parts[i] = screenPart{t.paint(bold+topicColors[section.Topic], section.Title.String()), t.lines(section, "  ")}
	}
	return parts
}

func (t Terminal) files(detail review.Detail) screenPart {
	part := screenPart{Title: t.paint(bold, detail.FilesTitle.String())}
	for _, section := range detail.Files {
		part.Lines = append(part.Lines, "  "+section.Title.String())
		part.Lines = append(part.Lines, t.lines(section, "    ")...)
	}
	return part
}

func (t Terminal) lines(section review.Section, indent string) []string {
	var lines []string
	for i, item := range section.Items {
		if limit, bounded := terminalRows[section.Topic]; bounded && i == limit {
			rest := prose.Say("… {} more; --format json lists everything", prose.Number(len(section.Items)-i))
			return append(lines, indent+t.paint(dim, rest.String()))
		}
		if section.StartsGroup(i) {
			lines = append(lines, indent+t.paint(bold, item.Group.String()))
		}
		if item.Group != nil {
			lines = append(lines, t.item(item, indent+"  ")...)
		} else {
			lines = append(lines, t.item(item, indent)...)
		}
	}
	return lines
}

func (t Terminal) item(item review.Item, indent string) []string {
	first := indent
	if item.Place.Path != "" {
		first = t.paint(bold, t.place(item.Place)) + " "
	}
	first += t.text(prose.Join(" ", item.Label, item.What))
	if item.Rule != "" {
		first += " " + t.paint(dim, "["+prose.Visible(string(item.Rule))+"]")
	}
	lines := []string{first}
	if item.Effect != nil {
		lines = append(lines, indent+"  effect: "+t.text(item.Effect))
	}
	if item.Fix != nil {
		lines = append(lines, indent+"  fix: "+t.text(item.Fix))
	}
	return lines
}

func (t Terminal) place(p review.Place) string {
	place := prose.Visible(filepath.Join(t.CodeDir, filepath.FromSlash(p.Path))) + ":"
	for _, number := range []int{p.Line, p.Column} {
		if number > 0 {
			place += strconv.Itoa(number) + ":"
		}
	}
	return place
}

// style is a sequence of escape codes.
type style string

const (
	bold    style = "\x1b[1m"
	dim     style = "\x1b[2m"
	red     style = "\x1b[31m"
	green   style = "\x1b[32m"
	yellow  style = "\x1b[33m"
	magenta style = "\x1b[35m"
)

var (
	verdictColors = map[report.Verdict]style{
		report.NeedsInspection: bold + magenta, report.BreaksYourCode: bold + red, report.NotChecked: bold + red,
		report.PotentiallyProblematic: bold + yellow, report.NoProblemsFound: bold + green,
	}
	topicColors = map[review.Topic]style{
		review.Hits: red, review.Critical: magenta, review.NotChecked: red, review.NewlySuppressed: yellow,
		review.Possible: yellow, review.Breaking: red, review.Warnings: yellow, review.Additions: green,
	}
	levelColors = map[report.Level]style{report.Critical: magenta, report.Breaking: red, report.Warning: yellow, report.Note: dim}
)

func (t Terminal) paint(s style, text string) string {
	if !t.Color {
		return text
	}
	return string(s) + text + "\x1b[0m"
}

func (t Terminal) text(text prose.Text) string { return text.Terminal(t.Color) }
