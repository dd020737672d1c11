package apidiff_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
	"github.com/wheelwatch/wheelwatch/analyzer/release/apidiff"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

type files map[string]string

func (f files) api(tb testing.TB) *sdk.API {
	tb.Helper()
	path, err := releasetest.Release{Name: "demo", Version: "1.0.0", Files: f}.WriteWheel(tb.TempDir())
	if err != nil {
		tb.Fatal(err)
	}
	return sdk.Open(wheeltest.Open(tb, path))
}

// check returns the changes that would become findings.
func check(tb testing.TB, oldFiles, newFiles files) ([]*report.Change, error) {
	tb.Helper()
	changes, err := apidiff.Compare(oldFiles.api(tb), newFiles.api(tb), slices.AppendSeq(slices.Collect(maps.Keys(oldFiles)), maps.Keys(newFiles)))
	return slices.DeleteFunc(changes, func(change *report.Change) bool { return change.Kind == report.Introduced }), err
}

// repeat joins count copies of a format, whose %[1]d counts them and whose
// %[2]d is the next one's number, going round.
func repeat(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, (i+1)%count)
	}
	return text.String()
}

func ring(prefix string, size int) string {
	class := "@pulumi.input_type\nclass " + prefix + "%[1]d:\n    def __init__(self, newFiles: '" + prefix + "%[2]d'): ...\n"
	return repeat(size, class) + "def start(first: " + prefix + "0): ...\n"
}

func widePackage(size int) files {
	wide := files{"demo/__init__.py": repeat(size, "from .m%[1]d import *\n")}
	for i := range size {
		wide[fmt.Sprintf("demo/m%d.py", i)] = fmt.Sprintf("class C%d: ...\n", i)
	}
	return wide
}

// Each of these would take minutes if its work were quadratic.
func TestLargeShapesAreCompared(t *testing.T) {
	for name, test := range map[string]struct {
		old, new files
		changes  int
	}{
		"many fields": {
			files{"demo.py": "class C:\n" + repeat(50_000, "    a%[1]d = 1\n")},
			files{"demo.py": "class C:\n" + repeat(50_000, "    b%[1]d = 1\n")}, 50_000,
		},
		"many star imports":            {widePackage(6000), widePackage(3000), 3000},
		"a long path of renamed types": {files{"demo.py": ring("A", 5000)}, files{"demo.py": ring("B", 5000)}, 5000},
		"classes that extend each other": {
			files{"demo.py": "class A(B):\n    x = 1\nclass B(A): ...\n"}, files{"demo.py": "class A(B): ...\nclass B(A): ...\n"}, 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			if changes, err := check(t, test.old, test.new); err != nil || len(changes) != test.changes {
				t.Errorf("got %d changes and error %v, want %d", len(changes), err, test.changes)
			}
		})
	}
}

func TestWorkOutOfProportionIsRefused(t *testing.T) {
	subclasses := files{"demo.py": "class Base:\n" + repeat(5000, "    a%[1]d = 1\n") + repeat(5000, "class C%[1]d(Base): ...\n")}
	for name, pair := range map[string][2]files{
		"many subclasses of a large class":     {subclasses, subclasses},
		"rings of types that pair in all ways": {{"demo.py": ring("A", 1500)}, {"demo.py": ring("B", 1501)}},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := check(t, pair[0], pair[1]); !errors.Is(err, sdk.ErrTooComplex) {
				t.Errorf("got error %v", err)
			}
		})
	}
}

