package hunks

import (
	"bytes"
	"html"
	"html/template"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/wheelwatch/wheelwatch/analyzer/release/linediff"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

// style is a colour, and whether the byte is in a changed word.
type style uint8

const (
	plain style = iota
	keyword
	definition
	literal
	number
	comment
	// hidden is a character that is spelled out because it would not show.
	hidden

	changed style = 1 << 7
)

// classes are short because a page holds tens of thousands of them.
var classes = [...]string{keyword: "k", definition: "f", literal: "s", number: "n", comment: "c", hidden: "x"}

var rowClasses = map[linediff.Op]string{linediff.Removed: ` class="del"`, linediff.Added: ` class="add"`}

func newRow(line linediff.Line) *row {
	r := &row{op: line.Op, number: [2]int{line.Old, line.New}}
	var ended, crlf bool
	if r.text, ended = bytes.CutSuffix(line.Text, []byte("\n")); ended {
		r.text, crlf = bytes.CutSuffix(r.text, []byte("\r"))
	}
	switch {
	case line.Op == linediff.Kept:
	case crlf:
		r.ending = "CRLF"
	case !ended:
		r.ending = "no newline at end of file"
	}
	if len(r.text) > lineBytes {
		r.text, r.clipped = r.text[:lineBytes], len(r.text)-lineBytes
	}
	r.styles = make([]style, len(r.text))
	return r
}

// table is written by hand because a template would take most of a request's time.
func table(id string, rows []*row, marked Line) template.HTML {
	var b strings.Builder
	b.WriteString(`<table class="diff"><col><col><col>`)
	prefixes := [2]string{html.EscapeString(id) + "L", html.EscapeString(id) + "R"}
	for i, r := range rows {
		if r.header != "" {
			b.WriteString(`<tr class="hunk"><td colspan="3">` + r.header)
			if scope := scopeOfFirstChange(rows[i:]); scope != nil {
				b.WriteString(" <b>" + html.EscapeString(prose.Code(string(scope)).String()) + "</b>")
			}
		}
		b.WriteString("<tr" + rowClasses[r.op])
		if marked.Number > 0 && r.number[marked.Side] == marked.Number {
			b.WriteString(` id="cause"`)
		}
		b.WriteString(">")
		// Tab stops once for each hunk. The arrow keys go on from there.
		isTabStop := i == 0 || r.header != ""
		for side, line := range r.number {
			b.WriteString("<td>")
			if line > 0 {
				digits := strconv.Itoa(line)
				b.WriteString(`<a id="` + prefixes[side] + digits + `" href="#` + prefixes[side] + digits + `"`)
				if !isTabStop || Side(side) != r.side() {
					b.WriteString(` tabindex="-1"`)
				}
				b.WriteString(">" + digits + "</a>")
			}
		}
		b.WriteString("<td>")
		writeCode(&b, r)
	}
	b.WriteString("</table>")
	return template.HTML(b.String())
}

// scopeOfFirstChange names a hunk. One without a change is named by its first row.
func scopeOfFirstChange(rows []*row) []byte {
	for i, r := range rows {
		if i > 0 && r.header != "" {
			break
		}
		if r.op != linediff.Kept {
			return r.scope
		}
	}
	return rows[0].scope
}

func writeCode(b *strings.Builder, r *row) {
	for i := 0; i < len(r.text); {
		character, size := utf8.DecodeRune(r.text[i:])
		s := r.styles[i]
		if character != '\t' && prose.Hides(character) {
			s = s&changed | hidden
		}
		for range size {
			r.styles[i] = s
			i++
		}
	}
	for start, end := 0, 0; start < len(r.text); start = end {
		s := r.styles[start]
		for end < len(r.text) && r.styles[end] == s {
			end++
		}
		writeRun(b, s, string(r.text[start:end]))
	}
	if r.clipped > 0 {
		b.WriteString("<small>" + prose.Count(r.clipped, "more byte").String() + " on this line; --format patch has them</small>")
	}
	if r.ending != "" {
		b.WriteString("<small>" + r.ending + "</small>")
	}
}

func writeRun(b *strings.Builder, s style, text string) {
	colour := s &^ changed
	if colour == hidden {
		text = prose.Visible(text)
	}
	element := "span"
	if s&changed != 0 {
		element = "mark"
	}
	switch s {
	case plain:
		b.WriteString(html.EscapeString(text))
	case changed:
		b.WriteString("<mark>" + html.EscapeString(text) + "</mark>")
	default:
		b.WriteString("<" + element + ` class="` + classes[colour] + `">` + html.EscapeString(text) + "</" + element + ">")
	}
}
