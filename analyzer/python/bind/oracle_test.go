package bind_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
)

// answer is what CPython makes of a program.
type answer struct {
	// Scopes holds the compiler's symbol tables: the module's under "".
	Scopes map[string]map[string]string
	// Names are those that the module has once it has run, and Lineages those of its classes.
	Names    []string
	Lineages map[string][]string
	// Error is the class of the exception that ended the run, if any.
	Error string
}

func askCPython(t *testing.T, programs []string) []answer {
	t.Helper()
	request, err := json.Marshal(programs)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), releasetest.Tool(t, "python315/bin/python"), "-I", "-W", "ignore", "testdata/oracle.py")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(request), os.Stderr
	reply, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var answers []answer
	if err := json.Unmarshal(reply, &answers); err != nil || len(answers) != len(programs) {
		t.Fatalf("%d answers to %d programs: %v", len(answers), len(programs), err)
	}
	return answers
}

// model makes each program a module of one release: m0, m1 and so on.
func model(t *testing.T, programs []string) *sdk.API {
	t.Helper()
	files := map[string]string{}
	for i, program := range programs {
		files[fmt.Sprintf("m%d.py", i)] = program
	}
	path, err := releasetest.Release{Name: "demo", Version: "1.0.0", Files: files}.WriteWheel(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return sdk.Open(wheeltest.Open(t, path))
}

func parse(t *testing.T, source string) *syntax.Module {
	t.Helper()
	module, err := syntax.Parse("demo.py", []byte(source))
	if err != nil {
		t.Fatalf("%v in\n%s", err, source)
	}
	return module
}

// forms holds every way to bind a name. In each, NAME is a new name, SCOPE a new
// name for a def or a class, and BLOCK a block of further forms. Each block runs.
var forms = []string{
	"NAME = NAME = 1",
	"NAME, *NAME = 1, 2",
	"[NAME, (NAME, *[NAME])] = 1, (2, 3)",
	"NAME: int = 1",
	"NAME: int",
	"(NAME): int",
	"type NAME = int",
	"(NAME := 1)",
	"NAME = [NAME := item for item in [1]]",
	"NAME = {item: 1 for item in [1] if (NAME := 1)}",
	"NAME = lambda NAME=(NAME := 1): (NAME := 2)",
	"assert f'{(NAME := 1)}'",
	"import os.path, json as NAME",
	"from os import sep, path as NAME",
	"gone = gone2 = 1\ndel (gone, [gone2])",
	"for NAME, *NAME in [(1, 2)]:\nBLOCK\nelse:\nBLOCK",
	"while (NAME := 1):\nBLOCK\n    break",
	"if (NAME := 1):\nBLOCK",
	"if not 1:\n    pass\nelif 1:\nBLOCK",
	"if False:\nBLOCK\nelse:\nBLOCK",
	"if __name__ == '__main__':\nBLOCK",
	"if __name__ == 'demo':\nBLOCK",
	"with memoryview(b'a') as NAME, memoryview(b'ab') as (NAME, *NAME):\nBLOCK",
	"try:\nBLOCK\nexcept OSError as NAME:\n    pass\nelse:\nBLOCK\nfinally:\nBLOCK",
	"try:\n    1 / 0\nexcept ZeroDivisionError as NAME:\nBLOCK",
	"match 1, 2, {'k': 3}:\n  case [NAME, *NAME, {'k': int(NAME), **NAME}] as NAME if (NAME := 1):\nBLOCK",
	"match 1:\n  case 0:\n    pass\n  case _:\nBLOCK",
	"def SCOPE(NAME, /, *NAME, NAME=(NAME := 1), **NAME):\nBLOCK",
	"@(NAME := staticmethod)\nasync def SCOPE():\nBLOCK",
	"class SCOPE((NAME := object)):\nBLOCK",
	"def SCOPE():\n    global shared\n    shared = 1\nLAST()",
	"def SCOPE():\n    outer = 1\n    def SCOPE():\n        nonlocal outer\n        global only_read\n        outer += only_read",
}

var placeholder = regexp.MustCompile(`NAME|SCOPE|LAST|BLOCK`)

// writer fills in forms.
type writer struct {
	random *rand.Rand
	count  int
}

func (w *writer) block(depth int) string {
	if depth == 0 {
		return w.fill("NAME = 1", 0)
	}
	statements := make([]string, 1+w.random.IntN(2))
	for i := range statements {
		statements[i] = w.fill(forms[w.random.IntN(len(forms))], depth-1)
	}
	return strings.Join(statements, "\n")
}

func (w *writer) fill(form string, depth int) string {
	// A name that is deleted in a branch may be there for all that the text shows.
	if strings.HasPrefix(form, "gone") && depth != topDepth {
		return "pass"
	}
	return placeholder.ReplaceAllStringFunc(form, func(word string) string {
		switch word {
		case "BLOCK":
			return "    " + strings.ReplaceAll(w.block(depth), "\n", "\n    ")
		case "LAST":
			return fmt.Sprint("scope", w.count)
		}
		w.count++
		return fmt.Sprint(strings.ToLower(word), w.count)
	})
}

const topDepth = 3

// programs gives each form with the plainest blocks, and then seeded nestings of them.
func programs() []string {
	w := writer{random: rand.New(rand.NewPCG(1, 1))}
	var sources []string
	for _, form := range forms {
		sources = append(sources, w.fill(strings.ReplaceAll(form, "BLOCK", "    NAME = 1"), topDepth))
	}
	for len(sources) < 400 {
		source := w.block(topDepth + 1)
		// A class may not hold a comprehension with a walrus. The parser's own tests hold it to CPython on that.
		if _, err := syntax.Parse("demo.py", []byte(source)); err == nil {
			sources = append(sources, source)
		}
	}
	return sources
}

func TestScopesAgreeWithCPython(t *testing.T) {
	sources := programs()
	words := map[bind.Home]string{bind.Local: "local", bind.Global: "global", bind.Nonlocal: "nonlocal"}
	for i, want := range askCPython(t, sources) {
		got := map[string]map[string]string{}
		record := func(name string, definition syntax.Node) {
			got[name] = map[string]string{}
			for variable, home := range bind.ScopeOf(definition) {
				got[name][variable] = words[home]
			}
		}
		syntax.Inspect(parse(t, sources[i]), func(node syntax.Node) bool {
			switch n := node.(type) {
			case *syntax.Module:
				record("", n)
			case *syntax.FunctionDef:
				record(n.Name, n)
			case *syntax.ClassDef:
				record(n.Name, n)
			}
			return true
		})
		for _, homes := range want.Scopes {
			// CPython inlines a comprehension, and so lists its variable outside it. It also adds names of its own.
			maps.DeleteFunc(homes, func(name, _ string) bool { return name == "item" || bind.IsDunder(name) || name[0] == '.' })
		}
		if diff := cmp.Diff(want.Scopes, got); diff != "" {
			t.Fatalf("scopes (-CPython +ours):\n%s\nof\n%s", diff, sources[i])
		}
	}
}

func TestAModuleHasTheNamesThatCPythonLeaves(t *testing.T) {
	sources := programs()
	api := model(t, sources)
	for i, want := range askCPython(t, sources) {
		if want.Error != "" {
			t.Fatalf("%s from\n%s", want.Error, sources[i])
		}
		got := []string{}
		for name := range api.Module(fmt.Sprint("m", i)).Names() {
			// The text does not show whether the function that binds this one is ever called.
			if name != "shared" || slices.Contains(want.Names, name) {
				got = append(got, name)
			}
		}
		if diff := cmp.Diff(want.Names, got); diff != "" {
			t.Fatalf("names (-CPython +ours):\n%s\nof\n%s", diff, sources[i])
		}
	}
}

func TestLineagesAgreeWithCPython(t *testing.T) {
	const classes = 7
	random := rand.New(rand.NewPCG(2, 2))
	sources, bases := make([]string, 400), make([][classes][]string, 400)
	for i := range sources {
		for class := range classes {
			for _, base := range random.Perm(class)[:random.IntN(min(class, 3)+1)] {
				bases[i][class] = append(bases[i][class], fmt.Sprint("C", base))
			}
			if random.IntN(4) > 0 { // later classes first is more often a legal order
				slices.Sort(bases[i][class])
				slices.Reverse(bases[i][class])
			}
			sources[i] += fmt.Sprintf("class C%d(%s): pass\n", class, strings.Join(bases[i][class], ", "))
		}
	}
	api, refused := model(t, sources), 0
	for i, want := range askCPython(t, sources) {
		for class := range classes {
			name := fmt.Sprint("C", class)
			var baseLineages [][]string
			for _, base := range bases[i][class] {
				baseLineages = append(baseLineages, want.Lineages[base])
			}
			got, consistent := bind.Linearize(name, baseLineages)
			if accepted := want.Lineages[name] != nil; consistent != accepted {
				t.Fatalf("%s is consistent: %t, but for CPython: %t, in\n%s", name, consistent, accepted, sources[i])
			}
			if !consistent {
				refused++
				break // CPython ran no further
			}
			symbol, _ := api.Lookup(fmt.Sprint("m", i), name)
			var modelled []string
			for _, ancestor := range api.Lineage(symbol.Class).Classes {
				modelled = append(modelled, ancestor.Ref.Name)
			}
			if !slices.Equal(got, want.Lineages[name]) || !slices.Equal(modelled, got) {
				t.Fatalf("got %v, and %v in the model; want %v, in\n%s", got, modelled, want.Lineages[name], sources[i])
			}
		}
	}
	if refused == 0 || refused == len(sources) {
		t.Errorf("CPython refused %d of %d hierarchies, so one outcome is untested", refused, len(sources))
	}
}
