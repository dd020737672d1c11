package hunks

import (
	"bytes"
	"cmp"
	"html/template"
	"maps"
	"slices"
	"sort"

	"github.com/wheelwatch/wheelwatch/analyzer/release/linediff"
)

// lineStarts returns the offset of each line of a side, and then the text's length.
func (d *Diff) lineStarts(side Side) []int {
	if d.starts[side] == nil {
		starts := []int{0}
		for line := range bytes.Lines(d.texts[side]) {
			starts = append(starts, starts[len(starts)-1]+len(line))
		}
		d.starts[side] = starts
	}
	return d.starts[side]
}

// LineCount returns the number of lines that a side has.
func (d *Diff) LineCount(side Side) int { return len(d.lineStarts(side)) - 1 }

// text returns a line with its ending, or nil if there is no such line.
func (d *Diff) text(line Line) []byte {
	starts := d.lineStarts(line.Side)
	if line.Number < 1 || line.Number >= len(starts) {
		return nil
	}
	return d.texts[line.Side][starts[line.Number-1]:starts[line.Number]]
}

// span returns a hunk's first line on a side, and the line after its last.
func span(hunk linediff.Hunk, side Side) (first, end int) {
	first, count := hunk.OldStart, hunk.OldCount
	if side == New {
		first, count = hunk.NewStart, hunk.NewCount
	}
	if count == 0 { // the start then names the line before
		first++
	}
	return first, first + count
}

// outsideHunks returns the numbers on both sides of a line that no hunk shows.
func (d *Diff) outsideHunks(line Line) (numbers [2]int, ok bool) {
	if d.text(line) == nil {
		return numbers, false
	}
	following := sort.Search(len(d.hunks), func(i int) bool {
		first, _ := span(d.hunks[i], line.Side)
		return first > line.Number
	})
	// Between two hunks, both sides count on from where the first ended.
	ends := [2]int{1, 1}
	if following > 0 {
		_, ends[Old] = span(d.hunks[following-1], Old)
		_, ends[New] = span(d.hunks[following-1], New)
	}
	offset := line.Number - ends[line.Side]
	return [2]int{ends[Old] + offset, ends[New] + offset}, offset >= 0
}

// Unchanged draws those of the lines that are in no hunk, each with its
// context, so that a link can lead to any line. It returns how many rows that
// takes, and "" for none.
func (d *Diff) Unchanged(id string, lines []Line) (template.HTML, int) {
	shown := map[[2]int]bool{}
	for _, line := range lines {
		if _, ok := d.outsideHunks(line); !ok {
			continue
		}
		for number := line.Number - contextLines; number <= line.Number+contextLines; number++ {
			if numbers, ok := d.outsideHunks(Line{line.Side, number}); ok {
				shown[numbers] = true
			}
		}
	}
	if len(shown) == 0 {
		return "", 0
	}
	var rows []*row
	for _, numbers := range slices.SortedFunc(maps.Keys(shown), func(a, b [2]int) int { return cmp.Compare(a[New], b[New]) }) {
		r := newRow(linediff.Line{Op: linediff.Kept, Old: numbers[Old], New: numbers[New], Text: d.text(Line{New, numbers[New]})})
		if !shown[[2]int{numbers[Old] - 1, numbers[New] - 1}] {
			r.header = "Unchanged lines"
		}
		rows = append(rows, r)
	}
	if d.python {
		colour(d.texts, rows)
	}
	return table(id, rows, d.Marked), len(rows)
}
