package syntax

import "strings"

// quoting is what the opening of a string literal says about it. It has few
// enough fields for the compiler to keep it in registers.
type quoting struct {
	prefix prefix
	quote  byte
	quotes uint8 // 1 or 3
	body   int32 // the offset of the text between the quotes
}

// prefix is the set of letters before a string's quotes.
type prefix uint8

const (
	rawPrefix prefix = 1 << iota
	bytesPrefix
	formatPrefix
	templatePrefix
)

func (q quoting) is(kinds prefix) bool { return q.prefix&kinds != 0 }

func stringPrefix(letters string) (kind prefix, ok bool) {
	if len(letters) > 2 {
		return 0, false
	}
	switch strings.ToLower(letters) {
	case "u":
	case "r":
		kind = rawPrefix
	case "b", "br", "rb":
		kind = bytesPrefix
	case "f", "fr", "rf":
		kind = formatPrefix
	case "t", "tr", "rt":
		kind = templatePrefix
	default:
		return 0, false
	}
	if len(letters) == 2 {
		kind |= rawPrefix
	}
	return kind, true
}

// scanString reads the literal whose first quote is at i. Of an f-string it
// reads only the opening, since the parser must read the fields.
func (l *lexer) scanString(i int, kind prefix) {
	q := quoting{prefix: kind, quote: l.src[i], quotes: 1}
	if l.at(i+1) == q.quote && l.at(i+2) == q.quote {
		q.quotes = 3
	}
	from := i + int(q.quotes)
	q.body = int32(from)
	l.quoting, l.escaped = q, false
	if q.is(formatPrefix | templatePrefix) {
		l.tok, l.offset = tokFString, from
		return
	}
	if q.quotes == 1 && !q.is(bytesPrefix) {
		if end := skipPlainText(l.src, from, q.quote); l.at(end) == q.quote {
			l.tok, l.offset = tokString, end+1
			return
		}
	}
	l.scanLongString(from, q)
}

// scanLongString reads a literal that may hold line feeds, escapes or quotes.
// Docstrings are half of an SDK, so it looks for each with a vectorized search.
func (l *lexer) scanLongString(from int, q quoting) {
	end := l.closingQuote(from)
	body := l.src[from:end]
	hasBackslash := l.nextBackslash(from) < end
	if lines := strings.Count(body, "\n"); lines > 0 {
		if q.quotes == 1 && !onlyEscapedNewlines(body) {
			l.unterminated(l.start, q)
		}
		l.line += int32(lines)
	}
	if q.is(bytesPrefix) && !allASCII(body) {
		fail(l.start, "bytes can only contain ASCII characters")
	}
	if hasBackslash && !q.is(rawPrefix) {
		l.escaped = true
		checkEscapes(l.start, body, q.is(bytesPrefix))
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
	q := l.quoting
	return literal{body: l.src[q.body : l.offset-int(q.quotes)], escaped: l.escaped, bytes: q.is(bytesPrefix)}
}

func allASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > 0x7f })
}
