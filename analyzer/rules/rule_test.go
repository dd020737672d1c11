package rules

import (
	"os/exec"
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

func TestNoFactsGiveNoFinding(t *testing.T) {
	if findings := Run(Facts{Package: "pulumi-demo"}); len(findings) > 0 {
		t.Errorf("got %v", findings)
	}
}

// The templates import this package, and must not reach an archive, an index or the network through it.
func TestRulesCanReadNothing(t *testing.T) {
	output, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for imported := range strings.FieldsSeq(string(output)) {
		if imported == "net/http" || regexp.MustCompile(`/analyzer/(release|upgrade|impact|tree)\b`).MatchString(imported) {
			t.Errorf("package rules depends on %s", imported)
		}
	}
}
