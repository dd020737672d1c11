package impact

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// storedYAML finds the bytes of a YAML file that the parser's lines and columns mean.
type storedYAML struct {
	data []byte
	// utf16 is the byte order of a file in UTF-16, as Windows PowerShell writes
	// them. It is nil for UTF-8.
	utf16 binary.ByteOrder
	// lineStarts holds the offset of each line's first character.
	lineStarts []int
}

func newStoredYAML(data []byte) *storedYAML {
	y := &storedYAML{data: data}
	offset := 0
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		y.utf16, offset = binary.LittleEndian, 2
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		y.utf16, offset = binary.BigEndian, 2
	case bytes.HasPrefix(data, []byte("\uFEFF")):
		offset = len("\uFEFF")
	}
	y.lineStarts = []int{offset}
	for offset < len(data) {
		var char rune
		char, offset = y.charAt(offset)
		following, _ := y.charAt(offset)
		isFirstOfCRLF := char == '\r' && following == '\n'
		if isYAMLBreak(char) && !isFirstOfCRLF {
			y.lineStarts = append(y.lineStarts, offset)
		}
	}
	return y
}

func isYAMLBreak(char rune) bool { return strings.ContainsRune("\n\r\u0085\u2028\u2029", char) }

// charAt returns the character at an offset, and the offset of the next. Past the end it returns a line feed.
func (y *storedYAML) charAt(offset int) (char rune, next int) {
	rest := y.data[offset:]
	switch {
	case len(rest) == 0, y.utf16 != nil && len(rest) < 2:
		return '\n', len(y.data)
	case y.utf16 == nil:
		char, size := utf8.DecodeRune(rest)
		return char, offset + size
	}
	char = rune(y.utf16.Uint16(rest))
	if utf16.IsSurrogate(char) && len(rest) >= 4 {
		return utf16.DecodeRune(char, rune(y.utf16.Uint16(rest[2:]))), offset + 4
	}
	return char, offset + 2
}

// line returns the characters of a line, which counts from 1, and their offsets.
// There is one offset more, for the end of the line.
func (y *storedYAML) line(number int) (chars []rune, offsets []int) {
	offsets = []int{y.lineStarts[min(number, len(y.lineStarts))-1]}
	for {
		char, next := y.charAt(offsets[len(chars)])
		if isYAMLBreak(char) {
			return chars, offsets
		}
		chars, offsets = append(chars, char), append(offsets, next)
	}
}

// locate gives a use the range of a mapping's key, with its quotes.
func (y *storedYAML) locate(use *report.Use, key *yaml.Node) {
	chars, offsets := y.line(key.Line)
	start := min(key.Column-1, len(chars))
	// The parser's column is that of any anchor or tag: &zone !!str demo:zone: a
	for start < len(chars) && (chars[start] == '&' || chars[start] == '!') {
		for start < len(chars) && chars[start] != ' ' {
			start++
		}
		for start < len(chars) && chars[start] == ' ' {
			start++
		}
	}
	end := min(start+utf8.RuneCountInString(key.Value), len(chars))
	if key.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		// Escapes can only make the text longer than its value, and a setting's name has no quote.
		for end < len(chars) && chars[end] != chars[start] {
			end++
		}
		end = min(end+1, len(chars))
	}
	use.Line, use.Column, use.EndLine, use.EndColumn = key.Line, start+1, key.Line, end+1
	use.Bytes, use.Syntax = report.ByteRange{Start: offsets[start], End: offsets[end]}, report.KeySyntax
}
