package syntax

import (
	"slices"
	"strings"
	"testing"
)

func TestRangesInTheFileAsStored(t *testing.T) {
	const program = "import a . \\\n b as c\nx = f('TEXT', size=1).name\ny = {'TEXT': 1, 'key': z}\n"
	for name, file := range map[string]struct{ header, text, lineEnd string }{
		"plain":     {"", "é", "\n"},
		"CRLF":      {"", "é", "\r\n"},
		"CR":        {"", "é", "\r"},
		"BOM":       {"\ufeff", "é", "\n"},
		"BOM, CRLF": {"\ufeff# note\n", "é", "\r\n"},
		"Latin-1":   {"# coding: latin-1\n", "\xe9\xe8", "\r\n"},
		"Shift JIS": {"# coding: shift_jis\n", "\x95\x5c\xb1\x93\xfa", "\r\n"}, // the first ends in a backslash's byte
		"GB 18030":  {"# coding: gb18030\n", "\x81\x30\x81\x30\xd6\xd0", "\n"},
	} {
		t.Run(name, func(t *testing.T) {
			stored := strings.NewReplacer("TEXT", file.text, "\n", file.lineEnd).Replace(file.header + program)
			module, err := Parse("a.py", []byte(stored))
			if err != nil {
				t.Fatal(err)
			}
			var spans []Span
			Inspect(module, func(node Node) bool {
				switch n := node.(type) {
				case *Alias:
					spans = append(append(spans, module.DottedSpans(n.Start, n.Name)...), module.NameSpan(n.AsNamePos))
				case *Keyword:
					spans = append(spans, module.NameSpan(n.Start))
				case *Attribute:
					spans = append(spans, module.NameSpan(n.AttrPos))
				case *Str:
					spans = append(spans, n.Span)
				}
				return true
			})
			var got []string
			for _, span := range spans {
				got = append(got, stored[module.StoredOffset(span.Start):module.StoredOffset(span.End)])
			}
			quoted := "'" + file.text + "'"
			if want := []string{"a", "b", "c", "name", quoted, "size", quoted, "'key'"}; !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
			if spans[1].Start.Line != spans[0].Start.Line+1 {
				t.Errorf("b is on line %d, and a on line %d", spans[1].Start.Line, spans[0].Start.Line)
			}
			if end := module.StoredOffset(Pos{Offset: int32(len(module.Source))}); end != len(stored) {
				t.Errorf("the text ends at %d of %d stored bytes", end, len(stored))
			}
		})
	}
}

func TestNameSpanCoversTheNameAsWritten(t *testing.T) {
	module, err := Parse("a.py", []byte("f(ﬁle=1)"))
	if err != nil {
		t.Fatal(err)
	}
	for call := range module.Calls() {
		span := module.NameSpan(call.Keywords[0].Start)
		if got := module.Text(&span); got != "ﬁle" {
			t.Errorf("got %q", got)
		}
	}
}
