// Package hunks draws one file's changes as HTML tables, a bounded part at a time.
//
// A generated file can have 78,000 changed lines, which is too much for one
// reply. So [Compare] cuts the diff's rows into parts of about a thousand, and
// a page draws those that its reader asks for:
//
//	diff := hunks.Compare("s3/bucket.py", oldText, newText)
//	tables := diff.HTML("f7", []int{diff.PartOf(hunks.New, 120)})
//
// The row of the new file's line 120 then has the anchor f7R120. On its way a
// row gets Python's colours (colour.go) and marks on the words that changed
// (words.go). [Diff.Cause] finds the line behind a finding, and [Diff.Unchanged]
// draws a line that no hunk holds.
package hunks

import (
	"html/template"
	"path"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/release/linediff"
)

const (
	contextLines = 3
	// A part ends at the first unchanged line past usualRows, so that a change is
	// rarely split, and in any case at partRows or partBytes.
	usualRows = 800
	partRows  = 1200
	partBytes = 256 << 10
	// lineBytes is several times the longest line of a real docstring.
	lineBytes = 32 << 10
)

// Diff is the changes of one file.
type Diff struct {
	Binary bool
	// Marked is a line whose row is drawn with the id "cause".
	Marked Line

	texts  [2][]byte
	python bool
	hunks  []linediff.Hunk
	parts  []part
	// starts and changed are worked out when they are first needed.
	starts  [2][]int
	changed *[2][]changedLine
}

// Side is one of the two releases.
type Side int

// The sides.
const (
	Old Side = iota
	New
)

// part is a run of rows, which may start and end inside a hunk.
type part struct {
	hunk, skip, rows int
	lastLine         [2]int
}

// row is a line on its way to the page.
type row struct {
	op     linediff.Op
	number [2]int
	// text has no line ending, and at most lineBytes.
	text    []byte
	clipped int
	ending  string
	// styles has an entry for each byte of text.
	styles []style
	// header is set on the first row of a hunk.
	header string
	// scope is the top-level class or function that the row is in.
	scope []byte
}

// side is where the row's colours come from.
func (r *row) side() Side { return sideOf(r.op) }

func sideOf(op linediff.Op) Side {
	if op == linediff.Removed {
		return Old
	}
	return New
}

// Compare finds the changes between the two sides of the file at name.
func Compare(name string, oldText, newText []byte) *Diff {
	hunks, stat := linediff.Hunks(oldText, newText, contextLines)
	extension := path.Ext(name)
	d := &Diff{Binary: stat.Binary, texts: [2][]byte{oldText, newText}, hunks: hunks, python: extension == ".py" || extension == ".pyi"}
	d.divide(nil)
	return d
}

// Line is a line of one side, counted from 1.
type Line struct {
	Side   Side
	Number int
}

// Isolate divides the changes anew, so that each of the lines is in a part of
// about rows rows, which starts a little before it.
func (d *Diff) Isolate(lines []Line, rows int) {
	var numbers [2][]int // the last of each side, as of each row
	var last [2]int
	for _, hunk := range d.hunks {
		for line := range hunk.Lines() {
			last = [2]int{max(last[Old], line.Old), max(last[New], line.New)}
			numbers[Old], numbers[New] = append(numbers[Old], last[Old]), append(numbers[New], last[New])
		}
	}
	total := len(numbers[Old])
	near := make([]bool, total)
	for _, line := range lines {
		at, _ := slices.BinarySearch(numbers[line.Side], line.Number)
		start := max(min(at, total-1)-rows/4, 0)
		for i := start; i < min(start+rows, total); i++ {
			near[i] = true
		}
	}
	d.divide(near)
}

// divide cuts the rows into parts, also wherever near, if given, changes from one row to the next.
func (d *Diff) divide(near []bool) {
	d.parts = nil
	var current part
	size, index := 0, 0
	for i, hunk := range d.hunks {
		position := 0
		for line := range hunk.Lines() {
			trailing := line.Old >= hunk.OldStart+hunk.OldCount-contextLines
			betweenEdits := position == 0 || (line.Op == linediff.Kept && !trailing)
			atEdge := near != nil && index > 0 && near[index] != near[index-1]
			isFull := current.rows >= partRows || size >= partBytes
			if atEdge || isFull || (betweenEdits && current.rows >= usualRows) {
				d.parts = append(d.parts, current)
				current, size = part{hunk: i, skip: position, lastLine: current.lastLine}, 0
			}
			current.rows++
			current.lastLine = [2]int{max(current.lastLine[Old], line.Old), max(current.lastLine[New], line.New)}
			size += min(len(line.Text), lineBytes)
			position++
			index++
		}
	}
	if current.rows > 0 {
		d.parts = append(d.parts, current)
	}
}

// Parts returns the number of parts, which is 0 if no line differs.
func (d *Diff) Parts() int { return len(d.parts) }

// Rows returns the number of lines that a part shows.
func (d *Diff) Rows(part int) int { return d.parts[part].rows }

// PartOf returns the part that holds a line, or else the next change after it.
func (d *Diff) PartOf(side Side, line int) int {
	if i := slices.IndexFunc(d.parts, func(p part) bool { return p.lastLine[side] >= line }); i >= 0 {
		return i
	}
	return max(len(d.parts)-1, 0)
}

// HTML draws the given parts, which must be in order. A line's anchor is id,
// then L for the old side or R for the new, then its number.
func (d *Diff) HTML(id string, parts []int) []template.HTML {
	rows := make([][]*row, len(parts))
	for i, index := range parts {
		rows[i] = d.rows(d.parts[index])
	}
	if d.python {
		colour(d.texts, slices.Concat(rows...))
	}
	tables := make([]template.HTML, len(parts))
	for i := range rows {
		markWords(rows[i])
		tables[i] = table(id, rows[i], d.Marked)
	}
	return tables
}

func (d *Diff) rows(p part) []*row {
	rows := make([]*row, 0, p.rows)
	skip := p.skip
	for _, hunk := range d.hunks[p.hunk:] {
		header := hunk.Header()
		for line := range hunk.Lines() {
			if skip > 0 {
				skip, header = skip-1, ""
				continue
			}
			if len(rows) == p.rows {
				return rows
			}
			r := newRow(line)
			r.header, header = header, ""
			rows = append(rows, r)
		}
	}
	return rows
}
