package syntax

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func mustParse(tb testing.TB, src string) *Module {
	tb.Helper()
	module, err := Parse("a.py", []byte(src))
	if err != nil {
		tb.Fatalf("%.200q: %v", src, err)
	}
	return module
}

// numbered repeats a format with the numbers from 0.
func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// staircase nests a block's header inside itself.
func staircase(header string, count int) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.Repeat(" ", i) + header + "\n")
	}
	return text.String() + strings.Repeat(" ", count) + "pass\n"
}

func TestValidSources(t *testing.T) {
	var reused Parser
	for _, src := range validSources(t) {
		module := mustParse(t, src)
		checkTree(t, module)
		if _, err := reused.Parse("a.py", []byte("def f(a, b=[c(d=f'{e:{(")); err == nil {
			t.Fatal("half a file parsed")
		}
		if again, err := reused.Parse("a.py", []byte(src)); err != nil || dump(again) != dump(module) {
			t.Errorf("%q: a reused parser gives another tree, or %v", src, err)
		}
	}
}

func TestInvalidSources(t *testing.T) {
	for _, tc := range invalidSources {
		_, err := Parse("dir/a.py", []byte(tc.src))
		where := fmt.Sprintf("dir/a.py:%d: ", tc.line)
		if err == nil || !strings.HasPrefix(err.Error(), where) || !strings.Contains(err.Error(), tc.message) || errors.Is(err, ErrLimit) {
			t.Errorf("%.80q: got %v, want %s…%s…", tc.src, err, where, tc.message)
		}
	}
}

func TestShapes(t *testing.T) {
	for src, want := range map[string]string{
		"a - b - c":       "(BinOp (BinOp (Name 'a' 0) 1 (Name 'b' 0)) 1 (Name 'c' 0))",
		"-a ** b":         "(UnaryOp 18 (BinOp (Name 'a' 0) 6 (Name 'b' 0)))",
		"a or b and c":    "(BoolOp 14 [(Name 'a' 0) (BoolOp 13 [(Name 'b' 0) (Name 'c' 0)])])",
		"a.b(c, d=None)":  "(Call (Attribute (Name 'a' 0) 'b' 0) [(Name 'c' 0)] [(Keyword 'd' (Constant 0))])",
		"  A[\n'B', 1]\n": "(Subscript (Name 'A' 0) (Tuple [(Str 'B') (Num 0)] 0) 0)",
		`'\x41' "\N{LF}"`: "(Str 'A\n')",
		"f'a{b=}{{'":      "(JoinedStr 0 [(Str 'ab=') (FormattedValue (Name 'b' 0) 114 -) (Str '{')])",
		"{**a}":           "(Dict [-] [(Name 'a' 0)])",
		"lambda a, /, *b": "",
		"a) + (b":         "",
		"a)":              "",
		"":                "",
		"ﬁ":               "(Name 'fi' 0)",
	} {
		got := ""
		if expr, err := ParseExpr(src); err == nil {
			got = shape(expr)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", src, got, want)
		}
	}
}

func TestComments(t *testing.T) {
	module := mustParse(t, "# a\r\nb = '# no' # c\r\nwith (d # e\r\n) as f: g = f'''{h # i\n}# no'''")
	var got []string
	for _, comment := range module.Comments {
		got = append(got, fmt.Sprint(comment.Start.Line, comment.Text))
	}
	if diff := cmp.Diff([]string{"1# a", "2# c", "3# e", "4# i"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestColumnsCountCharacters(t *testing.T) {
	module := mustParse(t, "\ufeff'doc'\r\n('é', a\r\n  .b, 'é'.c)")
	var got []string
	for attribute := range module.Attributes() {
		got = append(got, fmt.Sprintf("%s %d:%d", attribute.Attr, attribute.AttrPos.Line, module.Column(attribute.AttrPos)))
	}
	if want := []string{"b 3:4", "c 3:11"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if doc := Docstring(module.Body); doc == nil || doc.Value() != "doc" || Docstring(module.Body[1:]) != nil {
		t.Errorf("got the docstring %v", doc)
	}
}

func TestEncodings(t *testing.T) {
	for _, tc := range []struct{ src, encoding, value string }{
		{"# coding=utf-8\n'é'", "", "é"},
		{"\ufeff# coding: UTF_8\n'é'", "", "é"},
		{"# coding: ascii\n'e'", "", "e"},
		{"'é'\n# coding: latin-1\n", "", "é"},
		{"\n\n# coding: latin-1\n'é'", "", "é"},
		{"# -*- coding: Latin-1 -*-\r\n'\xe9\x80'", "latin-1", "é\u0080"},
		{"#!/bin/python\r\n# vim: fileencoding=cp1252\n'\x80'", "cp1252", "€"},
		{"# coding: iso-8859-15\n'\xa4'", "iso-8859-15", "€"},
		{"# coding: koi8_r\n'\xc1'", "koi8-r", "а"},
		{"# coding: shift_jis\n'\x83\x5c'", "shift-jis", "ソ"},
		{"# coding: utf-7\n# +AAo-import os\n", "utf-7", ""},
		{"\r# coding: unicode_escape\r", "unicode-escape", ""},
		{"# coding: cp1252\n'\x81'", "cp1252", ""},
		{"\ufeff# coding: latin-1\n", "latin-1", ""},
		{"# coding: ascii\n'é'", "", ""},
		{"'\xe9'", "unknown", ""},
	} {
		if got := Encoding([]byte(tc.src)); got != tc.encoding {
			t.Errorf("%q: got the encoding %q, want %q", tc.src, got, tc.encoding)
		}
		module, err := Parse("a.py", []byte(tc.src))
		switch {
		case tc.value == "":
			if !errors.Is(err, ErrEncoding) {
				t.Errorf("%q: got %v, want ErrEncoding", tc.src, err)
			}
		case err != nil:
			t.Errorf("%q: %v", tc.src, err)
		case Docstring(module.Body).Value() != tc.value || module.Encoding != tc.encoding:
			t.Errorf("%q: got %q in %q", tc.src, Docstring(module.Body).Value(), module.Encoding)
		}
	}
}
