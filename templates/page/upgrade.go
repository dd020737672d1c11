package page

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
	"github.com/wheelwatch/wheelwatch/templates/internal/review"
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
	*report.Upgrade
	// ID starts every anchor, to keep several upgrades on one page apart.
	ID       string
	Served   bool
	Concerns []concern

	query query
	// bodies holds the changes that are on the page, by index of file.
	bodies map[int]*fileBody
	// fileIndex finds a file by either of its paths.
	fileIndex map[string]int
}

func newUpgradeView(u *report.Upgrade, id string, q query) *upgradeView {
	v := &upgradeView{Upgrade: u, ID: id, query: q, bodies: map[int]*fileBody{}, fileIndex: map[string]int{}}
	for i, file := range u.Files {
		if file.OldPath != "" {
			v.fileIndex[file.OldPath] = i
		}
	}
	for i, file := range u.Files {
		v.fileIndex[file.Path] = i
	}
	return v
}

func (v *upgradeView) Versions() prose.Text { return review.Versions(v.Upgrade) }
func (v *upgradeView) Reason() prose.Text   { return review.Reason(v.Upgrade) }
func (v *upgradeView) Label() string        { return review.Label(v.Upgrade) }
func (v *upgradeView) Words() string        { return v.query.words }
func (v *upgradeView) PathFilter() string   { return v.query.path }

// cause is one rule's share of the banner.
type cause struct {
	rules.Rule
	Count int
}

func (c cause) Text() prose.Text { return prose.Quote(c.Explanation) }

// Causes counts, by rule, the findings that earn the banner.
func (v *upgradeView) Causes() []cause {
	var causes []cause
	for i := range v.Findings {
		f := &v.Findings[i]
		if f.Level == report.Note {
			continue
		}
		at := slices.IndexFunc(causes, func(c cause) bool { return c.ID == f.Rule })
		if at < 0 {
			rule, _ := rules.Lookup(f.Rule) // an unknown rule only lacks its explanation
			rule.ID, rule.Level = f.Rule, f.Level
			at, causes = len(causes), append(causes, cause{Rule: rule})
		}
		causes[at].Count++
	}
	return causes
}

type levelChoice struct {
	Level   report.Level
	Count   int
	Checked bool
}

// Levels are the choices of the filter. The first is every level.
func (v *upgradeView) Levels() []levelChoice {
	choices := []levelChoice{{Count: len(v.Findings), Checked: v.query.level == ""}}
	for _, level := range report.Levels {
		if n := v.Count(level); n > 0 {
			choices = append(choices, levelChoice{level, n, v.query.level == level})
		}
	}
	return choices
}

// stretch is the part of a list that is on the page.
type stretch[T any] struct {
	Entries []T
	More    *more
}

// more stands for what is not on the page. Without a URL, it cannot be had from there.
type more struct {
	Count int
	URL   string
}

// stretchOf draws the entries of a named list that the query asks for.
func stretchOf[S, T any](v *upgradeView, list string, all []S, size int, draw func(S) T) stretch[T] {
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
	Level          report.Level
	Rule           report.RuleID
	Sentence, Fix  prose.Text
	Place, HunkURL string
}

// FindingList is the findings that pass the filter.
func (v *upgradeView) FindingList() stretch[findingView] {
	matches := matcher(v.query.words)
	var passed []*report.Finding
	for i := range v.Findings {
		f := &v.Findings[i]
		if (v.query.level == "" || v.query.level == f.Level) &&
			matches(strings.Join([]string{string(f.Level), f.Symbol, f.Message, f.Fix, string(f.Rule), f.Origin.Path}, " ")) {
			passed = append(passed, f)
		}
	}
	return stretchOf(v, "findings", passed, servedFindings, v.finding)
}

func (v *upgradeView) finding(f *report.Finding) findingView {
	view := findingView{Level: f.Level, Rule: f.Rule, Sentence: review.Sentence(f), Fix: prose.Quote(f.Fix)}
	index, ok := v.fileIndex[f.Origin.Path]
	if !ok {
		return view
	}
	line := anchorOf(f.Origin)
	view.Place = review.Place{Path: f.Origin.Path, Line: line.line}.Text("").String()
	view.HunkURL = "#" + v.fileID(index) + line.String()
	if v.Served {
		view.HunkURL = "?file=" + strconv.Itoa(index) + "&line=" + line.String() + view.HunkURL
	}
	return view
}

type additionsView struct {
	Title prose.Text
	Open  bool
	stretch[additionView]
}

type additionView struct{ Heading, Symbol prose.Text }

// AdditionList is what the new release offers.
func (v *upgradeView) AdditionList() additionsView {
	section := review.AdditionsOf(v.Upgrade)
	all := make([]additionView, len(section.Items))
	for i, item := range section.Items {
		all[i].Symbol = item.What
		if section.StartsGroup(i) {
			all[i].Heading = item.Group
		}
	}
	same := func(a additionView) additionView { return a }
	return additionsView{section.Title, v.query.list == "additions", stretchOf(v, "additions", all, servedEntries, same)}
}
