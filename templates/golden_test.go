package templates_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/templates"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs (-want +got); if that is meant, run go test ./templates -update:\n%s", path, diff)
	}
}

func text(tb rapid.TB, r *report.Report, terminal templates.Terminal) string {
	tb.Helper()
	var b strings.Builder
	if err := templates.Text(&b, r, terminal); err != nil {
		tb.Fatal(err)
	}
	return b.String()
}

func TestComments(t *testing.T) {
	for name, r := range samples() {
		pr := pullRequest
		pr.Failing = r.EarnsAny(report.FailingVerdicts)
		golden(t, name+".md", templates.Comment(r, pr))
	}
}

func TestAcceptedCommentWithoutPages(t *testing.T) {
	pr := pullRequest
	pr.AcceptedBy, pr.PageURL = "maintainer", nil
	golden(t, "accepted.md", templates.Comment(samples()["hits"], pr))
}

func TestCommandLineFormats(t *testing.T) {
	all := samples()
	golden(t, "command-line.md", templates.Markdown(all["hits"]))
	golden(t, "verbose.md", templates.LongMarkdown(all["several"]))
	golden(t, "verbose.txt", text(t, all["hits"], templates.Terminal{Verbose: true}))
	for _, name := range []string{"hits", "other-uses", "several", "unreadable-lock", "unsearched"} {
		golden(t, name+".txt", text(t, all[name], templates.Terminal{}))
	}
}

func TestCheckRun(t *testing.T) {
	all := samples()
	var b strings.Builder
	for _, name := range []string{
		"clean", "hits", "not-hit", "unsearched", "warning", "critical", "not-checked", "unreadable-lock", "went-away", "skipped", "another-language", "several",
	} {
		fmt.Fprintf(&b, "%s: %s\n", name, templates.CheckTitle(all[name], pullRequest))
	}
	fmt.Fprintf(&b, "accepted: %s\n", templates.CheckTitle(all["hits"], templates.PullRequest{AcceptedBy: "maintainer"}))
	for _, name := range []string{"several", "other-uses"} {
		for _, note := range templates.Annotations(all[name]) {
			fmt.Fprintf(&b, "\n%s:%d %s\n%s\n", note.Path, note.Line, note.Title, note.Message)
		}
	}
	fmt.Fprintf(&b, "\n%s\n%s", templates.CheckSummary(all["went-away"], pullRequest), templates.CheckSummary(all["not-checked"], pullRequest))
	golden(t, "check-run.txt", b.String())
}

func TestRules(t *testing.T) {
	list := []rules.Rule{
		{ID: "sample-startup", Level: report.Critical, Advice: "Read it first.",
			Explanation: "The release gains a .pth file, which Python runs at every start, whether or not anything imports the package."},
		{ID: "sample-retyped", Level: report.Breaking, Explanation: "A type such as str | None changed.", Advice: "Run `pulumi preview`."},
	}
	var b strings.Builder
	if err := templates.RulesText(&b, list, templates.Terminal{}); err != nil {
		t.Fatal(err)
	}
	golden(t, "rules.txt", b.String())
	golden(t, "rules.md", templates.RulesMarkdown(list))
}
