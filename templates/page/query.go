package page

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/hunks"
)

// query is what a reader asked of a served page.
type query struct {
	// level and words filter the findings, and path the files.
	level       report.Level
	words, path string
	// list names the list that starts at from, and not at its beginning.
	list string
	from int
	// file is the index of the file to unfold, or -1. It opens at line, or else at part.
	file, part int
	line       anchor
	// fragment names the only piece of the page to send, for the script to insert.
	fragment string
}

// maxFilter is far more than anyone types, and bounds the work of one request.
const maxFilter = 200

func parseQuery(values url.Values) query {
	number := func(key string, fallback int) int {
		if n, err := strconv.Atoi(values.Get(key)); err == nil && n >= 0 {
			return n
		}
		return fallback
	}
	filter := func(key string) string {
		text := values.Get(key)
		return strings.ToValidUTF8(text[:min(len(text), maxFilter)], "")
	}
	return query{
		level: report.Level(filter("level")), words: filter("q"), path: filter("path"),
		list: values.Get("list"), from: number("from", 0),
		file: number("file", -1), part: number("part", 0), line: parseAnchor(values.Get("line")),
		fragment: values.Get("fragment"),
	}
}

// listURL continues a list under the same filters.
func (q query) listURL(list string, from int) string {
	values := url.Values{"list": {list}, "from": {strconv.Itoa(from)}}
	for key, value := range map[string]string{"level": string(q.level), "q": q.words, "path": q.path} {
		if value != "" {
			values.Set(key, value)
		}
	}
	return "?" + values.Encode() + "#" + list
}

// matcher reports whether a text holds every word of a filter, in any case. page.js does the same.
func matcher(filter string) func(text string) bool {
	words := strings.Fields(strings.ToLower(filter))
	return func(text string) bool {
		text = strings.ToLower(text)
		for _, word := range words {
			if !strings.Contains(text, word) {
				return false
			}
		}
		return true
	}
}

// anchor is a line of one side, written L12 or R12. The zero anchor is none.
type anchor struct {
	side hunks.Side
	line int
}

func parseAnchor(text string) anchor {
	for side, letter := range []string{hunks.Old: "L", hunks.New: "R"} {
		if digits, ok := strings.CutPrefix(text, letter); ok {
			line, _ := strconv.Atoi(digits) // a wrong number points nowhere
			return anchor{hunks.Side(side), max(line, 0)}
		}
	}
	return anchor{}
}

func anchorOf(origin report.Origin) anchor {
	if origin.NewLine > 0 {
		return anchor{hunks.New, origin.NewLine}
	}
	return anchor{hunks.Old, origin.OldLine}
}

func (a anchor) String() string {
	switch {
	case a.line == 0:
		return ""
	case a.side == hunks.Old:
		return "L" + strconv.Itoa(a.line)
	}
	return "R" + strconv.Itoa(a.line)
}
