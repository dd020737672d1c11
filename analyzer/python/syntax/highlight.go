package syntax

import (
	"iter"
	"strings"
)

// Highlight is a stretch of source, in bytes, that deserves a colour.
type Highlight struct {
	Start, End int
	Kind       HighlightKind
}

// HighlightKind says what a Highlight holds.
type HighlightKind uint8

// The kinds of highlight.
const (
	HighlightKeyword HighlightKind = iota + 1
	HighlightName
	HighlightString
	HighlightNumber
	HighlightComment
)

// Highlights yields the keywords, names, strings, numbers and comments of src,
// which need not parse: after a bad token it goes on at the next line. Offsets
// refer to src as it is given. An f-string is one string.
func Highlights(src []byte) iter.Seq[Highlight] {
	return func(yield func(Highlight) bool) {
		var l lexer
		l.reset(view(src[:min(len(src), MaxSourceSize)]))
		l.offset = len(l.src) - len(strings.TrimPrefix(l.src, byteOrderMark))
		for l.offset < len(l.src) {
			ok := catch(l.scanLoosely) == nil
			for _, comment := range l.comments {
				start := int(comment.Start.Offset)
				if !yield(Highlight{start, start + len(strings.TrimSuffix(comment.Text, "\r")), HighlightComment}) {
					return
				}
			}
			if !ok || l.tok == tokNewline {
				rest := l.src[l.start.Offset:]
				_, next, _ := strings.Cut(rest, "\n")
				l.offset = len(l.src) - len(next)
			} else if kind := l.tok.highlight(); kind != 0 && !yield(Highlight{int(l.start.Offset), l.offset, kind}) {
				return
			}
		}
	}
}

// scanLoosely reads a token without regard to brackets, and an f-string as plain text.
func (l *lexer) scanLoosely() {
	l.brackets, l.tokensLeft, l.comments = 0, maxTokens, l.comments[:0]
	l.next()
	if l.tok == tokFString {
		l.scanString(l.offset-int(l.quoting.quotes), rawPrefix)
	}
}

func (t token) highlight() HighlightKind {
	switch {
	case t >= kwFalse:
		return HighlightKeyword
	case t == tokName:
		return HighlightName
	case t == tokString:
		return HighlightString
	case t == tokNumber:
		return HighlightNumber
	}
	return 0
}
