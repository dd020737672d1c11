package impact_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// typo is a line that both releases reject.
const typo = "demo.Queue('a', sise=1)\n"

func differing(base, head tree.Map) []string {
	paths := slices.Concat(slices.Collect(maps.Keys(base)), slices.Collect(maps.Keys(head)))
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		_, inBase := base[path]
		_, inHead := head[path]
		return inBase == inHead && base[path] == head[path]
	})
}

// judgeProposal lays edits over base, where "" removes a file, and lists the uses as "path:line effect".
func judgeProposal(t *testing.T, upgrade impact.Upgrade, base, edits tree.Map) string {
	t.Helper()
	head := maps.Clone(base)
	maps.Copy(head, edits)
	maps.DeleteFunc(head, func(_, content string) bool { return content == "" })
	loaded := must(program.Load(t.Context(), head, program.Scope{Governs: upgrade.Governs}))(t)
	result := must(impact.Judge(t.Context(), impact.Code{Head: loaded, Base: base, Changed: differing(base, head)}, upgrade))(t)
	wantEqual(t, result.Problems, nil)
	var lines []string
	for _, use := range allUses(result) {
		lines = append(lines, fmt.Sprintf("%s:%d %s", use.Path, use.Line, use.Effect))
	}
	slices.Sort(lines)
	return strings.Join(lines, ", ")
}

func allUses(result impact.Result) []report.Use {
	uses := slices.Concat(result.Uses...)
	for _, finding := range result.Findings {
		uses = append(uses, finding.Uses...)
	}
	return uses
}

func TestWhoIsToBlameForALineThatBothReleasesReject(t *testing.T) {
	upgrade := sampleUpgrade(t)
	upgrade.Governs = func(path string) bool { return !strings.HasPrefix(path, "lib/") && !strings.HasPrefix(path, "old/") }
	a := func(code string) tree.Map { return tree.Map{"a.py": importDemo + code} }
	const shape = "SHAPE = {'sise': 1}\n"
	withShape := func(code string) tree.Map {
		return tree.Map{"a.py": importDemo + "from b import SHAPE\n" + code, "b.py": shape}
	}

	for name, c := range map[string]struct {
		base, edits tree.Map
		want        string
	}{
		"left alone":            {a(typo), tree.Map{"requirements.txt": "x"}, "a.py:2 already-broken"},
		"pushed down":           {a(typo), a("x = 1\n" + typo), "a.py:3 already-broken"},
		"indented":              {a(typo), a("def f():\n    " + typo), "a.py:3 already-broken"},
		"saved on Windows":      {a(typo), tree.Map{"a.py": "\uFEFF" + strings.ReplaceAll(importDemo+typo, "\n", "\r\n")}, "a.py:2 already-broken"},
		"reformatted":           {a(typo), a("demo.Queue(\n    \"a\",  # why\n    sise=1,\n)\n"), "a.py:4 already-broken"},
		"moved in its file":     {a(typo + "x = 1\ny = 2\n"), a("x = 1\ny = 2\n" + typo), "a.py:4 already-broken"},
		"moved to another":      {a(typo), tree.Map{"a.py": "import c", "c.py": importDemo + typo}, "c.py:2 already-broken"},
		"its folder renamed":    {tree.Map{"old/a.py": importDemo + typo}, tree.Map{"old/a.py": "", "new/a.py": importDemo + typo}, "new/a.py:2 already-broken"},
		"its neighbour edited":  {a("demo.Queue('a',\n  sise=1)\n"), a("demo.Queue('b',\n  sise=1)\n"), "a.py:3 already-broken"},
		"its file made to load": {a(typo + "def (\n"), a(typo), "a.py:2 already-broken"},
		"a value left alone":    {withShape("demo.Queue('a', **SHAPE)\n"), withShape("x = 1\ndemo.Queue('a', **SHAPE)\n"), "b.py:1 already-broken"},

		"written":              {a(""), a(typo), "a.py:2 fails"},
		"rewritten":            {a(typo), a("demo.Queue('a', sise=2)\n"), "a.py:2 fails"},
		"copied":               {a("x = 1\n" + typo), a(typo + "y = 2\nx = 1\n" + typo), "a.py:2 fails, a.py:5 already-broken"},
		"copied to a new file": {a(typo), tree.Map{"c.py": importDemo + typo}, "a.py:2 already-broken, c.py:2 fails"},
		"its call written":     {withShape(""), withShape("demo.Queue('a', **SHAPE)\n"), "b.py:1 fails"},
		"one more call":        {withShape("demo.Queue('a', **SHAPE)\n"), withShape("demo.Queue('a', **SHAPE)\ndemo.Queue('b', **SHAPE)\n"), "b.py:1 fails"},
		"its value written":    {a("x = demo.Queue('a')\nx.size\n"), a("x = demo.Topic('a')\nx.size\n"), "a.py:3 fails"},
		"its class renamed":    {a("demo.Relic('a',\n  crate={})\n"), a("demo.Queue('a',\n  crate={})\n"), "a.py:3 fails"},
		"imported at last":     {tree.Map{"a.py": "x = 1", "lib/b.py": importDemo + typo}, tree.Map{"a.py": "import lib.b"}, "lib/b.py:2 fails"},

		"mended for the new release": {a("demo.Relic('a')\n"), a("demo.Fresh('a', legacy='x')\n"), ""},
		"mended wrongly":             {a("demo.Relic('a', size=1)\n"), a("demo.Fresh('a', size=1)\n"), "a.py:2 fails"},
	} {
		t.Run(name, func(t *testing.T) { wantEqual(t, judgeProposal(t, upgrade, c.base, c.edits), c.want) })
	}
}

