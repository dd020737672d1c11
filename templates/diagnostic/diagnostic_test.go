package diagnostic

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

const (
	oddPath = "::error::x/a,b 100%\n##[error].py"
	source  = "\uFEFFQueue(\"é😀\", size=1)\r\nQueue(size=2)\r\n"
)

func sample() *report.Report {
	use := func(line int, effect report.Effect, suppression report.Suppression) report.Use {
		return report.Use{Path: "app.py", Line: line, Column: 7, EndLine: line, EndColumn: 11, Effect: effect, Suppression: suppression, What: `{"size": …}`}
	}
	first, second := strings.Index(source, "size"), strings.LastIndex(source, "size")
	mendable := use(2, report.Fails, "")
	mendable.Fix = &report.Fix{
		Safety: report.Safe, Message: "Write `gb`", Originals: map[string][]byte{"app.py": []byte(source)},
		Edits: []report.Edit{{Path: "app.py", Start: first, End: first + 4, Text: "gb"}, {Path: "app.py", Start: second, End: second + 4, Text: "gb"}},
	}
	finding := func(rule report.RuleID, level report.Level, symbol string, uses ...report.Use) report.Finding {
		f := report.NewFinding(rule, level, symbol)
		f.Message, f.Uses = "is 100% gone\n::error::[x](y)", uses
		if level == report.Breaking {
			f.Change = &report.Change{}
		}
		return f
	}
	r := &report.Report{
		Problems: []report.Problem{{Message: "no path"}},
		Upgrades: []report.Upgrade{{
			Package: "pulumi-demo", Old: "1.0.0", New: "2.0.0", Kind: report.Upgraded, CodeSearched: true,
			DeclaredIn: []report.Location{{Path: "requirements.txt", Line: 4}},
			Problems:   []report.Problem{{Message: "the index is down"}},
			Notices:    []report.Problem{{Path: "big.py", Message: "was not followed"}},
			Findings: []report.Finding{
				finding("property-removed", report.Breaking, "Queue.size", mendable, use(3, report.Silent, ""), use(4, report.Possible, ""),
					use(5, report.Deprecated, ""), use(6, report.AlreadyBroken, ""),
					use(7, report.Fails, report.SuppressedInChange), use(8, report.Fails, report.SuppressedInBase)),
				finding("resource-removed", report.Breaking, "Topic", report.Use{Path: oddPath, Line: 1, Column: 1, EndLine: 3, EndColumn: 2, Effect: report.Fails}),
				finding("resource-removed", report.Breaking, "Unused"),
				finding("startup-hook", report.Critical, "hook.pth"),
				finding("pre-release", report.Warning, "pulumi-demo"),
			},
		}},
	}
	r.ConcludeAndSort()
	return r
}

