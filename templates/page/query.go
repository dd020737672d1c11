package page

import (
	"net/url"
	"slices"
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
	// file is the index of the file to unfold, or -1. It opens at the line behind
	// the finding whose index is cause (or -1), or else at line, or else at part.
	file, cause, part int
	line              anchor
	// parts is how many parts to show from there.
	parts int
	// fragment names the only piece of the page to send, for the script to insert.
	fragment string
}

// maxFilter is far more than anyone types, and bounds the work of one request.
const maxFilter = 200

// maxParts is the most of a file that one reply holds: about 10,000 lines.
const maxParts = 10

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
		parts: min(max(number("parts", 1), 1), maxParts),
		file:  number("file", -1), cause: number("cause", -1), part: number("part", 0), line: parseAnchor(values.Get("line")),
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

func isFilter(filter string) bool { return strings.TrimSpace(filter) != "" }

// matching returns the indexes of the folded texts that hold every word of a
// filter. So "get_bucket" also finds GetBucketResult. page.js does the same.
func matching(texts []string, filter string) []int {
	words := strings.Fields(hunks.Fold(filter))
	var indexes []int
	for i, text := range texts {
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// anchor is a line of one side, written L12 or R12. The Number 0 is no line.
type anchor hunks.Line

func parseAnchor(text string) anchor {
	for side, letter := range []string{hunks.Old: "L", hunks.New: "R"} {
		if digits, ok := strings.CutPrefix(text, letter); ok {
			number, _ := strconv.Atoi(digits) // a wrong number points nowhere
			return anchor{hunks.Side(side), max(number, 0)}
		}
	}
	return anchor{}
}

func (a anchor) String() string {
	switch {
	case a.Number == 0:
		return ""
	case a.Side == hunks.Old:
		return "L" + strconv.Itoa(a.Number)
	}
	return "R" + strconv.Itoa(a.Number)
}
