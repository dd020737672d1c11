package analyzer_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/settings"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
)

const (
	twoFunctions = "def get_queue(name=None): ...\ndef get_topic(name=None): ...\n"
	oneFunction  = "def get_queue(name=None): ...\n"
	program      = "import pulumi_demo\n\npulumi_demo.get_topic()\n"
)

// world is an index with pulumi-demo 1.0.0 and 1.0.1, which are alike, and
// 1.1.0, which loses get_topic.
type world struct {
	t       *testing.T
	index   *releasetest.Index
	options analyzer.Options
	// hashes are keyed by file name, without the package's.
	hashes map[string]string
}

func newIndex(t *testing.T) *releasetest.Index {
	t.Helper()
	served, err := releasetest.NewIndex()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(served.Close)
	return served
}

func newWorld(t *testing.T) *world {
	t.Helper()
	w := &world{t: t, index: newIndex(t), hashes: map[string]string{}}
	w.options = analyzer.Options{IndexURL: w.index.URL, DataDir: t.TempDir()}
	w.publish(demo("1.0.0", twoFunctions).WriteWheel, releasetest.Listed{Provenance: true})
	w.publish(demo("1.0.1", twoFunctions).WriteWheel, releasetest.Listed{Provenance: true})
	w.publish(demo("1.1.0", oneFunction).WriteWheel, releasetest.Listed{Provenance: true})
	return w
}

func demo(version, source string) releasetest.Release {
	return releasetest.Release{Name: "pulumi-demo", Version: version, Files: map[string]string{"pulumi_demo/__init__.py": source}}
}

// withStartupHook is a wheel for one platform that also ships a .pth file.
func withStartupHook(version string) releasetest.Release {
	release := demo(version, twoFunctions)
	release.Tags, release.Files["hook.pth"] = "cp312-cp312-linux_x86_64", "import os\n"
	return release
}

func (w *world) publish(write func(dir string) (string, error), listed releasetest.Listed) {
	w.t.Helper()
	var err error
	if listed.Path, err = write(w.t.TempDir()); err != nil {
		w.t.Fatal(err)
	}
	if err := w.index.Add(listed); err != nil {
		w.t.Fatal(err)
	}
	if w.hashes[strings.TrimPrefix(filepath.Base(listed.Path), "pulumi_demo-")], err = index.Digest(listed.Path, "sha256"); err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) analyzer() *analyzer.Analyzer {
	w.t.Helper()
	checker, err := analyzer.New(w.options)
	if err != nil {
		w.t.Fatal(err)
	}
	return checker
}

func proposal(base, head tree.Map) analyzer.Proposal {
	var changed []string
	for _, side := range []tree.Map{base, head} {
		for path := range side {
			if base[path] != head[path] && !slices.Contains(changed, path) {
				changed = append(changed, path)
			}
		}
	}
	return analyzer.Proposal{Repository: analyzer.Repository{FullName: "acme/infra", Private: true}, Base: base, Head: head, Changed: changed}
}

func (w *world) check(base, head tree.Map) report.Report {
	w.t.Helper()
	result, err := w.analyzer().Check(w.t.Context(), proposal(base, head))
	if err != nil {
		w.t.Fatal(err)
	}
	return result.Report
}

func requires(lines ...string) tree.Map {
	return tree.Map{"requirements.txt": strings.Join(lines, "\n") + "\n"}
}

// pinned requires a version with hashes, each a file's name or a made-up word.
func (w *world) pinned(version string, files ...string) tree.Map {
	line := "pulumi-demo==" + version
	for _, file := range files {
		line += " --hash=sha256:" + w.hash(file)
	}
	return requires(line)
}

func (w *world) hash(file string) string {
	if hash, published := w.hashes[file]; published {
		return hash
	}
	return fmt.Sprintf("%064x", file[:min(len(file), 32)])
}

