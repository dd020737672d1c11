package manifest

import (
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

func TestPrecedence(t *testing.T) {
	runScenarios(t, map[string]scenario{
		"a lock beats a range": {
			both: tree.Map{"pyproject.toml": projectOf("pulumi-a>=«6.0|6.2»"), "uv.lock": lockOf("pulumi-a 6.5")},
		},
		"one upgrade in three files": {
			both: tree.Map{"pyproject.toml": projectOf("pulumi-a>=«6|7»"), "uv.lock": lockOf("pulumi-a «6.5|7.1»"), "requirements.txt": "pulumi-a==«6.5|7.1»"},
			want: []string{"pulumi-a 6.5 -> 7.1 at pyproject.toml:2 requirements.txt:1 uv.lock:3"},
		},
		"a pin that the lock contradicts": {
			both: tree.Map{"pyproject.toml": projectOf("pulumi-a==«6|7»"), "poetry.lock": lockOf("pulumi-a 6")},
			want: []string{"pulumi-a 6 -> 7 at pyproject.toml:2"},
		},
		"a pin and its lock move apart": {
			both: tree.Map{"requirements.txt": "pulumi-a==«6|8»", "poetry.lock": lockOf("pulumi-a «6|7»")},
			want: []string{"pulumi-a 6 -> 8 at requirements.txt:1", "pulumi-a 6 -> 7 at poetry.lock:3"},
		},
		"a pin catches up with its lock": {
			both: tree.Map{"requirements.txt": "pulumi-a==«6|7»", "uv.lock": lockOf("pulumi-a 7")},
		},
		"an unchanged stale pin": {
			both: tree.Map{"requirements.txt": "pulumi-a==5\nrequests==«1|2»", "uv.lock": lockOf("pulumi-a 7")},
		},
		"a range that the lock contradicts": {
			both: tree.Map{"pyproject.toml": projectOf("pulumi-a>=«6|7»"), "uv.lock": lockOf("pulumi-a 6.5")},
			want: []string{"pulumi-a 6.5 -> >=7 at pyproject.toml:2"},
		},
		"a source that the lock contradicts": {
			both: tree.Map{"pyproject.toml": projectOf("pulumi-a>=6") + "«|[tool.uv]\nindex-url='https://x.example'»", "uv.lock": lockOf("pulumi-a 6.5")},
			want: []string{"pulumi-a 6.5 -> 6.5(https://x.example) at pyproject.toml:2"},
		},
		"an export gains a hash that its lock lacks": {
			both: tree.Map{"requirements.txt": "pulumi-a==6 --hash=sha256:aa «|--hash=sha256:bb»", "uv.lock": lockOf("pulumi-a 6") + "sdist.hash = 'sha256:aa'"},
			want: []string{"pulumi-a 6#aa -> 6#aa#bb at requirements.txt:1"},
		},
		"a pin beats a range": {
			both: tree.Map{"requirements.in": "-i https://x.example\npulumi-a", "requirements.txt": "pulumi-a==«6|7»"},
			want: []string{"pulumi-a 6(https://x.example) -> 7(https://x.example) at requirements.txt:1"},
		},
		"an input of an unusual name finds its output": {
			both: tree.Map{"cloud.in": "pulumi-a>=«6|6.1»", "cloud.txt": "pulumi-a==6.5"},
		},
		"one of two environments catches up": {
			both: tree.Map{"requirements-prod.txt": "pulumi-a==«6|7»", "requirements-dev.txt": "pulumi-a==7"},
			want: []string{"pulumi-a 6 -> 7 at requirements-prod.txt:1"},
		},
		"a range is repeated in part": {
			both: tree.Map{"requirements.txt": "pulumi-a>=6,<7\npulumi-b<2", "requirements-dev.txt": "«pulumi-b|pulumi-a>=6»"},
		},
		"another range is added": {
			both: tree.Map{"requirements.txt": "pulumi-a>=6,<7", "requirements-next.txt": "«|pulumi-a>=7»"},
			want: []string{"pulumi-a >=6,<7 -> >=7 at requirements-next.txt:1"},
		},
		"Poetry gains a source beside the public one": {
			both: tree.Map{
				"pyproject.toml": projectOf("pulumi-a") + "«|[tool.poetry]\nsource = [{name = 'x', url = 'https://x.example'}, {name = 'PyPI'}]»",
				"poetry.lock":    lockOf("pulumi-a 6"),
			},
		},
		"includes of odd names": {
			both: tree.Map{"requirements.txt": "-r pins/base\n-r a.list", "pins/base": "pulumi-a==«6|7»", "a.list": "pulumi-b==«1|2»", "bin/run": "pip install pulumi-c==«1|2»"},
			want: []string{"pulumi-a 6 -> 7 at pins/base:1", "pulumi-b 1 -> 2 at a.list:1", "pulumi-c 1 -> 2 at bin/run:1"},
		},
		"a name in setup.py hides no requirement": one("setup.py", "plugin(name='pulumi-a')\nsetup(install_requires=['pulumi-a==«6|7»'])",
			"pulumi-a 6 -> 7 at setup.py:2"),
		"a constraint pins a name": {
			both: tree.Map{"requirements.txt": "-c pins.txt\npulumi-a", "pins.txt": "pulumi-a==«6|7»\n«|pulumi-unused==1»"},
			want: []string{"pulumi-a 6 -> 7 at pins.txt:1"},
		},
		"a constraint narrows a range": {
			both: tree.Map{"requirements.txt": "-c constraints.txt\npulumi-a>=6", "constraints.txt": "pulumi-a<«7|8»"},
			want: []string{"pulumi-a >=6,<7 -> >=6,<8 at constraints.txt:1 requirements.txt:2"},
		},
		"a constraint may govern a dependency of a dependency": {
			both: tree.Map{"requirements.txt": "-c constraints.txt\npulumi-eks==3", "constraints.txt": "pulumi-aws==«6|7»"},
			want: []string{"pulumi-aws 6 -> 7 at constraints.txt:1"},
		},
		"a pin for other environments beats nothing": one("requirements.txt", "pulumi-a==6; os_name=='nt'\npulumi-a>=6,<«7|8»; os_name!='nt'",
			"pulumi-a >=6,<7 -> >=6,<8 at requirements.txt:2"),
		"a checkout for development beats nothing": {
			both: tree.Map{"requirements.txt": "pulumi-a<«7|8»", "requirements-dev.txt": "-e ../pulumi-a"},
			want: []string{"pulumi-a <7 -> <8 at requirements.txt:1"},
		},
		"layers of pip-tools": {
			both: tree.Map{"requirements.txt": "pulumi-a==«6|7»\n«|pulumi-b==1»", "requirements-dev.in": "-c requirements.txt\npytest"},
			want: []string{"pulumi-a 6 -> 7 at requirements.txt:1", "pulumi-b none -> 1 at requirements.txt:2"},
		},
		"a later include sets the index": {
			both: tree.Map{"requirements.txt": "-i https://a.example\n-r more.txt\npulumi-a==6", "more.txt": "«|-i https://b.example»"},
			want: []string{"pulumi-a 6(https://a.example) -> 6(https://b.example) at requirements.txt:3"},
		},
		"an included file's index counts when it is installed alone": {
			both: tree.Map{"requirements-dev.txt": "-r requirements.txt\n-i https://a.example", "requirements.txt": "-i https://«a|b».example\npulumi-a==6"},
			want: []string{"pulumi-a 6(https://a.example) -> 6(https://b.example) at requirements.txt:2"},
		},
		"another file is included instead": {
			both: tree.Map{"a/requirements.txt": "-r ../sets/«old|new».txt", "a/m.py": "", "sets/old.txt": "pulumi-a==6", "sets/new.txt": "pulumi-a==7"},
			want: []string{"pulumi-a 6 -> 7 at sets/new.txt:1 for a/m.py"},
		},
	})
}

func TestGoverning(t *testing.T) {
	const members = "[tool.uv.workspace]\nmembers = ['apps/*']\nexclude = ['apps/alone']"
	runScenarios(t, map[string]scenario{
		"subtrees that declare the package are left out": {
			both: tree.Map{
				"uv.lock": lockOf("pulumi-a «6|7»"), "m.py": "", "plain/m.py": "", "own/m.py": "", "own/poetry.lock": lockOf("pulumi-a 5"),
				"other/m.py": "", "other/requirements.txt": "pulumi-b",
			},
			want: []string{"pulumi-a 6 -> 7 at uv.lock:3 for m.py other/m.py plain/m.py"},
		},
		"two projects, one upgrade": {
			both: tree.Map{
				"a/requirements.txt": "pulumi-a==«6|7»", "b/uv.lock": lockOf("pulumi-a «6.0|7.0»"), "c/requirements.txt": "pulumi-a==«5|7»",
				"a/m.py": "", "b/m.py": "", "c/m.py": "", "ab/m.py": "",
			},
			want: []string{"pulumi-a 6 -> 7 at a/requirements.txt:1 b/uv.lock:3 for a/m.py b/m.py", "pulumi-a 5 -> 7 at c/requirements.txt:1 for c/m.py"},
		},
		"hashes that disagree stay apart": {
			both: tree.Map{"a/requirements.txt": "pulumi-a==«6|7 --hash=sha256:aa»", "b/requirements.txt": "pulumi-a==«6|7 --hash=sha256:bb»"},
			want: []string{"pulumi-a 6 -> 7#aa at a/requirements.txt:1", "pulumi-a 6 -> 7#bb at b/requirements.txt:1"},
		},
		"kept aside": {
			both: tree.Map{
				"a/requirements/prod.txt": "pulumi-a==«1|2»", "a/requirements/compile.py": "", "a/src/m.py": "",
				"b/.hatch/requirements.txt": "pulumi-b==«1|2»", "b/pyproject.toml": projectOf("pulumi-b"), "b/m.py": "",
				"3rdparty/python/constraints.txt": "pulumi-c==«1|2»", "3rdparty/python/requirements.txt": "pulumi-c", "3rdparty/python/tool.py": "",
			},
			want: []string{
				"pulumi-a 1 -> 2 at a/requirements/prod.txt:1 for a/requirements/compile.py a/src/m.py",
				"pulumi-b 1 -> 2 at b/.hatch/requirements.txt:1 for b/m.py",
				"pulumi-c 1 -> 2 at 3rdparty/python/constraints.txt:1 for 3rdparty/python/tool.py a/requirements/compile.py a/src/m.py b/m.py",
			},
		},
		"a vendored project is not kept aside": {
			both: tree.Map{
				"requirements.txt": "pulumi-a<«7|8»", "m.py": "",
				"third_party/x/requirements.txt": "pulumi-a==6", "third_party/x/setup.py": "", "third_party/x/m.py": "",
			},
			want: []string{"pulumi-a <7 -> <8 at requirements.txt:1 for m.py"},
		},
		"a project with no code of its own": {
			both: tree.Map{"env/poetry.lock": lockOf("pulumi-a «6|7»"), "infra/m.py": ""},
			want: []string{"pulumi-a 6 -> 7 at env/poetry.lock:3 for infra/m.py"},
		},
		"an included file governs its includers, with their index": {
			both: tree.Map{
				"shared/base.txt": "pulumi-a==«6|7»", "a/requirements.txt": "-i https://x.example\n-r ../shared/base.txt", "a/m.py": "",
				"b/requirements.txt": "pulumi-a==6", "b/m.py": "",
			},
			want: []string{"pulumi-a 6(https://x.example) -> 7(https://x.example) at shared/base.txt:1 for a/m.py"},
		},
		"a workspace's lock beats a member's": {
			both: tree.Map{
				"pyproject.toml": members, "uv.lock": lockOf("pulumi-a «6|7»"),
				"apps/in/pyproject.toml": projectOf("pulumi-a"), "apps/in/uv.lock": lockOf("pulumi-a «4|5»"), "apps/in/m.py": "",
				"apps/alone/pyproject.toml": projectOf("pulumi-a"), "apps/alone/m.py": "",
			},
			want: []string{"pulumi-a 6 -> 7 at uv.lock:3 for apps/in/m.py"},
		},
		"a member's pin contradicts the workspace": {
			both: tree.Map{
				"pyproject.toml": members, "uv.lock": lockOf("pulumi-a 6"), "m.py": "",
				"apps/in/pyproject.toml": projectOf("pulumi-a"), "apps/in/requirements.txt": "pulumi-a==«6|7»", "apps/in/m.py": "",
			},
			want: []string{"pulumi-a 6 -> 7 at apps/in/requirements.txt:1 for apps/in/m.py"},
		},
		"a project joins a workspace": {
			both: tree.Map{
				"pyproject.toml": "«|" + members + "»", "uv.lock": lockOf("pulumi-a 7"), "m.py": "",
				"apps/in/pyproject.toml": projectOf("pulumi-a"), "apps/in/uv.lock": lockOf("pulumi-a 6"), "apps/in/m.py": "",
			},
			want: []string{"pulumi-a 6 -> 7 at uv.lock:3 for apps/in/m.py"},
		},
		"a library installed from its folder": {
			both: tree.Map{
				"app/uv.lock": lockOf("pulumi-a «6|7»", "lib 1") + "source = {editable = '../lib'}", "app/m.py": "",
				"lib/pyproject.toml": projectOf("pulumi-a>=6"), "lib/m.py": "",
			},
			want: []string{"pulumi-a 6 -> 7 at app/uv.lock:3 for app/m.py lib/m.py"},
		},
	})
}

func TestMoves(t *testing.T) {
	runScenarios(t, map[string]scenario{
		"a renamed file": {
			base: tree.Map{"requirements.txt": "pulumi-a==6\npulumi-b==1"}, head: tree.Map{"requirements/prod.txt": "pulumi-a==7\npulumi-b==1"},
			want: []string{"pulumi-a 6 -> 7 at requirements/prod.txt:1"},
		},
		"another tool": {
			base: tree.Map{"poetry.lock": lockOf("pulumi-a 6", "pulumi-b 1")}, head: tree.Map{"uv.lock": lockOf("pulumi-a 7", "pulumi-b 1")},
			want: []string{"pulumi-a 6 -> 7 at uv.lock:3"},
		},
		"to folders whose names say nothing": {
			both: tree.Map{"requirements.txt": "«pulumi-a==6|sdks/a\n-e ./sdks/b\nsdks/c\n./lib\n-e .»", "pyproject.toml": "project.name = 'pulumi-infra'"},
			head: tree.Map{
				"sdks/a/pyproject.toml": "project.name = 'pulumi_a'", "sdks/b/setup.py": "setup(name='pulumi_b')",
				"sdks/c/setup.cfg": "[metadata]\nname = pulumi_c", "lib/setup.py": "setup(name='lib')",
			},
			want: []string{
				"pulumi-a 6 -> *(path sdks/a) at requirements.txt:1", "pulumi-b none -> *(path sdks/b) at requirements.txt:2",
				"pulumi-c none -> *(path sdks/c) at requirements.txt:3",
			},
		},
		"a lock is deleted": {
			both: tree.Map{"pyproject.toml": projectOf("pulumi-a>=6")}, base: tree.Map{"uv.lock": lockOf("pulumi-a 6")},
			want: []string{"pulumi-a 6 -> >=6 at pyproject.toml:2"},
		},
		"renamed projects": {
			base: tree.Map{"old/x/requirements.txt": "pulumi-a==6", "old/x/m.py": "", "old/y/requirements.txt": "pulumi-a==7", "old/y/m.py": ""},
			head: tree.Map{"new/x/requirements.txt": "pulumi-a==7", "new/x/m.py": "", "new/y/requirements.txt": "pulumi-a==7", "new/y/m.py": ""},
			want: []string{"pulumi-a 6 -> 7 at new/x/requirements.txt:1 for new/x/m.py"},
		},
		"projects gathered under one lock": {
			both: tree.Map{"x/m.py": "", "y/m.py": ""},
			base: tree.Map{"x/requirements.txt": "pulumi-a==6", "y/requirements.txt": "pulumi-a==7"}, head: tree.Map{"uv.lock": lockOf("pulumi-a 7")},
			want: []string{"pulumi-a 6 -> 7 at uv.lock:3 for x/m.py"},
		},
		"a project gets its own file": {
			both: tree.Map{"uv.lock": lockOf("pulumi-a 6"), "m.py": "", "x/m.py": ""}, head: tree.Map{"x/requirements.txt": "pulumi-a==7"},
			want: []string{"pulumi-a 6 -> 7 at x/requirements.txt:1 for x/m.py"},
		},
		"a new project": {
			both: tree.Map{"uv.lock": lockOf("pulumi-a 6"), "m.py": ""}, head: tree.Map{"x/requirements.txt": "pulumi-a==7", "x/m.py": ""},
			want: []string{"pulumi-a none -> 7 at x/requirements.txt:1 for x/m.py"},
		},
		"unrelated projects": {
			both: tree.Map{"x/requirements.txt": "«pulumi-a==6|»", "x/m.py": "", "y/requirements.txt": "«|pulumi-a==7»", "y/m.py": ""},
			want: []string{"pulumi-a none -> 7 at y/requirements.txt:1 for y/m.py", "pulumi-a 6 -> none at x/requirements.txt:1 for x/m.py"},
		},
	})
}
