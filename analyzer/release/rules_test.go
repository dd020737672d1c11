package release_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/release/coreuse"
	"github.com/wheelwatch/wheelwatch/analyzer/release/folder"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

// fixture is one file of testdata/rules. Its header may hold the lines
// "format: sdist" or "folder" (or "old-format", "new-format"), "added: true" and
// "package: NAME". Its sections are old/PATH, new/PATH, both/PATH, want and messages.
// With core/PATH, the new release is judged against that core.
//
// A fixture for the rules that do not look at the releases has the section
// "facts" in their place, which is a rules.Facts in JSON.
type fixture struct {
	header         map[string]string
	files          map[string]map[string]string
	facts          *rules.Facts
	want, messages []string
}

func readFixture(t *testing.T, path string) fixture {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	f := fixture{header: map[string]string{}, files: map[string]map[string]string{"old": {}, "new": {}, "core": {}}}
	for _, line := range lines(archive.Comment) {
		key, value, _ := strings.Cut(line, ": ")
		f.header[key] = value
	}
	for _, file := range archive.Files {
		switch section, name, _ := strings.Cut(file.Name, "/"); section {
		case "facts":
			decoder := json.NewDecoder(bytes.NewReader(file.Data))
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(&f.facts); err != nil {
				t.Fatal(err)
			}
		case "want":
			f.want = lines(file.Data)
		case "messages":
			f.messages = lines(file.Data)
		case "old", "new", "core":
			f.files[section][name] = string(file.Data)
		case "both":
			f.files["old"][name], f.files["new"][name] = string(file.Data), string(file.Data)
		default:
			t.Fatalf("unknown section %s", file.Name)
		}
	}
	return f
}

func lines(text []byte) []string {
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

// release builds the "old" or the "new" side. With a comment, each Python file ends in it.
func (f fixture) release(t *testing.T, side, comment string) *wheel.Release {
	t.Helper()
	files := maps.Clone(f.files[side])
	for path := range files {
		if strings.HasSuffix(path, ".py") {
			files[path] += comment
		}
	}
	version := map[string]string{"old": "1.0.0", "new": "1.1.0", "core": "3.0.0"}[side]
	release := releasetest.Release{Name: cmp.Or(f.header["package"], "pulumi-demo"), Version: version, Files: files}
	write := release.WriteWheel
	switch cmp.Or(f.header[side+"-format"], f.header["format"]) {
	case "sdist":
		write = release.WriteSdist
	case "folder":
		contents := map[string][]byte{}
		for path, text := range files {
			contents[path] = []byte(text)
		}
		opened, err := folder.Open("sdks/demo", contents)
		if err != nil {
			t.Fatal(err)
		}
		return opened
	}
	path, err := write(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return wheeltest.Open(t, path)
}

func run(tb testing.TB, oldRelease, newRelease *wheel.Release) release.Result {
	tb.Helper()
	result, err := release.Compare(tb.Context(), oldRelease, newRelease)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

// forEachFixture runs a subtest for each fixture, and returns how many ran and how many there are.
func forEachFixture(t *testing.T, test func(*testing.T, fixture)) (ran, all int) {
	t.Helper()
	paths, err := filepath.Glob("testdata/rules/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			ran++
			test(t, readFixture(t, path))
		})
	}
	return ran, len(paths)
}

func (f fixture) findings(t *testing.T) []report.Finding {
	t.Helper()
	switch {
	case f.facts != nil:
		return rules.Run(*f.facts)
	case len(f.files["core"]) > 0:
		needs := coreuse.Find(sdk.Open(f.release(t, "new", "")), nil)
		return rules.Run(rules.Facts{Changes: needs.Unmet(sdk.Open(f.release(t, "core", "")))})
	case f.header["added"] == "true":
		return run(t, nil, f.release(t, "new", "")).Findings
	default:
		return run(t, f.release(t, "old", ""), f.release(t, "new", "")).Findings
	}
}

func TestEveryRuleOnEveryFixture(t *testing.T) {
	fired := map[report.RuleID]bool{}
	ran, all := forEachFixture(t, func(t *testing.T, f fixture) {
		findings := f.findings(t)
		f.check(t, findings)
		for _, finding := range findings {
			fired[finding.Rule] = true
		}
	})
	if ran < all {
		return // -run chose some of them
	}
	for _, rule := range rules.All() {
		if !fired[rule.ID] {
			t.Errorf("no fixture fires %s", rule.ID)
		}
	}
}

// Equal files are dropped before anything is compared, so a release against
// itself proves little. With a comment added, every module is really compared.
func TestACommentInEveryModuleGivesNoFinding(t *testing.T) {
	// These are right to fire on any change to the file that they are about.
	anyChange := []report.RuleID{"source-encoding", "record-mismatch", "ambiguous-archive", "startup-hook", "script-installed", "top-level-package"}
	forEachFixture(t, func(t *testing.T, f fixture) {
		for side, files := range f.files {
			if len(files) == 0 {
				continue
			}
			plain := f.release(t, side, "")
			if self := run(t, plain, plain); len(self.Files)+len(self.Findings)+len(self.Additions) > 0 {
				t.Errorf("the %s release differs from itself: %+v", side, self)
			}
			result := run(t, plain, f.release(t, side, "\n# A comment.\n"))
			for _, file := range plain.Files {
				isCompared := slices.ContainsFunc(result.Files, func(listed report.File) bool { return listed.Path == file.Path })
				if strings.HasSuffix(file.Path, ".py") && !isCompared {
					t.Errorf("%s of the %s release was not compared", file.Path, side)
				}
			}
			for _, finding := range result.Findings {
				isAboutRule := slices.ContainsFunc(f.want, func(line string) bool { return strings.HasPrefix(line, string(finding.Rule)+" ") })
				if !isAboutRule || !slices.Contains(anyChange, finding.Rule) {
					t.Errorf("the %s release gets %s: %s %s", side, finding.Rule, finding.Symbol, finding.Message)
				}
			}
			if len(result.Additions) > 0 {
				t.Errorf("the %s release gains %v", side, result.Additions)
			}
		}
	})
}

func (f fixture) check(t *testing.T, findings []report.Finding) {
	t.Helper()
	var got, texts []string
	ids := map[report.FindingID]bool{"": true}
	for _, finding := range findings {
		if ids[finding.ID] {
			t.Errorf("%s %s has no ID of its own", finding.Rule, finding.Symbol)
		}
		ids[finding.ID] = true
		if finding.Change != nil && finding.Action == "" {
			t.Errorf("%s %s does not say what to do", finding.Rule, finding.Symbol)
		}
		got = append(got, string(finding.Rule)+" "+finding.Symbol)
		texts = append(texts, finding.Symbol+" "+finding.Message+" "+finding.Fix, finding.Symbol+": "+finding.Action)
	}
	slices.Sort(got)
	slices.Sort(f.want)
	all := strings.Join(texts, "\n")
	if diff := gocmp.Diff(strings.Join(f.want, "\n"), strings.Join(got, "\n")); diff != "" {
		t.Errorf("findings (-want +got):\n%s\n%s", diff, all)
	}
	for _, message := range f.messages {
		if !strings.Contains(all, message) {
			t.Errorf("no finding says %q:\n%s", message, all)
		}
	}
}
