package templates

import (
	"io"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/briefing"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// Terminal says how text is to be shown.
type Terminal struct {
	Color bool
	// CodeDir is put before the repository's paths, so that an editor can open
	// them from the current folder.
	CodeDir string
	// Verbose asks for the long form, with every finding and the files changed.
	Verbose bool
}

// terminalRows bounds the lists that would push the findings off the screen.
var terminalRows = map[briefing.Topic]int{
	briefing.Additions: 30, briefing.CodeFiles: 100, briefing.DocsFiles: 10, briefing.CosmeticFiles: 10,
}

// screen is what report.txt.tmpl draws.
type screen struct {
	Headline []string
	Reasons  []string
	Parts    []screenPart
	Verdict  string
	Footer   string
}

type screenPart struct {
	Title string
	Lines []string
}

// Text writes the report for a terminal, in the order of the comment. A line
// about the repository starts with path:line:, as a compiler's does.
func Text(w io.Writer, r *report.Report, t Terminal) error {
	var s screen
	if t.Verbose || !briefing.IsAboutRepository(r) {
		s = t.longScreen(briefing.LongOf(r))
	} else {
		s = t.shortScreen(briefing.BriefOf(r))
	}
	s.Verdict = t.paint(verdictColors[r.Verdict], string(r.Verdict))
	var impact prose.Text
	if briefing.IsAboutRepository(r) {
		impact = prose.Say("Impact: {}", prose.Quote(string(r.Impact)))
	}
	s.Footer = t.text(prose.Join(" · ", impact, preview(r)))
	_, err := io.WriteString(w, fill("report.txt.tmpl", s))
	return err
}

func (t Terminal) newScreen(headline []prose.Text, reasons []briefing.Item) screen {
	var s screen
	for _, line := range headline {
		s.Headline = append(s.Headline, t.text(line))
	}
	for _, reason := range reasons {
		s.Reasons = append(s.Reasons, t.item(reason, "  ")...)
	}
	return s
}

func (t Terminal) longScreen(v briefing.Long) screen {
	s := t.newScreen(v.Headline, v.Reasons)
	s.Parts = append(t.sections(v.Concerns), t.overview(v.Overview)...)
	for _, detail := range v.Details {
		if len(v.Overview) > 0 {
			s.Parts = append(s.Parts, screenPart{Title: t.paint(bold, "== "+briefing.Name(detail.Upgrade).String()+" ==")})
		}
		s.Parts = append(s.Parts, t.sections(detail.Sections)...)
		if len(detail.Files) > 0 {
			s.Parts = append(s.Parts, t.files(detail))
		}
	}
	return s
}

// shortScreen gives every use a line, which a comment has no room for, so that an editor can step through them.
func (t Terminal) shortScreen(brief briefing.Brief) screen {
	s := t.newScreen(brief.Headline, brief.Reasons)
	for i, cause := range brief.Causes {
		s.Parts = append(s.Parts, screenPart{t.text(causeHeading(i, cause)) + t.ruleTag(cause.Rule), t.useLines(cause)})
	}
	s.Parts = slices.Concat(s.Parts, t.sections(brief.Concerns), t.overview(slices.Concat(brief.Overview, brief.Untouched)))
	for _, fold := range brief.Folds {
		part := screenPart{Title: t.paint(bold+topicColors[fold.Topic], fold.Title.String())}
		for _, group := range fold.Groups {
			for _, entry := range group.Entries {
				part.Lines = append(part.Lines, "  "+t.text(entryText(entry))+t.ruleTag(entry.Rule))
				part.Lines = append(part.Lines, t.useLines(entry)...)
			}
		}
		s.Parts = append(s.Parts, part)
	}
	if brief.Counts != nil {
		s.Parts = append(s.Parts, screenPart{Title: t.paint(dim, brief.Counts.String()+" · --verbose lists them, and every finding")})
	}
	return s
}

func (t Terminal) useLines(entry briefing.Entry) []string {
	var lines []string
	for _, outcome := range entry.Outcomes {
		for _, use := range outcome.Uses {
			position := t.position(briefing.Position{Path: use.Path, Line: use.Line, Column: use.Column})
			lines = append(lines, t.paint(bold, position)+" "+t.text(prose.Join(" ", prose.Code(use.What), outcome.Effect)))
		}
	}
	return lines
}

func (t Terminal) ruleTag(rule report.RuleID) string {
	if rule == "" {
		return ""
	}
	return " " + t.paint(dim, "["+prose.Visible(string(rule))+"]")
}

// overview is empty for a single upgrade.
func (t Terminal) overview(rows []briefing.Row) []screenPart {
	if len(rows) == 0 {
		return nil
	}
	part := screenPart{Title: t.paint(bold, "Providers")}
	for _, row := range rows {
		part.Lines = append(part.Lines, "  "+t.text(prose.Join(": ", briefing.Name(row.Upgrade), row.Result())))
	}
	return []screenPart{part}
}

func (t Terminal) sections(sections []briefing.Section) []screenPart {
	parts := make([]screenPart, len(sections))
	for i, section := range sections {
		parts[i] = screenPart{t.paint(bold+topicColors[section.Topic], section.Title.String()), t.lines(section, "  ")}
	}
	return parts
}

func (t Terminal) files(detail briefing.Detail) screenPart {
	part := screenPart{Title: t.paint(bold, detail.FilesTitle.String())}
	for _, section := range detail.Files {
		part.Lines = append(part.Lines, "  "+section.Title.String())
		part.Lines = append(part.Lines, t.lines(section, "    ")...)
	}
	return part
}

func (t Terminal) lines(section briefing.Section, indent string) []string {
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

func (t Terminal) item(item briefing.Item, indent string) []string {
	first := indent
	if item.Position.Path != "" {
		first = t.paint(bold, t.position(item.Position)) + " "
	}
	first += t.text(prose.Join(" ", item.Label, item.What))
	lines := []string{first + t.ruleTag(item.Rule)}
	if item.Effect != nil {
		lines = append(lines, indent+"  effect: "+t.text(item.Effect))
	}
	if item.Fix != nil {
		lines = append(lines, indent+"  fix: "+t.text(item.Fix))
	}
	return lines
}

func (t Terminal) position(p briefing.Position) string {
	position := prose.Visible(filepath.Join(t.CodeDir, filepath.FromSlash(p.Path))) + ":"
	for _, number := range []int{p.Line, p.Column} {
		if number > 0 {
			position += strconv.Itoa(number) + ":"
		}
	}
	return position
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
	topicColors = map[briefing.Topic]style{
		briefing.Hits: red, briefing.Critical: magenta, briefing.NotChecked: red, briefing.NewlySuppressed: yellow,
		briefing.Possible: yellow, briefing.Breaking: red, briefing.Warnings: yellow, briefing.Additions: green,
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