// locked is a uv.lock; each file is "name" or "name=other", for another's hash.
func (w *world) locked(version string, files ...string) tree.Map {
	var wheels, sdist string
	for _, file := range files {
		name, hashOf, swapped := strings.Cut(file, "=")
		if !swapped {
			hashOf = name
		}
		entry := fmt.Sprintf(`{ url = "https://index.example/pulumi_demo-%s", hash = "sha256:%s" }`, name, w.hash(hashOf))
		if strings.HasSuffix(name, ".whl") {
			wheels += entry + ","
		} else {
			sdist = "sdist = " + entry
		}
	}
	return tree.Map{"uv.lock": fmt.Sprintf("version = 1\n[[package]]\nname = \"pulumi-demo\"\nversion = %q\nsource = { registry = %q }\n%s\nwheels = [%s]\n",
		version, w.index.URL, sdist, wheels)}
}

// outline is the report's verdict and then, for each upgrade, its kind and its findings' rules.
func outline(r report.Report) string {
	words := []string{string(r.Verdict)}
	for _, upgrade := range r.Upgrades {
		words = append(words, string(upgrade.Kind))
		for _, finding := range upgrade.Findings {
			words = append(words, string(finding.Rule))
		}
		for _, problem := range upgrade.Problems {
			words = append(words, map[bool]string{true: "(transient)", false: "(problem)"}[problem.Transient])
		}
	}
	return strings.Join(words, " ")
}

func (w *world) downloads() int {
	return len(slices.DeleteFunc(w.index.Requests(), func(path string) bool { return !strings.HasPrefix(path, "/files/") }))
}

const (
	wheel100    = "1.0.0-py3-none-any.whl"
	wheel101    = "1.0.1-py3-none-any.whl"
	platform101 = "1.0.1-cp312-cp312-linux_x86_64.whl"
)

