package syntax

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

func FuzzParse(f *testing.F) {
	for _, src := range validSources(f) {
		f.Add([]byte(src))
	}
	for _, tc := range invalidSources {
		f.Add([]byte(tc.src))
	}
	var parser Parser
	f.Fuzz(func(t *testing.T, src []byte) {
		Encoding(src)
		end := 0
		for h := range Highlights(src) {
			if h.Start < end || h.End <= h.Start || h.End > len(src) {
				t.Fatalf("the highlight %v follows one that ends at %d", h, end)
			}
			end = h.End
		}
		if expr, err := parser.ParseExpr(string(src)); (expr == nil) == (err == nil) {
			t.Fatalf("ParseExpr gave %v and %v", expr, err)
		}
		if got, want := outcome(&Parser{SharesAnnotations: true}, string(src)), outcome(&parser, string(src)); got != want {
			t.Fatalf("with shared annotations, got %s, want %s", got, want)
		}
		module, err := parser.Parse("a.py", src)
		if err == nil {
			checkTree(t, module)
		} else if syntax, ok := errors.AsType[*SyntaxError](err); !ok || syntax.Line < 1 || syntax.Line > len(src)+1 {
			t.Fatalf("got the error %#v", err)
		}
	})
}

// checkTree checks what holds for every tree, and what CPython's has no counterpart for.
func checkTree(t *testing.T, m *Module) {
	t.Helper()
	var walked []Node
	InspectChildren(m, func(node Node) bool {
		walked = append(walked, node)
		span := node.Extent()
		if span.Start.Offset >= span.End.Offset || span.Start != lineAt(m.Source, int(span.Start.Offset)) ||
			span.End != lineAt(m.Source, int(span.End.Offset)) {
			t.Fatalf("%q: a %T has the span %v", m.Source, node, span)
		}
		if name, at := placedName(node); name != "" && !strings.HasPrefix(norm.NFKC.String(m.Source[at.Offset:]), name) {
			t.Fatalf("%q: %s is not at %v", m.Source, name, at)
		}
		return true
	})
	if held := countNodes(reflect.ValueOf(m.Body)); len(walked) != held {
		t.Fatalf("%q: Inspect finds %d nodes of %d", m.Source, len(walked), held)
	}
	checkListed(t, m, walked, slices.Collect(m.Names()))
	checkListed(t, m, walked, slices.Collect(m.Attributes()))
	checkListed(t, m, walked, slices.Collect(m.Strings()))
}

func placedName(node Node) (string, Pos) {
	switch n := node.(type) {
	case *Attribute:
		return n.Attr, n.AttrPos
	case *Keyword:
		return n.Name, n.Start
	case *Alias:
		return n.AsName, n.AsNamePos
	case *FunctionDef:
		return n.Name, n.NamePos
	case *ClassDef:
		return n.Name, n.NamePos
	case *ImportFrom:
		root, _, _ := strings.Cut(n.Module, ".")
		return root, n.ModulePos
	}
	return "", Pos{}
}

func countNodes(v reflect.Value) (count int) {
	switch v.Kind() {
	case reflect.Interface:
		return countNodes(v.Elem())
	case reflect.Pointer:
		if !v.IsNil() {
			return 1 + countNodes(v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			count += countNodes(v.Field(i))
		}
	case reflect.Slice:
		for i := range v.Len() {
			count += countNodes(v.Index(i))
		}
	}
	return count
}

func checkListed[T interface {
	Node
	comparable
}](t *testing.T, m *Module, walked []Node, listed []T) {
	t.Helper()
	balance := map[T]int{}
	for _, node := range listed {
		balance[node]++
	}
	for _, node := range walked {
		if node, ok := node.(T); ok {
			balance[node]--
		}
	}
	for node, extra := range balance {
		if extra != 0 {
			t.Fatalf("%q: %s is listed %d times too often", m.Source, shape(node), extra)
		}
	}
}
