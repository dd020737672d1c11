package impact_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/witnesstest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// failuresOn runs a case's programs on one release, and returns what raises in each.
func failuresOn(t *testing.T, release, states string, files tree.Map) map[string][]witnesstest.Failure {
	t.Helper()
	programs := maps.Clone(files)
	maps.DeleteFunc(programs, func(name, _ string) bool { return !strings.HasSuffix(name, ".py") })
	failures := map[string][]witnesstest.Failure{}
	for name, outcome := range witnesstest.Run(t, witnesstest.Job{Release: release, Programs: programs, States: states}) {
		if len(outcome.Failures) > 0 {
			failures[name] = outcome.Failures
		}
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
			oldPath, newPath := releasetest.Real(t, name, oldVersion), releasetest.Real(t, name, newVersion)
			result := find(t, nil, files, withoutDeclarations(upgradeBetween(t, oldPath, newPath)))
			wantLabels(t, files, result)

			for program, failures := range failuresOn(t, oldPath, files["old.json"], files) {
				t.Errorf("%s raises on the old release: %+v", program, failures)
			}
			raised, fails := failuresOn(t, newPath, files["new.json"], files), usesByPath(result, report.Fails)
			for program := range files {
				for _, use := range fails[program] {
					confirms := func(failure witnesstest.Failure) bool {
						return failure.Holds(use.Line) && strings.HasSuffix(use.Outcome, "raises "+failure.Error)
					}
					if !slices.ContainsFunc(raised[program], confirms) {
						t.Errorf("%s:%d is said to fail (%s), but the run gave %+v", program, use.Line, use.Outcome, raised[program])
					}
				}
				for _, failure := range raised[program] {
					if !isForeseen(failure, fails[program]) {
						t.Errorf("%s: missed %+v", program, failure)
					}
				}
			}
		})
	}
}