func TestOutcomes(t *testing.T) {
	to := func(lines ...string) func(*world) (tree.Map, tree.Map) {
		return func(*world) (tree.Map, tree.Map) { return requires("pulumi-demo==1.0.0"), requires(lines...) }
	}
	published := func(release releasetest.Release, listed releasetest.Listed) func(*world) (tree.Map, tree.Map) {
		return func(w *world) (tree.Map, tree.Map) {
			w.publish(release.WriteWheel, listed)
			return to("pulumi-demo==" + release.Version)(w)
		}
	}
	for name, test := range map[string]struct {
		trees func(*world) (base, head tree.Map)
		want  string
	}{
		"clean":             {to("pulumi-demo==1.0.1"), "no-problems-found upgraded"},
		"breaking":          {to("pulumi-demo==1.1.0"), "potentially-problematic upgraded function-removed"},
		"respelled version": {to("Pulumi_Demo == 1.0"), "no-problems-found"},
		"removed":           {to("requests"), "no-problems-found removed"},
		"not listed yet":    {to("pulumi-demo==9.0.0"), "not-checked upgraded (transient)"},
		"unknown package":   {to("pulumi-demo==1.0.0", "pulumi-absent==1.0.0"), "not-checked added (problem)"},
		"to git":            {to("pulumi-demo @ git+https://git.example/demo"), "needs-inspection skipped source-moved (problem)"},
		"to another index":  {to("-i https://index.example/x", "pulumi-demo==1.0.1"), "needs-inspection upgraded source-moved (problem)"},
		"range":             {to("pulumi-demo>=1.0.1,<2"), "potentially-problematic upgraded function-removed"},
		"pre-release": {
			published(demo("1.2.0a1", twoFunctions), releasetest.Listed{Provenance: true}), "potentially-problematic upgraded pre-release",
		},
		"downgrade": {
			published(demo("0.9", twoFunctions), releasetest.Listed{Provenance: true}), "potentially-problematic upgraded downgrade",
		},
		"yanked": {
			published(demo("1.2", twoFunctions), releasetest.Listed{Provenance: true, Yanked: true}), "potentially-problematic upgraded yanked",
		},
		"provenance lost": {
			published(demo("1.2", twoFunctions), releasetest.Listed{}), "potentially-problematic upgraded provenance-lost",
		},
		"two days old": {
			published(demo("1.2", twoFunctions), releasetest.Listed{Provenance: true, Uploaded: time.Now().Add(-48 * time.Hour)}),
			"no-problems-found upgraded fresh-release",
		},
		"four days old": {
			published(demo("1.2", twoFunctions), releasetest.Listed{Provenance: true, Uploaded: time.Now().Add(-96 * time.Hour)}),
			"no-problems-found upgraded",
		},
		"wrong hash on the index": {
			published(demo("1.2", twoFunctions), releasetest.Listed{Provenance: true, SHA256: strings.Repeat("0", 64)}),
			"needs-inspection upgraded index-hash-mismatch",
		},
		"added": {func(*world) (tree.Map, tree.Map) {
			return tree.Map{}, requires("pulumi-demo==1.0.1")
		}, "no-problems-found added"},
		"old release deleted": {func(*world) (tree.Map, tree.Map) {
			return requires("pulumi-demo==0.1"), requires("pulumi-demo==1.0.1")
		}, "not-checked upgraded (problem)"},
		"another commit of the same repository": {func(*world) (tree.Map, tree.Map) {
			return requires("pulumi-demo @ git+https://git.example/demo@v1"), requires("pulumi-demo @ git+https://git.example/demo@v2")
		}, "not-checked skipped (problem)"},
		"index down": {func(w *world) (tree.Map, tree.Map) {
			w.index.SetDown(true)
			return to("pulumi-demo==1.0.1")(w)
		}, "not-checked upgraded (transient)"},
		"quarantined": {func(w *world) (tree.Map, tree.Map) {
			w.index.SetStatus("pulumi-demo", "quarantined")
			return to("pulumi-demo==1.0.1")(w)
		}, "needs-inspection upgraded quarantined (problem)"},
		"archived": {func(w *world) (tree.Map, tree.Map) {
			w.index.SetStatus("pulumi-demo", "archived")
			return to("pulumi-demo==1.0.1")(w)
		}, "no-problems-found upgraded project-retired"},
		"corrupt": {func(w *world) (tree.Map, tree.Map) {
			w.publish(func(dir string) (string, error) {
				path := filepath.Join(dir, "pulumi_demo-1.2-py3-none-any.whl")
				return path, os.WriteFile(path, []byte("no zip"), 0o600)
			}, releasetest.Listed{Provenance: true})
			return to("pulumi-demo==1.2")(w)
		}, "not-checked upgraded (problem)"},
		"platform wheel beside the pure one": {func(w *world) (tree.Map, tree.Map) {
			w.publish(withStartupHook("1.0.1").WriteWheel, releasetest.Listed{})
			return to("pulumi-demo==1.0.1")(w)
		}, "needs-inspection upgraded startup-hook"},
		"platform wheel that the hashes rule out": {func(w *world) (tree.Map, tree.Map) {
			w.publish(withStartupHook("1.0.1").WriteWheel, releasetest.Listed{})
			return w.pinned("1.0.0", wheel100), w.pinned("1.0.1", wheel101)
		}, "no-problems-found upgraded"},
		"lock gains a platform wheel": {func(w *world) (tree.Map, tree.Map) {
			w.publish(withStartupHook("1.0.1").WriteWheel, releasetest.Listed{Provenance: true})
			return w.locked("1.0.1", wheel101), w.locked("1.0.1", wheel101, platform101)
		}, "needs-inspection relocked startup-hook"},
		"lock gains a file that the index lacks": {func(w *world) (tree.Map, tree.Map) {
			return w.locked("1.0.1", wheel101), w.locked("1.0.1", wheel101, platform101)
		}, "not-checked relocked (transient)"},
		"lock has an sdist that the mirror lacks": {func(w *world) (tree.Map, tree.Map) {
			return w.locked("1.0.0", wheel100, "1.0.0.tar.gz"), w.locked("1.0.1", wheel101, "1.0.1.tar.gz")
		}, "no-problems-found upgraded"},
		"pin has a hash that the mirror lacks": {func(w *world) (tree.Map, tree.Map) {
			return w.pinned("1.0.0", wheel100), w.pinned("1.0.1", wheel101, "sdist")
		}, "no-problems-found upgraded"},
		"wrong hash in a lock": {func(w *world) (tree.Map, tree.Map) {
			return w.locked("1.0.0", wheel100), w.locked("1.0.1", wheel101+"=forged")
		}, "needs-inspection upgraded lock-hash-mismatch"},
		"wrong hash in a pin": {func(w *world) (tree.Map, tree.Map) {
			return w.pinned("1.0.0", wheel100), w.pinned("1.0.1", "forged")
		}, "needs-inspection upgraded lock-hash-mismatch"},
		"same version, other hash": {func(w *world) (tree.Map, tree.Map) {
			return w.locked("1.0.1", wheel101+"=earlier"), w.locked("1.0.1", wheel101)
		}, "needs-inspection relocked lock-hash-changed"},
		"another tool also lists an sdist that the mirror lacks": {func(w *world) (tree.Map, tree.Map) {
			return w.pinned("1.0.1", wheel101), w.locked("1.0.1", wheel101, "1.0.1.tar.gz")
		}, "no-problems-found"},
		"another tool also lists a hash that the mirror lacks": {func(w *world) (tree.Map, tree.Map) {
			return w.locked("1.0.1", wheel101), w.pinned("1.0.1", wheel101, "sdist")
		}, "no-problems-found"},
		"another tool lists a platform wheel": {func(w *world) (tree.Map, tree.Map) {
			w.publish(withStartupHook("1.0.1").WriteWheel, releasetest.Listed{Provenance: true})
			return w.locked("1.0.1", wheel101), w.pinned("1.0.1", wheel101, platform101)
		}, "needs-inspection relocked startup-hook"},
		"another tool has another hash": {func(w *world) (tree.Map, tree.Map) {
			return w.locked("1.0.1", wheel101), w.pinned("1.0.1", "forged")
		}, "needs-inspection relocked lock-hash-changed"},
		"another tool, and a release that is gone": {func(w *world) (tree.Map, tree.Map) {
			return w.pinned("0.1", "0.1-py3-none-any.whl"), w.locked("0.1", "0.1-py3-none-any.whl")
		}, "no-problems-found"},
		"the wheel's hash in place of the sdist's": {func(w *world) (tree.Map, tree.Map) {
			w.publish(demo("1.0.1", twoFunctions).WriteSdist, releasetest.Listed{})
			return w.pinned("1.0.1", "1.0.1.tar.gz"), w.pinned("1.0.1", wheel101)
		}, "no-problems-found relocked"},
		"a second hash of an unknown kind": {func(w *world) (tree.Map, tree.Map) {
			return w.pinned("1.0.0"), tree.Map{"pylock.toml": fmt.Sprintf("[[packages]]\nname = 'pulumi-demo'\nversion = '1.0.1'\n"+
				"wheels = [{name = 'pulumi_demo-%s', hashes = {blake2b = 'aa', sha256 = %q}}]", wheel101, w.hash(wheel101))}
		}, "no-problems-found upgraded"},
		"a range that only pre-releases fit": {func(w *world) (tree.Map, tree.Map) {
			w.publish(demo("2.0.0a1", twoFunctions).WriteWheel, releasetest.Listed{Provenance: true})
			return to("pulumi-demo>=2.0.0a1")(w)
		}, "potentially-problematic upgraded pre-release"},
		"a range passes over a pre-release": {func(w *world) (tree.Map, tree.Map) {
			w.publish(demo("1.0.2a1", oneFunction).WriteWheel, releasetest.Listed{})
			return to("pulumi-demo<1.1")(w)
		}, "no-problems-found upgraded"},
		"a range that no release fits": {to("pulumi-demo>=9"), "not-checked upgraded (transient)"},
		"an old range that no release fits": {func(w *world) (tree.Map, tree.Map) {
			w.publish(withStartupHook("1.0.1").WriteWheel, releasetest.Listed{})
			return requires("pulumi-demo<1"), requires("pulumi-demo==1.0.1")
		}, "needs-inspection upgraded startup-hook (problem)"},
		"hashes added": {func(w *world) (tree.Map, tree.Map) {
			return w.pinned("1.0.1"), w.pinned("1.0.1", wheel101)
		}, "no-problems-found"},
		"the default index, now named": {func(w *world) (tree.Map, tree.Map) {
			return to("-i "+w.index.URL+"/", "pulumi-demo==1.0.0")(w)
		}, "no-problems-found"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			if got := w.check(test.trees(w)); outline(got) != test.want {
				t.Errorf("got %q, want %q\n%+v", outline(got), test.want, got)
			}
		})
	}
}

