package main

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/templates"
)

func TestRulesPageIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(templates.RulesMarkdown(rules.All()), string(page)); diff != "" {
		t.Errorf("run `go run ./cmd/wheelwatch rules --format markdown > docs/rules.md`:\n%s", diff)
	}
}
