package document

import (
	"strings"
	"unicode"
)

// Option is a key of an INI file, with each line of its value.
type Option struct {
	Section, Key string
	// Line is the key's.
	Line  int
	Lines []Line
}

// Line is one line of text, without the spaces around it.
type Line struct {
	Number int
	Text   string
}

// INI parses a file as Python's configparser does. Its errors are of type *Error.
func INI(text []byte) ([]Option, error) {
	var options []Option
	section, keyIndent, number := "", -1, 0
	for raw := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))) {
		number++
		line := strings.TrimSpace(raw)
		indent := strings.IndexFunc(raw, func(r rune) bool { return !unicode.IsSpace(r) })
		separator := strings.IndexAny(line, "=:")
		switch {
		case line == "" || line[0] == '#' || line[0] == ';':
		case keyIndent >= 0 && indent > keyIndent:
			last := &options[len(options)-1]
			last.Lines = append(last.Lines, Line{number, line})
		case line[0] == '[' && strings.Contains(line, "]"):
			section, keyIndent = line[1:strings.LastIndex(line, "]")], -1
		case section == "" || separator <= 0:
			return nil, &Error{Line: number, Message: "this is neither a section nor an option of one"}
		default:
			option := Option{Section: section, Key: strings.TrimSpace(line[:separator]), Line: number}
			if value := strings.TrimSpace(line[separator+1:]); value != "" {
				option.Lines = []Line{{number, value}}
			}
			options, keyIndent = append(options, option), indent
		}
	}
	return options, nil
}
