package program_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

func scheduleOf(t *testing.T, files tree.Map, programs ...string) *program.Schedule {
	t.Helper()
	loaded, err := program.Load(t.Context(), files, program.Scope{})
	if err != nil {
		t.Fatal(err)
	}
	graph := loaded.Graph(program.Environment{})
	return graph.Schedule(slices.DeleteFunc(slices.Clone(graph.Sources), func(file *program.File) bool {
		return !slices.Contains(programs, file.Path)
	}))
}

// mayRun names the files that a schedule may run, sorted. Each is spent once.
func mayRun(schedule *program.Schedule) string {
	var names []string
	for _, spent := range schedule.Turns() {
		for _, file := range spent {
			names = append(names, strings.TrimSuffix(file.Path, ".py"))
		}
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestOnlyAModuleThatNothingTiesToAProgramIsLeftOut(t *testing.T) {
	for name, c := range map[string]struct {
		files tree.Map
		want  string
	}{
		"listed":             {tree.Map{"__main__.py": "import a, b"}, "__main__"},
		"read":               {tree.Map{"__main__.py": "import a, b\nb.x"}, "__main__ b"},
		"read by an alias":   {tree.Map{"__main__.py": "import a, b as c\nc.x"}, "__main__ b"},
		"in an annotation":   {tree.Map{"__main__.py": "import a, b\nx: 'b.X'"}, "__main__ b"},
		"also taken from":    {tree.Map{"__main__.py": "import a, b\nfrom b import x"}, "__main__ b"},
		"under a condition":  {tree.Map{"__main__.py": "import a\nif x: import b"}, "__main__ b"},
		"sharing a module":   {tree.Map{"__main__.py": "import a, b\nfrom c import x", "b.py": "import c"}, "__main__ b c"},
		"by a computed name": {tree.Map{"__main__.py": "import a, b\n__import__(x)"}, "__main__ a b"},
		"computing a name":   {tree.Map{"__main__.py": "import a, b", "b.py": "__import__(x)"}, "__main__ b"},
		"holding a folder":   {tree.Map{"__main__.py": "import a, b", "b.py": "import d", "d/e.py": ""}, "__main__ b"},
	} {
		files := tree.Map{"a.py": "", "b.py": "", "c.py": ""}
		maps.Copy(files, c.files)
		if got := mayRun(scheduleOf(t, files, "__main__.py")); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAMainFileThatIsImportedListsNothing(t *testing.T) {
	files := tree.Map{"Pulumi.yaml": "runtime: python\nmain: app.py", "app.py": "import a", "a.py": "", "test.py": "from app import *"}
	if got := mayRun(scheduleOf(t, files, "app.py")); got != "a app" {
		t.Errorf("got %q", got)
	}
}

func TestBatchesKeepAPartTogether(t *testing.T) {
	long := "\n#" + strings.Repeat("x", 1<<20)
	files := tree.Map{"__main__.py": "import a, b, c" + long, "a.py": "import lib" + long, "b.py": long, "c.py": "import lib", "lib.py": ""}
	var got []string
	for _, batch := range scheduleOf(t, files, "__main__.py", "a.py", "b.py").Batches() {
		got = append(got, mayRun(batch))
	}
	if want := []string{"__main__", "a c lib", "b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
