package page

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/briefing"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// How much of a list a page holds at first, and how much a file holds at all.
const (
	servedFindings = 100
	servedEntries  = 400
	fileEntries    = 20_000
)

// upgradeView is one upgrade as the template sees it. Its lists are methods,
// so that a fragment only pays for what it shows.
type upgradeView struct {
	*Page
	// ID starts every anchor, to keep several upgrades on one page apart.
	ID       string
	Served   bool
	Concerns []concern

	query query
	// bodies holds the changes that are on the page, by index of file.
	bodies map[int]*fileBody
	// causes holds the line behind each finding of a saved page, by index of finding.
	causes map[int]anchor
}

func newUpgradeView(p *Page, q query) *upgradeView {
	return &upgradeView{Page: p, query: q, bodies: map[int]*fileBody{}, causes: map[int]anchor{}}
}

func (v *upgradeView) Versions() prose.Text { return briefing.Versions(v.Upgrade) }
func (v *upgradeView) Words() string        { return v.query.words }
func (v *upgradeView) PathFilter() string   { return v.query.path }

type levelChoice struct {
	Level   report.Level
	Count   int
	Checked bool
}

// Levels are the choices of the filter. The first is every level.
func (v *upgradeView) Levels() []levelChoice {
	choices := []levelChoice{{Count: len(v.Findings), Checked: v.query.level == ""}}
	for _, level := range report.Levels {
		if n := v.levelCounts[level]; n > 0 {
			choices = append(choices, levelChoice{level, n, v.query.level == level})
		}
	}
	return choices
}

// stretch is the part of a list that is on the page.
type stretch[T any] struct {
	Entries []T
	More    *more
	// Passed counts the whole list's entries that pass the filter, if there is one.
	Passed string
}

// passed words a filter's result, to go before the total: "2 of " for "2 of 56".
func passed(count int, isFiltered bool) string {
	if !isFiltered {
		return ""
	}
	return prose.Number(count).String() + " of "
}

// more stands for what is not on the page. Without a URL, it cannot be had from there.
type more struct {
	Count int
	URL   string
}

// stretchOf draws the entries of a named list that the query asks for.
func stretchOf[T any](v *upgradeView, list string, all []int, size int, draw func(index int) T) stretch[T] {
	from := 0
	if v.query.list == list {
		from = min(v.query.from, len(all))
	}
	if !v.Served {
		size = fileEntries
	}
	to := min(from+size, len(all))
	var s stretch[T]
	for _, entry := range all[from:to] {
		s.Entries = append(s.Entries, draw(entry))
	}
	if to < len(all) {
		s.More = &more{Count: len(all) - to}
		if v.Served {
			s.More.URL = v.query.listURL(list, to)
		}
	}
	return s
}

type findingView struct {
	ID            string
	Level         report.Level
	Rule          report.RuleID
	Sentence, Fix prose.Text
	// Group is the resource or function that the finding concerns, unless its symbol says so.
	Group              string
	Position, CauseURL string
}

// FindingList is the findings that pass the filter.
func (v *upgradeView) FindingList() stretch[findingView] {
	indexes := matching(v.searched.findings, v.query.words)
	if level := v.query.level; level != "" {
		indexes = slices.DeleteFunc(indexes, func(i int) bool { return v.Findings[i].Level != level })
	}
	list := stretchOf(v, "findings", indexes, servedFindings, v.finding)
	list.Passed = passed(len(indexes), v.query.level != "" || isFilter(v.query.words))
	return list
}

func (v *upgradeView) finding(index int) findingView {
	f := &v.Findings[index]
	view := findingView{
		ID: v.ID + "finding" + strconv.Itoa(index), Level: f.Level, Rule: f.Rule, Sentence: briefing.Sentence(f), Fix: prose.Quote(f.Fix),
	}
	if f.Symbol != f.Group && !strings.HasPrefix(f.Symbol, f.Group+".") {
		view.Group = prose.Visible(f.Group)
	}
	file, ok := v.fileIndex[f.Origin.Path]
	if !ok {
		return view
	}
	// A served page finds the line only when the link is followed, as that takes the file's diff.
	cause := v.causes[index]
	view.Position = briefing.Position{Path: f.Origin.Path, Line: cause.Number}.Text("").String()
	view.CauseURL = "#" + v.fileID(file) + cause.String()
	if v.Served {
		view.CauseURL = "?file=" + strconv.Itoa(file) + "&cause=" + strconv.Itoa(index) + "#cause"
	}
	return view
}

type additionsView struct {
	Title prose.Text
	Total int
	Open  bool
	stretch[additionView]
}

type additionView struct{ Heading, Symbol prose.Text }

// AdditionList is what the new release offers, as far as it passes the findings' filter.
func (v *upgradeView) AdditionList() additionsView {
	items, indexes := v.additions.Items, matching(v.searched.additions, v.query.words)
	isFiltered, lastHeading := isFilter(v.query.words), ""
	list := stretchOf(v, "additions", indexes, servedEntries, func(i int) additionView {
		view := additionView{Symbol: items[i].What}
		// A filter may have dropped the entry that starts a group.
		if heading := items[i].Group.String(); v.additions.StartsGroup(i) || (isFiltered && heading != lastHeading) {
			view.Heading, lastHeading = items[i].Group, heading
		}
		return view
	})
	list.Passed = passed(len(indexes), isFiltered)
	isOpen := v.query.list == "additions" || (isFiltered && len(indexes) > 0)
	return additionsView{Title: v.additions.Title, Total: len(items), Open: isOpen, stretch: list}
}
