package release_test

import (
	"errors"
	"os"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/budget"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/cache"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
)

// demoSource is a release in which shared.py is always the same, and takes its Name from own.py.
func demoSource(t *testing.T, version, own string) release.Source {
	t.Helper()
	files := map[string]string{"demo/__init__.py": "", "demo/shared.py": "from .own import Name\n", "demo/own.py": own}
	path, err := releasetest.Release{Name: "demo", Version: version, Files: files}.WriteWheel(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return release.Source{Path: path}
}

func TestAFileThatBothReleasesShareStillMeansWhatItDoesInEach(t *testing.T) {
	pair, err := release.OpenPair(t.Context(), demoSource(t, "1", "class Name: ...\n"), demoSource(t, "2", "def Name(): ...\n"))
	if err != nil {
		t.Fatal(err)
	}
	defer pair.Close()
	oldAPI, newAPI := pair.APIs()
	if oldAPI.Module("demo.shared") != newAPI.Module("demo.shared") {
		t.Error("the file was read twice")
	}
	oldName, _ := oldAPI.Lookup("demo.shared", "Name")
	newName, _ := newAPI.Lookup("demo.shared", "Name")
	if oldName.Class == nil || newName.Function == nil {
		t.Errorf("got %+v and %+v, want a class and a function", oldName, newName)
	}
}

func TestTheKeptPairIsHandedOverOnceAndOnlyForItsOwnSources(t *testing.T) {
	first, second := demoSource(t, "1", "Name = 1\n"), demoSource(t, "2", "Name = 2\n")
	comparer := &release.Comparer{Memory: budget.New(1 << 30), KeepsLast: true}
	if _, err := comparer.CompareUncached(t.Context(), first, second); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		oldSource, newSource release.Source
		newVersion           string
	}{{second, first, "1"}, {first, second, "2"}, {first, second, "2"}} {
		pair, err := comparer.Open(t.Context(), step.oldSource, step.newSource)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := pair.New.File("demo/own.py").Read(nil); err != nil || pair.New.Metadata.Version != step.newVersion {
			t.Errorf("got version %s and error %v, want version %s", pair.New.Metadata.Version, err, step.newVersion)
		}
		if err := pair.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestAPreparedComparisonIsRecalledWithoutItsFiles(t *testing.T) {
	first, second := demoSource(t, "1", "def gone(): ...\n"), demoSource(t, "2", "")
	comparer := &release.Comparer{Cache: cache.New(t.TempDir(), 1<<20), Memory: budget.New(1 << 30)}
	if err := errors.Join(comparer.Prepare(t.Context(), first, second), os.Remove(first.Path)); err != nil {
		t.Fatal(err)
	}
	compared, err := comparer.Compare(t.Context(), first, second)
	if err != nil || len(compared.Findings) != 1 || compared.Findings[0].Symbol != "own.gone" {
		t.Errorf("got %+v and error %v, want the loss of own.gone", compared.Findings, err)
	}
}
