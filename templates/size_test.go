package templates_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates"
)

const banner = "Potentially problematic release"

// longLinks are as long as the bot's signed ones.
var longLinks = func() templates.PullRequest {
	pr := pullRequest
	pr.PageURL = func(*report.Upgrade) string { return "https://bot.example/diff/" + strings.Repeat("x", 450) }
	return pr
}()

// fitted returns the comment and the check run's summary, having checked that
// every form of the report is well formed and within GitHub's limits.
func fitted(t *testing.T, r *report.Report) (comment, summary string) {
	t.Helper()
	comment, summary = templates.Comment(r, longLinks), templates.CheckSummary(r, longLinks)
	for _, markdown := range []string{comment, summary, templates.Markdown(r), templates.LongMarkdown(r)} {
		if len(markdown)+templates.MarkerRoom > 65535 {
			t.Errorf("%d bytes leave no room for the marker", len(markdown))
		}
		render(t, markdown)
	}
	return comment, summary
}

var cutNote = regexp.MustCompile(`… ([\d,]+) more left out for size; .*(full diff|wheelwatch check)`)

func leftOut(comment string) (total int) {
	for _, match := range cutNote.FindAllStringSubmatch(comment, -1) {
		n, _ := strconv.Atoi(strings.ReplaceAll(match[1], ",", ""))
		total += n
	}
	return total
}

func leadsWithHits(t *testing.T, markdown string) {
	t.Helper()
	lines := strings.Split(strings.TrimPrefix(markdown, "> [!CAUTION]\n"), "\n")
	if !strings.HasPrefix(lines[0], "> **Breaks ") || !strings.Contains(lines[1], banner) || !strings.Contains(strings.Join(lines[3:7], ""), "/blob/") {
		t.Errorf("this does not lead with the impact, the banner and the hits:\n%s", strings.Join(lines[:7], "\n"))
	}
}

func TestUntouchedRepositoryGetsAFewLinesHoweverLargeTheRelease(t *testing.T) {
	u := large("pulumi-demo", 50_000)
	u.Findings[0].Uses = nil
	for i := range 500 {
		resource := fmt.Sprintf("service.ResourceInUse%d", i)
		u.Used, u.Projects = append(u.Used, resource), append(u.Projects, "src/infrastructure/applications/"+resource)
		u.Additions = append(u.Additions, report.Addition{Kind: report.AddedProperty, Symbol: resource + ".region", Group: resource})
		u.Findings = append(u.Findings,
			deprecation(use("infra/vpc.py", i+1, report.Deprecated)), removed("User", "old", use("infra/old.py", i+1, report.AlreadyBroken)))
	}
	comment, _ := fitted(t, concluded(u))
	if len(comment) > 2900 || !strings.HasPrefix(comment, "> [!NOTE]\n> **Nothing in this repository is affected.**") {
		t.Errorf("got %d bytes:\n%s", len(comment), comment)
	}
	for _, want := range []string{banner, "Already broken: 500 lines", "50,503 additions"} {
		if !strings.Contains(comment, want) {
			t.Errorf("the comment lacks %q:\n%s", want, comment)
		}
	}
}

func TestLockRefreshFitsOneScreen(t *testing.T) {
	comment, _ := fitted(t, lockRefresh())
	inView := regexp.MustCompile(`(?s)</summary>.*?</details>`).ReplaceAllString(comment, "")
	if lines := strings.Count(inView, "\n"); lines > 12 {
		t.Errorf("%d lines are in view:\n%s", lines, inView)
	}
	if n := strings.Count(comment, banner); n != 1+7 {
		t.Errorf("the banner's words stand %d times, want once at the top and once for each of 7 releases", n)
	}
}

func TestLeastImportantDetailGoesFirst(t *testing.T) {
	for _, tc := range []struct {
		size                       int
		breaking, additions, files string
	}{
		{100, "all", "all", "all"},
		{450, "all", "all", "some"},
		{580, "all", "some", "none"},
		{50_000, "some", "none", "none"},
	} {
		_, summary := fitted(t, concluded(large("pulumi-demo", tc.size)))
		leadsWithHits(t, summary)
		shown := 0
		for mark, want := range map[string]string{".property_": tc.breaking, "Args`": tc.additions, "sdk/module_": tc.files} {
			n := strings.Count(summary, mark)
			shown += n
			got := map[int]string{0: "none", tc.size: "all"}[n]
			if got != want && (got != "" || want != "some") {
				t.Errorf("size %d: %d rows with %q are shown, want %s", tc.size, n, mark, want)
			}
		}
		// The sample has ten more rows of its own, which may be cut too.
		if missing, told := 3*tc.size-shown, leftOut(summary); told < missing || told > missing+10 {
			t.Errorf("size %d: %d rows are missing, but the cuts add up to %d", tc.size, missing, told)
		}
	}
}

