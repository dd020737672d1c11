package syntax

import (
	"os"
	"strings"
	"testing"
)

// validSources are small programs that between them use all of the grammar.
func validSources(tb testing.TB) []string {
	tb.Helper()
	data, err := os.ReadFile("testdata/valid.txt")
	if err != nil {
		tb.Fatal(err)
	}
	return append(strings.Split(strings.ReplaceAll(string(data), "\r\n", "\n"), "----\n"),
		"", "a", "a # b", "a\n  ", "\fa\n \fb\n", "\ufeffa = 'é', b\n", "if a:\r\n  b = '''\r\n\r'''\rc\r\n",
	)
}

// invalidSources gives the line and part of the message of each error.
var invalidSources = []struct {
	src     string
	line    int
	message string
}{
	{"a\nprint 'b'", 2, "expected the end of the line, found a string"},
	{"a = (1,\n2\n", 1, "'(' was never closed"},
	{"a = [1)", 1, `expected "]", found ")"`},
	{"a\n)", 2, "expected an expression"},
	{"a $ b", 1, "invalid character '$'"},
	{"a€", 1, "invalid character U+20AC"},
	{"Ｎone", 1, "cannot stand for None"},
	{"a\n\x00", 2, "null bytes"},
	{"a\n# \xe9\n", 2, "not valid UTF-8"},
	{"a \\ b", 1, "backslash"},
	{"a \\\n", 1, "backslash"},
	{"if a:\nb", 2, "expected an indented block"},
	{"a\n b", 2, "unexpected indentation"},
	{"if a:\n    b\n  c", 3, "unexpected indentation"},
	{"if a:\n\tb\n        c", 3, "tabs and spaces"},
	{"if a:\n    if b:\n\tc", 3, "tabs and spaces"},
	{"@a\n def b(): c", 2, "decorator"},
	{strings.Repeat("(", 201) + strings.Repeat(")", 201), 1, "too many nested parentheses"},
	{staircase("if a:", 100), 101, "too many levels of indentation"},

	{"012", 1, "leading zeros"},
	{"1__0", 1, "invalid number"},
	{"0b12", 1, "invalid number"},
	{"0x", 1, "invalid number"},
	{strings.Repeat("1", 4301), 1, "4300 decimal digits"},
	{"a\n'b\nc'", 2, "unterminated string"},
	{"'''a\n", 1, "unterminated triple-quoted"},
	{`'C:\Users'`, 1, `invalid \U escape`},
	{`'\U00110000'`, 1, `invalid \U escape`},
	{`'\u12'`, 1, `invalid \u escape`},
	{`b'\xg0'`, 1, `invalid \x escape`},
	{`'\N{NO SUCH NAME}'`, 1, `invalid \N escape`},
	{`f'\N{a}'`, 1, `invalid \N escape`},
	{"b'é'", 1, "only contain ASCII"},
	{"'a' b'b'", 1, "cannot mix"},
	{"t'a' f'b'", 1, "cannot mix"},
	{"f'}'", 1, "single '}'"},
	{"f'{}'", 1, "expected an expression"},
	{"f'{a!x}'", 1, "conversion"},
	{"f'{a:{b:{c:{d}}}}'", 1, "nested too deeply"},
	{"f'{lambda: 1}'", 1, "invalid syntax"},

	{"f() = 1", 1, "cannot assign"},
	{"del 1", 1, "cannot delete"},
	{"a, b += 1", 1, "single target"},
	{"(a).b: c", 1, "in parentheses"},
	{"*a = b", 1, "starred expression"},
	{"*a, *b = c", 1, "only one starred"},
	{"(*a or b, c)", 1, "needs parentheses"},
	{"(a.b := 1)", 1, "only a name"},
	{"import a as __debug__", 1, "__debug__"},
	{"f(a=1,\n  a=2)", 2, `duplicate keyword argument "a"`},
	{"f(a=1, b)", 1, "positional argument follows"},
	{"f(a.b=1)", 1, "must be a name"},
	{"f(a for a in b, c)", 1, "invalid syntax"},
	{"def f(a,\n *, a): b", 2, `duplicate parameter "a"`},
	{"lambda a, ａ: b", 1, `duplicate parameter "a"`},
	{"def f(" + numbered("a%d, ", 300) + "a7): b", 1, `duplicate parameter "a7"`},
	{"def f(a=1, b): c", 1, "without a default"},
	{"def f(*, **a): b", 1, "bare '*'"},
	{"def f(*a, /): b", 1, "'/' must come once"},
	{"def f[A, A](): b", 1, "duplicate type parameter"},
	{"type A[B=c, D] = e", 1, "without a default"},
	{"try: a\nb", 2, "'except' or 'finally'"},
	{"try: a\nexcept: b\nexcept c: d", 2, "must be the last"},
	{"try: a\nexcept b: c\nexcept* d: e", 3, "both"},
	{"try: a\nexcept b, c as d: e", 2, "invalid syntax"},

	{"class A:\n return", 2, "outside a function"},
	{"for a in b:\n def f(): break", 2, "must be in a loop"},
	{"def f():\n try: a\n except* b: return", 3, "except*"},
	{"class A: yield", 1, "must be in a function"},
	{"def f(): [(yield) for a in b]", 1, "must be in a function"},
	{"def f(): await a", 1, "async function"},
	{"def f():\n async with a: b", 2, "async function"},
	{"async def f(): yield from a", 1, "async function"},
	{"async def f():\n yield\n return 1", 3, "async generator"},
	{"[a := 1 for a in b]", 1, "loops over"},
	{"[a for a in (b := c)]", 1, "loops over"},
	{"a: (b := c)", 1, "annotation"},
	{"a = 1\nglobal a", 2, "before it is declared"},
	{"def f():\n nonlocal a", 2, "no binding"},
	{"def f(): from a import *", 1, "module level"},
	{"try: lazy import a\nfinally: b", 1, "lazy import"},
	{"a\nfrom __future__ import annotations", 2, "beginning of the file"},
	{"from __future__ import braces", 1, "not defined"},

	{"match a:\n case b: c\n case 1: d", 2, "unreachable"},
	{"match a:\n case [b, b]: c", 2, "twice"},
	{"match a:\n case [b] | [c]: d", 2, "different names"},
	{"match a:\n case [*b, *c]: d", 2, "only one starred"},
	{"match a:\n case {1: b, 1.0: c}: d", 2, "duplicate key"},
	{"match a:\n case {-0: b, 0j: c}: d", 2, "duplicate key"},
	{"match a:\n case A(b, _=c): d", 2, "invalid syntax"},
	{"match a:\n case A(b=1, b=2): c", 2, "duplicate attribute"},
	{"match a:\n case 1+2: b", 2, "complex"},
	{"match a:\n case f'b': c", 2, "f-string"},
}
