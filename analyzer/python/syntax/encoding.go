package syntax

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

const byteOrderMark = "\ufeff"

// Encoding names the encoding of a source file if it is not UTF-8: the one that
// its coding comment declares, in lower case, or else "unknown" if its bytes are
// not valid UTF-8. It returns "" for UTF-8 and for its subset, ASCII. It works on
// files that do not parse.
func Encoding(src []byte) string {
	switch name := declaredEncoding(strings.TrimPrefix(view(src), byteOrderMark)); {
	case name != "" && !isUTF8(name) && !isASCII(name):
		return name
	case !utf8.Valid(src):
		return "unknown"
	}
	return ""
}

// decodeSource returns a file as Module.Source and Module.Encoding describe it.
func decodeSource(src string) (text, encoding string) {
	text, hasMark := strings.CutPrefix(normalizeSource(src), byteOrderMark)
	switch name := declaredEncoding(text); {
	case hasMark && name != "" && !spelledAs(name, "utf-8"):
		failWith(ErrEncoding, Pos{Line: 1}, "the file has a byte order mark, but declares the encoding %s", quoted(name))
	case isASCII(name) && !allASCII(text):
		failWith(ErrEncoding, Pos{Line: 1}, "the file is not in its declared encoding, %s", name)
	case name != "" && !isUTF8(name) && !isASCII(name):
		return transcode(text, name), name
	}
	requireUTF8(text)
	return text, ""
}

// normalizeSource makes every line end in a line feed alone, as CPython does
// before all else. Without a carriage return, it copies nothing.
func normalizeSource(src string) string {
	if len(src) > MaxSourceSize {
		failWith(ErrLimit, Pos{Line: 1}, "the file is larger than %d MiB", MaxSourceSize>>20)
	}
	if strings.Contains(src, "\r") {
		src = strings.ReplaceAll(strings.ReplaceAll(src, "\r\n", "\n"), "\r", "\n")
	}
	if i := strings.IndexByte(src, 0); i >= 0 {
		fail(lineAt(src, i), "source cannot contain null bytes; if the file is UTF-16, save it as UTF-8")
	}
	return src
}

func requireUTF8(text string) {
	if utf8.ValidString(text) {
		return
	}
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			failWith(ErrEncoding, lineAt(text, i), "byte %#x is not valid UTF-8, and no other encoding is declared", text[i])
		}
	}
}

func lineAt(text string, offset int) Pos {
	return Pos{int32(1 + strings.Count(text[:offset], "\n")), int32(offset)}
}

// declaredEncoding returns the name in the coding comment (PEP 263), which is on
// the first line, or on the second after a line without code.
func declaredEncoding(src string) string {
	for range 2 {
		src = strings.TrimLeft(src, " \t\f")
		if src == "" || (src[0] != '#' && src[0] != '\n' && src[0] != '\r') {
			break
		}
		end := strings.IndexAny(src, "\r\n")
		if end < 0 {
			return codingName(src)
		}
		if name := codingName(src[:end]); name != "" {
			return name
		}
		if strings.HasPrefix(src[end:], "\r\n") {
			end++
		}
		src = src[end+1:]
	}
	return ""
}

func codingName(comment string) string {
	const nameBytes = "-_.0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	for {
		_, comment, _ = strings.Cut(comment, "coding")
		if comment == "" {
			return ""
		}
		if comment[0] != ':' && comment[0] != '=' {
			continue
		}
		rest := strings.TrimLeft(comment[1:], " \t")
		if name := strings.TrimSuffix(rest, strings.TrimLeft(rest, nameBytes)); name != "" {
			words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' })
			return strings.Clone(cmp.Or(strings.Join(words, "-"), name))
		}
	}
}

// spelledAs allows for the suffixes that editors add, as in utf-8-unix.
func spelledAs(name, encoding string) bool {
	return name == encoding || strings.HasPrefix(name, encoding+"-")
}

func isUTF8(name string) bool {
	return spelledAs(name, "utf-8") || name == "utf8" || name == "utf" || name == "u8" || name == "cp65001"
}

func isASCII(name string) bool { return name == "ascii" || name == "us-ascii" }
