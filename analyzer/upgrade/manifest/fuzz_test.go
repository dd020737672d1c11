package manifest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// typedFiles are samples of the formats that no tool writes.
var typedFiles = tree.Map{
	"requirements.txt": "-i https://index.example/simple\n-c pins.txt\npulumi-demo[x]>=«1|2»,<3 ; os_name != 'nt' \\\n  --hash=sha256:aa\n-e git+https://git.example/a@b#egg=pulumi-git\n",
	"setup.cfg":        "[options]\ninstall_requires =\n    pulumi-demo==«1|2»\n",
	"setup.py":         "NEEDS = ['pulumi-demo==«1|2»']\nsetup(install_requires=NEEDS + [], extras_require={'a': 'plain'})\n",
	"environment.yml":  "dependencies:\n  - pip:\n      - pulumi-demo==«1|2»\n",
	"pyproject.toml":   "[tool.poetry.dependencies]\npulumi-demo = '^«1|2».0 || ~0.1'\n",
	"pixi.toml":        "[pypi-dependencies]\npulumi-demo = '>=«1|2»'\n",
	"pixi.lock":        pixiLockSample,
	"default.lock":     pantsLockSample,
	"script.py":        scriptSample,
	"cloud.yml":        "dependencies:\n  - pip:\n      - pulumi-demo==«1|2»\n",
	"Pulumi.yaml":      "runtime: python\npackages:\n  demo: demo@«1|2».0.0\n",
	"Dockerfile":       "ARG V=«1|2».0\nRUN pip install \\\n  \"pulumi-demo==$V\"\n",
	"tox.ini":          "[testenv]\ndeps = pulumi-demo==«1|2».0\n",
	"versions.nix":     "{\n  pname = \"pulumi-demo\";\n  version = \"«1|2».0.0\";\n}\n",
}

// samples returns one change for each format.
func samples(tb testing.TB) map[string][2]tree.Map {
	all := map[string][2]tree.Map{}
	for name := range toolRuns {
		base, head := readFixture(tb, name)
		all[name] = [2]tree.Map{base, head}
	}
	for name, text := range typedFiles {
		base, head := scenario{both: tree.Map{name: text, "m.py": "import pulumi_demo"}}.trees()
		all[name] = [2]tree.Map{base, head}
	}
	return all
}

func TestSavedDifferently(t *testing.T) {
	encoded := func(as encoding.Encoding) func(string) string {
		return func(text string) string {
			text, err := as.NewEncoder().String(text)
			must(t, err)
			return text
		}
	}
	respellings := map[string]func(string) string{
		"CRLF":            strings.NewReplacer("\n", "\r\n").Replace,
		"CR":              strings.NewReplacer("\n", "\r").Replace,
		"BOM":             encoded(unicode.UTF8BOM),
		"UTF-16LE":        encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE":        encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"UTF-32LE":        encoded(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)),
		"UTF-32BE":        encoded(utf32.UTF32(utf32.BigEndian, utf32.UseBOM)),
		"name":            strings.NewReplacer("pulumi-demo", "Pulumi__DEMO").Replace,
		"spaces":          strings.NewReplacer("==", " ==  ", " = ", "\t=  ", "\n", " \t\n").Replace,
		"no last newline": strings.TrimSpace,
	}
	for name, sample := range samples(t) {
		want := describe(compareMaps(t, sample[0], sample[1]), nil)
		if !strings.Contains(fmt.Sprint(want), "pulumi-demo") {
			t.Fatalf("%s: got %q", name, want)
		}
		for how, respell := range respellings {
			// The old side stays as it was, as when an editor saves the upgrade.
			head := maps.Clone(sample[1])
			for path, text := range head {
				if text != sample[0][path] {
					head[path] = respell(text)
				}
			}
			if diff := cmp.Diff(want, describe(compareMaps(t, sample[0], head), nil)); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", name, how, diff)
			}
		}
	}
}

