package analyzer_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// arrangement is one way to hold a repository whose project, web, imports a library's module.
type arrangement struct {
	// files are on both sides. VERSION stands for the pin's, and "-> " starts a symbolic link.
	files tree.Map
	// added are the files that only the head has.
	added tree.Map
	// module is the path of the library's module.
	module string
	// mayBeUnread says that the check cannot be expected to see all of it.
	mayBeUnread, needsPythonPath bool
}

// libraryLayouts give the project's way to the module: what it runs first, and what else is there.
var libraryLayouts = []struct {
	module, main string
	files        tree.Map
	inDoubt      bool
	// needsPythonPath says that nothing in the repository puts the module on the search path.
	needsPythonPath bool
}{
	{module: "web/lib/net.py", main: "import lib.net"},
	{module: "web/src/lib/net.py", main: "from lib import net"},
	{module: "lib/net.py", main: "import sys\nsys.path.append('..')\nimport lib.net"},
	{module: "lib/net.py", main: "import importlib\nimportlib.import_module('lib.net')"},
	{module: "libs/one/net.py", main: "import sys, pathlib\nsys.path.insert(0, str(pathlib.Path(__file__).parents[1] / 'libs/one'))\nimport net", files: tree.Map{"libs/two/net.py": "x = 1"}},
	{module: "libs/one/src/lib/net.py", main: "import lib.net", files: tree.Map{"libs/one/setup.cfg": "[metadata]\nname = lib\n"}, needsPythonPath: true},
	{module: "shared/net.py", main: "import lib.net", files: tree.Map{"web/lib": "-> ../shared"}},
	{module: "shared/net.py", main: "import net", files: tree.Map{"web/net.py": "-> ../shared/net.py"}},
	{module: "app/net.py", files: tree.Map{"web/Pulumi.yaml": "name: web\nruntime: python\nmain: ../app/net.py\n"}},
	{module: "libs/one/net.py", main: "import net", files: tree.Map{"libs/two/net.py": "x = 1"}, inDoubt: true, needsPythonPath: true},
	{module: "lib/net.py", main: "import importlib\nimportlib.import_module('lib.' + input())", inDoubt: true},
}

var pinFiles = []tree.Map{
	{"web/requirements.txt": "pulumi-demo==VERSION\n"},
	{"requirements.txt": "\uFEFFPulumi_Demo == VERSION  # pinned\r\n"},
	{"web/requirements.txt": "-r ../pins/base.txt\n", "pins/base.txt": "pulumi-demo==VERSION\n"},
	{"web/requirements.txt": "-> ../pins/requirements.txt", "pins/requirements.txt": "pulumi-demo==VERSION\n"},
	{"web/pyproject.toml": "[project]\nname = 'web'\ndependencies = ['pulumi-demo==VERSION']\n"},
	{"web/Pipfile": "[packages]\npulumi-demo = '==VERSION'\n"},
	{"web/pixi.toml": "[pypi-dependencies]\npulumi-demo = '==VERSION'\n"},
	{"web/conda.yaml": "dependencies:\n  - pip:\n    - pulumi-demo==VERSION\n"},
	{"web/Dockerfile": "FROM python\nRUN pip install pulumi-demo==VERSION\n"},
}

// disguises are files that make the library's folder look like other people's code.
var disguises = []tree.Map{
	{},
	{"pyvenv.cfg": "home = /usr/bin\n"},
	{"requirements.txt": "pulumi-demo==1.0.0\n"},
	{"_utilities.py": "x = 1\n", "pulumi-plugin.json": "{}\n"},
	{".gitattributes": "* linguist-generated export-ignore\n"},
}

// strays are files that no program reaches.
var strays = []tree.Map{
	{"web/scripts/json.py": "print 'hello'\n"},
	{"web/scripts/old.py": "import pulumi_demo\nprint 'hello'\n", "web/uses.py": "import pulumi_demo\n"},
	{"web/templates/{{cookiecutter.name}}/__main__.py": "import pulumi_demo\n{% if dns %}\npulumi_demo.get_topic()\n"},
	{"web/templates/new/__main__.py": "import pulumi_demo\n{% if dns %}\n", "web/templates/new/Pulumi.yaml": "name: {{ name }}\nconfig: [\n"},
	{"web/data/blob.py": "\x00\xff\xfe"},
	{"web/gone.py": "-> ../nowhere.py", "web/away": "-> /usr/share", "web/loop": "-> loop"},
	{"web/env/pyvenv.cfg": "home = /usr\n", "web/env/lib/python3.12/site-packages/user.py": "from pulumi_demo import get_topic\n"},
	{"api/requirements.txt": "pulumi-demo==1.0.0\n", "api/__main__.py": "from pulumi_demo import get_topic\n", "api/broken.py": "def ("},
	{"docs/upgrading.md": "We use pulumi-demo==1.0.0.\n", "web/notes.txt": "\xff\xfe\x00"},
	{"tools/requirements.txt": "requests=={{ version }}\n-r nowhere.txt\n", "tools/x.py": "x = 1\n"},
}

