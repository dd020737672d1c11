package impact_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// numbered repeats a text, with each # as its number and each @ as the next.
func numbered(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(text))
	}
	return all.String()
}

// hostile holds programs that would take for ever, or overflow the stack, if followed to the end.
func hostile(n int) map[string]tree.Map {
	programs := map[string]tree.Map{"import chain": {}}
	for name, code := range map[string]string{
		"recursion":        "def f(x):\n  return g([x, x]) or f({'a': x})\ndef g(x):\n  return f(x) + g(x)\nf(1)\n",
		"doubling calls":   numbered(n, "def f#(x):\n  return [f@(x), f@([x])]\n") + "f0(demo.Queue('a'))\n",
		"doubling lists":   "a = [{'name': 'a'}]\n" + numbered(n, "a = a + a\na.extend(a)\n") + "demo.Queue('a', rules=a)\n",
		"doubling rules":   "a = {}\n" + numbered(n, "a = {'children': [a, a]}\n") + "import copy\ndemo.Queue('a', rules=[copy.deepcopy(a)])\n",
		"doubling types":   "T0 = demo.Queue\n" + numbered(n, "T@ = tuple[T#, T#, T#, T#, T#, T#, T#, T#]\ndef f#(x: T@): pass\n"),
		"cyclic dict":      "a = {}\na['children'] = [a]\na.update(a)\ndemo.Queue('a', rules=[a])\n",
		"nested lists":     "a = []\n" + numbered(n, "a = [a]\n") + "import copy\ncopy.deepcopy(a)\n",
		"nested partials":  "import functools\nf = print\n" + numbered(n, "f = functools.partial(f, 1)\nf()\n"),
		"nested loops":     "a = [1, 2, 3, 4]\n[1" + numbered(min(n, 60), " for x# in a") + "]\n",
		"nested whiles":    nestedBlocks("while x():", 60),
		"nested branches":  nestedBlocks("if x():", 60),
		"growing union":    "a = None\n" + numbered(n, "if x():\n  a = {'k#': a}\n") + "demo.Queue('a', **a)\n",
		"growing dict":     "a = {}\n" + numbered(n, "a = {**a, 'k#': 1}\n"),
		"one big helper":   "def f(x):\n" + numbered(n, "  demo.Topic('a', legacy=x)\n") + numbered(n, "f(#)\n"),
		"one big input":    "a = [" + numbered(n, "{'name': 'a'},\n") + "]\n" + numbered(n, "demo.Queue('a', rules=a)\n"),
		"subclass chain":   "class C0: pass\n" + numbered(n, "class C@(C#):\n  def __init__(self, o: 'C#'):\n    super().__init__(o)\n"),
		"property cycle":   "class C:\n  @property\n  def a(self):\n    return self.a.a or self.a\nC().a\n",
		"callable cycle":   "class C:\n  pass\nc = C()\nC.__call__ = c\nc()\n",
		"long conjunction": "x()" + numbered(n, " and x()") + "\n",
	} {
		programs[name] = tree.Map{"main.py": importDemo + code}
	}
	for i := range n {
		programs["import chain"][fmt.Sprintf("m%d.py", i)] = fmt.Sprintf("from m%d import *\nimport main\n", i+1)
	}
	programs["import chain"]["main.py"] = importDemo + "import m0\n"
	return programs
}

func nestedBlocks(header string, depth int) string {
	var code strings.Builder
	for i := range depth {
		fmt.Fprintf(&code, "%*s%s\n%*sv%d = [v%d]\n", i, "", header, i+1, "", i, i+1)
	}
	return code.String()
}

func TestHostileProgramsEndAndHideNothing(t *testing.T) {
	upgrade := sampleUpgrade(t)
	for name, files := range hostile(2000) {
		t.Run(name, func(t *testing.T) {
			files["main.py"] += "def last(x):\n  x.legacy  # fails\nlast(demo.Topic('a'))\nlast(demo.Queue('a'))\n"
			result := find(t, nil, files, upgrade)
			for line := range labels(files) {
				wantEqual(t, effects(result)[line], "fails")
			}
		})
	}
}