func TestHitsAndSettings(t *testing.T) {
	for name, test := range map[string]struct{ inBase, inHead, want string }{
		"none":             {"", "", "breaks-your-code upgraded function-removed"},
		"rule ignored":     {"rules: {ignore: [function-removed]}", "", "no-problems-found upgraded"},
		"package ignored":  {"packages: {ignore: [pulumi-demo]}", "", "no-problems-found"},
		"path ignored":     {"paths: {ignore: [app.py]}", "", "potentially-problematic upgraded function-removed"},
		"only in the head": {"", "packages: {ignore: [pulumi-demo]}", "breaks-your-code upgraded function-removed"},
		"mistake":          {"ignroe: 1", "", "breaks-your-code upgraded function-removed (problem)"},
	} {
		t.Run(name, func(t *testing.T) {
			base, head := requires("pulumi-demo==1.0.0"), requires("pulumi-demo==1.1.0")
			base["app.py"], head["app.py"] = program, program
			base[settings.Path], head[settings.Path] = test.inBase, test.inBase+test.inHead
			if got := newWorld(t).check(base, head); outline(got) != test.want {
				t.Errorf("got %q, want %q\n%+v", outline(got), test.want, got)
			}
		})
	}
}

func TestOneUpgradeDeclaredTwoWaysIsReportedOnce(t *testing.T) {
	w := newWorld(t)
	got := w.check(
		tree.Map{"a/requirements.txt": "pulumi-demo==1.0.1", "b/requirements.txt": "pulumi-demo<1.1", "a/app.py": program, "b/app.py": program},
		tree.Map{"a/requirements.txt": "pulumi-demo==1.1", "b/requirements.txt": "pulumi-demo<2", "a/app.py": program, "b/app.py": program})
	if outline(got) != "breaks-your-code upgraded function-removed" || len(got.Upgrades[0].DeclaredIn) != 2 || len(got.Upgrades[0].Findings[0].Uses) != 2 {
		t.Errorf("got %+v", got)
	}
	if pages := len(w.index.Requests()) - w.downloads(); pages != 1 {
		t.Errorf("fetched the page %d times", pages)
	}
}

