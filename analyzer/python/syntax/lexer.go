package syntax

import "strings"

// lexer reads one token at a time, as the parser asks. It has no tokens for
// indentation: after each newline the parser calls nextLine and looks at indent.
type lexer struct {
	src string
	cursor
	indent     indentation // of the current logical line
	tokensLeft int
	comments   []Comment
	openings   [maxBrackets]Pos // of the brackets that are open
}

// cursor is the state that the lexer saves to go back within a logical line.
type cursor struct {
	tok     token
	start   Pos // of tok
	offset  int // just past tok
	line    int32
	lastEnd Pos // of the token before tok, other than a newline

	op         Operator // of a tokAugAssign
	numKind    NumKind  // of a tokNumber
	nonASCII   bool     // of a tokName
	quoting    quoting  // of a tokString or tokFString
	escaped    bool     // of a tokString: a backslash in it starts an escape
	brackets   int
	fieldLevel int // the value of brackets directly within a replacement field, or -1
	// backslash is the offset of the next backslash, if it is not behind us. Most
	// strings have none, so one search serves a great many of them.
	backslash int
}

// indentation is measured twice, with tabs of 8 and of 1. The order of two
// lines must not depend on which is meant.
type indentation struct{ wide, narrow int32 }

func (l *lexer) reset(src string) {
	l.src, l.tokensLeft, l.comments = src, tokenLimit(src), l.comments[:0]
	l.cursor = cursor{line: 1, fieldLevel: -1, backslash: -1}
}

func (l *lexer) here() Pos { return Pos{l.line, int32(l.offset)} }

// text returns the source of the current token.
func (l *lexer) text() string { return l.src[l.start.Offset:l.offset] }

// at returns the byte at an offset, or 0 past the end. The source holds no 0.
func (l *lexer) at(offset int) byte {
	if uint(offset) < uint(len(l.src)) {
		return l.src[offset]
	}
	return 0
}

// scanAt reads the token at an offset, and consumes none.
func (l *lexer) scanAt(offset int) {
	lastEnd := l.lastEnd
	l.offset = offset
	l.next()
	l.lastEnd = lastEnd
}

// next consumes the current token and reads another. It is the hottest function
// by far, so it reads names itself and leaves all that is uncommon to others.
func (l *lexer) next() {
	l.lastEnd = l.here()
	l.count()
	src, start := l.src, l.offset
	c := l.at(start)
	if c == ' ' {
		start++
		c = l.at(start)
	}
	l.start = Pos{l.line, int32(start)}
	if !isLetter[c] {
		l.offset = start + 1
		l.scanSymbol(start, c)
		return
	}
	for i := start; i+8 <= len(src); i += 8 {
		others := nonNameBytes(word(src[i : i+8]))
		if others == 0 {
			continue
		}
		end := i + firstSet(others)
		if complicatesName[src[end]] {
			break
		}
		l.tok, l.offset, l.nonASCII = tokName, end, false
		if length := uint(end - start); length <= 8 {
			l.recognizeKeyword(word(src[start:start+8]) & (1<<(8*length) - 1))
		}
		return
	}
	l.scanUnusualName(start)
}

// scanSymbol reads a token that starts with c, at i, and is not a name.
func (l *lexer) scanSymbol(i int, c byte) {
	switch c {
	case '\n', 0:
		if l.brackets <= 0 {
			l.tok, l.offset = tokNewline, i
		} else {
			l.scanPastGap(i)
		}
	case ' ', '\t', '\f', '#', '\\', '\r': // only Highlights meets a carriage return
		l.scanPastGap(i)
	case '(':
		l.tok = tokLParen
		l.openBracket(l.start)
	case '[':
		l.tok = tokLBracket
		l.openBracket(l.start)
	case '{':
		l.tok = tokLBrace
		l.openBracket(l.start)
	case ')':
		l.closeBracket(tokRParen)
	case ']':
		l.closeBracket(tokRBracket)
	case '}':
		l.closeBracket(tokRBrace)
	case ',':
		l.tok = tokComma
	case '.':
		l.scanDot(i)
	case ':':
		l.scanColon()
	case '=':
		l.tok = l.either('=', tokEqual, tokAssign)
	case '"', '\'':
		l.scanString(i, 0)
	case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		l.scanNumber(i)
	default:
		l.scanOperator(c)
	}
}

// scanPastGap reads the token after the whitespace and comments at i.
func (l *lexer) scanPastGap(i int) {
	for {
		switch c := l.at(i); {
		case c == '\n' && l.brackets > 0:
			l.line++
			fallthrough
		case c == ' ' || c == '\t' || c == '\f' || c == '\r':
			i = skipSpaces(l.src, i+1)
		case c == '#':
			i = l.skipComment(i)
		case c == '\\':
			l.start = Pos{l.line, int32(i)}
			i = l.joinLines(i)
		case c == 0 && l.brackets > 0:
			l.tok, l.start, l.offset = tokEOF, Pos{l.line, int32(i)}, i
			return
		default:
			l.tokensLeft++ // the gap was no token
			l.scanAt(i)
			return
		}
	}
}

