package briefing

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// This file words a report's impact, which is the first thing that a reader sees.

// IsAboutRepository reports whether there was a repository to judge. Without
// one, as in a plain diff, the report is about the release.
func IsAboutRepository(r *report.Report) bool {
	return slices.ContainsFunc(r.Upgrades, func(u report.Upgrade) bool { return u.CodeSearched || len(u.DeclaredIn) > 0 })
}

// ShownImpact is the report's impact, leaving aside what fails nothing: a
// notice, or a provider with nothing to compare. One of those makes the whole
// report's impact unknown, but the reader still wants to hear of the rest.
func ShownImpact(r *report.Report) report.Impact {
	if r.Impact != report.Unknown || r.Earns(report.NotChecked) {
		return r.Impact
	}
	shown := report.Unknown
	for i := range r.Upgrades {
		u := &r.Upgrades[i]
		switch impact := u.ImpactDespiteNotices(); {
		case impact == report.MayAffect || slices.ContainsFunc(u.Findings, report.Finding.ConcernsEveryUser):
			return report.MayAffect
		case impact == report.Unknown && Problematic(u):
			return report.Unknown
		case impact == report.Untouched:
			shown = report.Untouched
		}
	}
	return shown
}

// impactLine is nil when nothing is known and nothing went wrong.
func impactLine(r *report.Report) prose.Text {
	switch ShownImpact(r) {
	case report.Breaks:
		return breaksLine(r)
	case report.MayAffect:
		return mayAffectLine(r)
	case report.Untouched:
		// Release notes change no impact, but "nothing is affected" would deny what they say.
		if groups := toPreview(r); len(groups) > 0 {
			return prose.Join(" ", prose.Say("**No line was found to break,** but the release notes name {}.", groupNames(groups)), searched(r))
		}
		if r.Impact == report.Unknown {
			return prose.Join(" ", prose.Say("**Nothing is affected in what could be examined.**"), searched(r))
		}
		return prose.Join(" ", prose.Say("**Nothing in this repository is affected.**"), searched(r))
	}
	if r.Earns(report.NotChecked) {
		return prose.Say("**Not checked:** the impact on this repository is unknown.")
	}
	return nil
}

func breaksLine(r *report.Report) prose.Text {
	lines, reasons := countLines(Hits, r.Upgrades...), len(findingsWith(r, Hits))
	line := prose.Say("**Breaks {}.**", prose.Count(lines, "line"))
	if lines > 1 || reasons > 1 {
		line = prose.Say("**Breaks {}, for {}.**", prose.Count(lines, "line"), prose.Count(reasons, "reason"))
	}
	line = prose.Join(" ", line, mendsSentence(r))
	if n := countLines(Possible, r.Upgrades...); n > 0 {
		line = prose.Say("{} {} may be affected.", line, prose.Count(n, "more line"))
	}
	return line
}

func mayAffectLine(r *report.Report) prose.Text {
	sentences := []prose.Text{prose.Say("**May affect this repository.**")}
	if groups := toPreview(r); len(groups) > 0 {
		sentences = append(sentences, prose.Say("Check {} in the preview.", groupNames(groups)))
	}
	return prose.Join(" ", sentences...)
}

// searched says how much code stands behind a claim that none is affected.
func searched(r *report.Report) prose.Text {
	// Upgrades may govern the same files or others, so only the largest count is sure.
	fewest, most := 0, 0
	for i := range r.Upgrades {
		if n := r.Upgrades[i].FilesSearched; n > 0 {
			most = max(most, n)
			if fewest == 0 || n < fewest {
				fewest = n
			}
		}
	}
	if most == 0 {
		return nil
	}
	files := prose.Count(most, "file")
	if fewest < most {
		files = prose.Say("at least {}", files)
	}
	if projects := len(Projects(r)); projects > 1 {
		return prose.Say("Searched {} in {}.", files, prose.Count(projects, "project"))
	}
	return prose.Say("Searched {}.", files)
}

