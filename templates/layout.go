package templates

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/briefing"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// layout turns a briefing into the blocks of a Markdown document.
type layout struct {
	report *report.Report
	// pr is nil on the command line.
	pr *PullRequest
}

// openRows is how much of a list is in view. The rest is folded.
const openRows = 25

// ranks says which lists get room first. Lists of one rank share it evenly.
var ranks = map[briefing.Topic]rank{
	briefing.Hits: mustSee, briefing.Critical: mustSee, briefing.NotChecked: mustSee, briefing.NewlySuppressed: mustSee,
	briefing.Notices: otherUses, briefing.Possible: otherUses, briefing.Deprecated: otherUses, briefing.Suppressed: otherUses,
	briefing.NotExamined: otherUses, briefing.AlreadyBroken: otherUses, briefing.News: additions,
	briefing.Breaking: seriousFindings, briefing.Warnings: seriousFindings,
	briefing.Notes: notes, briefing.Additions: additions,
	briefing.CodeFiles: codeFiles, briefing.DocsFiles: skippableFiles, briefing.CosmeticFiles: skippableFiles,
}

// longDocument lists every finding and changed file.
func (l layout) longDocument() *document {
	v := briefing.LongOf(l.report)
	doc := l.newDocument(v.Headline, v.Reasons)
	doc.Footer, doc.whereElse = l.footer(nil), l.whereElse(nil)

	var folded []*block
	for _, section := range v.Concerns {
		list := l.list(section, nil)
		switch section.Topic {
		case briefing.AlreadyBroken, briefing.Deprecated, briefing.Suppressed:
			folded = append(folded, fold(list))
		case briefing.Hits:
			list.Title = nil // the headline has just said it
			fallthrough
		default:
			doc.Blocks = append(doc.Blocks, open(list)...)
		}
	}
	if len(v.Overview) > 0 {
		doc.Blocks = append(doc.Blocks, open(l.overview(v.Overview))...)
	}
	doc.Blocks = append(doc.Blocks, folded...)
	for _, detail := range v.Details {
		doc.Blocks = append(doc.Blocks, l.detail(detail)...)
	}
	return doc
}

// detail gives a lone upgrade with problems a fold for each section, and any other upgrade one in all.
func (l layout) detail(d briefing.Detail) []*block {
	lists := func(sections []briefing.Section) (lists []*list) {
		for _, section := range sections {
			lists = append(lists, l.list(section, d.Upgrade))
		}
		return lists
	}
	whole := &block{Summary: prose.Join(" · ", d.Counts, d.FilesTitle), Lists: lists(slices.Concat(d.Sections, d.Files))}
	if len(l.report.Upgrades) > 1 {
		whole.Summary = prose.Join(" · ", briefing.Name(d.Upgrade), d.Counts, prose.Count(len(d.Upgrade.Files), "changed file"))
		if l.pageURL(d.Upgrade) == "" { // a link would be in the overview
			whole.Intro = l.fullDiff(d.Upgrade)
		}
		return []*block{whole}
	}
	if l.report.Verdict == report.NoProblemsFound {
		return []*block{whole}
	}
	var blocks []*block
	for _, list := range lists(d.Sections) {
		blocks = append(blocks, fold(list))
	}
	files := lists(d.Files)
	if len(files) == 1 {
		files[0].Title = nil // the fold's own says the same
	}
	if len(files) > 0 {
		blocks = append(blocks, &block{Summary: d.FilesTitle, Lists: files})
	}
	return blocks
}

func fold(l *list) *block {
	summary := l.Title
	l.Title = nil
	return &block{Summary: summary, Lists: []*list{l}}
}

// open puts the start of a list in view, ahead of everything else, and folds the rest.
func open(whole *list) []*block { return openFirst(whole, openRows) }

func openFirst(whole *list, rows int) []*block {
	start, rest := *whole, *whole
	start.rank, start.total = inView, min(whole.total, rows)
	blocks := []*block{{Lists: []*list{&start}}}
	if rest.total -= start.total; rest.total > 0 {
		rest.Title = prose.Say("{} more", prose.Number(rest.total))
		rest.row = func(i int) string { return whole.row(rows + i) }
		blocks = append(blocks, fold(&rest))
	}
	return blocks
}

func (l layout) list(section briefing.Section, u *report.Upgrade) *list {
	items := section.Items
	out := &list{Title: section.Title, rank: ranks[section.Topic], total: len(items), whereElse: l.whereElse(u)}
	if items[0].Effect != nil {
		out.Columns = []string{"Where", "What", "Effect"}
		items = withAdviceOnce(items)
		out.row = func(i int) string { return l.useRow(items[i]) }
		return out
	}
	out.row = func(i int) string {
		bullet := "- " + l.bullet(items[i])
		switch {
		case items[i].Group == nil:
			return bullet
		case section.StartsGroup(i):
			return "- " + prose.Say("**{}**", items[i].Group).Markdown() + "\n  " + bullet
		}
		return "  " + bullet
	}
	return out
}

// withAdviceOnce gives a rule's general advice only in the first row that it applies to.
func withAdviceOnce(items []briefing.Item) []briefing.Item {
	items = slices.Clone(items)
	advised := map[report.RuleID]bool{}
	for i, item := range items {
		if item.GeneralFix {
			if advised[item.Rule] {
				items[i].Fix = nil
			}
			advised[item.Rule] = true
		}
	}
	return items
}

func (l layout) bullet(item briefing.Item) string {
	text := prose.Join(" ", item.Label, prose.Join(": ", item.Position.Text(l.blobURL()), item.What))
	if item.Fix != nil {
		text = prose.Say("{} — {}", text, item.Fix)
	}
	return text.Markdown()
}

func (l layout) useRow(item briefing.Item) string {
	var fix prose.Text
	if item.Fix != nil {
		fix = prose.Say("**Fix:** {}", item.Fix)
	}
	return tableRow(item.Position.Text(l.blobURL()).Cell(), cellLines(item.What, fix), item.Effect.Cell())
}

func iconOf(u *report.Upgrade) string {
	switch {
	case u.Verdict == report.NeedsInspection:
		return "🚨"
	case u.Verdict == report.BreaksYourCode:
		return "❌"
	case u.Verdict == report.NotChecked:
		return "❓"
	case !briefing.Compared(u):
		return "➖"
	case u.ImpactDespiteNotices() == report.Untouched, u.Impact == report.Unknown && u.Verdict == report.NoProblemsFound:
		return "✅"
	}
	return "⚠️"
}

func (l layout) overview(rows []briefing.Row) *list {
	return &list{
		Columns: []string{"Provider", "Result"}, rank: mustSee, total: len(rows), whereElse: l.whereElse(nil),
		row: func(i int) string {
			u := rows[i].Upgrade
			result := prose.Join(" ", prose.Say(iconOf(u)), rows[i].Result())
			if l.pageURL(u) != "" {
				result = prose.Join(" ", result, l.fullDiff(u))
			}
			return tableRow(cellLines(prose.Code(u.Package), rows[i].Versions), result.Cell())
		},
	}
}

func tableRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |" }

func cellLines(lines ...prose.Text) string {
	var cells []string
	for _, line := range lines {
		if line != nil {
			cells = append(cells, line.Cell())
		}
	}
	return strings.Join(cells, "<br>")
}