func (l *lexer) count() {
	l.tokensLeft--
	if l.tokensLeft < 0 {
		l.tooManyTokens()
	}
}

func (l *lexer) tooManyTokens() {
	failWith(ErrLimit, l.here(), "more than %d tokens, the limit for a file of its size", tokenLimit(l.src))
}

// either consumes c and returns long if c comes next, and otherwise returns short.
func (l *lexer) either(c byte, long, short token) token {
	if l.at(l.offset) != c {
		return short
	}
	l.offset++
	return long
}

func (l *lexer) openBracket(at Pos) {
	if l.brackets == maxBrackets {
		fail(at, "too many nested parentheses")
	}
	l.openings[l.brackets] = at
	l.brackets++
}

// closeBracket leaves it to the parser to see that the bracket is of the right kind.
func (l *lexer) closeBracket(kind token) {
	l.tok = kind
	l.brackets--
}

func (l *lexer) scanDot(i int) {
	switch next := l.at(i + 1); {
	case isDigit(next):
		l.scanNumber(i)
	case next == '.' && l.at(i+2) == '.':
		l.tok, l.offset = tokEllipsis, i+3
	default:
		l.tok = tokDot
	}
}

func (l *lexer) scanColon() {
	if l.brackets == l.fieldLevel {
		l.tok = tokSpecColon
	} else {
		l.tok = l.either('=', tokWalrus, tokColon)
	}
}

func (l *lexer) scanOperator(c byte) {
	switch c {
	case '@':
		l.tok = tokAt
	case '-':
		l.tok = l.either('>', tokArrow, tokMinus)
	case '+':
		l.tok = tokPlus
	case '*':
		l.tok = l.either('*', tokStarStar, tokStar)
	case '/':
		l.tok = l.either('/', tokSlashSlash, tokSlash)
	case '%':
		l.tok = tokPercent
	case '&':
		l.tok = tokAmpersand
	case '|':
		l.tok = tokBar
	case '^':
		l.tok = tokCaret
	case '~':
		l.tok = tokTilde
	case ';':
		l.tok = tokSemicolon
	case '!':
		l.tok = l.either('=', tokNotEqual, tokBang)
	case '<':
		if l.tok = l.either('<', tokLShift, tokLess); l.tok == tokLess {
			l.tok = l.either('=', tokLessEqual, tokLess)
		}
	case '>':
		if l.tok = l.either('>', tokRShift, tokGreater); l.tok == tokGreater {
			l.tok = l.either('=', tokGreaterEqual, tokGreater)
		}
	default:
		fail(l.start, "invalid character %q", c)
	}
	if operator := infix[l.tok]; operator.prec >= precBitOr {
		l.op, l.tok = operator.op, l.either('=', tokAugAssign, l.tok)
	}
}

// skipComment records the comment at i and returns the end of its line.
func (l *lexer) skipComment(i int) int {
	l.count()
	text, _, _ := strings.Cut(l.src[i:], "\n")
	l.comments = append(l.comments, Comment{Pos{l.line, int32(i)}, text})
	return i + len(text)
}

// joinLines skips the backslash at i and the line feed after it.
func (l *lexer) joinLines(i int) int {
	if l.at(i+1) != '\n' || i+2 == len(l.src) {
		fail(Pos{Line: l.line}, "a backslash must end its line, and another line must follow")
	}
	l.line++
	return i + 2
}

// nextLine moves from a tokNewline to the first token of the next line with code.
func (l *lexer) nextLine() {
	for i := l.offset; ; {
		switch l.at(i) {
		case 0:
			l.offset = i
			l.tok, l.start, l.indent = tokEOF, l.here(), indentation{-1, -1}
			return
		case '\n':
			l.line++
			i++
		}
		end := skipSpaces(l.src, i)
		l.indent = indentation{int32(end - i), int32(end - i)}
		c := l.at(end)
		if c == '\t' || c == '\f' || c == '\\' {
			end = l.measureIndentation(end)
			c = l.at(end)
		}
		switch c {
		case '#':
			i = l.skipComment(end)
		case '\n', 0:
			i = end
		default:
			l.scanAt(end)
			return
		}
	}
}

// measureIndentation adds to indent the whitespace at i, and returns its end.
func (l *lexer) measureIndentation(i int) int {
	var joinedAt int32 // the first backslash past the margin fixes the indentation
	for {
		switch l.at(i) {
		case ' ':
			l.indent = indentation{l.indent.wide + 1, l.indent.narrow + 1}
		case '\t':
			l.indent = indentation{l.indent.wide&^7 + 8, l.indent.narrow + 1}
		case '\f':
			l.indent = indentation{}
		case '\\':
			if joinedAt == 0 {
				joinedAt = l.indent.wide
			}
			i = l.joinLines(i) - 1
		default:
			if joinedAt != 0 {
				l.indent = indentation{joinedAt, joinedAt}
			}
			return i
		}
		i++
	}
}
