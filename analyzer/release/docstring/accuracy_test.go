package docstring_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/wheeltest"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
)

// rows returns the words of each line of a file, without comments.
func rows(t *testing.T, path string) (words [][]string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if line, _, _ = strings.Cut(line, "#"); strings.TrimSpace(line) != "" {
			words = append(words, strings.Fields(line))
		}
	}
	return words
}

// A finding that comes or goes must be read and labelled, so the share stays true.
func TestShareOfFindingsThatAreRight(t *testing.T) {
	releasetest.Full(t)
	open := func(pin string) *wheel.Release {
		name, version, _ := strings.Cut(pin, "==")
		return wheeltest.Open(t, releasetest.Real(t, name, version))
	}
	found := map[string]bool{}
	for _, pins := range rows(t, "testdata/releases-full.txt") {
		result, err := release.Compare(t.Context(), open(pins[0]), open(pins[1]))
		if err != nil {
			t.Fatal(err)
		}
		for _, finding := range result.Findings {
			if finding.Change != nil && finding.Change.Stated {
				found[fmt.Sprint(result.Package, " ", finding.Rule, " ", finding.Symbol)] = true
			}
		}
	}
	var labelled []string
	right := 0
	for _, row := range rows(t, "testdata/labels.txt") {
		labelled = append(labelled, strings.Join(row[1:], " "))
		if row[0] == "right" {
			right++
		}
	}
	slices.Sort(labelled)
	if diff := cmp.Diff(labelled, slices.Sorted(maps.Keys(found))); diff != "" {
		t.Errorf("findings (-labelled +found):\n%s", diff)
	}
	t.Logf("%d of %d are right", right, len(labelled))
	if 10*right < 9*len(labelled) {
		t.Error("fewer than 9 in 10 are right")
	}
}
