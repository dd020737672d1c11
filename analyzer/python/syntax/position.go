package syntax

import (
	"sort"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

// NameSpan returns the span of the identifier that starts at a position: a
// Keyword's Start, an Attribute's AttrPos, a definition's NamePos or an Alias's
// AsNamePos. The length of the name in the tree would not do, since the tree
// holds "ﬁle" as "file".
func (m *Module) NameSpan(start Pos) Span {
	end := start
	for int(end.Offset) < len(m.Source) && (isLetter[m.Source[end.Offset]] || isDigit(m.Source[end.Offset])) {
		end.Offset++
	}
	return Span{start, end}
}

// DottedSpans returns the span of each part of an import's dotted name, given
// where it starts (an Alias's Start, or an ImportFrom's ModulePos) and the name
// as the tree holds it. Spaces and continued lines may stand around the dots.
func (m *Module) DottedSpans(start Pos, dotted string) []Span {
	if dotted == "" {
		return nil
	}
	spans := make([]Span, strings.Count(dotted, ".")+1)
	for i := range spans {
		for i > 0 && int(start.Offset) < len(m.Source) && !isLetter[m.Source[start.Offset]] {
			if m.Source[start.Offset] == '\n' {
				start.Line++
			}
			start.Offset++
		}
		spans[i] = m.NameSpan(start)
		start = spans[i].End
	}
	return spans
}

// StoredOffset returns the offset of a position in the bytes that were given to
// Parse, which may have a byte order mark, CRLF line ends or another encoding.
// The end of a line maps to its carriage return, so a range never ends with half
// of a CRLF. It is safe for concurrent use.
func (m *Module) StoredOffset(pos Pos) int {
	m.shiftsOnce.Do(func() { m.shifts = findShifts(m.stored, m.Source, m.Encoding) })
	passed := sort.Search(len(m.shifts), func(i int) bool { return m.shifts[i].from > pos.Offset })
	if passed == 0 {
		return int(pos.Offset)
	}
	return int(pos.Offset + m.shifts[passed-1].by)
}

// shift says that, from one offset of Module.Source on, the stored file is ahead by some bytes.
type shift struct{ from, by int32 }

// findShifts walks the stored file and its decoded text side by side.
func findShifts(stored, text, encodingName string) []shift {
	if encodingName == "" && len(stored) == len(text) {
		return nil
	}
	var decoder *encoding.Decoder
	if encodingName != "" {
		decoder = codecNamed(encodingName).NewDecoder()
	}
	var shifts []shift
	inStored, inText := 0, 0
	advance := func(storedSize, textSize int) {
		inStored, inText = inStored+storedSize, inText+textSize
		if storedSize != textSize {
			shifts = append(shifts, shift{from: int32(inText), by: int32(inStored - inText)})
		}
	}
	if strings.HasPrefix(stored, byteOrderMark) {
		advance(len(byteOrderMark), 0)
	}
	for inStored < len(stored) {
		switch rest := stored[inStored:]; {
		case strings.HasPrefix(rest, "\r\n"):
			advance(2, 1)
		case decoder == nil || rest[0] < utf8.RuneSelf:
			advance(1, 1)
		default:
			advance(firstCharacterSizes(decoder, rest))
		}
	}
	return shifts
}

// firstCharacterSizes returns the size of the first character as stored and in UTF-8.
func firstCharacterSizes(decoder *encoding.Decoder, stored string) (storedSize, textSize int) {
	const longestCharacter = 4 // in GB 18030
	var decoded [4 * utf8.UTFMax]byte
	for size := 1; size <= min(longestCharacter, len(stored)); size++ {
		// The only error is that the character needs more bytes, as the whole file has been decoded before.
		if written, read, _ := decoder.Transform(decoded[:], []byte(stored[:size]), size == len(stored)); read > 0 {
			return read, written
		}
	}
	return 1, 1
}
