package briefing

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// Concerns gathers, over all upgrades, the uses, the critical findings and what went unchecked.
func Concerns(r *report.Report) []Section {
	items := map[Topic][]Item{NotChecked: problemItems(r.Problems, nil), Notices: problemItems(r.Notices, nil)}
	items[NotExamined] = otherProviderItems(r.NotExamined)
	advice, noticed := adviceByRule(), map[report.Problem]bool{}
	for i := range r.Upgrades {
		u := &r.Upgrades[i]
		owner := ownerOf(r, u)
		items[NotChecked] = append(items[NotChecked], problemItems(u.Problems, owner)...)
		for _, notice := range u.Notices {
			if !noticed[notice] { // each upgrade that governs a file tells of it
				noticed[notice] = true
				items[Notices] = append(items[Notices], problemItems([]report.Problem{notice}, nil)...)
			}
		}
		for j := range u.Findings {
			f := &u.Findings[j]
			if f.Level == report.Critical {
				items[Critical] = append(items[Critical], findingItem(u, f, owner, Sentence(f), advice[f.Rule]))
			}
			for _, use := range f.Uses {
				topic, fallback := topicOf(use), ""
				if topic == Hits {
					fallback = advice[f.Rule]
				}
				items[topic] = append(items[topic], useItem(u, f, use, owner, fallback))
			}
		}
	}
	for _, topic := range []Topic{Hits, NewlySuppressed, Possible, AlreadyBroken, Deprecated, Suppressed} {
		slices.SortStableFunc(items[topic], func(a, b Item) int {
			return cmp.Or(cmp.Compare(a.Position.Path, b.Position.Path), a.Position.Line-b.Position.Line, a.Position.Column-b.Position.Column)
		})
	}
	section := func(topic Topic, title, noun string) Section {
		return Section{topic, prose.Say(title, prose.Count(len(items[topic]), noun)), items[topic]}
	}
	return withoutEmpty([]Section{
		section(Hits, "{}", "broken use"),
		section(Critical, "{}", "critical finding"),
		section(NotChecked, "Not checked: {}", "problem"),
		section(NewlySuppressed, "{} silenced by this change with `# wheelwatch: ignore`", "use"),
		section(Notices, "{}", "notice"),
		aboutNotesSection(r),
		section(NotExamined, "Not examined: {} for a language other than Python", "provider"),
		section(Possible, "{} that may be affected", "use"),
		notesSection(r),
		section(AlreadyBroken, "{} already broken on the old release", "use"),
		section(Deprecated, "{} of something newly deprecated", "use"),
		section(Suppressed, "{} already silenced with `# wheelwatch: ignore`", "use"),
	})
}

// ownerOf names an upgrade's package where a report has several, and is otherwise nil.
// A core that merely moves along with one provider does not count.
func ownerOf(r *report.Report, u *report.Upgrade) prose.Text {
	for i := range r.Upgrades {
		if other := &r.Upgrades[i]; other != u && !isQuietLibrary(other) {
			return prose.Code(u.Package)
		}
	}
	return nil
}

func isQuietLibrary(u *report.Upgrade) bool {
	return u.Library && u.Verdict == report.NoProblemsFound &&
		!slices.ContainsFunc(u.Findings, func(f report.Finding) bool { return len(f.Uses) > 0 })
}

func topicOf(use report.Use) Topic {
	switch {
	case use.Suppression == report.SuppressedInChange:
		return NewlySuppressed
	case use.Suppression != "":
		return Suppressed
	case use.IsHit():
		return Hits
	case use.Effect == report.Deprecated:
		return Deprecated
	case use.Effect == report.AlreadyBroken:
		return AlreadyBroken
	}
	return Possible
}

var usualOutcomes = map[report.Effect]string{
	report.Fails:         "raises an error",
	report.Silent:        "runs, but means something else",
	report.Possible:      "may be affected",
	report.Deprecated:    "still works",
	report.AlreadyBroken: "was already rejected",
}

func outcomeOf(use report.Use) string { return cmp.Or(use.Outcome, usualOutcomes[use.Effect]) }

// useSentence says what the line does, and then what the finding is.
func useSentence(f *report.Finding, use report.Use) prose.Text {
	return prose.Join(": ", prose.Code(use.What), Sentence(f))
}

// Hit describes a use that certainly breaks.
func Hit(u *report.Upgrade, f *report.Finding, use report.Use) Item {
	return useItem(u, f, use, nil, adviceByRule()[f.Rule])
}

func useItem(u *report.Upgrade, f *report.Finding, use report.Use, owner prose.Text, advice string) Item {
	item := findingItem(u, f, owner, useSentence(f, use), advice)
	if f.Action != "" {
		item.Fix, item.GeneralFix = prose.Join(". ", prose.Quote(f.Action), prose.Quote(rules.Notice(f.Change))), false
	}
	item.Position = Position{use.Path, use.Line, use.Column}
	item.Effect = prose.Quote(outcomeOf(use))
	return item
}

// Sentence says what a finding is.
func Sentence(f *report.Finding) prose.Text {
	return prose.Join(" ", prose.Code(f.Symbol), prose.Quote(f.Message))
}

// findingItem names the owner, if any, and falls back on advice when the finding has no fix of its own.
func findingItem(u *report.Upgrade, f *report.Finding, owner, sentence prose.Text, advice string) Item {
	if f.Symbol == u.Package {
		owner = nil
	}
	return Item{What: prose.Join(": ", owner, sentence), Fix: prose.Quote(cmp.Or(f.Fix, lowerFirst(advice))), GeneralFix: f.Fix == "", Rule: f.Rule}
}

func problemItems(problems []report.Problem, owner prose.Text) []Item {
	var items []Item
	for _, p := range problems {
		items = append(items, Item{Position: Position{Path: p.Path, Line: p.Line}, What: prose.Join(": ", owner, prose.Quote(p.Message))})
	}
	return items
}

func otherProviderItems(providers []report.OtherProvider) []Item {
	var items []Item
	for _, p := range providers {
		versions := prose.Join(" → ", prose.Quote(p.Old), prose.Quote(p.New))
		items = append(items, Item{Position: Position{Path: p.Path}, What: prose.Join(" ", prose.Code(p.Package), versions)})
	}
	return items
}

// adviceByRule holds each rule's general advice, without its last full stop.
var adviceByRule = sync.OnceValue(func() map[report.RuleID]string {
	advice := map[report.RuleID]string{}
	for _, rule := range rules.All() {
		advice[rule.ID] = strings.TrimSuffix(rule.Advice, ".")
	}
	return advice
})

// lowerFirst lets advice continue a sentence, as a finding's own fix does.
func lowerFirst(advice string) string {
	first, size := utf8.DecodeRuneInString(advice)
	if size == 0 {
		return ""
	}
	return string(unicode.ToLower(first)) + advice[size:]
}
