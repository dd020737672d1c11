package bind_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
)

func TestImportsAreListedAndResolved(t *testing.T) {
	module := parse(t, `
import a.b, a.b as c
def f():
    from . import d
from ..e.f import g as h
from ... import i
from .j import *
`)
	var got []string
	for _, i := range bind.Imports(module) {
		got = append(got, fmt.Sprintf("%s is %s, from %q or %q", i.Binds(), i.Origin(), i.Absolute("p.q.r", false), i.Absolute("p.q.r", true)))
	}
	want := []string{
		`a is a, from "a.b" or "a.b"`,
		`c is a.b, from "a.b" or "a.b"`,
		`d is .d, from "p.q" or "p.q.r"`,
		`h is ..e.f.g, from "p.e.f" or "p.q.e.f"`,
		`i is ...i, from "" or "p"`,
		`* is .j.*, from "p.q.j" or "p.q.r.j"`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestGuessesIncludeEveryImport(t *testing.T) {
	const source = "import a.b, \\\r\n  c\r\nif x: from ..d import (\n  e,\n  f as g)\nfrom . import h; from i import *\nfrom .import j\n"
	guessed := bind.GuessImports([]byte(source + "print 'old'\n"))
	for _, imported := range bind.Imports(parse(t, source)) {
		if !slices.Contains(guessed, bind.Import{Level: imported.Level, Module: imported.Module, Name: imported.Name}) {
			t.Errorf("%s is not among %v", imported.Origin(), guessed)
		}
	}
}

func TestAllIsKnownOnlyFromLiterals(t *testing.T) {
	computed := bind.All{Computed: true}
	for source, want := range map[string]bind.All{
		"x = 1":        {},
		"__all__ = []": {Names: []string{}},
		"__all__ = ['x']\n__all__: list = ('a',)":                                 {Names: []string{"a"}},
		"__all__ = ['a'] + ['b']\n__all__ += ['c']\n__all__.append('d')":          {Names: []string{"a", "b", "c", "d"}},
		"if x:\n __all__ = ['a']\nelse:\n __all__ = ['b']\n__all__.extend(['c'])": {Names: []string{"a", "b", "c"}},
		"__all__ = ['a', *more]":                                                  computed,
		"__all__ = ['a']\n__all__ += other.__all__\nif x:\n __all__ = ['b']":      computed,
		"from other import __all__\n__all__ += ['a']":                             computed,
	} {
		var got bind.All
		for statement, reach := range bind.Statements(parse(t, source).Body) {
			got.Read(statement, reach)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", source, diff)
		}
	}
}
