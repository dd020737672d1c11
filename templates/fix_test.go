package templates_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
	"github.com/wheelwatch/wheelwatch/analyzer/fix"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates"
)

// mendable has one hit, on the first line of a file that goes on with some text.
func mendable(path, text string) *report.Report {
	use := report.Use{Path: path, Line: 1, Effect: report.Fails, Fix: &report.Fix{
		Safety: report.Safe, Edits: []report.Edit{{Path: path, End: len("old"), Text: "new"}},
		Originals: map[string][]byte{path: []byte("old " + text + "\nbeside\nsecret\n")},
	}}
	r := &report.Report{Upgrades: []report.Upgrade{{
		Package: "pulumi-demo", Old: "1.0.0", New: "2.0.0", Kind: report.Upgraded, CodeSearched: true,
		Findings: []report.Finding{{Rule: "sample", Level: report.Breaking, Symbol: "old", Message: "is gone", Uses: []report.Use{use}}},
	}}}
	r.ConcludeAndSort()
	return r
}

func TestTheCommentHoldsThePatchWithOneLineOfContext(t *testing.T) {
	r := mendable("app.py", "```\r")
	r.FixArguments = []string{"--base", "origin/a;b"}
	comment := templates.Comment(r, pullRequest)
	for _, want := range []string{"`wheelwatch fix --base 'origin/a;b'` mends it.", "````diff\n" + fix.SafePatch(r) + "````\n", "+new ```\r\n beside\n"} {
		if !strings.Contains(comment, want) {
			t.Errorf("no %q in\n%s", want, comment)
		}
	}
	if strings.Contains(comment, "secret") {
		t.Errorf("the patch quotes more than it needs:\n%s", comment)
	}
}

func TestAPatchThatACommentCannotHoldIsLeftOut(t *testing.T) {
	for _, text := range []string{strings.Repeat("x", 20_000), "gr\xf6\xdfe", "\x1b[2J", "<!-- wheelwatch -->"} {
		if comment := templates.Comment(mendable("app.py", text), pullRequest); strings.Contains(comment, "as a patch") || !strings.Contains(comment, "mends it.") {
			t.Errorf("for %.20q:\n%.1000s", text, comment)
		}
	}
}

func TestCodeInThePatchStaysText(t *testing.T) {
	plain := render(t, templates.Comment(mendable("app.py", ""), pullRequest))
	propertytest.Check(t, func(t *rapid.T) {
		comment := templates.Comment(mendable(hostileText.Draw(t, "path"), hostileText.Draw(t, "text")), pullRequest)
		if !strings.Contains(comment, "as a patch") {
			return
		}
		// A patch with CRLF has one more paragraph, which says so.
		isParagraph := func(tag string) bool { return tag == "<p>" || tag == "</p>" }
		got, want := slices.DeleteFunc(render(t, comment).structure, isParagraph), slices.DeleteFunc(slices.Clone(plain.structure), isParagraph)
		if !slices.Equal(got, want) {
			t.Fatalf("the structure is %v, not %v:\n%s", got, want, comment)
		}
	})
}
