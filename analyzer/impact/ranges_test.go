package impact_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/propertytest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// markedLine has each of its uses between ‹ and ›, and @ where any text may go.
type markedLine struct {
	text   string
	syntax report.Syntax
}

var (
	markedPython = []markedLine{
		{`demo.Queue("@", ‹legacy›="@")`, report.KeywordSyntax},
		{`demo.Queue("@", ‹legacy› = 1); demo.Queue("@", ‹legacy›=2)`, report.KeywordSyntax},
		{"demo.Queue(\n\t'''@\n@''',  # @\n\t‹legacy›=1,\n)", report.KeywordSyntax},
		{`demo.Queue("@", rules=[{"name": "@", ‹'maxAge'›: 1}])`, report.KeySyntax},
		{`print("@", demo.Queue("@"). ‹legacy›)`, report.AttributeSyntax},
		{`print(f"@{demo.Queue('@').‹legacy›}")`, report.AttributeSyntax},
		{`"@"; from pulumi_demo import Queue, ‹Relic› as _`, report.ImportSyntax},
		{`"@"; from pulumi_demo import *; ‹Relic›("@")`, report.NameSyntax},
		{"x = \"@\", ‹demo.Vault(\n  \"@\",\n)›", report.CallSyntax},
		{`"@"; demo.get_queue(‹"@"›)`, report.ValueSyntax},
		{"# @", ""}, {"", ""}, {"x = '@' \\\n  '@'", ""},
	}
	markedYAML = []markedLine{
		{"  ‹demo:skipChecks›: true  # @", report.KeySyntax},
		{`  ‹"demo:config:skipChecks"› : "@"`, report.KeySyntax},
		{`  &key !!str ‹'demo:skipChecks'›: "@"`, report.KeySyntax},
		{`  ‹"demo:skip\x43hecks"›: 1`, report.KeySyntax},
		{`  <<: {app:name: "@", ‹demo:skipChecks›: 1}`, report.KeySyntax},
		{"  # @", ""}, {"", ""}, {"  app:text: |\n    x@\n    x@", ""},
	}
)

// fileFormat is a way to store a file. Its alphabet holds characters that it can.
type fileFormat struct {
	header, alphabet string
	encoding         encoding.Encoding
}

var (
	pythonFormats = []fileFormat{
		{"", "aé日😀", unicode.UTF8}, {"\uFEFF", "aé日😀", unicode.UTF8},
		{"# coding: latin-1\n", "aéÿ", charmap.ISO8859_1}, {"# -*- coding: shift_jis -*-\n", "a日表ｱ", japanese.ShiftJIS},
	}
	yamlFormats = []fileFormat{
		{"", "aé日😀", unicode.UTF8}, {"\uFEFF", "aé日😀", unicode.UTF8},
		{"\uFEFF", "aé日😀", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
		{"\uFEFF", "aé日😀", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	}
)

// drawFile returns a file as stored, and describes the range of each use in it.
func drawFile(r *rapid.T, firstLine string, lines []markedLine, formats []fileFormat) (stored string, ranges []string) {
	format := rapid.SampledFrom(formats).Draw(r, "format")
	lineEnd := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(r, "line end")
	filler := rapid.StringOfN(rapid.RuneFrom([]rune(format.alphabet)), 0, 4, -1)
	text := format.header + firstLine
	// position describes the end of the text so far.
	position := func() string {
		stored = must(format.encoding.NewEncoder().String(strings.ReplaceAll(text, "\n", lineEnd)))(r)
		column := utf8.RuneCountInString(text[strings.LastIndexByte(text, '\n')+1:]) + 1
		return fmt.Sprintf("%d:%d, byte %d", strings.Count(text, "\n")+1, column, len(stored))
	}
	for _, line := range rapid.SliceOfN(rapid.SampledFrom(lines), 1, 6).Draw(r, "lines") {
		for _, char := range line.text + "\n" {
			switch char {
			case '@':
				text += filler.Draw(r, "text")
			case '‹':
				ranges = append(ranges, fmt.Sprintf("%s from %s", line.syntax, position()))
			case '›':
				ranges[len(ranges)-1] += " to " + position()
			default:
				text += string(char)
			}
		}
	}
	position()
	return stored, ranges
}

func TestARangeHoldsTheStoredBytesOfItsName(t *testing.T) {
	upgrade := sampleUpgrade(t)
	propertytest.Check(t, func(r *rapid.T) {
		python, wantInPython := drawFile(r, importDemo, markedPython, pythonFormats)
		stack, wantInStack := drawFile(r, "config:\n", markedYAML, yamlFormats)
		result := find(t, nil, tree.Map{"a.py": python, "Pulumi.dev.yaml": stack}, upgrade)

		uses := slices.Concat(result.Uses...)
		slices.SortFunc(uses, func(a, b report.Use) int { return a.Bytes.Start - b.Bytes.Start })
		got := map[string][]string{}
		for _, use := range uses {
			got[use.Path] = append(got[use.Path], fmt.Sprintf("%s from %d:%d, byte %d to %d:%d, byte %d",
				use.Syntax, use.Line, use.Column, use.Bytes.Start, use.EndLine, use.EndColumn, use.Bytes.End))
		}
		for path, want := range map[string][]string{"a.py": wantInPython, "Pulumi.dev.yaml": wantInStack} {
			if !slices.Equal(got[path], want) {
				r.Fatalf("%s:\ngot  %q\nwant %q\nproblems: %v", path, got[path], want, result.Problems)
			}
		}
	})
}

func TestAUseKnowsEveryCallThatItReaches(t *testing.T) {
	files := tree.Map{
		"shape.py": "SHAPE = {'legacy': 'x'}\n",
		"a.py":     "\uFEFF" + importDemo + "from shape import SHAPE\r\ndemo.Queue('é', **SHAPE)\r\ndemo.Topic('b', **SHAPE)\r\n",
	}
	uses := slices.Concat(find(t, nil, files, sampleUpgrade(t)).Uses...)
	if len(uses) != 1 {
		t.Fatalf("got %v, want one use", uses)
	}
	var got []string
	for _, call := range uses[0].Calls {
		got = append(got, fmt.Sprintf("%s:%d %s %t", call.Path, call.Line, files[call.Path][call.Bytes.Start:call.Bytes.End], call.Affected))
	}
	wantEqual(t, got, []string{"a.py:3 demo.Queue('é', **SHAPE) true", "a.py:4 demo.Topic('b', **SHAPE) false"})
}
