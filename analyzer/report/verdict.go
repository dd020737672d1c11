package report

import (
	"cmp"
	"slices"
)

// Verdict is the one-word answer for an upgrade or a whole report.
type Verdict string

// The verdicts, worst first.
const (
	NeedsInspection        Verdict = "needs-inspection"
	BreaksYourCode         Verdict = "breaks-your-code"
	NotChecked             Verdict = "not-checked"
	PotentiallyProblematic Verdict = "potentially-problematic"
	NoProblemsFound        Verdict = "no-problems-found"
)

// Verdicts lists every verdict, worst first.
var Verdicts = []Verdict{NeedsInspection, BreaksYourCode, NotChecked, PotentiallyProblematic, NoProblemsFound}

// FailingVerdicts are those that fail a check unless the user says otherwise.
var FailingVerdicts = []Verdict{NeedsInspection, BreaksYourCode, NotChecked}

// Earns reports whether the upgrade meets a verdict's condition, even if a
// worse verdict hides it.
func (u *Upgrade) Earns(verdict Verdict) bool {
	switch verdict {
	case NeedsInspection:
		return u.Count(Critical) > 0
	case BreaksYourCode:
		return u.hasUse(Use.IsHit)
	case NotChecked:
		return len(u.Problems) > 0
	case PotentiallyProblematic:
		if u.Library && u.ImpactDespiteNotices() == Untouched {
			return false
		}
		// A proposal cannot turn its own check green by silencing a hit.
		return u.Count(Breaking)+u.Count(Warning) > 0 || u.hasUse(isNewlySilencedHit) ||
			slices.ContainsFunc(u.Findings, Finding.isStatedAndUsed)
	case NoProblemsFound:
		return !slices.ContainsFunc(Verdicts[:len(Verdicts)-1], u.Earns)
	}
	return false
}

// isStatedAndUsed reports whether a change that only the docstrings show reaches
// a line. Docs are often merely corrected, so until then it is only a note.
func (f Finding) isStatedAndUsed() bool {
	return f.Change != nil && f.Change.Stated && slices.ContainsFunc(f.Uses, isOpenDoubt)
}

// isOpenDoubt reports whether a use is possible, and nobody silenced it.
func isOpenDoubt(use Use) bool { return use.Effect == Possible && use.Suppression == "" }

func isNewlySilencedHit(use Use) bool {
	return use.Effect.Breaks() && use.Suppression == SuppressedInChange
}

// Count returns the number of findings of one level.
func (u *Upgrade) Count(level Level) int {
	count := 0
	for i := range u.Findings {
		if u.Findings[i].Level == level {
			count++
		}
	}
	return count
}

func (u *Upgrade) hasUse(matches func(Use) bool) bool {
	for i := range u.Findings {
		if slices.ContainsFunc(u.Findings[i].Uses, matches) {
			return true
		}
	}
	return false
}

// Earns reports whether any part of the report meets a verdict's condition.
func (r *Report) Earns(verdict Verdict) bool {
	if verdict == NotChecked && len(r.Problems) > 0 {
		return true
	}
	if verdict == NoProblemsFound && len(r.Upgrades)+len(r.Problems) == 0 {
		return true
	}
	for i := range r.Upgrades {
		if r.Upgrades[i].Earns(verdict) {
			return true
		}
	}
	return false
}

// EarnsAny reports whether the report earns one of the verdicts.
func (r *Report) EarnsAny(verdicts []Verdict) bool {
	return slices.ContainsFunc(verdicts, r.Earns)
}

// ConcludeAndSort works out every verdict and impact, and sorts the report,
// worst first, so that the same facts always give the same output.
func (r *Report) ConcludeAndSort() {
	r.Upgrades = orEmpty(r.Upgrades)
	for i := range r.Upgrades {
		r.Upgrades[i].concludeAndSort()
	}
	slices.SortStableFunc(r.Upgrades, func(a, b Upgrade) int {
		return cmp.Or(
			slices.Index(Verdicts, a.Verdict)-slices.Index(Verdicts, b.Verdict),
			cmp.Compare(a.Package, b.Package), cmp.Compare(a.Old, b.Old), cmp.Compare(a.New, b.New))
	})
	slices.SortFunc(r.Problems, compareProblems)
	slices.SortFunc(r.Notices, compareProblems)
	slices.SortFunc(r.NotExamined, func(a, b OtherProvider) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Path, b.Path))
	})
	r.Verdict, r.Impact = Verdicts[slices.IndexFunc(Verdicts, r.Earns)], r.impact()
}

func (u *Upgrade) concludeAndSort() {
	u.Files, u.Findings, u.Additions = orEmpty(u.Files), orEmpty(u.Findings), orEmpty(u.Additions)
	for i := range u.Findings {
		finding := &u.Findings[i]
		finding.Uses = orEmpty(finding.Uses)
		slices.SortFunc(finding.Uses, func(a, b Use) int {
			return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Effect, b.Effect))
		})
	}
	SortFindings(u.Findings)
	slices.SortFunc(u.Problems, compareProblems)
	slices.SortFunc(u.Notices, compareProblems)
	slices.Sort(u.Used)
	u.Verdict, u.Impact = Verdicts[slices.IndexFunc(Verdicts, u.Earns)], u.impact()
}

// SortFindings orders findings by level, then by symbol.
func SortFindings(findings []Finding) {
	slices.SortFunc(findings, func(a, b Finding) int {
		if a.Level != b.Level {
			return slices.Index(Levels, a.Level) - slices.Index(Levels, b.Level)
		}
		return cmp.Or(cmp.Compare(a.Symbol, b.Symbol), cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Message, b.Message), a.Origin.NewLine-b.Origin.NewLine)
	})
}

// SortedLocations sorts locations in place, and returns them without repeats.
func SortedLocations(locations []Location) []Location {
	slices.SortFunc(locations, func(a, b Location) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	return slices.Compact(locations)
}

func compareProblems(a, b Problem) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, cmp.Compare(a.Message, b.Message))
}

// orEmpty keeps a list from being written as null in JSON.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
