package templates_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

func untouchedWith(notes *report.ReleaseNotes) *report.Report {
	r := &report.Report{Upgrades: []report.Upgrade{{
		Package: "pulumi-demo", Old: "1.9.0", New: "2.0.0", Kind: report.Upgraded, CodeSearched: true, FilesSearched: 2, ReleaseNotes: notes,
	}}}
	r.ConcludeAndSort()
	return r
}

func noteOn(symbol string, kind report.NoteKind, text string) report.ReleaseNote {
	return report.ReleaseNote{
		Symbol: symbol, Kind: kind, Text: text, Source: "acme/terraform-provider-demo", Version: "4.0.0",
		URL: "https://git.example/notes#L7", Lines: []report.Location{{Path: "db.py", Line: 3}},
	}
}

func TestReleaseNotesAreInThePreviewsFold(t *testing.T) {
	r := untouchedWith(&report.ReleaseNotes{
		Notes:  []report.ReleaseNote{noteOn("Queue", report.GeneralNote, "waits longer"), noteOn("sql.Instance", report.BreakingNote, "the id is a number")},
		Guides: []string{"https://docs.example/4"}, Unread: "the API took too long",
	})
	comment, summary := fitted(t, r)
	rest := comment
	for _, want := range []string{
		"the release notes name `sql.Instance` and `Queue`",
		"Not all release notes of `pulumi-demo` could be read: the API took too long.",
		"Upgrade guide: [`https://docs.example/4`](https://docs.example/4)",
		"<summary>Check in the preview",
		"Breaking in [`terraform-provider-demo 4.0.0`](https://git.example/notes#L7): the id is a number",
		"db.py:3", "waits longer",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order in\n%s", want, comment)
		}
	}
	if !strings.Contains(summary, "the id is a number") {
		t.Errorf("the long form lacks the note:\n%s", summary)
	}
}

func TestManyReleaseNotesLeaveAnUntouchedCommentSmall(t *testing.T) {
	var notes []report.ReleaseNote
	for i := range 200 {
		notes = append(notes, noteOn(fmt.Sprint("Resource", i), report.BreakingNote, strings.Repeat("word ", 80)))
	}
	comment, _ := fitted(t, untouchedWith(&report.ReleaseNotes{Notes: notes}))
	if len(comment) >= 3000 || !strings.Contains(comment, "word word") {
		t.Errorf("%d bytes:\n%s", len(comment), comment)
	}
}
