package templates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/briefing"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

const (
	// causesOnScreen is shared among a plan's lists, so that it fits on a screen.
	causesOnScreen = 12
	// causesInMarkdown and positionsInMarkdown keep a plan within the size of an issue.
	causesInMarkdown    = 100
	positionsInMarkdown = 3
)

var planColumns = []string{"Provider", "In use", "Breaks nothing", "Newest", "The newest breaks"}

// planList is one list of causes under a plan's table.
type planList struct {
	title  prose.Text
	causes []report.Cause
}

// PlanText writes a plan for a terminal. It ends with the command to run next.
func PlanText(plan *report.Plan, t Terminal) string {
	var text strings.Builder
	if len(plan.Providers) > 0 {
		table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, strings.Join(planColumns, "\t"))
		for _, provider := range plan.Providers {
			fmt.Fprintln(table, strings.Join(mapTexts(planRow(plan, provider), prose.Text.String), "\t"))
		}
		_ = table.Flush() // a Builder takes all
		text.WriteString("\n")
	}
	if remarks := planRemarks(plan); len(remarks) > 0 {
		text.WriteString(strings.Join(mapTexts(remarks, t.text), "\n") + "\n\n")
	}
	lists := planLists(plan)
	for _, list := range lists {
		fmt.Fprintln(&text, t.paint(bold, list.title.String()))
		shown := min(len(list.causes), max(1, causesOnScreen/len(lists)))
		for _, cause := range list.causes[:shown] {
			first := cause.Uses[0]
			position := t.position(briefing.Position{Path: first.Path, Line: first.Line, Column: first.Column})
			fmt.Fprintln(&text, t.paint(bold, position), t.text(prose.Join(" ", describeCause(cause), andMoreLines(cause, 1), mendsClause(cause))))
		}
		if rest := len(list.causes) - shown; rest > 0 {
			fmt.Fprintln(&text, t.paint(dim, prose.Say("… {} more; --format markdown lists them", prose.Number(rest)).String()))
		}
		text.WriteString("\n")
	}
	fmt.Fprintln(&text, t.text(nextStep(plan, t.CodeDir)))
	return text.String()
}

// PlanMarkdown writes a plan for an issue or a job's summary.
func PlanMarkdown(plan *report.Plan) string {
	var text strings.Builder
	if len(plan.Providers) > 0 {
		fmt.Fprintf(&text, "| %s |\n|%s\n", strings.Join(planColumns, " | "), strings.Repeat("---|", len(planColumns)))
		for _, provider := range plan.Providers {
			fmt.Fprintf(&text, "| %s |\n", strings.Join(mapTexts(planRow(plan, provider), prose.Text.Cell), " | "))
		}
		text.WriteString("\n")
	}
	for _, remark := range planRemarks(plan) {
		text.WriteString(remark.Markdown() + "\n\n")
	}
	for _, list := range planLists(plan) {
		text.WriteString(prose.Say("**{}**", list.title).Markdown() + "\n\n")
		for _, cause := range list.causes[:min(len(list.causes), causesInMarkdown)] {
			lines := linesOf(cause)
			var positions []prose.Text
			for _, line := range lines[:min(len(lines), positionsInMarkdown)] {
				positions = append(positions, prose.Code(fmt.Sprintf("%s:%d", line.Path, line.Line)))
			}
			row := prose.Join(" ", describeCause(cause), mendsClause(cause), prose.Join(", ", positions...), andMoreLines(cause, len(positions)))
			text.WriteString("- " + row.Markdown() + "\n")
		}
		if rest := len(list.causes) - causesInMarkdown; rest > 0 {
			text.WriteString("- " + prose.Say("… {} more; `--format json` lists them", prose.Number(rest)).Markdown() + "\n")
		}
		text.WriteString("\n")
	}
	return text.String() + nextStep(plan, ".").Markdown() + "\n"
}

