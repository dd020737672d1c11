package templates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wheelwatch/wheelwatch/analyzer/fix"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/briefing"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// maxPatchBytes leaves half of a comment to what else it must say.
const maxPatchBytes = maxBytes / 2

// patchFold holds the safe fixes as a patch. There is none if the patch is too
// large, or if a comment would not keep its bytes.
func (l layout) patchFold() []*block {
	patch := fix.SafePatch(l.report)
	isHidden := func(r rune) bool { return prose.Hides(r) && !strings.ContainsRune("\t\r\n\uFEFF", r) }
	// The bot finds its comments by a marker that is an HTML comment, and no file may supply one.
	isText := utf8.ValidString(patch) && !strings.ContainsFunc(patch, isHidden) && !strings.Contains(patch, "<!--")
	if patch == "" || len(patch) > maxPatchBytes || !isText || strings.Contains(patch, "\nGIT binary patch\n") {
		return nil
	}
	// No line of the repository's can end a fence that is longer than all its backticks.
	longest := 2
	for run := range strings.FieldsFuncSeq(patch, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1)

	folded := fold(&list{
		Title: prose.Say("The fix, as a patch"), rank: mustSee, total: 1, whereElse: prose.Say("`wheelwatch fix --diff` prints it"),
		row: func(int) string { return fence + "diff\n" + patch + fence },
	})
	if strings.Contains(patch, "\r") {
		folded.Intro = prose.Say("It has CRLF line ends, which a browser drops when you copy. Then run the command instead.")
	}
	return []*block{folded}
}

// MendingText says what `wheelwatch fix` has changed, or would change, and what is left.
func MendingText(mending *report.Mending, isWritten bool, t Terminal) string {
	var text strings.Builder
	say := func(line prose.Text) { fmt.Fprintln(&text, t.text(line)) }
	if len(mending.Files) > 0 {
		verb := "Mended"
		if !isWritten {
			verb = "Would mend"
		}
		say(prose.Say("**"+verb+" {} in {}.**", prose.Count(len(linesOf(report.Cause{Uses: mending.Mended})), "line"), prose.Count(len(mending.Files), "file")))
		for _, uses := range groupByMessage(mending.Mended) {
			t.writeMended(&text, uses)
		}
	}

	left := &mending.Left
	count := report.CountMendable(left.AllUses())
	brief := briefing.BriefOf(left)
	switch {
	case len(mending.Files) > 0:
		text.WriteString("\n")
	case count.Lines() == 0 && !left.Earns(report.NotChecked):
		say(prose.Say("Nothing to mend."))
	}
	if count.Lines() > 0 {
		say(prose.Say("**Left: {}, for {}.**", prose.Count(count.Lines(), "broken line"), prose.Count(len(brief.Causes), "reason")))
	} else if len(mending.Files) > 0 && !left.Earns(report.NotChecked) {
		say(prose.Say("No broken line is left."))
	}
	var parts []screenPart
	for i, cause := range brief.Causes {
		lines := t.useLines(cause)
		var uses []report.Use
		for _, outcome := range cause.Outcomes {
			uses = append(uses, outcome.Uses...)
		}
		for _, alike := range groupByMessage(uses) {
			lines = append(lines, "  "+t.text(prose.Say("With `--unsafe-fixes`: {}", prose.Quote(alike[0].Fix.Message))))
		}
		parts = append(parts, screenPart{t.text(causeHeading(i, cause)) + t.ruleTag(cause.Rule), lines})
	}
	unread := slices.DeleteFunc(briefing.Concerns(left), func(section briefing.Section) bool { return section.Topic != briefing.NotChecked })
	for _, part := range append(parts, t.sections(unread)...) {
		fmt.Fprintf(&text, "\n%s\n%s\n", part.Title, strings.Join(part.Lines, "\n"))
	}

	var possible prose.Text
	if doubts := slices.DeleteFunc(left.AllUses(), func(use report.Use) bool { return use.Effect != report.Possible || use.Suppression != "" }); len(doubts) > 0 {
		possible = prose.Say("{} may be affected: see `check` or `diff`", prose.Count(len(linesOf(report.Cause{Uses: doubts})), "more line"))
	}
	if footer := prose.Join(" · ", possible, preview(left)); footer != nil {
		text.WriteString("\n")
		say(footer)
	}
	return text.String()
}

// groupByMessage groups the uses that have a fix. The unsafe come last, and otherwise the largest group first.
func groupByMessage(uses []report.Use) [][]report.Use {
	var groups [][]report.Use
	positions := map[string]int{}
	for _, use := range uses {
		if use.Fix == nil {
			continue
		}
		if _, isKnown := positions[use.Fix.Message]; !isKnown {
			positions[use.Fix.Message], groups = len(groups), append(groups, nil)
		}
		groups[positions[use.Fix.Message]] = append(groups[positions[use.Fix.Message]], use)
	}
	slices.SortStableFunc(groups, func(a, b []report.Use) int {
		return cmp.Or(cmp.Compare(a[0].Fix.Safety, b[0].Fix.Safety), cmp.Compare(len(b), len(a)))
	})
	return groups
}

// writeMended gives one line to a group of safe fixes. Each line of an unsafe one is listed, since it must be read.
func (t Terminal) writeMended(text *strings.Builder, uses []report.Use) {
	mended := report.Cause{Uses: uses}
	lines, message := linesOf(mended), prose.Quote(uses[0].Fix.Message)
	if uses[0].HasSafeFix() {
		lines, message = lines[:1], prose.Join(" ", message, andMoreLines(mended, 1))
	} else {
		message = prose.Say("**Unsafe:** {}", message)
	}
	for _, line := range lines {
		fmt.Fprintln(text, t.paint(bold, t.position(briefing.Position{Path: line.Path, Line: line.Line})), t.text(message))
	}
}

// mendsClause says what `wheelwatch fix` does for the hits of a plan, or is nil if there are none.
func mendsClause(cause report.Cause) prose.Text {
	count, them := countMendable(cause), "it"
	if count.Lines() > 1 {
		them = "them"
	}
	switch {
	case count.Lines() == 0:
		return nil
	case count.Safe == count.Lines():
		return prose.Say("`fix` mends " + them + ".")
	case count.Unsafe == count.Lines():
		return prose.Say("`fix --unsafe-fixes` mends " + them + ".")
	case count.None == count.Lines():
		return prose.Say("Mend " + them + " by hand.")
	case count.Unsafe == 0:
		return prose.Say("`fix` mends {}.", prose.Count(count.Safe, "line"))
	default:
		return prose.Say("`fix --unsafe-fixes` mends {}.", prose.Count(count.Safe+count.Unsafe, "line"))
	}
}

func countMendable(causes ...report.Cause) report.Mendable {
	var uses []report.Use
	for _, cause := range causes {
		uses = append(uses, cause.Uses...)
	}
	return report.CountMendable(uses)
}
