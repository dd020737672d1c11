package briefing

import (
	"cmp"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// Brief is the short form of a report: what concerns this repository is listed,
// and the rest is counted.
type Brief struct {
	Headline []prose.Text
	// Reasons stand right under the headline, and in no section.
	Reasons []Item
	// Causes are the findings that have hits, those with the most lines first.
	Causes []Entry
	// Concerns are what else must be seen at once.
	Concerns []Section
	// Overview has a row for each of several upgrades. Where they are many, those
	// that touch nothing are in Untouched instead.
	Overview, Untouched []Row
	// Folds are there for a reader who wants more.
	Folds []Fold
	// Counts sums up what is not listed.
	Counts prose.Text
}

// Entry is a finding with some of its uses, so that one cause is told once.
type Entry struct {
	// Action says what to do, with no full stop. Only What is always set.
	Action, What prose.Text
	// Aside is a sentence that adds what the release itself says.
	Aside    prose.Text
	Rule     report.RuleID
	Outcomes []Outcome
}

// Outcome is the uses of one finding that fare alike.
type Outcome struct {
	// Effect completes "This line", as in "raises TypeError". It may be empty.
	Effect prose.Text
	Uses   []report.Use
}

// Lines lists the lines that the uses are on, each once.
func (o Outcome) Lines() []Position {
	lines := make([]Position, len(o.Uses))
	for i, use := range o.Uses {
		lines[i] = Position{Path: use.Path, Line: use.Line}
	}
	return slices.Compact(lines)
}

// Fold is a titled list that a comment shows folded.
type Fold struct {
	Topic  Topic
	Title  prose.Text
	Groups []Group
}

// Group is the entries about one resource or function. Those about none have no Name.
type Group struct {
	Name    prose.Text
	Entries []Entry
}

// maxRowsInView is the most upgrades that are all shown, whatever their impact.
const maxRowsInView = 5

// BriefOf arranges a concluded report.
func BriefOf(r *report.Report) Brief {
	brief := Brief{Headline: headlineLines(r), Causes: causes(r), Counts: unlisted(r)}

	concerns := slices.DeleteFunc(Concerns(r), func(s Section) bool {
		return !slices.Contains([]Topic{Critical, NotChecked, NewlySuppressed, Notices, NotExamined}, s.Topic)
	})
	concerns = append(concerns, everyUsersWarnings(r)...)
	concerns = hoistFailures(r, &brief.Reasons, concerns)
	brief.Concerns = hoist(&brief.Reasons, concerns, Warnings, "warning", "Warning")

	if len(r.Upgrades) > 1 {
		for i := range r.Upgrades {
			if u := &r.Upgrades[i]; u.Impact == report.Untouched && len(r.Upgrades) > maxRowsInView {
				brief.Untouched = append(brief.Untouched, briefRow(u))
			} else {
				brief.Overview = append(brief.Overview, briefRow(u))
			}
		}
	}

	brief.Folds = slices.DeleteFunc([]Fold{
		previewFold(r),
		linesFold(r, AlreadyBroken, "Already broken: {} that the old release rejected too"),
		linesFold(r, Deprecated, "Newly deprecated: used on {}"),
		newsFold(r),
		linesFold(r, Suppressed, "Already silenced with `# wheelwatch: ignore`: {}"),
	}, func(fold Fold) bool { return len(fold.Groups) == 0 })
	return brief
}

// found is a finding with the upgrade that it belongs to.
type found struct {
	*report.Finding
	upgrade *report.Upgrade
}

// findingsWith lists the findings that have a use of some topic.
func findingsWith(r *report.Report, topic Topic) []found {
	return findingsWhere(r, func(f found) bool { return f.hasUse(topic) })
}

func findingsWhere(r *report.Report, matches func(found) bool) []found {
	var all []found
	for i := range r.Upgrades {
		for j := range r.Upgrades[i].Findings {
			if f := (found{&r.Upgrades[i].Findings[j], &r.Upgrades[i]}); matches(f) {
				all = append(all, f)
			}
		}
	}
	return all
}

func (f found) hasUse(topic Topic) bool {
	return slices.ContainsFunc(f.Uses, func(use report.Use) bool { return topicOf(use) == topic })
}

// entry tells the finding with its uses of one topic.
func (f found) entry(topic Topic) Entry {
	entry := Entry{What: Sentence(f.Finding), Rule: f.Rule}
	position := map[string]int{}
	for _, use := range f.Uses {
		if topicOf(use) != topic {
			continue
		}
		outcome := outcomeOf(use)
		if topic == Deprecated {
			outcome = "" // the finding says it all
		}
		if _, known := position[outcome]; !known {
			position[outcome] = len(entry.Outcomes)
			entry.Outcomes = append(entry.Outcomes, Outcome{Effect: prose.Quote(outcome)})
		}
		alike := &entry.Outcomes[position[outcome]]
		alike.Uses = append(alike.Uses, use)
	}
	slices.SortStableFunc(entry.Outcomes, func(a, b Outcome) int { return len(b.Uses) - len(a.Uses) })
	return entry
}

func causes(r *report.Report) []Entry {
	var entries []Entry
	for _, f := range findingsWith(r, Hits) {
		entry := f.advised(Hits, adviceByRule()[f.Rule])
		entry.What = prose.Join(": ", ownerOf(r, f.upgrade), entry.What)
		entries = append(entries, entry)
	}
	return mostUsedFirst(entries)
}

func mostUsedFirst(entries []Entry) []Entry {
	size := func(entry Entry) (uses int) {
		for _, outcome := range entry.Outcomes {
			uses += len(outcome.Uses)
		}
		return uses
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return size(b) - size(a) })
	return entries
}

