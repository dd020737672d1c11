package hunks

import (
	"bytes"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

var tokenStyles = map[syntax.HighlightKind]style{
	syntax.HighlightKeyword: keyword, syntax.HighlightString: literal,
	syntax.HighlightNumber: number, syntax.HighlightComment: comment,
}

// colour gives Python rows their colours and scopes. Each side is read from its
// first byte, because a hunk can begin inside a docstring.
func colour(texts [2][]byte, rows []*row) {
	var bySide [2][]*row
	for _, r := range rows {
		bySide[r.side()] = append(bySide[r.side()], r)
	}
	for side, text := range texts {
		if len(bySide[side]) > 0 {
			colourSide(text, locate(text, Side(side), bySide[side]))
		}
	}
}

// located is a row with its offset in the text.
type located struct {
	*row
	start int
}

func locate(text []byte, side Side, rows []*row) []located {
	found := make([]located, len(rows))
	line, offset := 1, 0
	for i, r := range rows {
		for ; line < r.number[side]; line++ {
			offset += bytes.IndexByte(text[offset:], '\n') + 1
		}
		found[i] = located{r, offset}
	}
	return found
}

func colourSide(text []byte, rows []located) {
	var outline outline
	for token := range syntax.Highlights(text) {
		for len(rows) > 0 && rows[0].start+len(rows[0].text) <= token.Start {
			rows[0].scope, rows = outline.scope, rows[1:]
		}
		if len(rows) == 0 {
			return
		}
		defines := outline.advance(text, token)
		for _, r := range rows {
			if r.start >= token.End {
				break
			}
			s := tokenStyles[token.Kind]
			if defines {
				s = definition
			}
			for i := max(token.Start-r.start, 0); i < min(token.End-r.start, len(r.text)); i++ {
				r.styles[i] = s
			}
		}
	}
	for _, r := range rows {
		r.scope = outline.scope
	}
}

// outline follows which top-level class or function the tokens are in.
type outline struct {
	scope []byte
	// statement is where the last top-level statement began.
	statement int
	// decoratorEnd is where the dotted name of the last decorator has got to.
	decoratorEnd int
	// naming says that the last token was class or def, and topLevel that it was not indented.
	naming, topLevel bool
}

// advance reports whether the token is a name being defined or a decorator.
func (o *outline) advance(text []byte, token syntax.Highlight) bool {
	if token.Kind != syntax.HighlightKeyword && token.Kind != syntax.HighlightName {
		return false
	}
	start := token.Start
	decorator := start > 0 && (text[start-1] == '@' || (text[start-1] == '.' && start-1 == o.decoratorEnd))
	if decorator {
		start, o.decoratorEnd = start-1, token.End
	}
	if start == 0 || text[start-1] == '\n' {
		o.scope, o.statement = nil, start
	}
	named := o.naming
	if named && o.topLevel {
		o.scope = text[o.statement:token.End]
	}
	word := string(text[token.Start:token.End])
	if o.naming = word == "class" || word == "def"; o.naming {
		o.topLevel = start == o.statement || string(text[o.statement:start]) == "async "
	}
	return named || decorator
}
