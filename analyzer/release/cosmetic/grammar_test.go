package cosmetic_test

import (
	"os"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	sorter "github.com/wheelwatch/wheelwatch/analyzer/release/cosmetic"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
)

// TestWholeGrammar puts a space before, and then alters, each name and number of
// programs that use every kind of node. The first is never code, the second always.
func TestWholeGrammar(t *testing.T) {
	programs, err := os.ReadFile("../../python/syntax/testdata/valid.txt")
	if err != nil {
		t.Fatal(err)
	}
	judged := 0
	for source := range strings.SplitSeq(strings.ReplaceAll(string(programs), "\r\n", "\n"), "----\n") {
		old := sideOf(source)
		for token := range syntax.Highlights([]byte(source)) {
			if token.Kind != syntax.HighlightName && token.Kind != syntax.HighlightNumber {
				continue
			}
			before, after := source[:token.Start], source[token.End:]
			edits := map[string]bool{before + source[token.Start:token.End] + "1" + after: true}
			if line := before[strings.LastIndexByte(before, '\n')+1:]; strings.TrimSpace(line) != "" {
				edits[before+" "+source[token.Start:]] = false
			}
			for edited, isCode := range edits {
				if newSide := sideOf(edited); newSide.Tree != nil {
					judged++
					if got := sorter.Classify(old, newSide).Category(nil, nil); (got == code) != isCode {
						t.Errorf("got %s from\n%s\nto\n%s", got, source, edited)
					}
				}
			}
		}
	}
	if judged < 500 {
		t.Errorf("only %d edits parsed", judged)
	}
}

func sideOf(source string) sorter.Side {
	tree, _ := syntax.Parse("a.py", []byte(source)) // the caller looks at Tree
	return sorter.Side{File: &wheel.File{Path: "a.py"}, Tree: tree}
}