func mapTexts(texts []prose.Text, write func(prose.Text) string) []string {
	written := make([]string, len(texts))
	for i, text := range texts {
		written[i] = write(text)
	}
	return written
}

func planRow(plan *report.Plan, provider report.ProviderPlan) []prose.Text {
	name := prose.Code(provider.Package)
	hasTwin := slices.ContainsFunc(plan.Providers, func(other report.ProviderPlan) bool {
		return other.Package == provider.Package && other.Current != provider.Current
	})
	switch {
	case provider.Via != "":
		name = prose.Say("{} via {}", name, prose.Code(provider.Via))
	case hasTwin && len(provider.DeclaredIn) > 0:
		name = prose.Say("{} in {}", name, prose.Code(provider.DeclaredIn[0].Path))
	}
	var cost prose.Text
	switch {
	case provider.SkipReason != "":
		cost = prose.Say("not on an index")
	case len(provider.Breaks) > 0:
		cost = prose.Count(len(linesOf(provider.Breaks...)), "line")
	case provider.NewestUnaffected == "":
		cost = prose.Say("not known")
	case provider.Newest == provider.Current:
		cost = prose.Say("up to date")
	case provider.NewestUnaffected != provider.Newest:
		cost = prose.Say("itself")
	default:
		cost = prose.Say("nothing")
	}
	version := func(text string) prose.Text { return prose.Quote(cmp.Or(text, "–")) }
	return []prose.Text{name, version(provider.Current), version(provider.NewestUnaffected), version(provider.Newest), cost}
}

// planRemarks are the sentences that qualify the table.
func planRemarks(plan *report.Plan) []prose.Text {
	var remarks []prose.Text
	for _, problem := range plan.Problems {
		remarks = append(remarks, prose.Say("Not read: {}.", prose.Quote(problem.Describe())))
	}
	for _, provider := range plan.Providers {
		name := prose.Code(provider.Package)
		for _, problem := range provider.Problems {
			remarks = append(remarks, prose.Say("The plan for {} is not complete: {}.", name, prose.Quote(problem.Describe())))
		}
		if held := provider.HeldBack; held != nil {
			remark := prose.Say("{} is held back by {}, which must move with it.", name, prose.List(prose.Each(held.By, prose.Code)...))
			if held.Highest != "" {
				remark = prose.Say("{} Alone, it can go as far as {}.", remark, prose.Quote(held.Highest))
			}
			remarks = append(remarks, remark)
		}
		if provider.NeedsCore != "" {
			remarks = append(remarks, prose.Say("{} {} needs {} too.", name, prose.Quote(provider.NewestUnaffected), prose.Code("pulumi"+provider.NeedsCore)))
		}
		if len(provider.BrokenReleases) > 0 {
			remarks = append(remarks, prose.Say("Skip {} {}: part of it cannot be imported.", name, prose.List(prose.Each(provider.BrokenReleases, prose.Quote)...)))
		}
		if provider.NeedsInspection {
			remarks = append(remarks, prose.Say("{} {} has a critical finding. Read its `wheelwatch diff` before you take it.", name, prose.Quote(provider.NewestUnaffected)))
		}
	}
	return remarks
}

// planLists puts what the newest releases break first, and then what is amiss today.
func planLists(plan *report.Plan) []planList {
	var breaks, today []planList
	for _, provider := range plan.Providers {
		name, current := prose.Code(provider.Package), prose.Quote(provider.Current)
		count := func(causes []report.Cause) prose.Text { return prose.Count(len(linesOf(causes...)), "line") }
		breaks = append(breaks, planList{prose.Say("{} {} breaks {}", name, prose.Quote(provider.Newest), count(provider.Breaks)), provider.Breaks})
		today = append(today,
			planList{prose.Say("Already broken on {} {}: {}", name, current, count(provider.AlreadyBroken)), provider.AlreadyBroken},
			planList{prose.Say("Deprecated in {} {}: {}", name, current, count(provider.Deprecated)), provider.Deprecated})
	}
	lists := slices.DeleteFunc(append(breaks, today...), func(list planList) bool { return len(list.causes) == 0 })
	for i := range lists {
		// The cause with the most lines comes first.
		lists[i].causes = slices.SortedStableFunc(slices.Values(lists[i].causes), func(a, b report.Cause) int { return len(b.Uses) - len(a.Uses) })
	}
	return lists
}

