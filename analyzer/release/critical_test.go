package release_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// listedLines reads a file of testdata without its comments.
func listedLines(t *testing.T, path string) []string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(lines(text), func(line string) bool { return strings.HasPrefix(line, "#") })
}

// A critical finding stops a pull request, so each one on real upgrades must be
// in the reviewed list, which gives the reason.
func TestCriticalFindingsOfConsecutiveUpgrades(t *testing.T) {
	releasetest.Full(t)
	var got []string
	upgrades := 0
	for _, series := range listedLines(t, "testdata/releases-full.txt") {
		pins := strings.Fields(series)
		for i := 1; i < len(pins); i++ {
			name, oldVersion, _ := strings.Cut(pins[i-1], "==")
			_, newVersion, _ := strings.Cut(pins[i], "==")
			result := run(t, wheeltest.Open(t, releasetest.Real(t, name, oldVersion)), wheeltest.Open(t, releasetest.Real(t, name, newVersion)))
			upgrades++
			for _, finding := range result.Findings {
				if finding.Level == report.Critical {
					got = append(got, fmt.Sprintf("%s %s %s %s: %s %s", name, oldVersion, newVersion, finding.Rule, finding.Symbol, finding.Message))
				}
			}
		}
	}
	t.Logf("%d critical findings in %d upgrades:\n%s", len(got), upgrades, strings.Join(got, "\n"))
	if diff := gocmp.Diff(listedLines(t, "testdata/critical-reviewed.txt"), got); diff != "" {
		t.Errorf("critical findings (-reviewed +got):\n%s", diff)
	}
}