func TestManyProvidersFit(t *testing.T) {
	for _, count := range []int{20, 2000} {
		var upgrades []report.Upgrade
		for i := range count {
			upgrades = append(upgrades, large(fmt.Sprintf("pulumi-p%d", i), 20_000/count))
		}
		comment, summary := fitted(t, concluded(upgrades...))
		leadsWithHits(t, comment)
		leadsWithHits(t, summary)
		if count > 20 {
			if !strings.Contains(summary, "more sections left out for size") {
				t.Error("the dropped providers go unmentioned")
			}
			continue
		}
		if n := strings.Count(comment, banner); n != count+1 {
			t.Errorf("the banner's words stand %d times, want once at the top and once for each provider", n)
		}
		if n := strings.Count(comment, "/blob/"); n != 2*count {
			t.Errorf("%d hits are shown, want all %d", n, 2*count)
		}
		for _, fold := range strings.Split(summary, "<summary><code>")[1:] {
			if !strings.Contains(fold, ".property_") {
				t.Errorf("a provider got no share of the room:\n%s", fold)
			}
		}
	}
}

func TestManyHitsAreCounted(t *testing.T) {
	var uses []report.Use
	for i := range 5000 {
		uses = append(uses, hit("infra/__main__.py", i+3))
	}
	u := clean("pulumi-demo", removed("User", "grants", uses...))
	u.Files, u.Additions = nil, nil
	comment, summary := fitted(t, concluded(u))
	leadsWithHits(t, comment)
	if strings.Count(comment, "/blob/") != 5 || !strings.Contains(comment, "and 4,995 more") {
		t.Errorf("one cause should be told once, with a few of its lines:\n%s", comment)
	}
	if shown := strings.Count(summary, "/blob/"); shown+leftOut(summary) != len(uses) {
		t.Errorf("%d hits are shown and %d said to be left out, of %d", shown, leftOut(summary), len(uses))
	}
}

func TestHugeTextsFit(t *testing.T) {
	for _, unit := range []string{"😀", "<", "\x00", "| a ", "`` ` "} {
		for _, several := range []bool{false, true} {
			r := everywhere(strings.Repeat(unit, 20_000), several)
			if comment, _ := fitted(t, r); !strings.Contains(comment, "more characters") {
				t.Errorf("%q: the cut goes unmentioned", unit)
			}
			note := templates.Annotations(r)[0]
			if utf8.RuneCountInString(note.Title) > 255 || len(note.Message) > 64_000 || utf8.RuneCountInString(templates.CheckTitle(r, longLinks)) > 255 {
				t.Errorf("%q: the check run is over GitHub's limits", unit)
			}
		}
	}
}

func TestWordsThatEveryCommentKeepsTo(t *testing.T) {
	for name, r := range samples() {
		for _, out := range []string{templates.Comment(r, pullRequest), templates.CheckSummary(r, pullRequest), templates.Markdown(r), text(t, r, templates.Terminal{})} {
			serious := false
			for _, u := range r.Upgrades {
				serious = serious || u.Count(report.Note) < len(u.Findings)
			}
			if strings.Contains(out, banner) != serious {
				t.Errorf("%s: the banner should stand exactly when a finding is above a note:\n%s", name, out)
			}
			if strings.Contains(strings.ToLower(out), "safe") {
				t.Errorf("%s: a wheel cannot show that anything is safe:\n%s", name, out)
			}
			if len(r.Upgrades) < 2 && r.Earns(report.NotChecked) && regexp.MustCompile(`(?i)no (use|problems) found|nothing.* affected|✅`).MatchString(out) {
				t.Errorf("%s: what was not checked reads as a pass:\n%s", name, out)
			}
		}
	}
}

func BenchmarkCommentWith50000Findings(b *testing.B) {
	r := concluded(large("pulumi-demo", 50_000))
	for b.Loop() {
		templates.Comment(r, longLinks)
	}
}
