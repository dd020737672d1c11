package hunks_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
	"github.com/wheelwatch/wheelwatch/templates/internal/hunks"
)

// sides reads both texts from a diff with "+", "-" or " " before each line.
func sides(diff string) (oldText, newText []byte) {
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			oldText = append(oldText, line[1:]...)
		}
		if line[0] != '-' {
			newText = append(newText, line[1:]...)
		}
	}
	return oldText, newText
}

func TestCause(t *testing.T) {
	oldText, newText := sides(` class Disk:
     def __init__(self,
                  size=None,
-                 zone=None,
                  kind=None):
+        """size is now needed."""
+        raise TypeError("Missing required property 'size_gb'")
+        raise TypeError("Missing required property 'size'")
+    @deprecated("use tier")
     def kind(self): ...
 class Other:
     name = 1
     mode = 2
-    lastName = 3
 class Third:
+    mode = 4
`)
	added := func(text string) []hunks.Evidence { return []hunks.Evidence{{Side: hunks.New, Text: text}} }
	for name, tc := range map[string]struct {
		clue hunks.Clue
		want hunks.Line
	}{
		"evidence with the whole name":   {hunks.Clue{Origin: [2]int{3, 3}, Name: "size", Evidence: added("Missing required")}, hunks.Line{Side: hunks.New, Number: 7}},
		"evidence in a decorator":        {hunks.Clue{Origin: [2]int{5, 4}, Name: "kind", Evidence: added("deprecated")}, hunks.Line{Side: hunks.New, Number: 9}},
		"an origin that changed":         {hunks.Clue{Origin: [2]int{4, 0}, Name: "zone"}, hunks.Line{Side: hunks.Old, Number: 4}},
		"the name, however it is cased":  {hunks.Clue{Origin: [2]int{8, 11}, Name: "last_name"}, hunks.Line{Side: hunks.Old, Number: 10}},
		"not another class's":            {hunks.Clue{Origin: [2]int{9, 12}, Name: "mode"}, hunks.Line{Side: hunks.New, Number: 12}},
		"unless the file is all its own": {hunks.Clue{Origin: [2]int{9, 12}, Name: "mode", OwnsFile: true}, hunks.Line{Side: hunks.New, Number: 14}},
		"a name without an origin":       {hunks.Clue{Name: "mode"}, hunks.Line{Side: hunks.New, Number: 14}},
		"nothing to go by":               {hunks.Clue{Name: "absent"}, hunks.Line{Side: hunks.New}},
	} {
		if got := hunks.Compare("a.py", oldText, newText).Cause(tc.clue); got != tc.want {
			t.Errorf("%s: got %+v, want %+v", name, got, tc.want)
		}
	}
}

// Every line of either side can be drawn, once, with its own text and number.
func TestAnyLineIsInAPartOrAmongTheUnchanged(t *testing.T) {
	rowPattern := regexp.MustCompile(`<tr[^>]*><td>(?:<a id="fL(\d+)"[^>]*>\d+</a>)?<td>(?:<a id="fR(\d+)"[^>]*>\d+</a>)?<td>(\w*)`)
	propertytest.Check(t, func(t *rapid.T) {
		var text strings.Builder
		for i, op := range rapid.SliceOfN(rapid.SampledFrom([]byte("          +-")), 1, 60).Draw(t, "ops") {
			fmt.Fprintf(&text, "%cline%d\n", op, i)
		}
		oldText, newText := sides(text.String())
		diff := hunks.Compare("a.txt", oldText, newText)
		lines := [2][]string{strings.Fields(string(oldText)), strings.Fields(string(newText))}
		side := rapid.SampledFrom([]hunks.Side{hunks.Old, hunks.New}).Draw(t, "side")
		number := rapid.IntRange(1, len(lines[side])+1).Draw(t, "number")

		unchanged, _ := diff.Unchanged("f", []hunks.Line{{Side: side, Number: number}})
		drawn := map[hunks.Line]int{}
		for _, row := range rowPattern.FindAllStringSubmatch(string(unchanged)+draw("a.txt", string(oldText), string(newText)), -1) {
			for of, digits := range row[1:3] {
				if n, err := strconv.Atoi(digits); err == nil {
					line := hunks.Line{Side: hunks.Side(of), Number: n}
					if drawn[line]++; drawn[line] > 1 || lines[of][n-1] != row[3] {
						t.Fatalf("%+v is drawn as %q, for time %d", line, row[3], drawn[line])
					}
				}
			}
		}
		if exists := number <= len(lines[side]); exists != (drawn[hunks.Line{Side: side, Number: number}] == 1) {
			t.Fatalf("line %d of %d: drawn are %v", number, len(lines[side]), drawn)
		}
	})
}
