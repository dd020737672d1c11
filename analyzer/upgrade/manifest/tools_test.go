package manifest

import (
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

var update = flag.Bool("update", false, "keep what the real tools write as the fixtures in testdata/tools")

const fixtureHost = "https://index.example"

// toolRun has a real tool lock a project, before and after an upgrade.
type toolRun struct {
	// tool is the package in the test cache whose programs the script runs.
	tool   string
	inputs tree.Map
	script string
	// lock is the file that must reveal the upgrade, with or without the others.
	lock string
	// namesFiles and namesIndex say what the lock keeps.
	namesFiles, namesIndex bool
}

const (
	sampleRequirements = `"Pulumi_Demo[extra]>=«1,<2|2,<3»", "pulumiverse-still", "plain"`
	sampleProject      = "[project]\nname = \"infra\"\nversion = \"0.1\"\nrequires-python = \">=3.9\"\ndependencies = [" + sampleRequirements + "]\n"
	uvProject          = sampleProject + "[[tool.uv.index]]\nurl = \"INDEX\"\ndefault = true\n"
	pdmProject         = sampleProject + "[[tool.pdm.source]]\nname = \"pypi\"\nurl = \"INDEX\"\nverify_ssl = false\n"
	sampleInput        = "--index-url INDEX\nPulumi_Demo[extra]>=«1,<2|2,<3»\npulumiverse-still\nplain\n"
)

var toolRuns = map[string]toolRun{
	"pip-tools": {
		tool: "pip-tools", inputs: tree.Map{"requirements.in": sampleInput},
		script: "pip-compile --generate-hashes --no-strip-extras", lock: "requirements.txt", namesIndex: true,
	},
	"uv-pip-compile": {
		tool: "uv", inputs: tree.Map{"requirements.in": sampleInput},
		script: "uv pip compile requirements.in --universal --generate-hashes -o requirements.txt", lock: "requirements.txt",
	},
	"uv": {
		tool: "uv", inputs: tree.Map{"pyproject.toml": uvProject},
		script: "uv lock && uv export -o requirements.txt", lock: "uv.lock", namesFiles: true, namesIndex: true,
	},
	"uv-pylock": {
		tool: "uv", inputs: tree.Map{"pyproject.toml": uvProject},
		script: "uv export -o pylock.toml && rm uv.lock", lock: "pylock.toml", namesFiles: true, namesIndex: true,
	},
	"uv-workspace": {
		tool: "uv", inputs: tree.Map{
			"pyproject.toml":            "[tool.uv.workspace]\nmembers = [\"apps/*\"]\n[[tool.uv.index]]\nurl = \"INDEX\"\ndefault = true\n",
			"apps/infra/pyproject.toml": sampleProject,
		},
		script: "uv lock", lock: "uv.lock", namesFiles: true, namesIndex: true,
	},
	"poetry": {
		tool: "poetry", inputs: tree.Map{"pyproject.toml": "[tool.poetry]\npackage-mode = false\n" +
			"[tool.poetry.dependencies]\npython = \"^3.9\"\nPulumi_Demo = {version = \"^«1.0|2.0»\", extras = [\"extra\"]}\nplain = \"*\"\n" +
			"[tool.poetry.group.dev.dependencies]\npulumiverse-still = \"*\"\n[[tool.poetry.source]]\nname = \"own\"\nurl = \"INDEX\"\n"},
		script: "poetry lock", lock: "poetry.lock", namesFiles: true, namesIndex: true,
	},
	"pdm": {tool: "pdm", inputs: tree.Map{"pyproject.toml": pdmProject}, script: "pdm lock", lock: "pdm.lock", namesFiles: true},
	"pdm-static-urls": {
		tool: "pdm", inputs: tree.Map{"pyproject.toml": pdmProject}, script: "pdm lock --strategy static_urls", lock: "pdm.lock", namesFiles: true,
	},
	"pdm-pylock": {
		tool: "pdm", inputs: tree.Map{"pyproject.toml": pdmProject},
		script: "PDM_LOCK_FORMAT=pylock pdm lock", lock: "pylock.toml", namesFiles: true,
	},
	"pipenv": {
		tool: "pipenv", inputs: tree.Map{"Pipfile": "[[source]]\nname = \"own\"\nurl = \"INDEX\"\nverify_ssl = false\n" +
			"[packages]\nPulumi_Demo = {version = \">=«1,<2|2,<3»\", extras = [\"extra\"]}\nplain = \"*\"\n[dev-packages]\npulumiverse-still = \"*\"\n"},
		script: "pipenv lock", lock: "Pipfile.lock", namesIndex: true,
	},
}

func fixturePath(name string) string { return filepath.Join("testdata", "tools", name+".txtar") }

func readFixture(tb testing.TB, name string) (base, head tree.Map) {
	tb.Helper()
	archive, err := txtar.ParseFile(fixturePath(name))
	if err != nil {
		tb.Fatal(err)
	}
	sides := map[string]tree.Map{"base": {}, "head": {}}
	for _, file := range archive.Files {
		side, path, _ := strings.Cut(file.Name, "/")
		sides[side][path] = string(file.Data)
	}
	return sides["base"], sides["head"]
}

func TestFilesFromRealTools(t *testing.T) {
	for name, run := range toolRuns {
		t.Run(name, func(t *testing.T) {
			base, head := readFixture(t, name)
			run.check(t, base, head)
		})
	}
}

// check expects the direct upgrade and the one that it brings along, from the
// whole project and from the lock alone.
func (r toolRun) check(t *testing.T, base, head tree.Map) {
	for _, alone := range []bool{false, true} {
		if alone {
			base, head = tree.Map{r.lock: base[r.lock]}, tree.Map{r.lock: head[r.lock]}
		}
		result := compareMaps(t, base, head)
		var got []string
		for _, change := range result.Moves {
			got = append(got, change.Package+" "+change.Old.Version+" "+change.New.Version)
			r.checkDetails(t, change, head, !alone || r.namesIndex)
		}
		if diff := cmp.Diff([]string{"pulumi-below 1.0.0 1.1.0", "pulumi-demo 1.0.0 2.0.0"}, got); diff != "" || result.Problems != nil {
			t.Errorf("lock alone: %v: problems %v (-want +got):\n%s", alone, result.Problems, diff)
		}
	}
}

func (r toolRun) checkDetails(t *testing.T, change Move, head tree.Map, knowsIndex bool) {
	if source := change.New.Source; source.Kind != FromIndex || knowsIndex && source.Index != fixtureHost+"/simple" {
		t.Errorf("%s comes from %+v", change.Package, source)
	}
	wheel := strings.ReplaceAll(change.Package, "-", "_") + "-" + change.New.Version + "-py3-none-any.whl"
	if len(change.New.Hashes) != 2 || r.namesFiles != slices.ContainsFunc(change.New.Hashes, func(h Hash) bool { return h.Filename == wheel }) {
		t.Errorf("%s has the hashes %v", change.Package, change.New.Hashes)
	}
	shown := false
	for _, at := range change.DeclaredIn {
		shown = shown || at.Path == r.lock && strings.Contains(strings.Split(head[r.lock], "\n")[at.Line-1], change.New.Version)
	}
	if !shown {
		t.Errorf("none of %v is the line of %s's version", change.DeclaredIn, change.Package)
	}
}

func TestRealTools(t *testing.T) {
	releasetest.Full(t)
	index := sampleIndex(t)
	for name, run := range toolRuns {
		t.Run(name, func(t *testing.T) {
			base, head := scenario{both: run.inputs}.trees()
			base, head = run.execute(t, index, base), run.execute(t, index, head)
			run.check(t, base, head)
			if !*update {
				return
			}
			archive := &txtar.Archive{Comment: []byte("Written by: " + run.script + "\n")}
			for i, side := range []tree.Map{base, head} {
				for _, path := range slices.Sorted(maps.Keys(side)) {
					archive.Files = append(archive.Files, txtar.File{Name: []string{"base/", "head/"}[i] + path, Data: []byte(side[path])})
				}
			}
			must(t, os.WriteFile(fixturePath(name), txtar.Format(archive), 0o600))
		})
	}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func sampleIndex(t *testing.T) *releasetest.Index {
	index, err := releasetest.NewIndex()
	must(t, err)
	t.Cleanup(index.Close)
	for _, release := range []releasetest.Release{
		{Name: "pulumi-demo", Version: "1.0.0", Requires: []string{"pulumi-below<1.1", "plain; extra == 'extra'\nProvides-Extra: extra"}},
		{Name: "pulumi-demo", Version: "2.0.0", Requires: []string{"pulumi-below>=1.1", "plain; extra == 'extra'\nProvides-Extra: extra"}},
		{Name: "pulumi-below", Version: "1.0.0"}, {Name: "pulumi-below", Version: "1.1.0"},
		{Name: "pulumiverse-still", Version: "0.1.0"}, {Name: "plain", Version: "1.0.0"},
	} {
		for _, write := range []func(string) (string, error){release.WriteWheel, release.WriteSdist} {
			path, err := write(t.TempDir())
			must(t, err)
			must(t, index.Add(releasetest.Listed{Path: path}))
		}
	}
	return index
}

// execute returns the project as the tool leaves it.
func (r toolRun) execute(t *testing.T, index *releasetest.Index, inputs tree.Map) tree.Map {
	bin := releasetest.Tool(t, filepath.Join("lockers", r.tool, "bin"))
	project, host := t.TempDir(), strings.TrimSuffix(index.URL, "/simple")
	for path, text := range inputs {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(project, path)), 0o700))
		must(t, os.WriteFile(filepath.Join(project, path), []byte(strings.ReplaceAll(text, "INDEX", index.URL)), 0o600))
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", r.script)
	cmd.Dir = project
	cmd.Env = []string{
		"PATH=" + bin + ":/usr/bin:/bin", "HOME=" + t.TempDir(), "LANG=C.UTF-8",
		// The index is no proxy, so a request for any other host fails on loopback.
		"http_proxy=" + host, "https_proxy=" + host, "no_proxy=127.0.0.1",
		"PIP_CONFIG_FILE=" + os.DevNull, "PIP_DISABLE_PIP_VERSION_CHECK=1", "UV_PYTHON_DOWNLOADS=never", "XDG_CONFIG_DIRS=" + t.TempDir(),
		"PDM_CHECK_UPDATE=0", "PDM_USE_VENV=0", "POETRY_KEYRING_ENABLED=false", "POETRY_VIRTUALENVS_CREATE=false",
		"VIRTUALENV_NO_PERIODIC_UPDATE=1",
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", r.script, err, output)
	}
	paths, err := tree.Dir(project).Paths(t.Context())
	must(t, err)
	files, err := tree.Dir(project).Read(t.Context(), slices.DeleteFunc(paths, func(path string) bool { return formatOf(path) == nil }))
	must(t, err)
	written := tree.Map{}
	for _, file := range files {
		written[file.Path] = strings.ReplaceAll(string(file.Data), host, fixtureHost)
	}
	return written
}
