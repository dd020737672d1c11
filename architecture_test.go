package wheelwatch_test

import (
	"os"
	"strings"
	"testing"
)

func TestArchitectureNamesEveryPackage(t *testing.T) {
	page, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range goList(t, "./...") {
		if name, isBelowRoot := strings.CutPrefix(row[0], "./"); isBelowRoot && !strings.Contains(string(page), "`"+name+"`") {
			t.Errorf("docs/architecture.md does not name %s", name)
		}
	}
}
