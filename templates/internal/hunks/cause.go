package hunks

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/wheelwatch/wheelwatch/analyzer/release/linediff"
)

// Clue says how to find the line that caused a finding.
//
// A finding's origin is where its symbol is declared, and that line often stays
// as it was. When a resource's input becomes required, the origin is the first
// of these lines, and the cause is the last:
//
//	 scheme: Optional[str] = None,
//	 …
//	+    raise TypeError("Missing required property 'scheme'")
type Clue struct {
	// Origin holds the declaration's line on each side, or 0.
	Origin [2]int
	// Name is what the line should name. If it is empty, only Evidence can lead away from the origin.
	Name string
	// Evidence lists texts that give the cause away, the best first.
	Evidence []Evidence
	// OwnsFile says that the whole file is about the symbol, as it is for a
	// resource. Otherwise only the top-level definition around the origin is.
	OwnsFile bool
}

// Evidence is a text on a changed line of one side.
type Evidence struct {
	Side Side
	Text string
}

// searchReach bounds the changed lines that one clue looks at, each way.
const searchReach = 2000

// Cause returns the line to mark for a clue: a changed line with its evidence,
// the origin if that changed, the nearest changed line with its name, or else
// the origin. The result has the Number 0 if there is nothing to mark.
func (d *Diff) Cause(clue Clue) Line {
	name := Fold(clue.Name)
	for _, evidence := range clue.Evidence {
		text := Fold(evidence.Text)
		for _, candidate := range d.changedNear(clue, evidence.Side) {
			if !strings.Contains(candidate.folded, text) {
				continue
			}
			line := Line{evidence.Side, candidate.number}
			if name == "" || hasWord(candidate.folded, name) {
				return line
			}
			if definition, ok := d.decoratedBy(line); ok && hasWord(Fold(string(d.text(definition))), name) {
				return definition
			}
		}
	}

	sides := []Side{New, Old}
	origin := Line{New, clue.Origin[New]}
	if origin.Number == 0 && clue.Origin[Old] > 0 {
		// What was removed shows on the old side. The same name on the new side is another thing.
		sides, origin = []Side{Old}, Line{Old, clue.Origin[Old]}
	}
	for _, side := range sides {
		if _, changed := d.findChanged(side, clue.Origin[side]); changed {
			return Line{side, clue.Origin[side]}
		}
	}
	for _, side := range sides {
		if name == "" {
			break
		}
		for _, candidate := range d.changedNear(clue, side) {
			if hasWord(candidate.folded, name) {
				return Line{side, candidate.number}
			}
		}
	}
	return origin
}

// changedLine is an added or a removed line.
type changedLine struct {
	number int
	folded string
}

// findChanged returns where a line is, or would be, among the changed lines of its side.
func (d *Diff) findChanged(side Side, number int) (at int, found bool) {
	if d.changed == nil {
		d.changed = new([2][]changedLine)
		for _, hunk := range d.hunks {
			for line := range hunk.Lines() {
				if line.Op == linediff.Kept {
					continue
				}
				of := sideOf(line.Op)
				text := line.Text[:min(len(line.Text), lineBytes)]
				d.changed[of] = append(d.changed[of], changedLine{max(line.Old, line.New), Fold(string(text))})
			}
		}
	}
	return slices.BinarySearchFunc(d.changed[side], number, func(line changedLine, number int) int { return cmp.Compare(line.number, number) })
}

// changedNear returns the changed lines of a side that may be about a clue's
// symbol, the nearest to its origin first.
func (d *Diff) changedNear(clue Clue, side Side) []changedLine {
	origin := clue.Origin[side]
	at, _ := d.findChanged(side, origin)
	from, to := max(at-searchReach, 0), min(at+searchReach, len(d.changed[side]))
	switch {
	case clue.OwnsFile || clue.Origin == [2]int{}:
	case origin == 0:
		return nil
	default:
		first, end := d.definitionAround(Line{side, origin})
		start, _ := d.findChanged(side, first)
		stop, _ := d.findChanged(side, end)
		from, to = max(from, start), min(to, stop)
	}
	near := slices.Clone(d.changed[side][from:to])
	distance := func(line changedLine) int { return max(line.number-origin, origin-line.number) }
	slices.SortStableFunc(near, func(a, b changedLine) int { return cmp.Compare(distance(a), distance(b)) })
	return near
}

// definitionAround returns the first line of the top-level statement that holds
// a line, with its decorators, and the line after its last.
func (d *Diff) definitionAround(line Line) (first, end int) {
	startsStatement := func(number int) bool {
		text := d.text(Line{line.Side, number})
		isTopLevel := len(text) > 0 && (text[0] == '@' || inWord(text[0]))
		return isTopLevel && !bytes.HasPrefix(d.text(Line{line.Side, number - 1}), []byte("@"))
	}
	const reach = 10 * searchReach
	for first = line.Number; first > max(line.Number-reach, 1) && !startsStatement(first); {
		first--
	}
	for end = line.Number + 1; end <= min(line.Number+reach, d.LineCount(line.Side)) && !startsStatement(end); {
		end++
	}
	return first, end
}

// decoratedBy returns the definition that follows a line, if that line is a decorator.
func (d *Diff) decoratedBy(line Line) (definition Line, ok bool) {
	const maxDecoratorLines = 20 // a deprecation's notice can run over several
	if !bytes.HasPrefix(bytes.TrimSpace(d.text(line)), []byte("@")) {
		return Line{}, false
	}
	for range maxDecoratorLines {
		line.Number++
		text := bytes.TrimSpace(d.text(line))
		if bytes.HasPrefix(text, []byte("def ")) || bytes.HasPrefix(text, []byte("class ")) {
			return line, true
		}
	}
	return Line{}, false
}

// Fold drops case and underscores, so that db_name, dbName and DbName are one word.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// hasWord reports whether text holds word, other than as part of a longer one.
func hasWord(text, word string) bool {
	for from := 0; ; from++ {
		at := strings.Index(text[from:], word)
		if at < 0 {
			return false
		}
		from += at
		end := from + len(word)
		if (from == 0 || !inWord(text[from-1])) && (end == len(text) || !inWord(text[end])) {
			return true
		}
	}
}
