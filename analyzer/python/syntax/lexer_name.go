package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// isLetter holds the bytes that can start a name. Those past ASCII are checked later.
var isLetter = func() (table [256]bool) {
	for c := range table {
		table[c] = ('a' <= c|0x20 && c|0x20 <= 'z') || c == '_' || c >= utf8.RuneSelf
	}
	return table
}()

// complicatesName holds the bytes after which ASCII letters may be more than a plain name.
var complicatesName = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= utf8.RuneSelf || c == '"' || c == '\''
	}
	return table
}()

func isDigit(c byte) bool { return c-'0' < 10 }

// keywords is a perfect hash table of the keywords, each packed into a word.
var keywords = func() (table [256]keyword) {
	for kind := kwFalse; kind <= kwYield; kind++ {
		packed := pack(spellings[kind])
		table[keywordSlot(packed)] = keyword{packed, kind}
	}
	return table
}()

type keyword struct {
	packed uint64
	kind   token
}

// keywordSlot multiplies by a number under which no two keywords collide.
func keywordSlot(packed uint64) uint8 { return uint8(packed * 0x7ce42c8218072e8d >> 56) }

// pack returns a name of up to eight bytes as a word.
func pack(name string) (packed uint64) {
	for i := range len(name) {
		packed |= uint64(name[i]) << (8 * i)
	}
	return packed
}

func (l *lexer) recognizeKeyword(packed uint64) {
	if entry := keywords[keywordSlot(packed)]; entry.packed == packed {
		l.tok = entry.kind
	}
}

// scanUnusualName reads a name that is not ASCII, or touches a quote or the end of the source.
func (l *lexer) scanUnusualName(start int) {
	end, nonASCII := start, false
	for c := l.at(end); isLetter[c] || isDigit(c); c = l.at(end) {
		nonASCII = nonASCII || c >= utf8.RuneSelf
		end++
	}
	name := l.src[start:end]
	if c := l.at(end); c == '"' || c == '\'' {
		if prefix, ok := stringPrefix(name); ok {
			l.scanString(end, prefix)
			return
		}
	}
	l.tok, l.offset, l.nonASCII = tokName, end, nonASCII
	if nonASCII {
		l.checkIdentifier(name)
	} else if len(name) <= 8 {
		l.recognizeKeyword(pack(name))
	}
}

func (l *lexer) checkIdentifier(name string) {
	for i, r := range name {
		switch {
		case isIdentifierRune(r, i == 0):
		case unicode.Is(unicode.Cn, r): // a later Unicode than Go's may have made it a letter
			failWith(ErrLimit, l.start, "the character %U is not in Unicode %s", r, unicode.Version)
		default:
			fail(l.start, "invalid character %#U", r)
		}
	}
	switch normal := norm.NFKC.String(name); normal {
	case "None", "True", "False":
		fail(l.start, "a name cannot stand for %s", normal)
	}
}

// isIdentifierRune reports whether r is in Unicode's XID_Start or XID_Continue:
// the part of ID_Start or ID_Continue that normalization does not lead out of.
func isIdentifierRune(r rune, first bool) bool {
	if !inIDClass(r, first) {
		return false
	}
	for i, part := range norm.NFKC.String(string(r)) {
		if !inIDClass(part, first && i == 0) {
			return false
		}
	}
	return true
}

func inIDClass(r rune, first bool) bool {
	// Unicode 15.1, which is later than Go's tables, let these continue a name.
	const joinersAndMiddleDots = "\u200c\u200d\u30fb\uff65"
	switch {
	case unicode.In(r, unicode.Pattern_Syntax, unicode.Pattern_White_Space):
		return false
	case r == '_' || unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start):
		return true
	default:
		return !first && (unicode.In(r, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue) ||
			strings.ContainsRune(joinersAndMiddleDots, r))
	}
}

// identifier consumes a name and returns it as Python sees it.
func (p *Parser) identifier() string {
	if p.tok != tokName {
		p.expected("a name")
	}
	name := p.text()
	if p.nonASCII {
		name = norm.NFKC.String(name)
	}
	p.next()
	return name
}

// atSoftKeyword reports whether the current token is the given name.
func (p *Parser) atSoftKeyword(word string) bool { return p.tok == tokName && p.text() == word }
