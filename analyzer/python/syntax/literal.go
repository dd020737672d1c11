package syntax

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// literal is the text between a string's quotes, whose escapes are known to be valid.
type literal struct {
	body    string
	escaped bool
	bytes   bool
}

// Value returns what the literal means. It allocates only to decode escapes.
// A lone surrogate, such as \ud800, is encoded as UTF-8 would if it could.
func (l *literal) Value() string {
	if !l.escaped {
		return l.body
	}
	return string(l.appendValue(make([]byte, 0, len(l.body))))
}

func (l *literal) appendValue(value []byte) []byte {
	if !l.escaped {
		return append(value, l.body...)
	}
	for rest := l.body; ; {
		plain, escape, found := strings.Cut(rest, `\`)
		value = append(value, plain...)
		if !found {
			return value
		}
		r, length := decodeEscape(escape, l.bytes)
		rest = escape[length:]
		switch {
		case r == noRune:
		case l.bytes:
			value = append(value, byte(r))
		case utf16.IsSurrogate(r):
			value = append(value, 0xed, 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f)
		default:
			value = utf8.AppendRune(value, r)
		}
	}
}

func checkEscapes(at Pos, body string, bytes bool) {
	for rest := body; ; {
		_, escape, found := strings.Cut(rest, `\`)
		if !found {
			return
		}
		r, length := decodeEscape(escape, bytes)
		if r == badRune {
			fail(at, `invalid \%c escape in a string`, escape[0])
		}
		rest = escape[length:]
	}
}

const (
	noRune  rune = -1 // a backslash and a line feed stand for nothing
	badRune rune = -2
)

// decodeEscape decodes the start of s, which follows a backslash. If s starts
// no escape, the backslash stands for itself.
func decodeEscape(s string, bytes bool) (r rune, length int) {
	const letters, meanings = `\'"abfnrtv`, "\\'\"\a\b\f\n\r\t\v"
	if s == "" {
		return '\\', 0
	}
	if i := strings.IndexByte(letters, s[0]); i >= 0 {
		return rune(meanings[i]), 1
	}
	switch c := s[0]; {
	case c == '\n':
		return noRune, 1
	case '0' <= c && c <= '7':
		for ; length < min(3, len(s)) && s[length]-'0' < 8; length++ {
			r = r<<3 | rune(s[length]-'0')
		}
		return r, length
	case c == 'x':
		return hexEscape(s, 2)
	case c == 'u' && !bytes:
		return hexEscape(s, 4)
	case c == 'U' && !bytes:
		return hexEscape(s, 8)
	case c == 'N' && !bytes:
		return namedEscape(s)
	}
	return '\\', 0
}

func hexEscape(s string, digits int) (r rune, length int) {
	if len(s) <= digits {
		return badRune, 0
	}
	code, err := strconv.ParseUint(s[1:1+digits], 16, 32)
	if err != nil || code > unicode.MaxRune {
		return badRune, 0
	}
	return rune(code), 1 + digits
}

func namedEscape(s string) (r rune, length int) {
	escape, _, closed := strings.Cut(s, "}")
	name, opened := strings.CutPrefix(escape, "N{")
	if !opened || !closed {
		return badRune, 0
	}
	return runeNamed(name), len(escape) + 1
}