// drawArrangement puts source in the library's module.
func drawArrangement(r *rapid.T, source string) arrangement {
	layout := rapid.SampledFrom(libraryLayouts).Draw(r, "layout")
	a := arrangement{module: layout.module, added: tree.Map{}, mayBeUnread: layout.inDoubt, needsPythonPath: layout.needsPythonPath, files: tree.Map{
		"web/Pulumi.yaml": "name: web\nruntime: python\n", "web/__main__.py": layout.main + "\n", layout.module: source,
	}}
	maps.Copy(a.files, layout.files)
	maps.Copy(a.files, rapid.SampledFrom(pinFiles).Draw(r, "pin"))
	side := rapid.SampledFrom([]tree.Map{a.files, a.added}).Draw(r, "side of the disguise")
	for name, content := range rapid.SampledFrom(disguises).Draw(r, "disguise") {
		side[path.Join(path.Dir(layout.module), name)] = content
	}
	for _, stray := range rapid.SliceOfN(rapid.SampledFrom(strays), 0, 3).Draw(r, "strays") {
		maps.Copy(rapid.SampledFrom([]tree.Map{a.files, a.added}).Draw(r, "side of the stray"), stray)
	}
	return a
}

// scratch is a folder to build a repository in.
type scratch struct {
	*rapid.T
	dir string
}

func (s scratch) git(args ...string) {
	s.Helper()
	settings := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"}
	cmd := exec.CommandContext(s.Context(), "git", append(settings, args...)...)
	cmd.Dir = s.dir
	if output, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("git %q: %v\n%s", args, err, output)
	}
}

func (s scratch) write(files tree.Map, version string) {
	s.Helper()
	for name, content := range files {
		full := filepath.Join(s.dir, name)
		err := os.MkdirAll(filepath.Dir(full), 0o700)
		if target, isLink := strings.CutPrefix(content, "-> "); isLink && err == nil {
			_ = os.Remove(full) // the base has made it
			err = os.Symlink(target, full)
		} else if err == nil {
			err = os.WriteFile(full, []byte(strings.ReplaceAll(content, "VERSION", version)), 0o600)
		}
		if err != nil {
			s.Fatal(err)
		}
	}
}

func (s scratch) commit() {
	s.Helper()
	s.git("add", "--all")
	s.git("commit", "--quiet", "--message=test")
}

// inWorkTree commits the base with git, and leaves the head checked out as asked.
func (a *arrangement) inWorkTree(repo scratch, how string) analyzer.Proposal {
	repo.git("init", "--quiet", "--initial-branch=main")
	repo.write(a.files, "1.0.0")
	if how == "submodule checked out" {
		library := scratch{repo.T, filepath.Join(repo.dir, path.Dir(a.module))}
		library.git("init", "--quiet")
		library.commit()
	}
	repo.commit()
	repo.write(a.files, "1.1.0")
	repo.write(a.added, "")
	if how == "sparse" {
		repo.git("switch", "--quiet", "--create", "upgrade")
		repo.commit()
		repo.git("sparse-checkout", "set", rapid.SampledFrom([]string{"web", "docs"}).Draw(repo.T, "cone"))
	}
	checkout, err := tree.OpenCheckout(repo.Context(), repo.dir, "main")
	if err != nil {
		repo.Fatal(err)
	}
	return analyzer.Proposal{Base: checkout.Base, Head: checkout.Work, Changed: checkout.Changed}
}

// memoryCommit gives each path's blob, whose ID is also its content.
type memoryCommit map[string]tree.Blob

func (m memoryCommit) Blobs(context.Context) (map[string]tree.Blob, error) { return m, nil }

func (memoryCommit) Contents(_ context.Context, ids []string) (map[string][]byte, error) {
	contents := map[string][]byte{}
	for _, id := range ids {
		contents[id] = []byte(id)
	}
	return contents, nil
}

