package syntax

import (
	"strings"
	"unicode/utf8"
)

const (
	decimalDigits = "0123456789"
	hexDigits     = "0123456789abcdefABCDEF"
	// maxIntDigits is where CPython stops converting decimal integers.
	maxIntDigits = 4300
)

func (l *lexer) scanNumber(start int) {
	l.tok, l.numKind = tokNumber, Int
	if digits := radixDigits(l.at(start + 1)); l.src[start] == '0' && digits != "" {
		l.offset = l.skipDigits(start+2, digits)
		if l.offset == start+2 {
			l.badNumber()
		}
	} else {
		l.scanDecimal(start)
	}
	if c := l.at(l.offset); isDigit(c) || (isLetter[c] && c < utf8.RuneSelf && !l.keywordFollows()) {
		l.badNumber()
	}
}

// radixDigits returns the digits allowed after 0x, 0o or 0b.
func radixDigits(letter byte) string {
	switch letter {
	case 'x', 'X':
		return hexDigits
	case 'o', 'O':
		return "01234567"
	case 'b', 'B':
		return "01"
	}
	return ""
}

// skipDigits skips digits, each of which may have an underscore before it.
func (l *lexer) skipDigits(i int, digits string) int {
	for {
		next := i
		if l.at(next) == '_' {
			next++
		}
		if strings.IndexByte(digits, l.at(next)) < 0 {
			return i
		}
		i = next + 1
	}
}

func (l *lexer) scanDecimal(start int) {
	i := l.skipDigits(start, decimalDigits)
	if l.at(i) == '.' {
		l.numKind = Float
		if i++; isDigit(l.at(i)) {
			i = l.skipDigits(i, decimalDigits)
		}
	}
	if l.at(i)|0x20 == 'e' {
		exponent := i + 1
		if sign := l.at(exponent); sign == '+' || sign == '-' {
			exponent++
		}
		if isDigit(l.at(exponent)) {
			l.numKind, i = Float, l.skipDigits(exponent, decimalDigits)
		}
	}
	if l.at(i)|0x20 == 'j' {
		l.numKind = Imaginary
		i++
	}
	l.offset = i
	if l.numKind == Int {
		l.checkInteger(l.text())
	}
}

func (l *lexer) checkInteger(text string) {
	switch {
	case text[0] == '0' && strings.Trim(text, "0_") != "":
		fail(l.start, "a decimal integer cannot have leading zeros; use 0o for octal")
	case text[0] != '0' && len(text)-strings.Count(text, "_") > maxIntDigits:
		fail(l.start, "an integer cannot have more than %d decimal digits", maxIntDigits)
	}
}

// keywordFollows allows for 1if x else 2, which Python still accepts.
func (l *lexer) keywordFollows() bool {
	for _, kind := range [...]token{kwAnd, kwElse, kwFor, kwIf, kwIn, kwIs, kwNot, kwOr} {
		if strings.HasPrefix(l.src[l.offset:], spellings[kind]) {
			return true
		}
	}
	return false
}

func (l *lexer) badNumber() { fail(l.start, "invalid number") }
