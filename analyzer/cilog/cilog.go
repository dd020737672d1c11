// Package cilog keeps text from being obeyed by a CI runner that logs it.
//
// GitHub's runner reads each line that a step prints, on either stream, for
// workflow commands. They can forge an annotation, hide the rest of the log or
// silence the real annotations. A command has one of two forms:
//
//	::error::x    first on its line, after any white space
//	##[error]x    anywhere on its line
//
// A lone carriage return also ends a line. Azure's ##vso[ is treated like ##[.
// The name of a folder or a line of a docstring can hold any of these.
package cilog

import (
	"bytes"
	"io"
	"strings"
	"unicode"
)

// Spelling is how one format writes ":" and "[" so that a runner does not know them.
type Spelling struct{ colon, bracket string }

// The spellings. JSON and HTML still stand for the same text.
var (
	// Text also serves for Markdown.
	Text = Spelling{colon: `\:`, bracket: `\[`}
	JSON = Spelling{colon: `\u003a`, bracket: `\u005b`}
	HTML = Spelling{colon: "&#58;", bracket: "&#91;"}
)

// HasCommand reports whether a runner could take a line of text for a command.
func HasCommand(text string) bool { return Text.Escape(text) != text }

// Escape returns text with no command in it. Other text is returned as it is.
func (s Spelling) Escape(text string) string {
	text = strings.ReplaceAll(text, "##[", "##"+s.bracket)
	text = strings.ReplaceAll(text, "##vso[", "##vso"+s.bracket)
	if !strings.Contains(text, "::") {
		return text
	}
	var escaped strings.Builder
	for text != "" {
		end := strings.IndexAny(text, "\r\n") + 1
		if end == 0 {
			end = len(text)
		}
		line := text[:end]
		trimmed := strings.TrimLeftFunc(line, isBlank)
		// "::" alone starts a block in a docstring, and "::/0" is an address.
		if rest, opens := strings.CutPrefix(trimmed, "::"); opens && strings.Contains(rest, "::") {
			line = line[:len(line)-len(trimmed)] + s.colon + trimmed[1:]
		}
		escaped.WriteString(line)
		text = text[end:]
	}
	return escaped.String()
}

// isBlank is true of white space, and of what a reader may drop, such as a byte order mark.
func isBlank(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }

// Write escapes all that write produces, on its way to w.
func (s Spelling) Write(w io.Writer, write func(io.Writer) error) error {
	lines := &lineWriter{spelling: s, next: w}
	if err := write(lines); err != nil {
		return err
	}
	return lines.flush()
}

// lineWriter holds back an unfinished line, since a command may come in pieces.
type lineWriter struct {
	spelling Spelling
	next     io.Writer
	held     []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	end := bytes.LastIndexByte(data, '\n') + 1
	if end > 0 {
		w.held = append(w.held, data[:end]...)
		if err := w.flush(); err != nil {
			return 0, err
		}
	}
	w.held = append(w.held, data[end:]...)
	return len(data), nil
}

func (w *lineWriter) flush() error {
	_, err := io.WriteString(w.next, w.spelling.Escape(string(w.held)))
	w.held = w.held[:0]
	return err
}