func TestTheChangeThatBreaksTheSettingsIsToldButPasses(t *testing.T) {
	got := newWorld(t).check(tree.Map{}, tree.Map{settings.Path: "# ours\nignroe: 1\n"})
	if got.Verdict != report.NoProblemsFound || len(got.Notices) != 1 || got.Notices[0].Line != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestSettingsUnderTheOtherExtensionAreNoticed(t *testing.T) {
	w, files := newWorld(t), tree.Map{".github/wheelwatch.yaml": "comment: never\n"}
	if added, removed := w.check(tree.Map{}, files), w.check(files, tree.Map{}); len(added.Notices) != 1 || len(removed.Notices) != 0 {
		t.Errorf("got %+v and %+v", added, removed)
	}
}

func TestIndexNamedOnlyByTheChangeIsNeverContacted(t *testing.T) {
	w, stranger := newWorld(t), newIndex(t)
	named := strings.Replace(stranger.URL, "://", "://user:hunter2@", 1)
	for _, option := range []string{"--index-url", "--extra-index-url", "--find-links"} {
		got := w.check(requires("pulumi-demo==1.0.0"), requires(option+" "+named, "pulumi-demo==1.0.1"))
		if got.Verdict != report.NeedsInspection || strings.Contains(fmt.Sprintf("%+v", got), "hunter2") {
			t.Errorf("%s: got %+v", option, got)
		}
	}
	got := w.check(requires("-i "+named, "pulumi-demo==1.0.0"), requires("-i "+named, "pulumi-demo==1.0.1"))
	if outline(got) != "not-checked upgraded (problem)" {
		t.Errorf("got %+v", got)
	}
	if requests := stranger.Requests(); len(requests) > 0 {
		t.Errorf("the unknown index got %v", requests)
	}
}

func TestPrivateIndexServesOnlyItsRepositories(t *testing.T) {
	for pattern, want := range map[string]string{"acme/*": "no-problems-found upgraded", "other/*": "not-checked upgraded (problem)"} {
		for _, option := range []string{"--index-url", "--extra-index-url"} {
			w := newWorld(t)
			w.options.IndexURL = newIndex(t).URL
			w.options.PrivateIndexes = []index.Private{{URL: w.index.URL, Audience: index.Audience{Repositories: []string{pattern}}}}
			named := option + " " + w.index.URL
			got := w.check(requires(named, "pulumi-demo==1.0.0"), requires(named, "pulumi-demo==1.0.1"))
			if outline(got) != want || (len(w.index.Requests()) > 0) != (pattern == "acme/*") {
				t.Errorf("%s %s: got %+v after %v", pattern, option, got, w.index.Requests())
			}
		}
	}
}

func TestOperatorsAddressesStayOutOfTheReport(t *testing.T) {
	w, public := newWorld(t), newWorld(t)
	w.options.IndexURL = public.index.URL
	w.options.PrivateIndexes = []index.Private{{
		URL: w.index.URL, Packages: []string{"pulumi-demo"}, Aliases: []string{"${OURS}"}, Audience: index.Audience{Repositories: []string{"acme/*"}},
	}}
	for _, private := range []string{"", "-i ${OURS}"} {
		got := w.check(requires(private, "pulumi-demo==1.0.0"), requires("-i "+public.index.URL, "pulumi-demo==1.0.1"))
		shown, err := json.Marshal(got)
		if err != nil || outline(got) != "needs-inspection upgraded source-moved" || strings.Contains(string(shown), "127.0.0.1") {
			t.Errorf("got %s, %v", shown, err)
		}
	}
}

func TestOneUpgradeIsDownloadedAndComparedOnce(t *testing.T) {
	w := newWorld(t)
	base, head := requires("pulumi-demo==1.0.0"), requires("pulumi-demo==1.1.0")
	head["app.py"] = program
	checker := w.analyzer()
	results := make([]analyzer.Result, 8)
	var callers sync.WaitGroup
	for i := range results {
		callers.Go(func() {
			var err error
			if results[i], err = checker.Check(t.Context(), proposal(base, head)); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	stored, _ := filepath.Glob(filepath.Join(w.options.DataDir, "cache", "*", "comparison"))
	if len(stored) != 1 {
		t.Fatalf("stored %v", stored)
	}
	before, _ := os.Stat(stored[0])
	afterRestart := w.check(base, head)
	if after, _ := os.Stat(stored[0]); !os.SameFile(before, after) || w.downloads() != 2 {
		t.Errorf("compared again, or made %d downloads", w.downloads())
	}

	all, _ := filepath.Glob(filepath.Join(w.options.DataDir, "cache", "*", "*"))
	for _, path := range all {
		data, _ := os.ReadFile(path)
		data[len(data)/2] ^= 1
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	afterDamage := w.check(base, head)
	for _, got := range []report.Report{results[1].Report, afterRestart, afterDamage} {
		if diff := cmp.Diff(results[0].Report, got); diff != "" || got.Verdict != report.BreaksYourCode {
			t.Errorf("%s: %s", got.Verdict, diff)
		}
	}
}

func TestReopenAfterEviction(t *testing.T) {
	w := newWorld(t)
	upgrade := w.check(requires("pulumi-demo==1.0.0"), requires("pulumi-demo==1.1.0")).Upgrades[0]
	w.options.DataDir = t.TempDir()
	recalled, err := w.analyzer().Recall(t.Context(), &upgrade)
	if err != nil {
		t.Fatal(err)
	}
	w.options.DataDir = t.TempDir()
	diff, err := w.analyzer().OpenReleases(t.Context(), analyzer.Proposal{}, &upgrade)
	if err != nil {
		t.Fatal(err)
	}
	defer diff.Close()
	at := slices.IndexFunc(recalled.Files, func(file report.File) bool { return file.Path == "pulumi_demo/__init__.py" })
	before, after, err := diff.Contents(recalled.Files[at])
	if err != nil || string(before) != twoFunctions || string(after) != oneFunction {
		t.Errorf("got %q, %q, %v", before, after, err)
	}
	if len(recalled.DeclaredIn) > 0 || !recalled.BreaksWithoutMajor {
		t.Errorf("got %+v", recalled)
	}

	upgrade.NewFile.SHA256 = strings.Repeat("0", 64)
	if _, err := w.analyzer().OpenReleases(t.Context(), analyzer.Proposal{}, &upgrade); err == nil {
		t.Error("a file with another hash was shown")
	}
}
