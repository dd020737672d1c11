package bind_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// upgrade is a module in two releases, and one line of a program that uses it.
// The line is written as it would be inside the module.
type upgrade struct{ oldModule, newModule, use string }

// wantHitsWhereCPythonRaises puts each upgrade's module into a pair of wheels,
// and requires a hit on exactly the uses that raise on the new one.
func wantHitsWhereCPythonRaises(t *testing.T, upgrades []upgrade) {
	t.Helper()
	oldFiles, newFiles := map[string]string{"pulumi_demo/__init__.py": ""}, map[string]string{"pulumi_demo/__init__.py": ""}
	code := tree.Map{}
	var onNew []string
	for i, u := range upgrades {
		path := fmt.Sprintf("pulumi_demo/m%d.py", i)
		oldFiles[path], newFiles[path] = u.oldModule, u.newModule
		code[fmt.Sprintf("use%d.py", i)] = fmt.Sprintf("import pulumi_demo.m%d as m\nm.%s\n", i, u.use)
		onNew = append(onNew, u.newModule+"\n"+u.use)
	}
	write := func(version string, files map[string]string) string {
		path, err := releasetest.Release{Name: "pulumi-demo", Version: version, Files: files}.WriteWheel(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		return path
	}
	differ, err := analyzer.New(analyzer.Options{IndexURL: "http://127.0.0.1:1/unused", DataDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	result, err := differ.DiffFiles(t.Context(), release.Source{Path: write("1.0.0", oldFiles)}, release.Source{Path: write("2.0.0", newFiles)}, code)
	if err != nil {
		t.Fatal(err)
	}
	hits := map[string]bool{}
	for _, finding := range result.Upgrades[0].Findings {
		for _, use := range finding.Uses {
			hits[use.Path] = hits[use.Path] || use.Effect.Breaks()
		}
	}
	for i, want := range askCPython(t, onNew) {
		if isHit := hits[fmt.Sprintf("use%d.py", i)]; isHit != (want.Error != "") {
			t.Errorf("hit: %t, but CPython raises %q on\n%s", isHit, want.Error, onNew[i])
		}
	}
}

func TestRebindingANameBreaksWhatCPythonBreaks(t *testing.T) {
	var upgrades []upgrade
	for _, source := range programs()[:len(forms)] {
		names := regexp.MustCompile(`name\d+|gone\d*|shared`).FindAllString(source, -1)
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			upgrades = append(upgrades, upgrade{oldModule: name + " = [2]", newModule: source, use: name})
		}
	}
	const definition = "def connect(zone=None): pass"
	for _, header := range []string{"match 1:\n  case _:", "for _ in [1]:", "with memoryview(b''):", "try:\n  1 / 0\nexcept Exception:"} {
		moved := header + "\n    " + definition
		upgrades = append(upgrades,
			upgrade{definition, moved, "connect(zone=1)"},
			upgrade{definition, strings.Replace(moved, "zone", "region", 1), "connect(zone=1)"},
			upgrade{moved, "", "connect()"})
	}
	wantHitsWhereCPythonRaises(t, upgrades)
}

func TestAnInheritedParameterIsLostWhereCPythonLosesIt(t *testing.T) {
	// Each class has the method with a zone, without one, or not at all. One class then drops its zone.
	classes := []string{"Base", "Left(Base)", "Right(Base)", "Both(Left, Right)"}
	var upgrades []upgrade
	for method, use := range map[string]string{"__init__": "Both(zone=1)", "move": "Both().move(zone=1)"} {
		for defining := 1; defining < 1<<len(classes); defining++ {
			module := func(dropping int) (source string) {
				for i, class := range classes {
					switch {
					case defining&(1<<i) == 0:
						source += fmt.Sprintf("class %s: pass\n", class)
					case i == dropping:
						source += fmt.Sprintf("class %s:\n  def %s(self): pass\n", class, method)
					default:
						source += fmt.Sprintf("class %s:\n  def %s(self, zone=None): pass\n", class, method)
					}
				}
				return source
			}
			for dropping := range classes {
				upgrades = append(upgrades, upgrade{module(-1), module(dropping), use})
			}
		}
	}
	wantHitsWhereCPythonRaises(t, upgrades)
}
