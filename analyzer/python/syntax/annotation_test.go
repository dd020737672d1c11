package syntax

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
)

// outcome spells all of a parse but its positions: the tree and its comments, or the error.
func outcome(parser *Parser, src string) string {
	module, err := parser.Parse("a.py", []byte(src))
	if err != nil {
		return err.Error()
	}
	var text strings.Builder
	for _, statement := range module.Body {
		fmt.Fprintln(&text, shape(statement), statement.Extent())
	}
	fmt.Fprint(&text, module.Comments, parser.tokensLeft)
	return text.String()
}

func TestARepeatedAnnotationIsOneNode(t *testing.T) {
	module, err := (&Parser{SharesAnnotations: true}).Parse("a.py", []byte("a: Optional[x.Y] = 1\nb: Optional[x.Y] = 1\n"))
	if err != nil {
		t.Fatal(err)
	}
	if module.Body[0].(*AnnAssign).Annotation != module.Body[1].(*AnnAssign).Annotation {
		t.Error("the annotation was parsed twice")
	}
}

func TestSharingAnnotationsChangesNoOutcome(t *testing.T) {
	annotations := []string{
		"A", "A[B]", "A[B] | None", "A[B]\n | None", "A[B] \\\n | None", "a.b[c, 'd']", "A[B] # why", "A[ # why\n B]", "A['''b\nc''']",
		"A[f()]", "A[(x := 1)]", "A[await b]", "A[", "A[B]]", "A[b] if c else d", "'A'", "Ａ[b]", "A[b:c]", "A[...]",
	}
	places := []string{"x: %s\n", "x: %s = 1\n", "def f(x: %s\n): pass\n", "def f(x: %s = 1\n): pass\n", "def f() -> %s: pass\n", "async def f():\n  x: %s\n", "x: %s"}
	sharing := &Parser{SharesAnnotations: true}
	propertytest.Check(t, func(t *rapid.T) {
		// Few annotations, so that they repeat.
		chosen := rapid.SliceOfN(rapid.SampledFrom(annotations), 1, 2).Draw(t, "annotations")
		var src string
		for _, place := range rapid.SliceOfN(rapid.SampledFrom(places), 2, 6).Draw(t, "places") {
			src += fmt.Sprintf(place, rapid.SampledFrom(chosen).Draw(t, "annotation"))
		}
		if got, want := outcome(sharing, src), outcome(new(Parser), src); got != want {
			t.Fatalf("%s\ngot  %s\nwant %s", src, got, want)
		}
	})
	// The rest of the line is the same, and only the open bracket lets the second go on.
	for _, src := range slices.Concat(validSources(t), []string{"x: A[B]\ndef f(x: A[B]\n | None): pass\n"}) {
		if got, want := outcome(sharing, src), outcome(new(Parser), src); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", src, got, want)
		}
	}
}
