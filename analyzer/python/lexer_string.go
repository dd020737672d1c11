package python

import "strings"

// quoting is what the prefix and the quotes of a string literal say about it.
type quoting struct {
	raw, bytes, format, template bool
	escaped                      bool // a backslash in the body starts an escape
	quote                        byte
	quotes                       uint8 // 1 or 3
	body                         int32 // the offset of the text between the quotes
}

func stringPrefix(prefix string) (q quoting, ok bool) {
	if len(prefix) > 2 {
		return q, false
	}
	switch strings.ToLower(prefix) {
	case "u":
	case "r":
		q.raw = true
	case "b", "br", "rb":
		q.bytes = true
	case "f", "fr", "rf":
		q.format = true
	case "t", "tr", "rt":
		q.format, q.template = true, true
	default:
		return q, false
	}
	q.raw = q.raw || len(prefix) == 2
	return q, true
}

// scanString reads the literal whose first quote is at i. Of an f-string it
// reads only the opening, since the parser must read the fields.
func (l *lexer) scanString(i int, q quoting) {
	q.quote, q.quotes = l.src[i], 1
	if l.at(i+1) == q.quote && l.at(i+2) == q.quote {
		q.quotes = 3
	}
	from := i + int(q.quotes)
	q.body = int32(from)
	l.quoting = q
	if q.format {
		l.tok, l.offset = tokFString, from
		return
	}
	end := l.closingQuote(from)
	body := l.src[from:end]
	hasBackslash := l.nextBackslash(from) < end
	if lines := strings.Count(body, "\n"); lines > 0 {
		if q.quotes == 1 && !onlyEscapedNewlines(body) {
			l.unterminated(l.start, q)
		}
		l.line += int32(lines)
	}
	if q.bytes && !allASCII(body) {
		fail(l.start, "bytes can only contain ASCII characters")
	}
	if hasBackslash && !q.raw {
		l.quoting.escaped = true
		checkEscapes(l.start, body, q.bytes)
	}
	l.tok, l.offset = tokString, end+int(q.quotes)
}

// closingQuote finds the end of the current string's body, which starts at from.
func (l *lexer) closingQuote(from int) int {
	for i := from; ; i++ {
		skip := strings.IndexByte(l.src[i:], l.quoting.quote)
		if skip < 0 {
			l.unterminated(l.start, l.quoting)
		}
		if i += skip; l.closesString(i, l.quoting) && !isEscaped(l.src, i) {
			return i
		}
	}
}

// closesString reports whether the quote at i is, or starts, the closing ones.
func (l *lexer) closesString(i int, q quoting) bool {
	return q.quotes == 1 || l.at(i+1) == q.quote && l.at(i+2) == q.quote
}

// isEscaped reports whether an odd number of backslashes stands before s[i].
func isEscaped(s string, i int) bool {
	first := i
	for first > 0 && s[first-1] == '\\' {
		first--
	}
	return (i-first)&1 == 1
}

func onlyEscapedNewlines(body string) bool {
	for i := range len(body) {
		if body[i] == '\n' && !isEscaped(body, i) {
			return false
		}
	}
	return true
}

func (l *lexer) nextBackslash(from int) int {
	if l.backslash < from {
		l.backslash = len(l.src)
		if skip := strings.IndexByte(l.src[from:], '\\'); skip >= 0 {
			l.backslash = from + skip
		}
	}
	return l.backslash
}

func (l *lexer) unterminated(start Pos, q quoting) {
	if q.quotes == 3 {
		fail(start, "unterminated triple-quoted string")
	}
	fail(start, "unterminated string")
}

// stringLiteral returns the content of the current tokString.
func (l *lexer) stringLiteral() literal {
	q := &l.quoting
	return literal{body: l.src[q.body : l.offset-int(q.quotes)], escaped: q.escaped, bytes: q.bytes}
}

func allASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > 0x7f })
}
