package analyzer_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/notestest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// withRealNotes reads release notes from clones of the providers. docs/accuracy.md says which.
func withRealNotes(t *testing.T) *analyzer.Analyzer {
	t.Helper()
	clones := os.Getenv("WHEELWATCH_TEST_CLONES")
	if clones == "" {
		t.Skip("WHEELWATCH_TEST_CLONES names no folder of clones")
	}
	notes := analyzer.NotesOptions{APIURL: notestest.FromClones(t, clones).URL, Timeout: time.Minute}
	checker, err := analyzer.New(analyzer.Options{IndexURL: newIndex(t).URL, DataDir: t.TempDir(), Notes: notes})
	if err != nil {
		t.Fatal(err)
	}
	return checker
}

// diffReal compares two releases for a program whose statements call the provider sdk.
func diffReal(t *testing.T, checker *analyzer.Analyzer, name, oldVersion, newVersion, statements string) report.Upgrade {
	t.Helper()
	source := func(version string) release.Source {
		found, err := release.Find(t.Context(), releasetest.Real(t, "pulumi-"+name, version))
		if err != nil {
			t.Fatal(err)
		}
		return found
	}
	code := tree.Map{"app.py": "import pulumi_" + strings.ReplaceAll(name, "-", "_") + " as sdk\n" + statements}
	result, err := checker.DiffFiles(t.Context(), source(oldVersion), source(newVersion), code)
	if err != nil {
		t.Fatal(err)
	}
	return result.Upgrades[0]
}

func noteLines(u report.Upgrade) (lines []string) {
	if u.ReleaseNotes != nil {
		for _, note := range u.ReleaseNotes.Notes {
			lines = append(lines, "release-note "+note.Symbol+" "+note.Text)
		}
	}
	return lines
}

func TestRealNotesReachOnlyThoseWhoUseTheResource(t *testing.T) {
	checker := withRealNotes(t)
	for _, test := range []struct{ name, old, new, concerned, other, want string }{
		{"aws", "5.43.0", "6.0.2", "db = sdk.rds.Instance('db', instance_class='a')\nsdk.ssm.Parameter('p', type='String', value=db.id)\n", "sdk.sqs.Queue('q')\n", "dbi-resource-id"},
		{"gcp", "8.41.1", "9.0.0", "sdk.projects.Service('s', service='a')\n", "sdk.pubsub.Topic('t')\n", "disable_on_destroy"},
	} {
		told := noteLines(diffReal(t, checker, test.name, test.old, test.new, test.concerned))
		if t.Log(strings.Join(told, "\n")); !strings.Contains(strings.Join(told, "\n"), test.want) {
			t.Errorf("%s: want a note about %s", test.name, test.want)
		}
		if told := noteLines(diffReal(t, checker, test.name, test.old, test.new, test.other)); len(told) > 0 {
			t.Errorf("%s: a program that does not use it is told %q", test.name, told)
		}
	}
}

// guideEntry is a row of testdata/guide-entries.tsv, which says what the columns mean.
type guideEntry struct{ provider, name, uses, pattern string }

func readGuideEntries(t *testing.T) (entries []guideEntry) {
	t.Helper()
	table, err := os.ReadFile("testdata/guide-entries.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		if columns := strings.Split(strings.TrimSuffix(line, "\n"), "\t"); line[0] != '#' {
			entries = append(entries, guideEntry{columns[0], columns[1], columns[2], columns[3]})
		}
	}
	return entries
}

func TestShareOfTheGuidesEntries(t *testing.T) {
	checker, entries := withRealNotes(t), readGuideEntries(t)
	shownBy := map[string]int{}
	for _, pair := range [][3]string{{"aws", "6.83.0", "7.0.0"}, {"gcp", "8.41.1", "9.0.0"}, {"azure-native", "2.92.3", "3.0.0"}, {"kubernetes", "3.30.2", "4.0.0"}} {
		own := slices.DeleteFunc(slices.Clone(entries), func(e guideEntry) bool { return e.provider != pair[0] })
		var statements strings.Builder
		for _, entry := range own {
			if entry.uses != "-" {
				fmt.Fprintf(&statements, "sdk.%s('a')\n", entry.uses)
			}
		}
		upgrade := diffReal(t, checker, pair[0], pair[1], pair[2], statements.String())
		var shown []string
		for _, f := range upgrade.Findings {
			if f.Change != nil {
				source := map[bool]string{false: "signature", true: "docstring"}[f.Change.Stated]
				shown = append(shown, fmt.Sprint(source, " ", f.Rule, " ", f.Symbol, " ", f.Message))
			}
		}
		shown = append(shown, noteLines(upgrade)...)
		for _, entry := range own {
			source := "nothing"
			if i := slices.IndexFunc(shown, regexp.MustCompile(entry.pattern).MatchString); i >= 0 {
				source, _, _ = strings.Cut(shown[i], " ")
				t.Logf("%s: %s: %.160s", entry.provider, entry.name, shown[i])
			} else {
				t.Logf("%s: %s: NOT SHOWN", entry.provider, entry.name)
			}
			shownBy[source]++
		}
	}
	count := len(entries) - shownBy["nothing"]
	t.Logf("%d of %d entries are shown: %v", count, len(entries), shownBy)
	if count*100 < len(entries)*85 {
		t.Error("that is under 85%")
	}
}