// Projects lists the folders of the Pulumi projects that any upgrade reaches.
func Projects(r *report.Report) []string {
	var folders []string
	for i := range r.Upgrades {
		folders = append(folders, r.Upgrades[i].Projects...)
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// releaseLine follows the impact, and says what the one release is like.
func releaseLine(u *report.Upgrade) prose.Text {
	clauses := releaseClauses(u)
	switch {
	case Problematic(u):
		return prose.Say(banner+": {}.", prose.Join(" ", Name(u), clauses))
	case clauses != nil:
		return prose.Say("{} {}.", Name(u), clauses)
	}
	return prose.Say("No problems found in {}.", Name(u))
}

// releaseClauses says what there is to say of an upgrade besides its hits, or is nil.
func releaseClauses(u *report.Upgrade) prose.Text {
	var has prose.Text
	if counts := seriousCounts(u); counts != nil {
		has = prose.Join(", ", prose.Say("has {}", counts), whyUntouched(u))
	}
	return prose.List(inspectionClause(u), has, silencedClause(u), uncheckedClause(u))
}

// maxNamedModules is how many modules are named as holding all of a release's breaks.
const maxNamedModules = 3

// whyUntouched ends "has 1,579 breaking changes" with "all in wafv2, which is not used here".
func whyUntouched(u *report.Upgrade) prose.Text {
	if u.Impact != report.Untouched || anyUse(u) {
		return nil
	}
	var modules []string
	count := 0
	for i := range u.Findings {
		if f := &u.Findings[i]; f.Level != report.Note {
			count++
			if module := serviceOf(f); !slices.Contains(modules, module) && len(modules) <= maxNamedModules {
				modules = append(modules, module)
			}
		}
	}
	isUsed := func(module string) bool {
		return slices.ContainsFunc(u.Used, func(group string) bool { return strings.HasPrefix(group, module+".") })
	}
	if len(modules) > maxNamedModules || slices.Contains(modules, "") || slices.ContainsFunc(modules, isUsed) {
		if count == 1 {
			return prose.Say("which does not touch this code")
		}
		return prose.Say("none of which touches this code")
	}
	slices.Sort(modules)
	where, verb := "all in", "are"
	if count == 1 {
		where = "in"
	}
	if len(modules) == 1 {
		verb = "is"
	}
	return prose.Say(where+" {}, which "+verb+" not used here", firstFew(prose.Each(modules, prose.Code), maxNamedModules))
}

// serviceOf returns "wafv2" for a finding in pulumi_aws/wafv2/_inputs.py, and "" for one in the root package.
func serviceOf(f *report.Finding) string {
	if folders := strings.Split(f.Origin.Path, "/"); len(folders) > 2 {
		return folders[1]
	}
	return ""
}

// maxBannered is how many providers the banner names. Each has it in its row as well.
const maxBannered = 8

// releasesLine follows the impact, and says which of several releases deserve a look.
func releasesLine(r *report.Report) prose.Text {
	named := func(matches func(*report.Upgrade) bool) prose.Text {
		var packages []string
		for i := range r.Upgrades {
			if u := &r.Upgrades[i]; matches(u) {
				packages = append(packages, u.Package)
			}
		}
		return firstFew(prose.Each(slices.Compact(packages), prose.Code), maxBannered)
	}
	total := prose.Count(len(r.Upgrades), "upgrade")
	var sentences []prose.Text
	if names := named(Problematic); names != nil {
		if _, count := subjectOf(r, Problematic); count == 1 {
			at := slices.IndexFunc(r.Upgrades, func(u report.Upgrade) bool { return Problematic(&u) })
			names = Name(&r.Upgrades[at])
		}
		sentences = append(sentences, prose.Say(banner+", among {}: {}.", total, names))
	}
	if names := named(func(u *report.Upgrade) bool { return u.Earns(report.NeedsInspection) }); names != nil {
		sentences = append(sentences, prose.Say("**Needs inspection** before it is installed: {}.", names))
	}
	if names := named(func(u *report.Upgrade) bool { return len(u.Problems) > 0 }); names != nil {
		sentences = append(sentences, prose.Say("Not fully checked: {}.", names))
	}
	switch {
	case len(sentences) > 0:
		return prose.Join(" ", sentences...)
	case r.Earns(report.NotChecked), r.Earns(report.BreaksYourCode):
		return nil // no release is at fault, and the headline must not read as a pass
	}
	return prose.Say("No problems found in {}.", total)
}

// briefRow leads with the upgrade's impact.
func briefRow(u *report.Upgrade) Row {
	row := Row{Upgrade: u, Versions: Versions(u), Remarks: footnotes(u)}
	switch {
	case u.Impact == report.Breaks:
		row.Verdict = prose.Say("**Breaks {}.**", prose.Count(countLines(Hits, *u), "line"))
	case len(u.Problems) > 0:
		row.Verdict = prose.Say("**Not checked.**")
	case u.ImpactDespiteNotices() == report.MayAffect:
		row.Verdict = prose.Say("**May affect this repository.**")
	case u.Impact == report.Untouched:
		row.Verdict = prose.Say("Nothing affected.")
	case u.CodeSearched:
		row.Verdict = prose.Say("Nothing affected in what was read.")
	default:
		return rowOf(u)
	}
	if clauses := prose.List(inspectionClause(u), seriousCounts(u)); Problematic(u) {
		row.Reason = prose.Say("{}.", prose.Join(": ", prose.Say(banner), clauses))
	}
	return row
}

// firstFew lists the items as in "a, b and 7 more".
func firstFew(items []prose.Text, most int) prose.Text {
	if len(items) <= most {
		return prose.List(items...)
	}
	return prose.Say("{} and {} more", prose.Join(", ", items[:most]...), prose.Number(len(items)-most))
}