func describeCause(cause report.Cause) prose.Text {
	text := prose.Say("{} {}", prose.Code(cause.Symbol), prose.Quote(strings.TrimSuffix(cause.Message, ".")))
	if cause.Since != "" {
		text = prose.Say("{}, since {}", text, prose.Quote(cause.Since))
	}
	return prose.Say("{}.", text)
}

func andMoreLines(cause report.Cause, shown int) prose.Text {
	rest := len(linesOf(cause)) - shown
	if rest <= 0 {
		return nil
	}
	return prose.Say("(and {})", prose.Count(rest, "more line"))
}

// linesOf lists the lines that some causes touch, each once.
func linesOf(causes ...report.Cause) []report.Location {
	var lines []report.Location
	for _, cause := range causes {
		for _, use := range cause.Uses {
			lines = append(lines, report.Location{Path: use.Path, Line: use.Line})
		}
	}
	return report.SortedLocations(lines)
}

// nextStep takes what is free first: an upgrade that breaks nothing.
func nextStep(plan *report.Plan, codeDir string) prose.Text {
	for _, provider := range plan.Providers {
		canMoveAlone := provider.Via == "" && provider.HeldBack == nil && !provider.NeedsInspection && !provider.Inferred
		if canMoveAlone && provider.NewestUnaffected != "" && provider.NewestUnaffected != provider.Current {
			moves := prose.Say("{} to {}", prose.Code(provider.Package), prose.Quote(provider.NewestUnaffected))
			if provider.NeedsCore != "" {
				moves = prose.Say("{} and `pulumi` to {}", moves, prose.Quote(provider.NeedsCore))
			}
			return prose.Say("Next, move {} in {}, and run: `wheelwatch check --base HEAD`", moves, declaringFiles(provider))
		}
	}
	for _, provider := range plan.Providers {
		if provider.Newest != "" && provider.Newest != provider.Current {
			if mended := countMendable(provider.Breaks...).Safe; mended > 0 {
				command := briefing.FixCommand(provider.Package, provider.Current, provider.Newest, "--code", codeDir)
				return prose.Say("Next, mend {} for that upgrade: {}", prose.Count(mended, "line"), prose.Code(command))
			}
			command := fmt.Sprintf("wheelwatch diff %s %s %s --code %s", provider.Package, provider.Current, provider.Newest, codeDir)
			return prose.Say("Next, see what that upgrade takes: {}", prose.Code(command))
		}
	}
	isIncomplete := len(plan.Problems) > 0 || slices.ContainsFunc(plan.Providers, func(p report.ProviderPlan) bool { return len(p.Problems) > 0 })
	switch {
	case isIncomplete:
		return prose.Say("Next, mend what could not be read, and run: `wheelwatch plan`")
	case len(plan.Providers) == 0:
		return prose.Say("No dependency file here installs a Pulumi provider.")
	}
	return prose.Say("There is nothing to upgrade.")
}

// declaringFiles names the files to edit, with those nearest to the root first.
func declaringFiles(provider report.ProviderPlan) prose.Text {
	var paths []string
	for _, position := range provider.DeclaredIn {
		paths = append(paths, position.Path)
	}
	paths = slices.Compact(paths)
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	if len(paths) > 2 {
		return prose.Say("{} and {}", prose.Code(paths[0]), prose.Count(len(paths)-1, "more file"))
	}
	return prose.List(prose.Each(paths, prose.Code)...)
}
