package prose

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxCharacters bounds one piece of untrusted text. It also keeps every code
// fence under the 80 backticks beyond which GitHub stops seeing one.
const maxCharacters = 1000

// Visible spells out, as \x1b or \u202e, every character that could move the
// cursor, reorder a line or hide in it. Tabs are among them.
func Visible(text string) string {
	if !strings.ContainsFunc(text, hides) {
		return text
	}
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if hides(r) {
			spelled := strconv.QuoteToASCII(text[:size])
			b.WriteString(spelled[1 : len(spelled)-1])
		} else {
			b.WriteString(text[:size])
		}
		text = text[size:]
	}
	return b.String()
}

func hides(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r == utf8.RuneError || !unicode.IsPrint(r)
}

// clean returns a span's text on one line, with nothing hidden and of bounded length.
func (s span) clean() string {
	text := s.text
	switch s.kind {
	case own:
		return text
	case quoted:
		text = strings.Join(strings.Fields(text), " ")
	}
	text = Visible(text)
	if len(text) <= maxCharacters {
		return text
	}
	characters := []rune(text)
	if len(characters) <= maxCharacters {
		return text
	}
	return string(characters[:maxCharacters]) + "… (" + Count(len(characters)-maxCharacters, "more character").String() + ")"
}
