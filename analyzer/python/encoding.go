package python

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

const byteOrderMark = "\xef\xbb\xbf"

// Encoding names the encoding of a source file if it is not UTF-8: the one that
// its coding comment declares, in lower case, or else "unknown" if its bytes are
// not valid UTF-8. It returns "" for UTF-8 and for its subset, ASCII. It works on
// files that do not parse.
func Encoding(src []byte) string {
	switch name := declaredEncoding(bytes.TrimPrefix(src, []byte(byteOrderMark))); {
	case name != "" && !isUTF8(name) && !isASCII(name):
		return name
	case !utf8.Valid(src):
		return "unknown"
	}
	return ""
}

// declaredEncoding returns the name in the coding comment (PEP 263), which is on
// the first line, or on the second after a line without code.
func declaredEncoding(src []byte) string {
	for range 2 {
		src = bytes.TrimLeft(src, " \t\f")
		if len(src) == 0 || src[0] != '#' && src[0] != '\n' && src[0] != '\r' {
			break
		}
		end := bytes.IndexAny(src, "\r\n")
		if end < 0 {
			return codingName(src)
		}
		if name := codingName(src[:end]); name != "" {
			return name
		}
		if bytes.HasPrefix(src[end:], []byte("\r\n")) {
			end++
		}
		src = src[end+1:]
	}
	return ""
}

func codingName(comment []byte) string {
	for {
		_, rest, found := bytes.Cut(comment, []byte("coding"))
		if !found || len(rest) == 0 {
			return ""
		}
		comment = rest
		if rest[0] != ':' && rest[0] != '=' {
			continue
		}
		rest = bytes.TrimLeft(rest[1:], " \t")
		length := len(rest) - len(bytes.TrimLeft(rest, "-_.0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"))
		if length > 0 {
			return strings.ReplaceAll(strings.ToLower(string(rest[:length])), "_", "-")
		}
	}
}

func isUTF8(name string) bool {
	return name == "utf-8" || strings.HasPrefix(name, "utf-8-") || name == "utf8" || name == "utf" || name == "u8"
}

func isASCII(name string) bool { return name == "ascii" || name == "us-ascii" }