// fixtureSides returns the old and the new files of each API fixture.
func fixtureSides(tb testing.TB) (pairs [][2]files) {
	tb.Helper()
	paths, _ := filepath.Glob("../testdata/rules/api-*.txtar")
	if len(paths) == 0 {
		tb.Fatal("no fixtures")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		pair := [2]files{{}, {}}
		for _, file := range archive.Files {
			side, name, _ := strings.Cut(file.Name, "/")
			for i, own := range []string{"old", "new"} {
				if side == own || side == "both" {
					pair[i][name] = string(file.Data)
				}
			}
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

// mutate drops or repeats a few lines, and now and then a whole file.
func mutate(random *rand.Rand, original files) files {
	mutated := files{}
	for _, path := range slices.Sorted(maps.Keys(original)) {
		lines := strings.SplitAfter(original[path], "\n")
		at := random.IntN(len(lines))
		switch random.IntN(8) {
		case 0:
			continue
		case 1, 2:
			lines = slices.Delete(lines, at, at+1)
		case 3:
			lines = slices.Insert(lines, at, lines[random.IntN(len(lines))])
		}
		mutated[path] = strings.Join(lines, "")
	}
	return mutated
}

func TestMutatedReleasesGiveSoundChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pairs := fixtureSides(t)
	for range 300 {
		pair, first := pairs[random.IntN(len(pairs))], random.IntN(2)
		wantSound(t, mutate(random, pair[first]), mutate(random, pair[1-first]))
	}
}

func FuzzCompare(f *testing.F) {
	for _, pair := range fixtureSides(f) {
		for path, source := range pair[0] {
			f.Add(source, pair[1][path])
		}
	}
	f.Fuzz(func(t *testing.T, oldFiles, newFiles string) {
		const init = "from .m import *\n"
		wantSound(t, files{"demo/__init__.py": init, "demo/m.py": oldFiles}, files{"demo/__init__.py": init, "demo/m.py": newFiles})
	})
}

// wantSound checks what holds of any two releases.
func wantSound(t *testing.T, oldFiles, newFiles files) {
	t.Helper()
	changes, err := check(t, oldFiles, newFiles)
	if errors.Is(err, sdk.ErrTooComplex) {
		return
	}
	again, _ := check(t, oldFiles, newFiles)
	if diff := cmp.Diff(changes, again); err != nil || diff != "" {
		t.Fatalf("error %v; a second run differs:\n%s", err, diff)
	}
	for _, change := range changes {
		_, canBeMet := change.Kind.AtPlace()
		if change.Symbol == "" || change.Origin.Path == "" || (canBeMet && len(change.Places) == 0) {
			t.Errorf("incomplete change %+v\nfrom %q\nto %q", change, oldFiles, newFiles)
		}
	}
	if self, _ := check(t, newFiles, newFiles); len(self) > 0 {
		t.Errorf("%q differs from itself: %+v", newFiles, self)
	}
}

func TestLargeReleaseIsReadWholeWhenTheRootLosesSharedTypes(t *testing.T) {
	newFiles := files{
		"demo/__init__.py": "", "demo/_utilities.py": "", "demo/padding.txt": repeat(700_000, "%[1]d %[2]d\n"),
		"demo/net/__init__.py": "", "demo/net/vpc.py": "from .. import _inputs as _root_inputs\n",
	}
	oldFiles := maps.Clone(newFiles)
	oldFiles["demo/_inputs.py"] = ""
	changes, err := apidiff.Compare(oldFiles.api(t), newFiles.api(t), []string{"demo/_inputs.py"})
	if err != nil || len(changes) != 1 || changes[0].Kind != report.Unresolved || changes[0].Symbol != "demo/net/vpc.py" {
		t.Errorf("got %+v and error %v, want the import in demo/net/vpc.py", changes, err)
	}
}

func TestLargeReleaseIsSearchedForImportsOfARemovedService(t *testing.T) {
	for importer, want := range map[string]int{
		"from .. import store as _store\n":     2,
		"from ..store.table import Table\n":    2,
		"import demo.store\n":                  1,
		"'Keeps its logs in a store.'\n":       0,
		"from .. import storefront as _shop\n": 0,
	} {
		newFiles := files{
			"demo/__init__.py": "", "demo/_utilities.py": "", "demo/padding.txt": strings.Repeat("padding\n", 1_100_000),
			"demo/storefront/__init__.py": "", "demo/net/__init__.py": "", "demo/net/vpc.py": importer,
			// zone.py never spells the name of the service, and can break only through vpc.py.
			"demo/dns/__init__.py": "", "demo/dns/zone.py": "",
		}
		if want == 2 {
			words := strings.Fields(importer)
			newFiles["demo/dns/zone.py"] = "from ..net.vpc import " + words[len(words)-1] + "\n"
		}
		oldFiles := maps.Clone(newFiles)
		oldFiles["demo/store/__init__.py"], oldFiles["demo/store/table.py"] = "", "Table = 1\n"
		changes, err := apidiff.Compare(oldFiles.api(t), newFiles.api(t), []string{"demo/store/__init__.py", "demo/store/table.py"})
		unresolved := slices.DeleteFunc(changes, func(change *report.Change) bool { return change.Kind != report.Unresolved })
		if err != nil || len(unresolved) != want {
			t.Errorf("%q: got %d broken imports and error %v, want %d", importer, len(unresolved), err, want)
		}
	}
}
