package fix_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/sampletest"
	"github.com/wheelwatch/wheelwatch/analyzer/fix"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// upgrade mends code for one pair of releases.
type upgrade struct {
	mend func(code tree.Tree, options fix.Options) report.Mending
	diff func(code tree.Tree) report.Report
}

func newAnalyzer(t testing.TB, indexURL string) *analyzer.Analyzer {
	a, err := analyzer.New(analyzer.Options{IndexURL: indexURL, DataDir: t.TempDir()})
	check(t, err)
	return a
}

func sampleUpgrade(t testing.TB) upgrade {
	schema, err := os.ReadFile("testdata/sdk.txt")
	check(t, err)
	oldRelease, newRelease := sampletest.Releases(string(schema))
	oldPath, err := oldRelease.WriteWheel(t.TempDir())
	check(t, err)
	newPath, err := newRelease.WriteWheel(t.TempDir())
	check(t, err)
	a, oldSource, newSource := newAnalyzer(t, "http://127.0.0.1:1"), release.Source{Path: oldPath}, release.Source{Path: newPath}
	return upgrade{
		mend: func(code tree.Tree, options fix.Options) report.Mending {
			mending, err := a.FixFiles(t.Context(), oldSource, newSource, code, options)
			check(t, err)
			return mending
		},
		diff: func(code tree.Tree) report.Report {
			r, err := a.DiffFiles(t.Context(), oldSource, newSource, code)
			check(t, err)
			return r
		},
	}
}

// realUpgrade serves the releases from an index, so that they are compared only once.
func realUpgrade(t testing.TB, name, oldVersion, newVersion string) upgrade {
	index, err := releasetest.NewIndex(releasetest.Real(t, name, oldVersion), releasetest.Real(t, name, newVersion))
	check(t, err)
	t.Cleanup(index.Close)
	a := newAnalyzer(t, index.URL)
	return upgrade{
		mend: func(code tree.Tree, options fix.Options) report.Mending {
			mending, err := a.FixVersions(t.Context(), name, oldVersion, newVersion, code, options)
			check(t, err)
			return mending
		},
		diff: func(code tree.Tree) report.Report {
			r, err := a.DiffVersions(t.Context(), name, oldVersion, newVersion, code)
			check(t, err)
			return r
		},
	}
}

// testCase is a repository in three states. In its file, each line starts with a
// mark: - and + for what a safe fix removes and adds, < and > for an unsafe one,
// and a space for what stays.
type testCase struct {
	header                string
	before, safe, withAll tree.Map
}

func readCase(t testing.TB, path string) testCase {
	archive, err := txtar.ParseFile(path)
	check(t, err)
	side := func(marks string) tree.Map {
		files := tree.Map{}
		for _, file := range archive.Files {
			files[file.Name] = ""
			for line := range strings.Lines(string(file.Data)) {
				if line == "\n" {
					line = " \n"
				}
				if strings.Contains(marks, line[:1]) {
					files[file.Name] += line[1:]
				}
			}
		}
		return files
	}
	return testCase{string(archive.Comment), side(" -<"), side(" +<"), side(" +>")}
}

func withEdits(code tree.Map, files []report.EditedFile) tree.Map {
	edited := maps.Clone(code)
	for _, file := range files {
		edited[file.Path] = string(file.Edited)
	}
	return edited
}

func (c testCase) run(t *testing.T, u upgrade) {
	isDeprecated := strings.Contains(c.header, "--deprecated")
	for unsafe, want := range map[bool]tree.Map{false: c.safe, true: c.withAll} {
		options := fix.Options{Unsafe: unsafe, Deprecated: isDeprecated}
		got := withEdits(c.before, u.mend(c.before, options).Files)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("with %+v (-want +got):\n%s", options, diff)
		}
		if again := u.mend(got, options).Files; len(again) > 0 {
			t.Errorf("with %+v, a second run changes:\n%s", options, fix.Patch(again, 0))
		}
	}

	// A report's safe fixes are those that the command makes.
	r, want := u.diff(c.before), c.safe
	if isDeprecated {
		want = c.before
	}
	files, _ := fix.Apply(slices.DeleteFunc(r.AllUses(), func(use report.Use) bool { return !use.HasSafeFix() }))
	if diff := cmp.Diff(want, withEdits(c.before, files)); diff != "" {
		t.Errorf("with the report's fixes (-want +got):\n%s", diff)
	}
}

