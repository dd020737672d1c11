package analyzer_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
)

func TestWhatTheInstallerWouldTake(t *testing.T) {
	const wheel = "1.0.1-py3-none-any.whl"
	listedAt := func(w *world) string { return strings.TrimSuffix(w.index.URL, "simple") + "files/pulumi_demo-" + wheel }
	locked := func(address, hash string) tree.Map {
		if hash != "" {
			hash = ", hash = 'sha256:" + hash + "'"
		}
		return tree.Map{"uv.lock": "[[package]]\nname = 'pulumi-demo'\nversion = '1.0.1'\nwheels = [{url = '" + address + "'" + hash + "}]"}
	}
	behind := func(first string) (base, head tree.Map) {
		const project = "project.dependencies = ['pulumi-demo==%s']\ntool.uv.index = [{url = '%s'}]"
		return tree.Map{"pyproject.toml": fmt.Sprintf(project, "1.0.0", first)}, tree.Map{"pyproject.toml": fmt.Sprintf(project, "1.0.1", first)}
	}
	configured := func(w *world, served *releasetest.Index) string {
		w.options.PrivateIndexes = []index.Private{{URL: served.URL, Audience: index.Audience{Repositories: []string{"acme/*"}}}}
		return served.URL
	}
	needsCore := func(name, source string) (base, head tree.Map) {
		const lock = "[[package]]\nname = '%s'\nversion = '%s'\nsource.registry = '%s'\ndependencies = [{name = 'pulumi'}]"
		return tree.Map{"uv.lock": fmt.Sprintf(lock, name, "1", source)}, tree.Map{"uv.lock": fmt.Sprintf(lock, name, "2", source)}
	}
	const elsewhere = "https://files.index.example/pulumi_demo-" + wheel

	for name, test := range map[string]struct {
		trees func(*world) (base, head tree.Map)
		want  string
	}{
		"a file loses its hash": {func(w *world) (tree.Map, tree.Map) {
			return locked(listedAt(w), w.hash(wheel)), locked(listedAt(w), "")
		}, "needs-inspection relocked lock-hash-lost"},
		"no hash, and another address": {func(w *world) (tree.Map, tree.Map) {
			return locked(listedAt(w), ""), locked(elsewhere, "")
		}, "needs-inspection relocked lock-address-unlisted"},
		"no hash, and the index's address": {func(w *world) (tree.Map, tree.Map) {
			return requires("pulumi-demo==1.0.0"), locked(listedAt(w)+"?signature=1", "")
		}, "no-problems-found upgraded"},
		"the right hash, and another address": {func(w *world) (tree.Map, tree.Map) {
			return locked(listedAt(w), w.hash(wheel)), locked(elsewhere, w.hash(wheel))
		}, "no-problems-found"},

		"an unknown index comes first": {func(*world) (tree.Map, tree.Map) { return behind("https://index.example/acme") }, "not-checked upgraded (problem)"},
		"the first index lacks it":     {func(w *world) (tree.Map, tree.Map) { return behind(configured(w, newIndex(w.t))) }, "no-problems-found upgraded"},
		"the first index has it": {func(w *world) (tree.Map, tree.Map) {
			w.index = newIndex(w.t)
			w.publish(demo("1.0.0", twoFunctions).WriteWheel, releasetest.Listed{})
			w.publish(demo("1.0.1", oneFunction).WriteWheel, releasetest.Listed{})
			return behind(configured(w, w.index))
		}, "potentially-problematic upgraded function-removed"},

		"--no-binary takes the sdist": {func(w *world) (tree.Map, tree.Map) {
			w.publish(demo("1.0.0", twoFunctions).WriteSdist, releasetest.Listed{})
			w.publish(demo("1.0.1", oneFunction).WriteSdist, releasetest.Listed{})
			return requires("--no-binary :all:", "pulumi-demo==1.0.0"), requires("--no-binary :all:", "pulumi-demo==1.0.1")
		}, "potentially-problematic upgraded function-removed"},
		"--no-binary, and no sdist": {func(*world) (tree.Map, tree.Map) {
			return requires("pulumi-demo==1.0.1"), requires("--no-binary pulumi-demo", "pulumi-demo==1.0.1")
		}, "not-checked relocked (problem)"},
		"--pre": {func(w *world) (tree.Map, tree.Map) {
			w.publish(demo("1.0.2a1", twoFunctions).WriteWheel, releasetest.Listed{Provenance: true})
			return requires("pulumi-demo<1.1"), requires("--pre", "pulumi-demo<1.1")
		}, "potentially-problematic upgraded pre-release"},

		"a lock ties it to the core": {func(w *world) (tree.Map, tree.Map) {
			for version, source := range map[string]string{"1": twoFunctions, "2": oneFunction} {
				release := releasetest.Release{Name: "acme-cloud", Version: version, Files: map[string]string{"acme_cloud/__init__.py": source}}
				w.publish(release.WriteWheel, releasetest.Listed{})
			}
			base, head := needsCore("acme-cloud", w.index.URL)
			base["app.py"] = "import acme_cloud\nacme_cloud.get_topic()"
			head["app.py"] = base["app.py"]
			return base, head
		}, "breaks-your-code upgraded function-removed"},
		"and its index is not configured": {func(*world) (tree.Map, tree.Map) {
			return needsCore("acme-cloud", "https://index.example/acme")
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

// waysToDeclare hold a file's text, with VERSION for the provider's.
var waysToDeclare = map[string]string{
	"requirements.txt":         "pulumi-demo==VERSION",
	"requirements/prod.txt":    "Pulumi_Demo == VERSION # why",
	"pins":                     "pulumi-demo==VERSION",
	"pyproject.toml":           "project.dependencies = ['pulumi-demo==VERSION']",
	"uv.lock":                  "[[package]]\nname = 'pulumi-demo'\nversion = 'VERSION'",
	"Pipfile":                  "packages.pulumi-demo = 'VERSION'",
	"setup.py":                 "V = 'VERSION'\nsetup(install_requires=['pulumi-demo==' + V])",
	"pixi.toml":                "pypi-dependencies.pulumi-demo = '==VERSION'",
	"cloud.yml":                "dependencies:\n- pip:\n  - pulumi-demo==VERSION",
	"3rdparty/default.lock":    `{"locked_resolves": [{"locked_requirements": [{"project_name": "pulumi-demo", "version": "VERSION"}]}]}`,
	"Pulumi.yaml":              "runtime: python\npackages:\n  demo: demo@VERSION",
	"docker/Dockerfile":        "ARG V=VERSION\nRUN pip install pulumi-demo==$V",
	".github/workflows/up.yml": "run: uv pip install 'pulumi-demo==VERSION'",
	"tox.ini":                  "[testenv]\ndeps = pulumi-demo==VERSION",
	"versions.json":            `{"pulumi-demo": "VERSION"}`,
}

// irrelevantFiles change with the version, and install nothing.
var irrelevantFiles = map[string]string{
	"README.md":                 "pip install pulumi-demo==9.VERSION",
	"tests/fixtures/Dockerfile": "RUN pip install pulumi-demo==9.VERSION",
	"{{name}}/requirements.txt": "{% if x %}pulumi-demo{% endif %}\nblack==VERSION",
	".github/workflows/ci.yml":  "pulumi-version: VERSION",
	"web/package.json":          `{"dependencies": {"@pulumi/aws": "VERSION"}}`,
	"Pulumi.prod.yaml":          "config:\n  pulumi-demo: VERSION",
	"words.txt":                 "pulumi-demo is at VERSION",
}

// drawUpgrade declares the provider in some way, among irrelevant files.
func drawUpgrade(t *rapid.T, version string) (base, head tree.Map) {
	folder := rapid.SampledFrom([]string{"", "infra/"}).Draw(t, "folder")
	name := rapid.SampledFrom(slices.Sorted(maps.Keys(waysToDeclare))).Draw(t, "declared in")
	files := tree.Map{folder + name: waysToDeclare[name], folder + "app.py": program}
	for _, other := range rapid.SliceOf(rapid.SampledFrom(slices.Sorted(maps.Keys(irrelevantFiles)))).Draw(t, "irrelevant") {
		files[other] = irrelevantFiles[other]
	}
	for i := range rapid.SampledFrom([]int{0, 60}).Draw(t, "text files") {
		files[fmt.Sprint("data/", i, ".txt")] = "VERSION"
	}
	lineEnd := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end")
	base, head = tree.Map{}, tree.Map{}
	for path, text := range files {
		base[path] = strings.NewReplacer("VERSION", "1.0.0", "\n", lineEnd).Replace(text)
		head[path] = strings.NewReplacer("VERSION", version, "\n", lineEnd).Replace(text)
	}
	return base, head
}

func TestHoweverAProviderIsDeclared(t *testing.T) {
	w := newWorld(t)
	propertytest.Check(t, func(t *rapid.T) {
		base, head := drawUpgrade(t, "1.1.0")
		isUnread := slices.ContainsFunc(slices.Collect(maps.Keys(head)), func(path string) bool {
			return strings.HasSuffix(path, "setup.py") || strings.HasSuffix(path, "versions.json")
		})
		broken, harmless := report.BreaksYourCode, report.NoProblemsFound
		if isUnread {
			broken, harmless = report.NotChecked, report.NotChecked
		}
		if got := w.check(base, head); got.Verdict != broken {
			t.Fatalf("a hit gave %s: %q", outline(got), head)
		}
		for path, text := range head {
			head[path] = strings.ReplaceAll(text, "1.1.0", "1.0.1")
		}
		if got := w.check(base, head); got.Verdict != harmless {
			t.Fatalf("a harmless upgrade gave %s: %q", outline(got), head)
		}
	})
}
