package release_test

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

// fixture is one file of testdata/rules. Its header may hold the lines
// "format: sdist" (or "old-format", "new-format"), "added: true" and
// "package: NAME". Its sections are old/PATH, new/PATH, both/PATH, want and messages.
type fixture struct {
	header         map[string]string
	files          map[string]map[string]string
	want, messages []string
}

func readFixture(t *testing.T, path string) fixture {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	f := fixture{header: map[string]string{}, files: map[string]map[string]string{"old": {}, "new": {}}}
	for _, line := range lines(archive.Comment) {
		key, value, _ := strings.Cut(line, ": ")
		f.header[key] = value
	}
	for _, file := range archive.Files {
		switch section, name, _ := strings.Cut(file.Name, "/"); section {
		case "want":
			f.want = lines(file.Data)
		case "messages":
			f.messages = lines(file.Data)
		case "old", "new":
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

func (f fixture) release(t *testing.T, side, version string) *wheel.Release {
	t.Helper()
	release := releasetest.Release{Name: cmp.Or(f.header["package"], "pulumi-demo"), Version: version, Files: f.files[side]}
	write := release.WriteWheel
	if cmp.Or(f.header[side+"-format"], f.header["format"]) == "sdist" {
		write = release.WriteSdist
	}
	path, err := write(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return wheeltest.Open(t, path)
}

func run(tb testing.TB, old, next *wheel.Release) release.Result {
	tb.Helper()
	result, err := release.Releases(tb.Context(), old, next)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func fixturePaths(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob("testdata/rules/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestEveryRuleOnEveryFixture(t *testing.T) {
	for _, path := range fixturePaths(t) {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			f := readFixture(t, path)
			next := f.release(t, "new", "1.1.0")
			var old *wheel.Release
			if f.header["added"] != "true" {
				old = f.release(t, "old", "1.0.0")
				wantNoChange(t, old)
			}
			wantNoChange(t, next)
			f.check(t, run(t, old, next).Findings)
		})
	}
}

func wantNoChange(t *testing.T, release *wheel.Release) {
	t.Helper()
	if self := run(t, release, release); len(self.Files)+len(self.Findings)+len(self.Additions) > 0 {
		t.Errorf("%s differs from itself: %+v", release.Filename, self)
	}
}

func (f fixture) check(t *testing.T, findings []report.Finding) {
	t.Helper()
	var got, texts []string
	for _, finding := range findings {
		got = append(got, string(finding.Rule)+" "+finding.Symbol)
		texts = append(texts, finding.Symbol+" "+finding.Message+" "+finding.Fix)
		if rule, listed := rules.Lookup(finding.Rule); !listed || rule.Level != finding.Level {
			t.Errorf("no rule %s of level %s is listed", finding.Rule, finding.Level)
		}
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
