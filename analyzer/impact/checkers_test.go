package impact_test

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/witnesstest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// typeCheckers check the current folder against the release that is unpacked in $SDK.
var typeCheckers = map[string]string{
	"ty":      `"$TOOLS/bin/ty" check --python "$TOOLS" --extra-search-path "$SDK" --output-format concise`,
	"pyrefly": `"$TOOLS/bin/pyrefly" check . --python-interpreter-path "$TOOLS/bin/python" --search-path "$SDK" --preset default --output-format min-text`,
}

// diagnosticLine matches ty's "a.py:4:1: error[…] …" and pyrefly's "ERROR a.py:4:1-7: …".
var diagnosticLine = regexp.MustCompile(`(?m)^(?: *[A-Z]+ )?(\w+\.py):(\d+):.*`)

// diagnostic is one line of a type checker's output.
type diagnostic struct {
	path, text string
	line       int
}

// This gives the type checkers' figures in the README. Python says which statements
// an upgrade breaks. A checker finds one if it says anything there, even a warning,
// that it did not say on the old release.
func TestBrokenExamplesBesideTypeCheckers(t *testing.T) {
	releasetest.Full(t)
	broken, found := 0, map[string]int{}
	for _, pair := range majors {
		t.Run(pair.name, func(t *testing.T) {
			oldPath, newPath := releasetest.Real(t, "pulumi-"+pair.name, pair.old), releasetest.Real(t, "pulumi-"+pair.name, pair.new)
			examples, failures := brokenExamples(t, oldPath, newPath)
			if len(examples) == 0 {
				return
			}
			fails := usesByPath(find(t, nil, tree.Map(examples), upgradeBetween(t, oldPath, newPath)), report.Fails)
			diagnostics := newDiagnostics(t, examples, oldPath, newPath)
			for name := range examples {
				for _, failure := range failures[name] {
					broken++
					if isForeseen(failure, fails[name]) {
						found["wheelwatch"]++
					}
					isInStatement := func(d diagnostic) bool { return d.path == name && failure.Holds(d.line) }
					for checker := range typeCheckers {
						if slices.ContainsFunc(diagnostics[checker], isInStatement) {
							found[checker]++
						} else {
							t.Logf("%s misses %s: %+v", checker, name, failure)
						}
					}
				}
			}
		})
	}
	t.Logf("of %d statements that the next major breaks, each tool finds: %v", broken, found)
	for checker := range typeCheckers {
		if broken > 0 && found[checker] == 0 {
			t.Errorf("%s finds nothing, so it was not run or read properly", checker)
		}
		if found[checker] > found["wheelwatch"] {
			t.Errorf("%s finds more than wheelwatch", checker)
		}
	}
}

// brokenExamples returns the sampled examples that the upgrade breaks, and the statements that raise in each.
func brokenExamples(t *testing.T, oldPath, newPath string) (map[string]string, map[string][]witnesstest.Failure) {
	examples := witnesstest.Sample(witnesstest.Examples(t, oldPath), examplesPerProvider)
	onNew := failuresOn(t, newPath, "", examples)
	maps.DeleteFunc(examples, func(name, _ string) bool { return len(onNew[name]) == 0 })
	onOld := failuresOn(t, oldPath, "", examples)
	failures := map[string][]witnesstest.Failure{}
	for name := range examples {
		failures[name] = newlyRaised(onOld[name], onNew[name])
	}
	maps.DeleteFunc(examples, func(name, _ string) bool { return len(failures[name]) == 0 })
	return examples, failures
}

// newDiagnostics returns, for each checker, what it says on the new release and not on the old.
func newDiagnostics(t *testing.T, programs map[string]string, oldPath, newPath string) map[string][]diagnostic {
	dir := t.TempDir()
	for name, source := range programs {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	oldSDK, newSDK := wheeltest.Install(t, wheeltest.Open(t, oldPath)), wheeltest.Install(t, wheeltest.Open(t, newPath))
	diagnostics := map[string][]diagnostic{}
	for checker, script := range typeCheckers {
		onOld := typeCheck(t, script, dir, oldSDK)
		diagnostics[checker] = slices.DeleteFunc(typeCheck(t, script, dir, newSDK), func(d diagnostic) bool { return slices.Contains(onOld, d) })
	}
	return diagnostics
}

func typeCheck(t *testing.T, script, dir, sdk string) []diagnostic {
	command := exec.CommandContext(t.Context(), "sh", "-c", script)
	command.Dir, command.Env = dir, []string{"TOOLS=" + releasetest.Tool(t, "type-checkers"), "SDK=" + sdk}
	output, err := command.CombinedOutput()
	exit, hasExited := errors.AsType[*exec.ExitError](err)
	foundErrors := hasExited && exit.ExitCode() == 1
	if err != nil && !foundErrors {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	var diagnostics []diagnostic
	for _, match := range diagnosticLine.FindAllStringSubmatch(string(output), -1) {
		diagnostics = append(diagnostics, diagnostic{path: match[1], text: match[0], line: must(strconv.Atoi(match[2]))(t)})
	}
	return diagnostics
}