// asCommits gives both sides as a server would see them.
func (a *arrangement) asCommits(r *rapid.T, how string) analyzer.Proposal {
	a.mayBeUnread = a.mayBeUnread || how == "submodule out of reach"
	commit := func(version string, layers ...tree.Map) tree.Store {
		outer, inner := memoryCommit{}, memoryCommit{}
		for _, layer := range layers {
			for name, content := range layer {
				content, isLink := strings.CutPrefix(strings.ReplaceAll(content, "VERSION", version), "-> ")
				if inside, isInLibrary := strings.CutPrefix(name, path.Dir(a.module)+"/"); isInLibrary && how != "commits" {
					inner[inside] = tree.Blob{ID: content, Link: isLink}
				} else {
					outer[name] = tree.Blob{ID: content, Link: isLink}
				}
			}
		}
		if len(inner) > 0 {
			outer[path.Dir(a.module)] = tree.Blob{ID: fmt.Sprint(inner), Submodule: true}
		}
		return tree.WithSubmodules(outer, func(context.Context, tree.Submodule) (tree.Store, error) {
			if how == "submodule out of reach" {
				return nil, tree.ErrSubmodule
			}
			return inner, nil
		})
	}
	base, head := commit("1.0.0", a.files), commit("1.1.0", a.files, a.added)
	changed, err := tree.Differing(r.Context(), base, head)
	if err != nil {
		r.Fatal(err)
	}
	return analyzer.Proposal{Base: tree.Stored(base), Head: tree.Stored(head), Changed: changed}
}

// check draws how the repository is held, and checks it.
func (a *arrangement) check(t *testing.T, r *rapid.T, checker *analyzer.Analyzer) report.Report {
	var proposed analyzer.Proposal
	// Running git takes most of the time, so it gets a sixth of the cases.
	if rapid.IntRange(0, 5).Draw(r, "holder") == 3 {
		proposed = a.inWorkTree(scratch{r, t.TempDir()}, rapid.SampledFrom([]string{"sparse", "submodule checked out", "uncommitted"}).Draw(r, "checkout"))
	} else {
		ways := []string{"commits", "submodule", "submodule out of reach"}
		if a.needsPythonPath {
			ways = ways[:2] // nothing would tell its import from that of a package on an index
		}
		proposed = a.asCommits(r, rapid.SampledFrom(ways).Draw(r, "commits"))
	}
	result, err := checker.Check(r.Context(), proposed)
	if err != nil {
		r.Fatal(err)
	}
	return result.Report
}

// describe lists a report's hits, and its problems.
func describe(found report.Report) (hits []string, problems []report.Problem) {
	problems = found.Problems
	for _, upgrade := range found.Upgrades {
		problems = append(problems, upgrade.Problems...)
		for _, finding := range upgrade.Findings {
			for _, use := range finding.Uses {
				if use.IsHit() {
					hits = append(hits, fmt.Sprintf("%s:%d", use.Path, use.Line))
				}
			}
		}
	}
	return hits, problems
}

func TestAHitIsFoundOrNotCheckedHoweverTheRepositoryIsArranged(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	checker := newWorld(t).analyzer()
	propertytest.Check(t, func(r *rapid.T) {
		a := drawArrangement(r, "import pulumi_demo\npulumi_demo.get_topic()\n")
		found := a.check(t, r, checker)
		hits, problems := describe(found)
		isFound := slices.Equal(hits, []string{a.module + ":2"})
		isAdmitted := len(hits) == 0 && found.Verdict == report.NotChecked
		if !isFound && (!isAdmitted || !a.mayBeUnread) {
			r.Fatalf("got %s with the hits %v and the problems %v", found.Verdict, hits, problems)
		}
	})
}

// The new release does remove a function, which only strays use.
func TestIrrelevantFilesNeverFailAHarmlessUpgrade(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	checker := newWorld(t).analyzer()
	propertytest.Check(t, func(r *rapid.T) {
		a := drawArrangement(r, "import pulumi_demo\npulumi_demo.get_queue()\n")
		found := a.check(t, r, checker)
		hits, problems := describe(found)
		// A submodule that the program imports is not irrelevant.
		problems = slices.DeleteFunc(problems, func(problem report.Problem) bool {
			return a.mayBeUnread && strings.Contains(problem.Message, "submodule")
		})
		if len(hits)+len(problems) > 0 || len(found.Upgrades) == 0 {
			r.Fatalf("got %d upgrades with the hits %v and the problems %v", len(found.Upgrades), hits, problems)
		}
	})
}
