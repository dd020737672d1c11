package briefing

import (
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// banner is the words that every upgrade with a finding above a note carries.
const banner = "Potentially problematic release"

// Problematic reports whether an upgrade carries the banner.
func Problematic(u *report.Upgrade) bool {
	if u.Kind == report.Removed {
		return false // it may break the code, but there is no release to blame
	}
	return u.Earns(report.NeedsInspection) || u.Earns(report.BreaksYourCode) || u.Earns(report.PotentiallyProblematic)
}

// Label is an upgrade's verdict in words. It is empty when there was nothing to compare.
func Label(u *report.Upgrade) string {
	switch {
	case Problematic(u):
		return banner
	case len(u.Problems) > 0:
		return "Not checked"
	case Compared(u):
		return "No problems found"
	}
	return ""
}

// Versions says how an upgrade moves, as in "5.3.0 → 5.4.0" or "5.4.0 (added)".
func Versions(u *report.Upgrade) prose.Text {
	oldVersion, newVersion := prose.Quote(u.Old), prose.Quote(u.New)
	if u.Old == u.New {
		oldVersion = nil
	}
	versions := prose.Join(" → ", oldVersion, newVersion)
	switch u.Kind {
	case report.Added, report.Removed, report.Relocked:
		return prose.Join(" ", versions, prose.Say("("+string(u.Kind)+")"))
	}
	return versions
}

// Name names an upgrade, as in "pulumi-linode 5.3.0 → 5.4.0".
func Name(u *report.Upgrade) prose.Text { return prose.Join(" ", prose.Code(u.Package), Versions(u)) }

// Headline is the lines of the headline, run together.
func Headline(r *report.Report) prose.Text { return prose.Join(" ", headlineLines(r)...) }

// headlineLines gives the impact in one line, and the verdict on the releases in
// the next. Where no impact is known, it gives only the verdict.
func headlineLines(r *report.Report) []prose.Text {
	impact := impactLine(r)
	if impact == nil || !IsAboutRepository(r) {
		return []prose.Text{verdictLine(r)}
	}
	releases := releasesLine(r)
	if u := &r.Upgrades[0]; len(r.Upgrades) == 1 {
		releases = prose.Join(" ", releaseLine(u), footnotes(u))
		if len(r.Problems) > 0 && !Problematic(u) && releaseClauses(u) == nil {
			releases = prose.Say("Only {} was compared.", Name(u)) // "no problems" would read as a pass
		}
	}
	if releases = prose.Join(" ", releases, missedUpgrade(r)); releases == nil {
		return []prose.Text{impact}
	}
	return []prose.Text{impact, releases}
}

func missedUpgrade(r *report.Report) prose.Text {
	if len(r.Problems) == 0 {
		return nil
	}
	return prose.Say("Another upgrade may have been missed.")
}

// verdictLine is about the releases, and claims nothing for a repository.
func verdictLine(r *report.Report) prose.Text {
	switch {
	case len(r.Upgrades) > 1:
		return headlineOfSeveral(r)
	case len(r.Problems) > 0 && len(r.Upgrades) == 0:
		return prose.Say("**Not checked.** A provider upgrade may have been missed.")
	case len(r.Upgrades) == 0 && len(r.NotExamined) > 0:
		return prose.Say("**Not examined.** wheelwatch reads only the providers of Python programs.")
	case len(r.Upgrades) == 0:
		return prose.Say("No Pulumi provider is upgraded.")
	}
	u, missed := &r.Upgrades[0], missedUpgrade(r)
	switch {
	case Problematic(u):
		return prose.Join(" ", prose.Say("**"+banner+".**"), Reason(u), missed)
	case r.Verdict == report.NotChecked:
		return prose.Join(" ", prose.Say("**Not checked.**"), Reason(u), missed)
	case !Compared(u):
		return Reason(u)
	}
	return prose.Join(" ", prose.Say("**No problems found** in {}.", Name(u)), remarks(u))
}

// Reason is the sentence that says what an upgrade does, with any remarks on it.
func Reason(u *report.Upgrade) prose.Text {
	return prose.Join(" ", prose.Say("{} {}.", Name(u), predicate(u)), remarks(u))
}

// rowOf is Reason for a table that names the upgrade in another column.
func rowOf(u *report.Upgrade) Row {
	row := Row{Upgrade: u, Versions: Versions(u), Verdict: prose.Say("It {}.", predicate(u))}
	switch label := Label(u); {
	case Problematic(u):
		row.Verdict, row.Reason = prose.Say("**"+label+".**"), row.Verdict
	case len(u.Problems) > 0:
		row.Verdict = prose.Say("**" + label + ".**")
	case label != "":
		row.Verdict = prose.Say(label + ".")
	}
	row.Remarks = remarks(u)
	return row
}

// Compared reports whether the upgrade has a new release to look at.
func Compared(u *report.Upgrade) bool { return u.Kind != report.Skipped && u.Kind != report.Removed }

// predicate completes a sentence that starts with the upgrade's name.
func predicate(u *report.Upgrade) prose.Text {
	var gravest prose.Text
	if hits := countLines(Hits, *u); hits > 0 {
		gravest = prose.Say("breaks **{}** in this repository", prose.Count(hits, "line"))
	} else if counts := seriousCounts(u); counts != nil {
		gravest = prose.Say("has {}", counts)
	}
	if clauses := prose.List(inspectionClause(u), gravest, silencedClause(u), uncheckedClause(u)); clauses != nil {
		return clauses
	}
	return prose.Say("shows no problems")
}

func inspectionClause(u *report.Upgrade) prose.Text {
	if !u.Earns(report.NeedsInspection) {
		return nil
	}
	return prose.Say("**needs inspection** before it is installed")
}

func silencedClause(u *report.Upgrade) prose.Text {
	lines := countLines(NewlySuppressed, *u)
	if lines == 0 {
		return nil
	}
	return prose.Say("affects {} that this change silences", prose.Count(lines, "line"))
}

// uncheckedClause says why the releases were not compared, or not wholly.
func uncheckedClause(u *report.Upgrade) prose.Text {
	switch {
	case len(u.Problems) > 0 && len(u.Files)+len(u.Findings) > 0:
		return prose.Say("could not be fully checked")
	case len(u.Problems) > 0:
		return prose.Say("could not be checked")
	case u.Kind == report.Skipped:
		return prose.Join(": ", prose.Say("was skipped"), prose.Quote(u.SkipReason))
	case u.Kind == report.Removed && anyUse(u):
		return prose.Say("is still imported")
	case u.Kind == report.Removed:
		return prose.Say("has no new release to compare")
	}
	return nil
}

func seriousCounts(u *report.Upgrade) prose.Text {
	var breaking, warnings prose.Text
	if n := u.Count(report.Breaking); n > 0 {
		breaking = countLevel(n, report.Breaking)
	}
	if n := u.Count(report.Warning); n > 0 {
		warnings = countLevel(n, report.Warning)
	}
	if breaking != nil && u.BreaksWithoutMajor {
		breaking = prose.Say("{} without a major version bump", breaking)
	}
	return prose.List(breaking, warnings)
}

// remarks are the short sentences that qualify a verdict.
func remarks(u *report.Upgrade) prose.Text {
	var sentences []prose.Text
	// With no hits, the predicate has said this already.
	if n := u.Count(report.Breaking); n > 0 && u.BreaksWithoutMajor && u.Earns(report.BreaksYourCode) {
		sentences = append(sentences, prose.Say("It has {} without a major version bump.", countLevel(n, report.Breaking)))
	}
	if n := countLines(Possible, *u); n > 0 {
		possibly := "line"
		if u.Earns(report.BreaksYourCode) {
			possibly = "more line"
		}
		sentences = append(sentences, prose.Say("{} may be affected.", prose.Count(n, possibly)))
	} else if searchedFully(u) && u.Count(report.Breaking) > 0 && !anyUse(u) {
		sentences = append(sentences, prose.Say("No use found here."))
	}
	return prose.Join(" ", append(sentences, footnotes(u))...)
}

// footnotes say how far the provider could go instead, and how the upgrade and
// its findings were arrived at, where that is not plain.
func footnotes(u *report.Upgrade) prose.Text {
	var sentences []prose.Text
	if u.NewestUnaffected != "" {
		sentences = append(sentences, prose.Say("{} is the newest that breaks none.", prose.Quote(u.NewestUnaffected)))
	}
	if u.NewFile != nil && u.NewFile.Folder != "" {
		sentences = append(sentences, prose.Say("It is kept in {}.", prose.Code(u.NewFile.Folder)))
	}
	if u.Via != "" {
		sentences = append(sentences, prose.Say("{} pulls it in.", prose.Code(u.Via)))
	}
	if u.Inferred {
		sentences = append(sentences, prose.Say("The versions were inferred from a range."))
	}
	if u.Ignored > 0 {
		sentences = append(sentences, prose.Say("The repository's settings ignore {}.", prose.Count(u.Ignored, "finding")))
	}
	return prose.Join(" ", sentences...)
}

// anyUse reports whether the repository touches something that breaks.
func anyUse(u *report.Upgrade) bool {
	for i := range u.Findings {
		for _, use := range u.Findings[i].Uses {
			if use.Effect != report.Deprecated && use.Effect != report.AlreadyBroken {
				return true
			}
		}
	}
	return false
}

// countLines counts the lines of the repository with a use of one topic.
func countLines(topic Topic, upgrades ...report.Upgrade) int {
	lines := map[Position]bool{}
	for _, u := range upgrades {
		for i := range u.Findings {
			for _, use := range u.Findings[i].Uses {
				if topicOf(use) == topic {
					lines[Position{Path: use.Path, Line: use.Line}] = true
				}
			}
		}
	}
	return len(lines)
}