func casesIn(t testing.TB, folder string) []string {
	paths, _ := filepath.Glob(filepath.Join("testdata", folder, "*.txtar"))
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	return paths
}

func TestCases(t *testing.T) {
	u := sampleUpgrade(t)
	for _, path := range casesIn(t, "cases") {
		t.Run(filepath.Base(path), func(t *testing.T) { readCase(t, path).run(t, u) })
	}
}

// The programs are model-written. Each runs on the old release and raises on the new one.
func TestCasesOnRealReleases(t *testing.T) {
	releasetest.Full(t)
	upgrades := map[string]upgrade{}
	for _, path := range casesIn(t, "real") {
		c := readCase(t, path)
		var name, oldVersion, newVersion string
		_, err := fmt.Sscan(c.header, &name, &oldVersion, &newVersion)
		check(t, err)
		key := name + oldVersion + newVersion
		if _, isOpen := upgrades[key]; !isOpen {
			upgrades[key] = realUpgrade(t, name, oldVersion, newVersion)
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			c.run(t, upgrades[key])
			left := upgrades[key].mend(c.before, fix.Options{Unsafe: true}).Left
			if hasEdit, isBroken := !maps.Equal(c.before, c.withAll), left.Impact == report.Breaks; hasEdit == isBroken {
				t.Errorf("has an edit: %v, and is still broken: %v", hasEdit, isBroken)
			}
		})
	}
}

func TestAdviceNamesOnlyWhatCanBeWritten(t *testing.T) {
	r := sampleUpgrade(t).diff(tree.Map{"main.py": `import pulumi_demo as demo
demo.Queue("a", cert={}, disable_logs=True, account_name="a", role={}, enable_host_cache=True, tier=demo.Tier.TIN)
demo.network.PrivateZone("b", records=[demo.network.RecordArgs(address="a")])
demo.Job("c", key_name="k")
demo.insights.Alert("d"), demo.insights.Chart("e"), demo.insights.Probe("f")
`})
	got := map[string]string{}
	for _, finding := range r.Upgrades[0].Hits() {
		got[finding.Symbol] = finding.Action
	}
	want := map[string]string{
		"Queue.cert":              "Remove `cert`", // certs is only an output
		"Queue.disable_logs":      "Write `logs_enabled=` for `disable_logs=`, with the opposite value",
		"Queue.account_name":      "Replace `account_name` with `account_id`",
		"Queue.role":              "Write `roles=` for `role=`, as a list",
		"Queue.enable_host_cache": "Write `host_cache_enabled=` for `enable_host_cache=`",
		"Job.key_name":            "Replace `key_name` with `lock.key_name`",
		"insights":                "Replace `Probe`; write `monitor.Dashboard` for `insights.Chart`; write `monitor` for `insights`",
		"Tier.TIN":                "Choose a member of `Tier`: none has the value of `Tier.TIN`",
		"network.PrivateZone":     "Write `privatedns.PrivateZone` for `network.PrivateZone`",
	}
	delete(got, "network.Zone") // the type may be counted with either resource
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestRenameAlsoMendsTheMissingInput(t *testing.T) {
	r := sampleUpgrade(t).diff(tree.Map{"main.py": `import pulumi_demo as demo
demo.Site("a", host="a")
demo.Site(
    "b",
    host="b",
)
demo.Site("c")
`})
	if got, want := report.CountMendable(r.AllUses()), (report.Mendable{Unsafe: 3, None: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// BenchmarkManyHits shows that the time grows no faster than the file.
func BenchmarkManyHits(b *testing.B) {
	const lines = `network.Zone("a", enable_signing=True, records=[network.RecordArgs(address="a")])
shape%[1]d = {"enable_partitioning": True}
Queue("b", **shape%[1]d).body
`
	u := sampleUpgrade(b)
	for _, repeats := range []int{200, 2000} {
		var program strings.Builder
		program.WriteString("from pulumi_demo import Queue, network\n")
		for i := range repeats {
			fmt.Fprintf(&program, lines, i)
		}
		b.Run(fmt.Sprint(repeats), func(b *testing.B) {
			for b.Loop() {
				if mended := len(u.mend(tree.Map{"main.py": program.String()}, fix.Options{}).Mended); mended != 4*repeats {
					b.Fatalf("mended %d uses", mended)
				}
			}
		})
	}
}
