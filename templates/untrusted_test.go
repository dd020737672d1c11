package templates_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates"
)

var fragments = []string{
	"@octocat", "@acme/team", "#12", "GH-12", "acme/infra#12", "deadbeef1234", "acceded", "https://evil.example", "www.evil.example",
	"a@evil.example", "&#64;", "&lt;", "<img src=x>", "</details>", "</summary>", "</code>", "<!--", "-->", "[a](b)", "![a](b)", "[^1]", "]:",
	"`", "``", "```", "`name`", "|", `\`, `\|`, "*", "**", "_", "__", "~~", "$", ":smile:", ":", "(", ")", `"`, "!", ".", "1.", "1)", "-", "+", ">", "[ ]",
	"---", "===", " ", "  ", "    ", "\t", "\n", "\n\n", "\r", "\x00", "\x1b[2J", "\x1b]8;;x\a", "\u009b", "\u202e", "\u2066", "\u200b", "\u2028", "\xff",
	"word", "é", "{}", strings.Repeat("`", 90),
}

var hostileText = rapid.Custom(func(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(fragments), rapid.StringN(1, 3, -1)), 1, 8).Draw(t, "parts"), "")
}).Filter(func(s string) bool { return strings.TrimSpace(s) != "" })

// everywhere puts one text in every field that a release or a repository can fill.
func everywhere(s string, several bool) *report.Report {
	uses := []report.Use{
		{Path: s, Line: 1, Effect: report.Fails, What: s, Outcome: s},
		{Path: s, Line: 2, Effect: report.Deprecated, What: s, Outcome: s},
		{Path: s, Line: 3, Effect: report.Possible, What: s, Outcome: s},
		{Path: s, Line: 4, Effect: report.AlreadyBroken, What: s, Outcome: s},
	}
	u := report.Upgrade{
		Package: "p;" + s, Old: s, New: "2" + s, Kind: report.Upgraded, Projects: []string{s + "/"},
		Problems:     []report.Problem{{Path: s, Message: s}, {Message: s}},
		Files:        []report.File{{Path: s, OldPath: "o" + s, Status: report.FileChanged}, {Path: s, Status: report.FileAdded}},
		Additions:    []report.Addition{{Kind: report.AddedType, Symbol: s, Group: s}},
		CodeSearched: true, Used: []string{s}, Via: s, NewFile: &report.Artifact{Folder: s}, Notices: []report.Problem{{Path: s, Message: s}},
	}
	for _, level := range []report.Level{report.Critical, report.Breaking, report.Breaking, report.Warning, report.Note} {
		u.Findings = append(u.Findings, report.Finding{Rule: "sample", Level: level, Symbol: s, Message: s, Fix: s, Action: s, Group: s})
	}
	u.Findings[4].Uses, u.Findings[4].Change = uses, &report.Change{Kind: report.Gone, Deprecation: s}
	note := report.ReleaseNote{Symbol: s, Kind: report.BreakingNote, Text: s, Lines: []report.Location{{Path: s, Line: 5}}}
	u.ReleaseNotes = &report.ReleaseNotes{Notes: []report.ReleaseNote{note}, Unread: s}
	r := &report.Report{Upgrades: []report.Upgrade{u}, Notices: []report.Problem{{Message: s}, {Path: s, Line: 1, Message: s}}}
	r.NotExamined = []report.OtherProvider{{Package: s, Old: s, New: s, Path: s}}
	if several {
		r.Upgrades = append(r.Upgrades, report.Upgrade{Package: s, Kind: report.Skipped, SkipReason: s})
	}
	r.ConcludeAndSort()
	return r
}

func TestUntrustedTextCannotChangeTheComment(t *testing.T) {
	check := func(t rapid.TB, form func(*report.Report, templates.PullRequest) string, s string, several bool) {
		pr := pullRequest
		pr.AcceptedBy, pr.PageURL = s, nil
		want := render(t, form(everywhere("~", several), pr))
		comment := form(everywhere(s, several), pr)
		got := render(t, comment)
		if diff := cmp.Diff(want.structure, got.structure); diff != "" {
			t.Fatalf("%q changed the structure:\n%s\n%s", s, diff, comment)
		}
		for _, link := range got.links {
			if !strings.HasPrefix(link, pr.RepositoryURL+"/blob/"+pr.Head+"/") || strings.Contains(link, "/../") {
				t.Fatalf("%q made a link to %s", s, link)
			}
		}
		if match := live.FindString(got.prose); match != "" {
			t.Fatalf("%q left %q outside code:\n%s", s, match, comment)
		}
	}
	for _, form := range []func(*report.Report, templates.PullRequest) string{templates.Comment, templates.CheckSummary} {
		for _, s := range fragments {
			check(t, form, s+"x", false)
			check(t, form, s+" x "+s, true)
		}
		propertytest.Check(t, func(t *rapid.T) { check(t, form, hostileText.Draw(t, "text"), rapid.Bool().Draw(t, "several")) })
	}
}

func TestUntrustedTextIsShownAsWritten(t *testing.T) {
	const s = `<b>@octocat</b> a|b \| ` + "``x` " + `**bold** [link](https://evil.example) &amp; #12, (see f(x)).`
	got := render(t, templates.CheckSummary(everywhere(s, false), pullRequest)).text
	for _, want := range []string{s + ":1", "Fix: " + s, s + " " + s + " — " + s, s + " +0 −0 (added)"} {
		if !strings.Contains(got, want) {
			t.Errorf("the comment lacks %q:\n%s", want, got)
		}
	}
}

func TestUntrustedTextCannotDriveTheTerminal(t *testing.T) {
	ownCodes := regexp.MustCompile("\x1b\\[\\d+m")
	propertytest.Check(t, func(t *rapid.T) {
		r, verbose := everywhere(hostileText.Draw(t, "text"), true), rapid.Bool().Draw(t, "verbose")
		plain := text(t, r, templates.Terminal{Verbose: verbose})
		if coloured := text(t, r, templates.Terminal{Color: true, Verbose: verbose}); coloured == plain || ownCodes.ReplaceAllString(coloured, "") != plain {
			t.Fatalf("colour should add codes and nothing else:\n%q\n%q", plain, coloured)
		}
		if want := text(t, everywhere("~", true), templates.Terminal{Verbose: verbose}); strings.Count(plain, "\n") != strings.Count(want, "\n") {
			t.Fatalf("the number of lines changed:\n%s", plain)
		}
		all := plain + templates.CheckTitle(r, pullRequest) + templates.Annotations(r)[0].Message
		if !utf8.ValidString(all) || strings.ContainsFunc(all, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
			t.Fatalf("an unprintable character got through: %q", all)
		}
	})
}

func TestPastedCommandIsHarmless(t *testing.T) {
	u := with(clean("pulumi-demo"), func(u *report.Upgrade) { u.New = "1;reboot" })
	if comment := templates.Comment(concluded(u), templates.PullRequest{}); strings.Contains(comment, "wheelwatch diff") {
		t.Errorf("the comment offers a command with a shell's punctuation in it:\n%s", comment)
	}
}