func TestSettingsThatNoReleaseKnows(t *testing.T) {
	upgrade := sampleUpgrade(t)
	const stack, unknown = "Pulumi.dev.yaml", "config:\n  demo:regoin: north\n"
	project := func(name, code, config string) tree.Map {
		return tree.Map{"Pulumi.yaml": "name: " + name, "__main__.py": importDemo + code, stack: config}
	}
	for name, c := range map[string]struct {
		base, edits tree.Map
		want        string
	}{
		"written":           {project("app", "demo.Queue('a')", "config:"), tree.Map{stack: unknown}, stack + ":2 fails"},
		"left alone":        {project("app", "demo.Queue('a')", unknown), tree.Map{stack: unknown + "  app:x: 1\n"}, stack + ":2 already-broken"},
		"its stack renamed": {project("app", "demo.Queue('a')", unknown), tree.Map{stack: "", "Pulumi.qa.yaml": unknown}, "Pulumi.qa.yaml:2 already-broken"},
		"known":             {project("app", "demo.Queue('a')", "config:"), tree.Map{stack: "config:\n  demo:region: a\n  demo:rules: []\n  demo:version: 1\n"}, ""},
		"the project's own": {project("demo", "demo.Queue('a')", "config:"), tree.Map{stack: unknown}, ""},
		"no provider runs":  {project("app", "", "config:"), tree.Map{stack: unknown}, ""},
		"its own provider":  {project("app", "demo.Provider('p')\ndemo.Queue('a')", "config:"), tree.Map{stack: unknown}, ""},
	} {
		t.Run(name, func(t *testing.T) { wantEqual(t, judgeProposal(t, upgrade, c.base, c.edits), c.want) })
	}
}

func TestAUseThatNoChangeExplainsHasAFindingOfItsOwn(t *testing.T) {
	sample := sampleUpgrade(t)
	result := find(t, nil, tree.Map{"a.py": importDemo + typo + typo + "demo.get_topic()\n"}, impact.Upgrade{Old: sample.New, New: sample.New})
	if len(result.Findings) != 1 {
		t.Fatalf("got %v, want one finding", result.Findings)
	}
	finding := result.Findings[0]
	wantEqual(t, []any{finding.Symbol, finding.Level, len(finding.Uses)}, []any{"Queue.sise", report.Note, 2})
	wantEqual(t, finding.Uses[0].Effect, report.AlreadyBroken)
	wantEqual(t, result.Used, []string{"Queue", "get_topic"})
}

func TestTheBaseIsReadOnlyWhenItDecidesSomething(t *testing.T) {
	upgrade := sampleUpgrade(t)
	for code, want := range map[string][]string{brokenLine: nil, typo: {"a.py", "a.py"}} {
		base := &watchedTree{Map: tree.Map{"a.py": importDemo, "b.py": importDemo}}
		head := must(program.Load(t.Context(), tree.Map{"a.py": importDemo + code, "b.py": importDemo}, program.Scope{}))(t)
		must(impact.Judge(t.Context(), impact.Code{Head: head, Base: base, Changed: []string{"a.py"}}, upgrade))(t)
		wantEqual(t, base.read, want)
	}
}

func TestABaseThatCannotBeReadGivesNeitherAHitNorAPass(t *testing.T) {
	base := &watchedTree{Map: tree.Map{"a.py": ""}, fileErrors: map[string]error{"a.py": tree.ErrTooLarge}}
	head := must(program.Load(t.Context(), tree.Map{"a.py": importDemo + typo}, program.Scope{}))(t)
	result := must(impact.Judge(t.Context(), impact.Code{Head: head, Base: base, Changed: []string{"a.py"}}, sampleUpgrade(t)))(t)
	wantEqual(t, allUses(result)[0].Effect, report.Possible)
	wantEqual(t, pathsOf(result.Problems), "a.py")
}
