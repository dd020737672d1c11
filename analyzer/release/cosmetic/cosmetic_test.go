package cosmetic_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

const (
	code     = report.Code
	docs     = report.Docs
	cosmetic = report.Cosmetic
)

func changedFiles(t *testing.T, oldPath, newPath string) []report.File {
	t.Helper()
	result, err := release.Compare(t.Context(), wheeltest.Open(t, oldPath), wheeltest.Open(t, newPath))
	if err != nil {
		t.Fatal(err)
	}
	return result.Files
}

// categoryOf puts a file through the pipeline, in releases 1.0.0 and 1.1.0a5. An empty side lacks the file.
func categoryOf(t *testing.T, path, oldText, newText string) report.Category {
	t.Helper()
	build := func(version, content string) string {
		files := maps.Clone(neighbours)
		if content != "" {
			files[path] = content
		}
		built, err := releasetest.Release{Name: "pulumi-demo", Version: version, Files: files}.WriteWheel(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		return built
	}
	for _, file := range changedFiles(t, build("1.0.0", oldText), build("1.1.0a5", newText)) {
		if strings.HasSuffix(file.Path, path) {
			return file.Category
		}
	}
	t.Fatalf("%s is not among the changed files", path)
	return ""
}

var neighbours = map[string]string{
	"pulumi_demo/__init__.py": "",
	"pulumi_demo/_inputs.py":  "__all__ = ['AArgs']\nclass AArgs: ...\nstr = 1\n",
	"pulumi_demo/shadow.py":   "def str(): ...\n",
	"pulumi_demo/relay.py":    "from .shadow import *\n",
}

// sides expands each «old¦new» in a source.
func sides(source string) (oldText, newText string) {
	for {
		before, rest, found := strings.Cut(source, "«")
		if !found {
			return oldText + source, newText + source
		}
		choice, after, _ := strings.Cut(rest, "»")
		first, second, _ := strings.Cut(choice, "¦")
		oldText, newText, source = oldText+before+first, newText+before+second, after
	}
}

const (
	respelled = "«¦import builtins as _builtins\n»def f(a: «str¦_builtins.str»): ...\n"
	typed     = `import sys
import pulumi
from typing import Any, Mapping, Optional, Sequence
if sys.version_info >= (3, 11):
    from typing import NotRequired, TypedDict, TypeAlias
else:
    from typing_extensions import NotRequired, TypedDict, TypeAlias
`
	reordered = "def f(a: «Optional[pulumi.Input[str]]¦pulumi.Input[Optional[str]]» = None): ...\n"
	unguarded = "«MYPY = False\nif not MYPY:\n    class A: ...\nelif False:\n    A = 1\n¦class A: ...\n»"
)

func TestPython(t *testing.T) {
	for _, tc := range []struct {
		name   string
		want   report.Category
		source string
	}{
		{"docstring", docs, "def f():\n    '«old¦new»'\n    return 1\n"},
		{"docstring added", docs, "class A:\n    a: int\n«¦    '''About a.'''\n»"},
		{"docstring in a rare statement", docs, "try:\n    def f(): '«old¦new»'\nfinally: pass\n"},
		{"comment", docs, "a = 1  # «old¦new»\n"},
		{"docstring that the file reads", code, "'«old¦new»'\nrun(__doc__)\n"},
		{"docstring that the file reads by a disguised name", code, "def f(): '«old¦new»'\nrun(f.__ｄoc__)\n"},
		{"comment in a file that reads itself", code, "# «old¦new»\nrun(open(__file__))\n"},
		{"f-string as a statement", code, "f'{«a¦b»}'\n"},
		{"interpreter line", code, "#!/bin/«python¦sh»\n"},
		{"encoding", code, "# coding: «utf-8¦latin-1»\na = 1\n"},
		{"does not parse", code, "# «old¦new»\ndef (\n"},

		{"layout", cosmetic, "«a = {'k':[1,(2)]}¦a = {\n  \"k\": [1, 2,],\n}»\n"},
		{"line endings and byte order mark", cosmetic, "«¦\ufeff»a = '''x«\n¦\r\n»y'''«\n¦\r\n»"},
		{"joined strings", cosmetic, "a = «'xy'¦'x' '\\x79'»\n"},
		{"indentation that moves a statement", code, "if a:\n    b()\n«    ¦»c()\n"},
		{"raw prefix", code, "a = «¦r»f'\\n{b}'\n"},
		{"field that shows its source", code, "a = f'{b« ¦»=}'\n"},
		{"template's source", code, "a = t'{b« ¦»+c}'\n"},
		{"bytes", code, "a = «¦b»'x'\n"},
		{"slice", code, "a[«1:¦:1»]\n"},
		{"decorator", code, "@«a¦b»\ndef f(): ...\n"},
		{"parameter kind", code, "def f(«¦*, »a): ...\n"},
		{"import order", code, "«import a\nimport b¦import b\nimport a»\n"},

		{"builtins", cosmetic, respelled},
		{"builtins with new docs", cosmetic, respelled + "# «old¦new»\n"},
		{"builtins renamed", cosmetic, "import builtins«\nimport copy¦ as _builtins»\nclass A(«¦_»builtins.str):\n    @«¦_builtins.»property\n    def a(self): ...\n"},
		{"another builtin", code, "import builtins\na: «str¦builtins.int»\n"},
		{"assignment to a builtin", code, "import builtins\n«¦builtins.»str = 1\n"},
		{"alias of another module", code, "import other as _builtins\na: «str¦_builtins.str»\n"},
		{"alias imported twice", code, "import builtins as _builtins\nimport other as _builtins\na: «str¦_builtins.str»\n"},
		{"alias imported late", code, "a: «str¦_builtins.str»\nimport builtins as _builtins\n"},
		{"alias rebound", code, respelled + "_builtins = other\n"},
		{"alias rebound in disguise", code, respelled + "_ｂuiltins = other\n"},
		{"alias rebound by name", code, respelled + "globals()['_built' + 'ins'] = other\n"},
		{"builtin shadowed by a def", code, respelled + "class A:\n    def str(self): ...\n"},
		{"builtin shadowed by a parameter", code, "import builtins\ndef f(str): return «¦builtins.»str\n"},
		{"builtin shadowed by a lambda", code, "import builtins\nf = lambda str: «¦builtins.»str\n"},
		{"builtin shadowed by an import", code, "from other import str\n" + respelled},
		{"builtin shadowed by a handler", code, respelled + "try: ...\nexcept A as str: ...\n"},
		{"builtin shadowed by a pattern", code, respelled + "match a:\n    case [*str]: ...\n"},
		{"builtin shadowed by :=", code, respelled + "print(str := 1)\n"},
		{"keyword named like a builtin", cosmetic, respelled + "f(str=1)\n"},
		{"field named like a way in", cosmetic, respelled + "def g(globals):\n    if globals: h(globals)\n@globals.setter\ndef i(): ...\n"},
		{"way in beside such a field", code, respelled + "def g(globals, a=globals()): ...\n"},
		{"harmless star import", cosmetic, "from ._inputs import *\n" + respelled},
		{"star import that shadows", code, "from .shadow import *\n" + respelled},
		{"star import that relays a shadow", code, "from .relay import *\n" + respelled},
		{"foreign star import", code, "from other import *\n" + respelled},

		{"unused import dropped", cosmetic, "«import copy\n¦»a = 'copy it'\n"},
		{"used import dropped", code, "«import copy\n¦»def f(): copy.copy(1)\n"},
		{"quoted import dropped", code, "«import builtins\n¦»a: 'builtins.str'\n"},
		{"exported import dropped", code, "«import copy\n¦»__all__ = ['copy']\n"},
		{"import that now shadows", code, "from other import copy\n«¦import copy\n»"},
		{"import moved past a namesake", code, "«import copy\n¦»from other import copy\n«¦import copy\n»"},
		{"other import added", code, "«¦import antigravity\n»a = 1\n"},

		{"optional input", cosmetic, typed + reordered},
		{"nested optional input", cosmetic, typed + "a: Sequence[«Optional[Any]¦Optional[Optional[Any]]»]\n"},
		{"optional key", cosmetic, typed + "class A(TypedDict):\n    a: NotRequired[pulumi.Input[«str¦Optional[str]»]]\n"},
		{"newly optional", code, typed + "a: «str¦Optional[str]»\n"},
		{"newly an input", code, typed + "a: «str¦pulumi.Input[str]»\n"},
		{"optional outside an annotation", code, typed + "a = «Optional[pulumi.Input[str]]¦pulumi.Input[Optional[str]]»\n"},
		{"another Optional", code, "import pulumi\nfrom other import Optional\n" + reordered},
		{"dict twin in a TypedDict", cosmetic, typed + "class A(TypedDict):\n    a: pulumi.Input['BArgs«¦Dict»']\n"},
		{"dict twin elsewhere", code, typed + "class A:\n    a: pulumi.Input['BArgs«¦Dict»']\n"},

		{"guard removed", cosmetic, unguarded},
		{"guard's flag rebound", code, unguarded + "def f():\n    global MYPY\n    MYPY = True\n"},
		{"guard's flag read elsewhere", code, "«MYPY = False\n¦»print(MYPY)\n«¦MYPY = False\n»"},
		{"guard's flag true", code, strings.Replace(unguarded, "MYPY = False", "MYPY = True", 1)},
	} {
		t.Run(tc.name, func(t *testing.T) {
			oldText, newText := sides(tc.source)
			if got := categoryOf(t, "pulumi_demo/a.py", oldText, newText); got != tc.want {
				t.Errorf("got %s, want %s, from\n%s\nto\n%s", got, tc.want, oldText, newText)
			}
			if got := categoryOf(t, "pulumi_demo/a.py", newText, oldText); got != tc.want {
				t.Errorf("reversed: got %s, want %s", got, tc.want)
			}
		})
	}
}

func TestOtherFiles(t *testing.T) {
	const (
		plugin   = "pulumi_demo/pulumi-plugin.json"
		metadata = "Metadata-Version: 2.«1¦4»\nName: pulumi-demo\nVersion: «1.0.0¦1.1.0a5»\n"
	)
	for _, tc := range []struct {
		path   string
		want   report.Category
		source string
	}{
		{"pulumi_demo/README.md", docs, "«old¦new»"},
		{"pulumi_demo/LICENSE", docs, "«¦added»"},
		{"pulumi_demo/readme.py", code, "«¦# added»"},
		{"pulumi_demo/gone.py", code, "«# removed¦»"},
		{"pulumi_demo/hosts.txt", code, "«old¦new»"},
		{"data/scripts/readme", code, "«old¦new»"},
		{"pulumi_demo/RECORD", code, "«old¦new»"},
		{"pulumi_demo/a.pyi", cosmetic, respelled},
		{"pulumi_demo/a.pyi", code, "a: «str¦int»"},
		{"dist-info/entry_points.txt", code, "«[a]¦[b]»"},
		{"dist-info/METADATA", cosmetic, metadata},
		{"dist-info/METADATA", docs, metadata + "Summary: «old¦new»\n"},
		{"dist-info/METADATA", docs, metadata + "\nRequires-Dist: «old¦new»\n"},
		{"dist-info/METADATA", code, metadata + "Requires-Dist: pulumi>=«1¦2»\n"},
		{"dist-info/METADATA", code, metadata + "Requires-Dist: pulumi\n «>=1¦>=2»\n"},
		{"dist-info/METADATA", code, metadata + "Summary: a«¦\rRequires-Dist: other»\n"},
		{"dist-info/WHEEL", cosmetic, "Wheel-Version: 1.0\nGenerator: setuptools («1¦2»)\n"},
		{"dist-info/WHEEL", code, "Wheel-Version: 1.0\nRoot-Is-Purelib: «true¦false»\n"},
		{plugin, cosmetic, `{"name": "demo", "version": "«1.0.0¦1.1.0-alpha.5+1a2b3c»"}`},
		{plugin, code, `{"name": "demo", "version": "«1.0.0¦0.9.0»"}`},
		{plugin, code, `{"name": "«demo¦other»", "version": "«1.0.0¦1.1.0-alpha.5»"}`},
	} {
		oldText, newText := sides(tc.source)
		if got := categoryOf(t, tc.path, oldText, newText); got != tc.want {
			t.Errorf("%s %q: got %s, want %s", tc.path, tc.source, got, tc.want)
		}
	}
}
