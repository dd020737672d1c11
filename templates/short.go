package templates

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/templates/internal/briefing"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// How much of each list the short form shows. The long form has the rest.
const (
	openCauses    = 8
	openNotices   = 3
	linesPerCause = 5
	linesPerAside = 3
	outcomesShown = 3
	rowsPerFold   = 30
	// Lines that were broken or silenced before come up again with every upgrade.
	rowsPerRecurringFold = 4
)

// shortDocument lists what concerns the repository, and counts the rest.
func (l layout) shortDocument() *document {
	brief := briefing.BriefOf(l.report)
	doc := l.newDocument(brief.Headline, brief.Reasons)
	doc.Footer, doc.whereElse = l.footer(brief.Counts), l.whereLongForm()

	if len(brief.Causes) > 0 {
		causes := &list{rank: mustSee, total: len(brief.Causes), whereElse: l.whereLongForm()}
		causes.row = func(i int) string { return l.cause(i, brief.Causes[i]) }
		doc.Blocks = openFirst(causes, openCauses)
	}
	for _, section := range brief.Concerns {
		rows := openRows
		if section.Topic == briefing.Notices {
			rows = openNotices
		}
		doc.Blocks = append(doc.Blocks, openFirst(l.list(section, nil), rows)...)
	}
	if len(brief.Overview) > 0 {
		doc.Blocks = append(doc.Blocks, open(l.overview(brief.Overview))...)
	}
	doc.Blocks = append(doc.Blocks, l.patchFold()...)
	for _, part := range brief.Folds {
		doc.Blocks = append(doc.Blocks, fold(l.foldedList(part)))
	}
	if len(brief.Untouched) > 0 {
		untouched := l.overview(brief.Untouched)
		untouched.Title = prose.Say("{} with no effect here", prose.Count(len(brief.Untouched), "upgrade"))
		doc.Blocks = append(doc.Blocks, fold(untouched))
	}
	return doc
}

func (l layout) whereLongForm() prose.Text {
	if l.pr == nil {
		return prose.Say("see `--verbose`")
	}
	return prose.Say("see the check's summary")
}

// cause is a paragraph: what to do, why, and then the lines.
func (l layout) cause(index int, cause briefing.Entry) string {
	lines := []string{causeHeading(index, cause).Markdown()}
	for _, sentence := range l.outcomes(cause, linesPerCause) {
		lines = append(lines, sentence.Markdown())
	}
	if index > 0 && index != openCauses {
		return "\n" + strings.Join(lines, "\n")
	}
	return strings.Join(lines, "\n")
}

func causeHeading(index int, cause briefing.Entry) prose.Text {
	number := prose.Say("{}.", prose.Number(index+1))
	if cause.Action != nil {
		number = prose.Say("{} {}.", number, cause.Action)
	}
	return prose.Say("**{}** {}", number, prose.Sentences(cause.What, cause.Aside))
}

// entryText puts the action last: where a line may well be fine, the facts come first.
func entryText(entry briefing.Entry) prose.Text {
	if entry.Action == nil {
		return entry.What
	}
	return prose.Sentences(entry.What, entry.Aside, entry.Action)
}

// outcomes has a sentence for each way in which an entry's lines fare, as in
// "Each of 53 lines raises AttributeError: a.py:4, a.py:31 and 51 more".
func (l layout) outcomes(entry briefing.Entry, linesShown int) []prose.Text {
	var sentences []prose.Text
	otherLines := 0
	for i, outcome := range entry.Outcomes {
		lines := outcome.Lines()
		if i >= outcomesShown {
			otherLines += len(lines)
			continue
		}
		subject := prose.Count(len(lines), "line")
		if len(lines) > 1 && outcome.Effect != nil {
			subject = prose.Say("Each of {}", subject) // the effect is in the singular
		}
		sentences = append(sentences, prose.Say("{}: {}", prose.Join(" ", subject, outcome.Effect), l.positions(lines, linesShown)))
	}
	if otherLines > 0 {
		sentences = append(sentences, prose.Say("For {}, {}.", prose.Count(otherLines, "more line"), l.whereLongForm()))
	}
	return sentences
}

func (l layout) positions(lines []briefing.Position, most int) prose.Text {
	var links []prose.Text
	for _, line := range lines[:min(len(lines), most)] {
		links = append(links, line.ShortText(l.blobURL()))
	}
	if rest := len(lines) - len(links); rest > 0 {
		return prose.Say("{} and {} more", prose.Join(", ", links...), prose.Number(rest))
	}
	return prose.Join(", ", links...)
}

// foldedList has a row for each entry. The first of a named group carries the group's name.
func (l layout) foldedList(part briefing.Fold) *list {
	type position struct{ group, entry int }
	var rows []position
	for i, group := range part.Groups {
		for j := range group.Entries {
			rows = append(rows, position{i, j})
		}
	}
	out := &list{Title: part.Title, rank: ranks[part.Topic], total: len(rows), most: rowsPerFold, whereElse: l.whereLongForm()}
	if part.Topic == briefing.AlreadyBroken || part.Topic == briefing.Suppressed {
		out.most = rowsPerRecurringFold
	}
	out.row = func(i int) string {
		group := part.Groups[rows[i].group]
		entry := group.Entries[rows[i].entry]
		var row, indent string
		if group.Name != nil {
			indent = "  "
			if rows[i].entry == 0 {
				row = "- " + prose.Say("**{}**", group.Name).Markdown() + "\n"
			}
		}
		row += indent + "- " + entryText(entry).Markdown()
		for _, sentence := range l.outcomes(entry, linesPerAside) {
			row += "\n" + indent + "  " + sentence.Markdown()
		}
		return row
	}
	return out
}
