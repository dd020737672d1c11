package briefing

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// maxNamed is how many providers a sentence names before it only counts them.
const maxNamed = 2

func headlineOfSeveral(r *report.Report) prose.Text {
	total := prose.Count(len(r.Upgrades), "upgrade")
	var clauses []prose.Text
	add := func(matches func(*report.Upgrade) bool, singular, plural string, args ...prose.Text) {
		if subject, n := subjectOf(r, matches); n > 0 {
			verb := plural
			if n == 1 {
				verb = singular
			}
			clauses = append(clauses, prose.Join(" ", subject, prose.Say(verb, args...)))
		}
	}
	earns := func(verdict report.Verdict) func(*report.Upgrade) bool {
		return func(u *report.Upgrade) bool { return u.Earns(verdict) }
	}
	add(earns(report.NeedsInspection), "**needs inspection**", "**need inspection**")
	add(earns(report.BreaksYourCode), "breaks **{}** in this repository", "break **{}** in this repository",
		prose.Count(countLines(Hits, r.Upgrades...), "line"))
	add(earns(report.NotChecked), "could **not be checked**", "could **not be checked**")
	add(func(u *report.Upgrade) bool { return u.Verdict == report.PotentiallyProblematic },
		"has breaking changes or warnings", "have breaking changes or warnings")
	add(func(u *report.Upgrade) bool { return u.Kind == report.Skipped }, "was skipped", "were skipped")

	var counted prose.Text
	if len(clauses) > 0 {
		counted = prose.Say("Of {}, {}.", total, prose.Join("; ", clauses...))
	}
	missed := missedUpgrade(r)
	switch _, problematic := subjectOf(r, Problematic); {
	case problematic > 0:
		return prose.Join(" ", prose.Say("**"+banner+".**"), counted, missed)
	case r.Verdict == report.NotChecked:
		return prose.Join(" ", prose.Say("**Not checked.**"), counted, missed)
	case counted != nil:
		return prose.Say("**No problems found** in what could be compared. {}", counted)
	}
	return prose.Say("**No problems found** in {}.", total)
}

// subjectOf names or counts the upgrades that match.
func subjectOf(r *report.Report, matches func(*report.Upgrade) bool) (prose.Text, int) {
	var packages []string
	for i := range r.Upgrades {
		if matches(&r.Upgrades[i]) {
			packages = append(packages, r.Upgrades[i].Package)
		}
	}
	n := len(packages)
	if n > maxNamed || len(slices.Compact(packages)) < n {
		return prose.Number(n), n
	}
	names := make([]prose.Text, n)
	for i, name := range packages {
		names[i] = prose.Code(name)
	}
	return prose.List(names...), n
}

// Title is the impact or, where none is known, the verdict, in a few words.
func Title(r *report.Report) prose.Text {
	var subject prose.Text
	switch n := len(r.Upgrades); {
	case n == 0 && len(r.Problems) == 0 && len(r.NotExamined) > 0:
		return prose.Say("Not examined: {} for a language other than Python", prose.Count(len(r.NotExamined), "provider"))
	case n == 0 && len(r.Problems) == 0:
		return prose.Say("No Pulumi provider is upgraded")
	case n == 0:
		subject = prose.Say("a provider upgrade may have been missed")
	case n == 1:
		subject = Name(&r.Upgrades[0])
	default:
		subject = prose.Count(n, "upgrade")
	}
	return prose.Join(": ", titleWords(r), subject)
}

func titleWords(r *report.Report) prose.Text {
	var impact prose.Text
	switch ShownImpact(r) {
	case report.Breaks:
		impact = prose.Say("Breaks {}", prose.Count(countLines(Hits, r.Upgrades...), "line"))
	case report.MayAffect:
		impact = prose.Say("May affect this repository")
	case report.Untouched:
		impact = prose.Say("Nothing in this repository is affected")
		if r.Impact == report.Unknown {
			impact = prose.Say("Nothing is affected in what could be examined")
		}
	}
	known := impact != nil && IsAboutRepository(r)
	switch {
	case known && r.Verdict == report.NeedsInspection:
		return prose.Say("{}, and needs inspection", impact)
	case known:
		return impact
	case r.Verdict == report.NeedsInspection:
		return prose.Say("Needs inspection")
	case r.Verdict == report.NotChecked:
		return prose.Say("Not checked")
	case r.Verdict != report.NoProblemsFound:
		return prose.Say(banner)
	case NothingCompared(r):
		return prose.Say("Nothing to compare")
	}
	return prose.Say("No problems found")
}

// NothingCompared reports whether every provider was removed or skipped.
func NothingCompared(r *report.Report) bool {
	_, n := subjectOf(r, Compared)
	return n == 0
}