// Each program puts a use just past one limit. Its file gets a notice, and the use is
// not guessed at. An input that is given the dropped value is possible, as for any unseen value.
func TestALimitHidesNothingInSilence(t *testing.T) {
	upgrade := sampleUpgrade(t)
	const burnFuel = "def burn(x):\n  for a in x:\n    for b in x:\n      for c in x: pass\n"
	numbers := "[" + numbered(200, "#, ") + "]"
	for name, code := range map[string]string{
		"wide table of dicts": "rows = [" + numbered(70, "{'name': '#'},") +
			"\n{'target': {'use_tls': 1}}]\ndemo.Queue('a', rules=[rows[input()]])  # possible\n",
		"wide table of resources": "rows = [" + numbered(70, "[#],") + "demo.Queue('a')]\n" +
			"rows[input()].rules[0].max_age\nrows[input()].size\n",
		"wide table of classes": "rows = [" + numbered(70, "lambda: #,") + "demo.Queue]\nrows[input()]('a', legacy=1)\n",
		"deep recursion": "def g(x, a, b, c, d, e):\n  x.legacy\n  g(a, b, c, d, e, x)\n" +
			"t = demo.Topic('a')\ng(t, t, t, t, t, demo.Queue('a'))\n",
		"deep data": "def copy(x):\n  if isinstance(x, list): return [copy(v) for v in x]\n" +
			"  if isinstance(x, dict): return {k: copy(v) for k, v in x.items()}\n  return x\n" +
			"near = [{'children': [{'children': [{'target': {'use_tls': 1}}]}]}]  # silent\n" +
			"far = [{'target': {'use_tls': 1}}]\n" + numbered(12, "far = [{'children': far}]; ") + "pass  # possible\n" +
			"demo.Queue('a', rules=copy(near + far))\n",
		"no fuel for a call": burnFuel + "def read(x):\n  burn(" + numbers + ")\n  x.legacy\n" +
			"for x in (demo.Topic('a'), demo.Topic('b')):\n  read(x)\n" + numbered(30, "read(#)\n") + "read(demo.Queue('a'))\n",
		"deep annotation": "def f(x: " + strings.Repeat("list[", 8) + "demo.Queue" + strings.Repeat("]", 8) + "):\n" +
			"  x" + strings.Repeat("[0]", 8) + ".legacy\n",
	} {
		t.Run(name, func(t *testing.T) {
			files := tree.Map{"main.py": importDemo + code}
			result := find(t, nil, files, upgrade)
			wantLabels(t, files, result)
			wantEqual(t, len(result.Notices), 1)
		})
	}
}

func TestALimitThatHidesNothingIsNotMentioned(t *testing.T) {
	upgrade := sampleUpgrade(t)
	for name, code := range map[string]string{
		"first calls":        numbered(100, "def f#(x):\n  f@(x)\n") + "def f100(x):\n  x.legacy  # fails\nf0(demo.Queue('a'))\n",
		"unchanged resource": "def wrap(x):\n  return wrap([x])\nwrap(demo.Timer('a', period=1)).legacy\n",
		"unrelated dicts":    "rows = [" + numbered(70, "{'colour': '#'},") + "]\nrows[input()]\ndemo.Topic('a', rules=[load()])\n",
	} {
		t.Run(name, func(t *testing.T) {
			files := tree.Map{"main.py": importDemo + code}
			result := find(t, nil, files, upgrade)
			wantLabels(t, files, result)
			wantEqual(t, len(result.Notices), 0)
		})
	}
}

func TestCodeThatIsTooDeepIsNamed(t *testing.T) {
	upgrade := sampleUpgrade(t)
	for _, name := range []string{"import chain", "doubling calls", "subclass chain"} {
		if len(find(t, nil, hostile(2000)[name], upgrade).Problems) == 0 {
			t.Errorf("%s: no problem is reported", name)
		}
	}
}

// Whatever order its statements come in, a program never breaks between a release and itself.
func TestShuffledPrograms(t *testing.T) {
	upgrade := sampleUpgrade(t)
	var statements []string
	for _, path := range must(filepath.Glob("testdata/cases/*.txtar"))(t) {
		_, files := readCase(t, path)
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if strings.HasSuffix(name, ".py") {
				statements = append(statements, topLevelStatements(files[name])...)
			}
		}
	}
	unchanged := upgrade
	unchanged.New = upgrade.Old
	propertytest.Check(t, func(r *rapid.T) {
		code := strings.Join(rapid.SliceOfN(rapid.SampledFrom(statements), 40, 120).Draw(r, "statements"), "")
		files := tree.Map{"main.py": importDemo + code}
		if first, second := effects(find(t, nil, files, upgrade)), effects(find(t, nil, files, upgrade)); !maps.Equal(first, second) {
			r.Fatalf("two runs differ: %v and %v", first, second)
		}
		for line, effect := range effects(find(t, nil, files, unchanged)) {
			if effect == "fails" || effect == "silent" {
				r.Fatalf("%s is a hit", line)
			}
		}
	})
}

