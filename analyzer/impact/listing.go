package impact

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/linediff"
)

// listing is a file as numbered lines, without what an editor or a formatter
// changes by itself: line ends, a byte order mark, spaces and the kind of quotes.
type listing struct {
	lines  []string
	counts map[string]int
}

var layoutRemover = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", "", " ", "", "\t", "", "\x00", "", "'", `"`)

func newListing(data []byte) *listing {
	l := &listing{lines: strings.Split(layoutRemover.Replace(string(data)), "\n")}
	l.counts = make(map[string]int, len(l.lines))
	for i, line := range l.lines {
		l.lines[i] = comparisonKey(line)
		l.counts[l.lines[i]]++
	}
	return l
}

// comparisonKey returns a text, or the digest of a long one. A generated line can
// hold thousands of uses, each of which looks it up.
func comparisonKey(text string) string {
	const longest = 1000
	if len(text) <= longest {
		return text
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
}

// line counts from 1.
func (l *listing) line(number int) string {
	if number < 1 || number > len(l.lines) {
		return ""
	}
	return l.lines[number-1]
}

// keptLines gives, for each line of head that base has too, its number in base.
func keptLines(base, head *listing) map[int]int {
	text := func(l *listing) []byte { return []byte(strings.Join(l.lines, "\n") + "\n") }
	// With so much context, one hunk holds both files whole.
	hunks, _ := linediff.Hunks(text(base), text(head), len(base.lines)+len(head.lines))
	kept := make(map[int]int, len(head.lines))
	if len(hunks) == 0 {
		for i := range head.lines {
			kept[i+1] = i + 1
		}
		return kept
	}
	for line := range hunks[0].Lines() {
		if line.Op == linediff.Kept {
			kept[line.New] = line.Old
		}
	}
	return kept
}