func TestGitHubGetsOneCommandForEachThingThatConcernsTheRepository(t *testing.T) {
	var got []string
	for line := range strings.Lines(GitHub(List(sample(), ""))) {
		where, _, _ := strings.Cut(line, "title=")
		got = append(got, where)
		if strings.Contains(line, "##[") || strings.Contains(line, "100% ") {
			t.Errorf("%q is not escaped", line)
		}
	}
	want := []string{
		"::error file=requirements.txt,line=4,",
		"::error ",
		`::error file=%3A%3Aerror%3A%3Ax/a%2Cb 100%25%0A##\[error].py,line=1,endLine=3,`,
		"::error file=app.py,line=2,col=7,endColumn=11,",
		"::error file=requirements.txt,line=4,",
		"::error file=app.py,line=3,col=7,endColumn=11,",
		"::warning file=app.py,line=4,col=7,endColumn=11,",
		"::warning file=requirements.txt,line=4,",
		"::warning file=app.py,line=7,col=7,endColumn=11,",
		"::notice file=app.py,line=5,col=7,endColumn=11,",
		"::notice file=big.py,line=1,",
		"::notice file=app.py,line=6,col=7,endColumn=11,",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func withManyHits(count int) *report.Report {
	r := sample()
	many := report.NewFinding("class-removed", report.Breaking, "Many")
	for line := range count {
		many.Uses = append(many.Uses, report.Use{Path: "a.py", Line: line + 1, Effect: report.Fails})
	}
	r.Upgrades[0].Findings = append(r.Upgrades[0].Findings, many)
	return r
}

func TestOneCauseDoesNotTakeAllTheAnnotationsThatGitHubDraws(t *testing.T) {
	drawn := strings.Split(GitHub(List(withManyHits(30), "")), "\n")[:10]
	if !strings.Contains(strings.Join(drawn, "\n"), "Queue.size") {
		t.Errorf("got %q", drawn)
	}
}

func TestFingerprintsAreDistinctAndOutliveMovedLinesAndNewWords(t *testing.T) {
	fingerprints := func(r *report.Report) (all []string) {
		for _, issue := range GitLab(List(r, "")) {
			if issue.Location.Path == "" || issue.Location.Lines.Begin < 1 || issue.Severity == "" || issue.CheckName == "" {
				t.Errorf("GitLab would refuse %+v", issue)
			}
			all = append(all, issue.Fingerprint)
		}
		return slices.Sorted(slices.Values(all))
	}
	later := sample()
	later.Upgrades[0].New = "2.1.0"
	for i := range later.Upgrades[0].Findings {
		finding := &later.Upgrades[0].Findings[i]
		finding.Message = "was reworded"
		for j := range finding.Uses {
			finding.Uses[j].Line += 10
		}
	}
	want := fingerprints(sample())
	if got := fingerprints(later); !slices.Equal(got, want) || len(slices.Compact(got)) != len(want) {
		t.Errorf("got %q, want %q with no repeats", got, want)
	}
}

func TestSARIFCountsAFixInCharacters(t *testing.T) {
	results := SARIF(List(sample(), "infra"), "").Runs[0].Results
	mendable := results[slices.IndexFunc(results, func(result sarifResult) bool { return result.Fixes != nil })]
	want := []sarifChange{{sarifArtifact{"infra/app.py"}, []sarifReplacement{
		{sarifRegion{1, 13, 1, 17}, sarifText{"gb"}}, {sarifRegion{2, 7, 2, 11}, sarifText{"gb"}},
	}}}
	if diff := cmp.Diff(want, mendable.Fixes[0].Changes); diff != "" {
		t.Error(diff)
	}
}

func TestSARIFSaysWhatItLeavesOut(t *testing.T) {
	run := SARIF(List(withManyHits(maxResults), ""), "").Runs[0]
	if len(run.Results) != maxResults || !strings.Contains(fmt.Sprint(run.Invocations), "12 results") {
		t.Errorf("got %d results and %v", len(run.Results), run.Invocations)
	}
}

func TestSARIFPassesItsSchemaAndGitHubsRules(t *testing.T) {
	tool := func(path string) string { return releasetest.Tool(t, "workflow-validators/"+path) }
	everyRule := sample()
	for _, rule := range rules.All() {
		everyRule.Upgrades[0].Findings = append(everyRule.Upgrades[0].Findings, report.NewFinding(rule.ID, report.Critical, "x"))
	}
	encode := func(r *report.Report) string {
		data, _ := json.Marshal(SARIF(List(r, ""), "v1.0.0"))
		return string(data)
	}
	dir := t.TempDir()
	logs := map[string]string{
		"full": encode(everyRule), "empty": encode(&report.Report{}),
		"against-schema": strings.ReplaceAll(encode(sample()), `"level":"note"`, `"level":"notice"`),
		"against-github": strings.ReplaceAll(encode(sample()), `"locations":`, `"relatedLocations":`),
	}
	pathOf := func(name string) string { return filepath.Join(dir, name+".sarif") }
	for name, log := range logs {
		if err := os.WriteFile(pathOf(name), []byte(log), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// The Multitool passes over a log that it cannot decode, so the schema has a validator of its own.
	for wrongLog, words := range map[string][]string{
		"against-schema": {tool("bin/check-jsonschema"), "--default-filetype=json", "--schemafile", tool("sarif-schema.json")},
		"against-github": {tool("bin/sarif-multitool"), "validate", "--rule-kind", "Sarif;Gh", "--level", "Error;Warning"},
	} {
		// The wrong log comes last, so that refusing it shows that the others were reached.
		paths := []string{pathOf("empty"), pathOf("full"), pathOf(wrongLog)}
		command := exec.Command(words[0], slices.Concat(words[1:2], paths, words[2:])...)
		command.Env = append(os.Environ(), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
		// The Multitool exits with 0 whatever it finds. Both name only the logs that they refuse.
		output, _ := command.CombinedOutput()
		for _, name := range []string{"full", "empty", wrongLog} {
			if isRefused := strings.Contains(string(output), name+".sarif"); isRefused != (name == wrongLog) {
				t.Errorf("%s: refused is %v in:\n%s", name, isRefused, output)
			}
		}
	}
}