// advised is entry with what to do. Without an action of its own, a finding
// gives its fix, and the fallback serves as its action.
func (f found) advised(topic Topic, fallback string) Entry {
	entry := f.entry(topic)
	entry.Action, entry.Aside = prose.Quote(cmp.Or(f.Action, fallback)), prose.Quote(rules.Notice(f.Change))
	if f.Action == "" {
		entry.What, entry.Aside = prose.Join("; ", entry.What, prose.Quote(f.Fix)), nil
	}
	return entry
}

// everyUsersWarnings lists the findings such as a yank, apart from the critical
// ones and from those that are told as a cause of hits, as a conflict of pins is.
func everyUsersWarnings(r *report.Report) []Section {
	var items []Item
	for _, f := range findingsWhere(r, func(f found) bool { return f.Level != report.Critical && f.ConcernsEveryUser() && !f.hasUse(Hits) }) {
		items = append(items, findingItem(f.upgrade, f.Finding, ownerOf(r, f.upgrade), Sentence(f.Finding), ""))
	}
	return withoutEmpty([]Section{{Warnings, prose.Count(len(items), "warning"), items}})
}

// linesFold lists the uses of one topic by finding. Its title takes the number of lines.
func linesFold(r *report.Report, topic Topic, title string) Fold {
	fold := Fold{Topic: topic, Title: prose.Say(title, prose.Count(countLines(topic, r.Upgrades...), "line"))}
	var entries []Entry
	for _, f := range findingsWith(r, topic) {
		entry := f.entry(topic)
		entry.What = prose.Join(": ", ownerOf(r, f.upgrade), entry.What)
		entries = append(entries, entry)
	}
	if len(entries) > 0 {
		fold.Groups = []Group{{Entries: mostUsedFirst(entries)}}
	}
	return fold
}

// unlisted counts what the brief leaves to the long form.
func unlisted(r *report.Report) prose.Text {
	var files []report.File
	additions := 0
	for i := range r.Upgrades {
		files = append(files, r.Upgrades[i].Files...)
		additions += len(r.Upgrades[i].Additions)
	}
	counts := []prose.Text{filesTitle(files)}
	if additions > 0 {
		counts = append(counts, prose.Count(additions, "addition"))
	}
	if notes := findingsWhere(r, func(f found) bool { return f.Level == report.Note && len(f.Uses) == 0 }); len(notes) > 0 {
		counts = append(counts, countLevel(len(notes), report.Note))
	}
	return prose.Join(" · ", counts...)
}