// Whatever else a repository holds, a version that is new to its folder shows up.
func TestNoNewVersionIsMissed(t *testing.T) {
	writers := map[string]func(version string) string{
		"requirements.txt":     func(v string) string { return "pulumi-a==" + v },
		"requirements/dev.txt": func(v string) string { return "-r ../requirements.txt\npulumi-a==" + v },
		"pyproject.toml":       func(v string) string { return projectOf("pulumi-a==" + v) },
		"uv.lock":              func(v string) string { return lockOf("pulumi-a " + v) },
		"poetry.lock":          func(v string) string { return lockOf("pulumi-a " + v) },
		"m.py":                 func(string) string { return "" },
	}
	folders, names := rapid.SampledFrom([]string{"", "a/", "a/b/", "c/"}), rapid.SampledFrom(slices.Sorted(maps.Keys(writers)))
	propertytest.Check(t, func(r *rapid.T) {
		base, head := tree.Map{}, tree.Map{}
		for range rapid.IntRange(0, 12).Draw(r, "files") {
			folder, name := folders.Draw(r, "folder"), names.Draw(r, "name")
			for _, side := range []tree.Map{base, head} {
				if version := rapid.IntRange(0, 3).Draw(r, "version"); version > 0 {
					side[folder+name] = writers[name](fmt.Sprint(version))
				}
			}
		}
		folder, name := folders.Draw(r, "folder"), names.Filter(func(name string) bool { return name != "m.py" }).Draw(r, "name")
		head[folder+name], head[folder+"new.py"] = writers[name]("9"), ""
		result := compareMaps(t, base, head)
		if !slices.ContainsFunc(result.Moves, func(c Move) bool { return c.New != nil && c.New.Version == "9" && c.Governs(folder+"new.py") }) {
			r.Fatalf("%q\n%q\n%q", base, head, describe(result, head))
		}
	})
}

func FuzzReaders(f *testing.F) {
	names := []string{
		"requirements.txt", "requirements.in", "pins.txt", "pyproject.toml", "uv.lock", "poetry.lock", "pdm.lock", "pylock.toml",
		"Pipfile", "Pipfile.lock", "setup.cfg", "setup.py", "environment.yml",
		"pixi.toml", "pixi.lock", "default.lock", "Pulumi.yaml", "uv.toml", "pip.conf", "Dockerfile", "script.py", "tox.ini", "cloud.yml",
		"package.json", "go.mod", "a.csproj", "pom.xml", "build.gradle", "versions.nix",
	}
	for _, kind := range namedFormats {
		if !slices.ContainsFunc(names, func(name string) bool { return formatOf(name) == kind }) {
			f.Errorf("%s is not fuzzed", kind.names[0])
		}
	}
	for _, sample := range samples(f) {
		for name, text := range sample[1] {
			f.Add(byte(slices.Index(names, name)), sample[0][name], text)
		}
	}
	f.Fuzz(func(t *testing.T, which byte, before, after string) {
		name := names[int(which)%len(names)]
		base, head := tree.Map{"requirements.txt": "-r pins.txt\npulumi-demo==1"}, tree.Map{"requirements.txt": "-r pins.txt\npulumi-demo==1"}
		base[name], head[name] = before, after
		for _, change := range compareMaps(t, base, head).Moves {
			if (change.Old == nil && change.New == nil) || IsWatched(change.Package) == change.ByLockOnly || change.DeclaredIn[0].Line < 1 {
				t.Errorf("got %+v", change)
			}
			listed := []string{"1.0", "2.0.0", "2.1a1", "1!3.post1+x"}
			change.ResolveVersions(listed, listed) // it may fail, but not panic
		}
		MayMatter([]string{name}, map[string]string{name: after})
		if result, _ := Compare(t.Context(), Proposal{Base: head, Head: head, Changed: []string{name}}, byDefault{}); result.Moves != nil {
			t.Errorf("a file differs from itself: %q", describe(result, nil))
		}
	})
}
