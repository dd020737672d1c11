package prose

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// One piece of untrusted text is cut at these many bytes, so that a few cannot
// fill a comment. That also keeps every code fence under the 80 backticks
// beyond which GitHub stops seeing one.
const (
	maxCode   = 400
	maxQuoted = 1000
)

// Visible spells out, as \x1b or \u202e, every character that could move the
// cursor, reorder a line or hide in it. Tabs are among them.
func Visible(text string) string {
	if !strings.ContainsFunc(text, Hides) {
		return text
	}
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if Hides(r) {
			spelled := strconv.QuoteToASCII(text[:size])
			b.WriteString(spelled[1 : len(spelled)-1])
		} else {
			b.WriteString(text[:size])
		}
		text = text[size:]
	}
	return b.String()
}

// Hides reports whether Visible spells a character out.
func Hides(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r == utf8.RuneError || !unicode.IsPrint(r)
}

// clean returns a span's text on one line, with nothing hidden and of bounded length.
func (s span) clean() string {
	text, limit := s.text, maxCode
	switch s.kind {
	case own:
		return text
	case quoted:
		text, limit = strings.Join(strings.Fields(text), " "), maxQuoted
	}
	if text = Visible(text); len(text) <= limit {
		return text
	}
	for !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "… (" + Count(utf8.RuneCountInString(text[limit:]), "more character").String() + ")"
}
