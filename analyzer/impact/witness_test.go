package impact_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// failure is a statement that raised when a program was run.
type failure struct {
	Program, Error string
	First, Last    int
}

func (f failure) holds(use report.Use) bool {
	return f.Program == use.Path && f.First <= use.Line && use.Line <= f.Last
}

// runPrograms runs a case's programs on one release, in a throwaway folder.
func runPrograms(t *testing.T, release, state string, files tree.Map) []failure {
	t.Helper()
	dir := t.TempDir()
	write := func(name, content string) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	arguments := []string{"-I", "-B", "testdata/witness.py", release, write("state.json", cmp.Or(state, "{}"))}
	for name, content := range files {
		if strings.HasSuffix(name, ".py") {
			arguments = append(arguments, write(name, content))
		}
	}
	command := exec.CommandContext(t.Context(), releasetest.Tool(t, "oracle/bin/python"), arguments...)
	var stderr bytes.Buffer
	command.Stderr, command.Env = &stderr, []string{"HOME=" + dir, "TMPDIR=" + dir}
	output, err := command.Output()
	var failures []failure
	if err = cmp.Or(err, json.Unmarshal(output, &failures)); err != nil {
		t.Fatalf("%v\n%s%s", err, output, &stderr)
	}
	return failures
}

// Every program runs on the old release. On the new one, the statements that
// raise are exactly those with a line that we say fails, with the error that we name.
func TestWitnesses(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/witnesses/*.txtar"))(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			header, files := readCase(t, path)
			var name, oldVersion, newVersion string
			must(fmt.Sscan(header, &name, &oldVersion, &newVersion))(t)
			if strings.Contains(header, "slow") {
				releasetest.Full(t)
			}
			before, after := releasetest.Real(t, name, oldVersion), releasetest.Real(t, name, newVersion)
			result := find(t, nil, files, withoutDeclarations(upgradeBetween(t, before, after)))
			wantLabels(t, files, result)

			wantEqual(t, runPrograms(t, before, files["old.json"], files), []failure{})
			raised := runPrograms(t, after, files["new.json"], files)
			fails := slices.DeleteFunc(allUses(result), func(use report.Use) bool { return use.Effect != report.Fails })
			for _, use := range fails {
				if !slices.ContainsFunc(raised, func(f failure) bool { return f.holds(use) && strings.HasSuffix(use.Outcome, "raises "+f.Error) }) {
					t.Errorf("%s:%d is said to fail (%s), but the run gave %v", use.Path, use.Line, use.Outcome, raised)
				}
			}
			for _, f := range raised {
				if !slices.ContainsFunc(fails, f.holds) {
					t.Errorf("missed %+v", f)
				}
			}
		})
	}
}