func topLevelStatements(code string) []string {
	var statements []string
	decorated := false
	for line := range strings.Lines(code) {
		continues := strings.ContainsAny(line[:1], " \n)]}") || strings.HasPrefix(line, "el") || strings.HasPrefix(line, "except")
		if len(statements) == 0 || !continues && !decorated {
			statements = append(statements, "")
		}
		statements[len(statements)-1] += line
		decorated = line[0] == '@'
	}
	return slices.DeleteFunc(statements, func(s string) bool { return strings.HasPrefix(s, `print "`) })
}

const benchmarkComponent = `
class Service#(pulumi.ComponentResource):
    def __init__(self, name: str, settings: dict, opts=None):
        super().__init__("company:index:Service", name, None, opts)
        child = pulumi.ResourceOptions(parent=self)
        self.queues = []
        for zone in ("north", "south"):
            inputs = {**shared.DEFAULTS, "size": settings.get("size", 1)}
            if pulumi.get_stack() == "prod":
                inputs["rules"] = [shared.rule(f"{name}-{zone}", host=zone)]
            self.queues.append(demo.Queue(f"{name}-{zone}", opts=child, **inputs))
        self.topic = demo.Topic(
            name,
            legacy=self.queues[0].id,
            rules=[demo.TopicRuleArgs(name="a", max_age=1)],
            opts=child,
        )

service# = Service#("service-#", {"size": 2})
pulumi.export("names", service#.queues[0].rules.apply(lambda rules: [r.name for r in rules]))
`

// monorepo has projects of 1,000 lines, each with one hit, that share a library.
func monorepo(lines int) tree.Map {
	files := tree.Map{"shared.py": "DEFAULTS = {'size': 1}\ndef rule(name, **target):\n    return {'name': name, 'target': target}\n"}
	for project := range lines / 1000 {
		dir := fmt.Sprintf("projects/p%d/", project)
		files[dir+"Pulumi.yaml"] = "runtime: python\n"
		files[dir+"__main__.py"] = numbered(5, "import part#\n") + "part0.service0.queues[0].legacy\n"
		for part := range 5 {
			files[fmt.Sprintf("%spart%d.py", dir, part)] = "import pulumi, shared\n" + importDemo + numbered(10, benchmarkComponent)
		}
	}
	return files
}

func BenchmarkFind(b *testing.B) {
	upgrade := sampleUpgrade(b)
	for _, lines := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprintf("%d lines", lines), func(b *testing.B) {
			files := monorepo(lines)
			b.ReportAllocs()
			for b.Loop() {
				if hits := len(effects(find(b, nil, files, upgrade))); hits != lines/1000 {
					b.Fatalf("got %d hits, want one in each project", hits)
				}
			}
		})
	}
}

func BenchmarkHostile(b *testing.B) {
	upgrade := sampleUpgrade(b)
	for _, size := range []int{5_000, 50_000} {
		programs := hostile(size)
		for _, name := range slices.Sorted(maps.Keys(programs)) {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				for b.Loop() {
					find(b, nil, programs[name], upgrade)
				}
			})
		}
	}
}

// The client alone would burn all the fuel, and leave none for the calls that matter.
func TestCodeThatNeverMeetsTheSDKLeavesFuelForTheRest(t *testing.T) {
	client := numbered(25, "def request#(url):\n  request@(url)\n  request@(url)\n") + numbered(30, "request0('#')\n")
	helper := "def read(x):\n" + numbered(400, "  print(#)\n") + "  x.legacy  # fails\n"
	files := tree.Map{"client.py": client, "main.py": importDemo + "import client\n" + helper + "read(demo.Topic('a'))\nread(demo.Topic('b'))\nread(demo.Queue('a'))\n"}
	result := find(t, nil, files, sampleUpgrade(t))
	wantLabels(t, files, result)
	wantEqual(t, len(result.Notices), 0)
}

func TestAProgramThatImportsTooMuchSourceIsNamedOnce(t *testing.T) {
	files := tree.Map{"main.py": importDemo + numbered(30, "import part#\n")}
	for i := range 30 {
		files[fmt.Sprintf("part%d.py", i)] = "#" + strings.Repeat("x", 1<<20-2) + "\n"
	}
	wantEqual(t, len(find(t, nil, files, sampleUpgrade(t)).Problems), 1)
}
