package manifest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

func TestEnvironmentsOfOneTree(t *testing.T) {
	files := tree.Map{
		"infra/pyproject.toml": projectOf("pulumi-a>=6") + "requires-python = '>=3.10'", "infra/m.py": "",
		"infra/uv.lock":              lockOf("pulumi-a 6.5", "pulumi-b 1", "requests 2"),
		"infra/old/requirements.txt": "-r ../../pins/base\npulumi-c>=1", "pins/base": "pulumi-a==5", "infra/old/m.py": "",
		"web/requirements.txt": "flask", "web/m.py": "",
		"split/requirements-a.txt": "pulumi-a==1", "split/requirements-b.txt": "pulumi-a==2", "split/m.py": "",
		"broken/uv.lock": "pulumi-a [",
	}
	environments, problems, err := Environments(t.Context(), files, byDefault{})
	must(t, err)
	var got []string
	for _, e := range environments {
		line := fmt.Sprintf("%s %v python=%s locked=%v", e.Folder, e.Files, e.Python, e.Locked)
		for _, name := range sortedKeys(e.Packages) {
			line += " " + name + "=" + describeSide(e.Requirement(name))
		}
		for _, name := range sortedKeys(files) {
			if strings.HasSuffix(name, ".py") && e.Governs("pulumi-a", name) {
				line += " " + name
			}
		}
		got = append(got, line)
	}
	want := []string{
		". [pins/base] python= locked=false pulumi-a=5 web/m.py",
		"infra [infra/pyproject.toml infra/uv.lock] python=>=3.10 locked=true pulumi-a=6.5 pulumi-b=1 infra/m.py",
		"infra/old [infra/old/requirements.txt pins/base] python= locked=false pulumi-a=5 pulumi-c=>=1 infra/old/m.py",
		"split [split/requirements-a.txt split/requirements-b.txt] python= locked=false pulumi-a=none split/m.py",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if len(problems) != 1 || problems[0].Path != "broken/uv.lock" {
		t.Errorf("got the problems %v", problems)
	}
}

func TestAMoveKnowsItsEnvironments(t *testing.T) {
	base, head := scenario{both: tree.Map{
		"a/requirements.txt": "pulumi-a==«6|7»\npulumi-b==1\npulumi-c==1; os_name=='nt'", "a/requirements-docs.txt": "pulumi-d==1", "a/m.py": "",
		"b/uv.lock": lockOf("pulumi-a «6|7»"), "b/m.py": "",
	}}.trees()
	moves := compareMaps(t, base, head).Moves
	if len(moves) != 1 || len(moves[0].Environments) != 2 {
		t.Fatalf("got %+v", moves)
	}
	a, b := moves[0].Environments[0], moves[0].Environments[1]
	if a.Base.Requirement("pulumi-a").Version != "6" || a.Head.Requirement("pulumi-b").Version != "1" || a.Head.Locked || !b.Head.Locked {
		t.Errorf("got %+v and %+v", a.Head, b.Head)
	}
	if !a.Governs("a/m.py") || a.Governs("b/m.py") || !b.Governs("b/m.py") {
		t.Error("each environment should govern its own code alone")
	}
	if got := describe(Result{Moves: []Move{moves[0].In(b)}}, head); got[0] != "pulumi-a 6 -> 7 at b/uv.lock:3 for b/m.py" {
		t.Errorf("in one environment: %q", got)
	}
	for name, want := range map[string]bool{"pulumi-b": true, "pulumi-c": true, "pulumi-d": false} {
		if got := a.Head.Packages["pulumi-a"][0].InstalledWith(a.Head.Packages[name][0]); got != want {
			t.Errorf("installed with %s: %v", name, got)
		}
	}
}

func TestThePythonThatFilesAskFor(t *testing.T) {
	for name, test := range map[string]struct{ text, want string }{
		"pyproject.toml": {"[tool.poetry.dependencies]\npython = '^3.9'\npulumi-a = '1'", ">=3.9,<4"},
		"Pipfile":        {"requires.python_version = '3.11'\npackages.pulumi-a = '*'", "==3.11.*"},
		"setup.cfg":      {"[options]\npython_requires = >= 3.8, < 4\ninstall_requires = pulumi-a", ">=3.8,<4"},
		"uv.lock":        {"requires-python = '~=3.12'\n" + lockOf("pulumi-a 1"), "~=3.12"},
	} {
		environments, _, err := Environments(t.Context(), tree.Map{name: test.text}, byDefault{})
		if err != nil || len(environments) != 1 || environments[0].Python != test.want {
			t.Errorf("%s: got %+v, %v", name, environments, err)
		}
	}
}

func TestTheFoldersThatAMoveInstalls(t *testing.T) {
	base, head := scenario{both: tree.Map{"a/requirements.txt": "pulumi-a==«6|7»\n-e ../lib\n-e ../../outside", "a/m.py": "", "lib/m.py": ""}}.trees()
	if got := fmt.Sprint(compareMaps(t, base, head).Moves[0].Installs()); got != "[lib]" {
		t.Errorf("it installs %s", got)
	}
}
