package program

import (
	"bytes"
	"unicode/utf8"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// plainImports finds a file's imports by parsing only the lines that have the
// word, which are a small part of it. It gives up unless each of them starts a
// statement, as nearly all do. The result is valid until scratch's next use.
func plainImports(data []byte, scratch *syntax.Parser) (imports []bind.Import, ok bool) {
	const keyword = "import"
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	// statements has the imports, each on its own line's number, and nothing else.
	var statements []byte
	// copied is how far data has been taken into statements, and searched how far it has been looked at.
	for copied, searched := 0, 0; ; {
		found := bytes.Index(data[searched:], []byte(keyword))
		if found < 0 {
			break
		}
		at := searched + found
		searched = at + len(keyword)
		if isNameByte(data, at-1) || isNameByte(data, searched) { // "important", "_import"
			continue
		}
		start := bytes.LastIndexAny(data[:at], "\r\n") + 1
		searched = lineEnd(data, at)
		line := bytes.TrimLeft(data[start:searched], " \t")
		if line[0] == '#' {
			continue
		}
		passed := data[copied:start]
		isStatement := bytes.HasPrefix(line, []byte("import ")) || bytes.HasPrefix(line, []byte("from "))
		mayBeInString := bytes.Count(passed, []byte(`"""`))%2 == 1 || bytes.Count(passed, []byte(`'''`))%2 == 1
		// In "from a \" and then "import b", the second line would pass for a statement.
		isContinued := bytes.HasSuffix(bytes.TrimRight(passed, "\r\n"), []byte(`\`))
		if !isStatement || mayBeInString || isContinued {
			return nil, false
		}

		start = searched - len(line)
		if code, _, _ := bytes.Cut(line, []byte("#")); bytes.Count(code, []byte("(")) > bytes.Count(code, []byte(")")) {
			// If a comment has the first closing bracket, the statement is cut short and will not parse.
			searched = lineEnd(data, searched+bytes.IndexByte(data[searched:], ')')+1)
		}
		if bytes.HasSuffix(data[:searched], []byte(`\`)) {
			return nil, false
		}
		lineBreaks := max(bytes.Count(passed, []byte("\n")), bytes.Count(passed, []byte("\r")))
		statements = append(append(statements, bytes.Repeat([]byte("\n"), lineBreaks)...), data[start:searched]...)
		copied = searched
	}
	// Beyond ASCII, the bytes mean nothing without the file's declared encoding.
	if bytes.ContainsFunc(statements, func(char rune) bool { return char >= utf8.RuneSelf }) {
		return nil, false
	}
	parsed, err := scratch.Parse("", statements)
	if err != nil {
		return nil, false
	}
	return bind.Imports(parsed), true
}

func lineEnd(data []byte, from int) int {
	if length := bytes.IndexAny(data[from:], "\r\n"); length >= 0 {
		return from + length
	}
	return len(data)
}

func isNameByte(data []byte, i int) bool {
	if i < 0 || i >= len(data) {
		return false
	}
	lower := data[i] | 0x20
	return data[i] == '_' || ('a' <= lower && lower <= 'z') || ('0' <= data[i] && data[i] <= '9')
}
