package rules

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

func TestEveryRuleIsWhole(t *testing.T) {
	seen := map[report.RuleID]bool{}
	for _, rule := range All() {
		if seen[rule.ID] || !regexp.MustCompile(`^[a-z]+(-[a-z]+)*$`).MatchString(string(rule.ID)) {
			t.Errorf("%q is repeated, or not in kebab case", rule.ID)
		}
		seen[rule.ID] = true
		if !slices.Contains(report.Levels, rule.Level) || !strings.HasSuffix(rule.Explanation, ".") || !strings.HasSuffix(rule.Advice, ".") {
			t.Errorf("%s lacks a level, an explanation or advice", rule.ID)
		}
	}
}

// The fixtures' own tests see to it that what they expect is what happens.
func TestEveryRuleHasAFixtureThatFiresIt(t *testing.T) {
	for _, family := range []struct {
		rules           []Rule
		files, expected string
	}{
		{slices.Concat(contentRules, apiRules), "../release/testdata/rules/*.txtar", `(?m)^ID \S`},
		{listingRules, "../*_test.go", `"[a-z-]+ [a-z -]* ID[ "]`},
	} {
		paths, _ := filepath.Glob(family.files)
		var fixtures []byte
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			fixtures = append(fixtures, data...)
		}
		for _, rule := range family.rules {
			if !regexp.MustCompile(strings.Replace(family.expected, "ID", string(rule.ID), 1)).Match(fixtures) {
				t.Errorf("nothing in %s fires %s", family.files, rule.ID)
			}
		}
	}
}
