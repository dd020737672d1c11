package impact_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/sampletest"
	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// fataler is the part of testing.TB that property tests have too.
type fataler interface {
	Helper()
	Fatal(args ...any)
}

func must[T any](result T, err error) func(fataler) T {
	return func(t fataler) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
}

func upgradeBetween(tb testing.TB, oldPath, newPath string) impact.Upgrade {
	tb.Helper()
	before, after := must(wheel.Open(oldPath))(tb), must(wheel.Open(newPath))(tb)
	tb.Cleanup(func() { before.Close(); after.Close() })
	findings := must(release.Compare(tb.Context(), before, after))(tb).Findings
	return impact.Upgrade{Old: sdk.Open(before), New: sdk.Open(after), Findings: findings}
}

func sampleUpgrade(tb testing.TB) impact.Upgrade {
	tb.Helper()
	dir := tb.TempDir()
	oldRelease, newRelease := sampletest.Releases(sampleSchema)
	upgrade := upgradeBetween(tb, must(oldRelease.WriteWheel(dir))(tb), must(newRelease.WriteWheel(dir))(tb))
	return withoutDeclarations(upgrade)
}

// withoutDeclarations keeps findings from listing each call that merely declares
// a resource. Queue's outputs change shape, so that would be nearly every line.
func withoutDeclarations(upgrade impact.Upgrade) impact.Upgrade {
	for _, finding := range upgrade.Findings {
		if change := finding.Change; change != nil {
			change.Places = slices.DeleteFunc(change.Places, func(place report.Place) bool { return place.Access == report.Declared })
		}
	}
	return upgrade
}

func find(tb testing.TB, base, head tree.Tree, upgrade impact.Upgrade) impact.Result {
	tb.Helper()
	code := impact.Code{Head: must(program.Load(tb.Context(), head, program.Scope{}))(tb), Base: base}
	if base != nil {
		code.Changed = must(head.Paths(tb.Context()))(tb)
	}
	return must(impact.Judge(tb.Context(), code, upgrade))(tb)
}

// effects gives the worst effect on each line, by "path:line".
func effects(result impact.Result) map[string]string {
	order := []string{"fails", "silent", "possible", "deprecated", "already-broken", ""}
	worst := map[string]string{}
	for _, use := range allUses(result) {
		line := fmt.Sprintf("%s:%d", use.Path, use.Line)
		if slices.Index(order, string(use.Effect)) < slices.Index(order, worst[line]) {
			worst[line] = string(use.Effect)
		}
	}
	return worst
}

// labels gives the label in each line's closing comment, by "path:line".
func labels(files tree.Map) map[string]string {
	label := regexp.MustCompile(`# (hit|fails|silent|possible|deprecated|already-broken)\s*$`)
	found := map[string]string{}
	for path, content := range files {
		for i, line := range strings.Split(content, "\n") {
			if match := label.FindStringSubmatch(line); match != nil {
				found[fmt.Sprintf("%s:%d", path, i+1)] = match[1]
			}
		}
	}
	return found
}

func readCase(tb testing.TB, path string) (header string, files tree.Map) {
	tb.Helper()
	archive := must(txtar.ParseFile(path))(tb)
	files = tree.Map{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return string(archive.Comment), files
}

func wantLabels(t *testing.T, files tree.Map, result impact.Result) {
	t.Helper()
	want, got := labels(files), effects(result)
	both := maps.Clone(want)
	maps.Copy(both, got)
	for _, line := range slices.Sorted(maps.Keys(both)) {
		if got[line] != want[line] {
			t.Errorf("%s: got %q, want %q", line, got[line], want[line])
		}
	}
	if len(result.Problems) > 0 {
		t.Errorf("problems: %v", result.Problems)
	}
}

// Each case labels the lines that it expects with their effect. Every other line is a near miss.
func TestCases(t *testing.T) {
	upgrade := sampleUpgrade(t)
	for _, path := range must(filepath.Glob("testdata/cases/*.txtar"))(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			_, files := readCase(t, path)
			result := find(t, nil, files, upgrade)
			wantLabels(t, files, result)

			savedOnWindows := tree.Map{}
			for name, content := range files {
				savedOnWindows[name] = "\uFEFF" + strings.ReplaceAll(content, "\n", "\r\n")
			}
			if diff := cmp.Diff(result, find(t, nil, savedOnWindows, upgrade), cmpopts.IgnoreTypes(report.ByteRange{})); diff != "" {
				t.Errorf("a BOM and CRLF change the result:\n%s", diff)
			}

			unchanged := impact.Upgrade{Old: upgrade.Old, New: upgrade.Old, Findings: upgrade.Findings}
			for line, effect := range effects(find(t, nil, files, unchanged)) {
				if report.Effect(effect).Breaks() {
					t.Errorf("%s is a hit between a release and itself", line)
				}
			}
		})
	}
}

// These programs and their "# hit" lines are model-written and model-labelled.
func TestCasesOnRealReleases(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/real/*/case.json"))(t) {
		dir := filepath.Dir(path)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			var pair struct{ Package, Old, New string }
			if err := json.Unmarshal(must(os.ReadFile(path))(t), &pair); err != nil {
				t.Fatal(err)
			}
			files := tree.Map{}
			for _, source := range must(filepath.Glob(dir + "/*.py"))(t) {
				files[filepath.Base(source)] = string(must(os.ReadFile(source))(t))
			}
			upgrade := upgradeBetween(t, releasetest.Real(t, pair.Package, pair.Old), releasetest.Real(t, pair.Package, pair.New))
			hits := map[string]string{}
			for line, effect := range effects(find(t, nil, files, upgrade)) {
				if report.Effect(effect).Breaks() {
					hits[line] = "hit"
				}
			}
			if diff := cmp.Diff(labels(files), hits); diff != "" {
				t.Errorf("hits differ (-want +got):\n%s", diff)
			}
		})
	}
}
