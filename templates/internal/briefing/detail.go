package briefing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

func detailOf(u *report.Upgrade) Detail {
	detail := Detail{
		Upgrade:    u,
		Sections:   withoutEmpty([]Section{breaking(u), findings(u, report.Warning, Warnings), findings(u, report.Note, Notes), AdditionsOf(u)}),
		Counts:     counts(u),
		FilesTitle: filesTitle(u.Files),
	}
	var categories []prose.Text
	for _, group := range GroupFiles(u.Files) {
		section := Section{Topic: group.Topic, Title: group.Title}
		for _, i := range group.Indexes {
			section.Items = append(section.Items, Item{What: fileLine(u.Files[i])})
		}
		detail.Files = append(detail.Files, section)
		categories = append(categories, prose.Say("{} {}", prose.Number(len(group.Indexes)), group.Name))
	}
	if slices.ContainsFunc(detail.Files, func(s Section) bool { return s.Topic != CodeFiles }) {
		detail.FilesTitle = prose.Say("{}: {}", detail.FilesTitle, prose.Join(", ", categories...))
	}
	return detail
}

func counts(u *report.Upgrade) prose.Text {
	var counts []prose.Text
	for _, level := range report.Levels[1:] {
		if n := u.Count(level); n > 0 {
			counts = append(counts, countLevel(n, level))
		}
	}
	if len(u.Additions) > 0 {
		counts = append(counts, prose.Count(len(u.Additions), "addition"))
	}
	return prose.Join(" · ", counts...)
}

var levelNouns = map[report.Level]string{
	report.Critical: "critical finding",
	report.Breaking: "breaking change",
	report.Warning:  "warning",
	report.Note:     "note",
}

// countLevel writes a number of findings, as in "4 breaking changes".
func countLevel(n int, level report.Level) prose.Text { return prose.Count(n, levelNouns[level]) }

func findings(u *report.Upgrade, level report.Level, topic Topic) Section {
	var items []Item
	// What is said of the release as a whole comes first.
	for _, whole := range []bool{true, false} {
		for i := range u.Findings {
			if f := &u.Findings[i]; f.Level == level && (f.Symbol == u.Package) == whole {
				items = append(items, findingItem(u, f, nil, Sentence(f), ""))
			}
		}
	}
	return Section{topic, countLevel(len(items), level), items}
}

// breaking lists, by resource, the breaking changes that no use has already shown.
func breaking(u *report.Upgrade) Section {
	var unused []*report.Finding
	sizes := map[string]int{}
	for i := range u.Findings {
		if f := &u.Findings[i]; f.Level == report.Breaking && len(f.Uses) == 0 {
			unused = append(unused, f)
			sizes[f.Group]++
		}
	}
	slices.SortStableFunc(unused, func(a, b *report.Finding) int {
		return strings.Compare(cmp.Or(a.Group, a.Symbol), cmp.Or(b.Group, b.Symbol))
	})
	section := Section{Topic: Breaking, Title: countLevel(len(unused), report.Breaking), Items: make([]Item, len(unused))}
	for i, f := range unused {
		section.Items[i] = findingItem(u, f, nil, Sentence(f), "")
		if sizes[f.Group] > 1 {
			section.Items[i].Group = prose.Code(f.Group)
		}
	}
	if len(unused) < u.Count(report.Breaking) {
		section.Title = prose.Count(len(unused), "more breaking change")
	}
	if searchedFully(u) {
		section.Title = prose.Say("{}; no use found here", section.Title)
	}
	return section
}

// searchedFully reports whether a finding without uses is known to miss the repository.
func searchedFully(u *report.Upgrade) bool { return u.CodeSearched && len(u.Problems) == 0 }

var additionOrder = []report.AdditionKind{
	report.AddedResource, report.AddedFunction, report.AddedConfigKey, report.AddedMethod,
	report.AddedProperty, report.AddedEnumMember, report.AddedType,
}

// AdditionsOf lists what the new release offers, by kind.
func AdditionsOf(u *report.Upgrade) Section {
	kinds := slices.Clone(additionOrder)
	symbols := map[report.AdditionKind][]string{}
	for _, addition := range u.Additions {
		if !slices.Contains(kinds, addition.Kind) {
			kinds = append(kinds, addition.Kind)
		}
		symbols[addition.Kind] = append(symbols[addition.Kind], addition.Symbol)
	}
	section := Section{Topic: Additions}
	var counts []prose.Text
	for _, kind := range kinds {
		if len(symbols[kind]) == 0 {
			continue
		}
		count := prose.Count(len(symbols[kind]), strings.ReplaceAll(string(kind), "-", " "))
		counts = append(counts, count)
		for _, symbol := range symbols[kind] {
			section.Items = append(section.Items, Item{Group: count, What: prose.Code(symbol)})
		}
	}
	section.Title = prose.Say("Added: {}", prose.Join(", ", counts...))
	return section
}
