package impact_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// inputWriter writes inputs that a release accepts, in any of the ways that Pulumi allows.
type inputWriter struct {
	r   *rapid.T
	api *sdk.API
	// names counts the keys and keywords so far. The one with the number misspelt gets a typo.
	names, misspelt int
}

const typoMark = "_typo"

// fields writes the required fields and some others, as keywords or as a dict's items.
func (w *inputWriter) fields(params sdk.Fields, asKeys bool, depth int) string {
	var written []string
	write := func(field sdk.Field, suffix string) {
		name := field.Name
		if asKeys && field.Wire != "" && rapid.Bool().Draw(w.r, "camelCase") {
			name = field.Wire
		}
		format := map[bool]string{true: "%q: %s", false: "%s=%s"}[asKeys]
		v := "1"
		if suffix == "" {
			v = w.value(field.Type, depth+1)
		}
		written = append(written, fmt.Sprintf(format, name+suffix, v))
	}
	for _, field := range params {
		if field.Type.Kind == sdk.Union || (!field.Required && (depth > 3 || rapid.Bool().Draw(w.r, "left out"))) {
			continue
		}
		write(field, "")
		if w.names++; w.names == w.misspelt {
			write(field, typoMark)
		}
	}
	return strings.Join(written, ", ")
}

func (w *inputWriter) value(t *sdk.Type, depth int) string {
	switch class := w.api.ClassOf(t); {
	case t.Kind == sdk.List:
		return "[" + w.value(t.Elem, depth) + "]"
	case t.Kind == sdk.Map:
		return "{'any key': " + w.value(t.Elem, depth) + "}"
	case class == nil:
		return "'1'"
	case rapid.Bool().Draw(w.r, "as a dict"):
		return "{" + w.fields(class.Init.Params, true, depth) + "}"
	default:
		return "demo." + class.Ref.Name + "(" + w.fields(class.Init.Params, false, depth) + ")"
	}
}

// Judged on its own release, a right call has no use, and a call with one wrong name has just that one.
func TestOnlyTheWrongNameIsRejected(t *testing.T) {
	api := sampleUpgrade(t).New
	routes := []string{
		"demo.%s('a', %s)",
		"demo.%s('a', **dict(%s))",
		"demo.%[1]s('a', demo.%[1]sArgs(%s))",
		"def make(kind, **inputs):\n  return kind('a', **inputs)\nmake(demo.%s, %s)",
		"class Mine(demo.%s):\n  def __init__(self):\n    super().__init__('a', %s)",
	}
	propertytest.Check(t, func(r *rapid.T) {
		name := rapid.SampledFrom([]string{"Queue", "Topic", "Vault", "Novel"}).Draw(r, "resource")
		resource, _ := api.Lookup("pulumi_demo", name)
		w := &inputWriter{r: r, api: api, misspelt: rapid.IntRange(0, 8).Draw(r, "misspelt")}
		inputs := w.fields(resource.Class.Init.Params[2:], false, 0) // after resource_name and opts
		code := importDemo + fmt.Sprintf(rapid.SampledFrom(routes).Draw(r, "route"), name, inputs) + "\n"

		uses := allUses(find(t, nil, tree.Map{"a.py": code}, impact.Upgrade{Old: api, New: api}))
		if len(uses) != strings.Count(code, typoMark) {
			r.Fatalf("got %v for\n%s", uses, code)
		}
		for _, use := range uses {
			if text := code[use.Bytes.Start:use.Bytes.End]; !strings.Contains(text, typoMark) {
				r.Fatalf("%s is rejected in\n%s", text, code)
			}
		}
	})
}
