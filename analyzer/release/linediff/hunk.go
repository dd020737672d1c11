package linediff

import (
	"bytes"
	"fmt"
	"iter"
)

// Hunk is a group of nearby edits with the unchanged lines around them.
type Hunk struct {
	// OldStart and NewStart count from 1. As in a unified diff, a side with no
	// lines names the line before the hunk.
	OldStart, OldCount int
	NewStart, NewCount int

	runs []run
}

// run is consecutive lines with one Op. old and new are the numbers that its
// first line has, or would have.
type run struct {
	op       Op
	text     []byte
	old, new int
}

// Op is what happened to a line, spelled as a unified diff marks it.
type Op byte

// The operations.
const (
	Kept    Op = ' '
	Removed Op = '-'
	Added   Op = '+'
)

// Line is one line of a hunk.
type Line struct {
	Op Op
	// Old and New count from 1, and are 0 on a side that lacks the line.
	Old, New int
	// Text includes the line's ending, which a file's last line may lack.
	Text []byte
}

// Header returns the hunk's "@@ -1,2 +1,3 @@" line, with no ending.
func (h Hunk) Header() string {
	return fmt.Sprintf("@@ -%d,%d +%d,%d @@", h.OldStart, h.OldCount, h.NewStart, h.NewCount)
}

// Lines yields the hunk's lines in order.
func (h Hunk) Lines() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for _, r := range h.runs {
			offset := 0
			for text := range bytes.Lines(r.text) {
				line := Line{Op: r.op, Text: text}
				if r.op != Added {
					line.Old = r.old + offset
				}
				if r.op != Removed {
					line.New = r.new + offset
				}
				if offset++; !yield(line) {
					return
				}
			}
		}
	}
}

// cursor moves through a text by lines.
type cursor struct {
	rest []byte
	line int
}

// take passes up to n lines, and returns them.
func (c *cursor) take(n int) []byte {
	from := c.rest
	for ; n > 0 && len(c.rest) > 0; n-- {
		c.rest = c.rest[len(firstLine(c.rest)):]
		c.line++
	}
	return from[:len(from)-len(c.rest)]
}

// group gathers edits whose context touches into hunks.
func group(edits []edit, oldText, newText []byte, context int) []Hunk {
	oldCursor, newCursor := cursor{rest: oldText}, cursor{rest: newText}
	context = min(context, len(oldText))
	var hunks []Hunk
	var hunk Hunk
	pass := func(op Op, n int) {
		r := run{op: op, old: oldCursor.line + 1, new: newCursor.line + 1}
		if op != Added {
			r.text = oldCursor.take(n)
		}
		if op != Removed {
			r.text = newCursor.take(n)
		}
		if len(r.text) > 0 {
			hunk.runs = append(hunk.runs, r)
		}
	}
	for i, edit := range edits {
		if hunk.runs == nil {
			skip := edit.old - oldCursor.line - context
			oldCursor.take(skip)
			newCursor.take(skip)
			hunk.OldStart, hunk.NewStart = oldCursor.line, newCursor.line
		}
		pass(Kept, edit.old-oldCursor.line)
		pass(Removed, edit.removed)
		pass(Added, edit.added)
		if i+1 == len(edits) || edits[i+1].old-oldCursor.line > 2*context {
			pass(Kept, context)
			hunk.OldCount, hunk.NewCount = oldCursor.line-hunk.OldStart, newCursor.line-hunk.NewStart
			hunk.OldStart += min(hunk.OldCount, 1)
			hunk.NewStart += min(hunk.NewCount, 1)
			hunks, hunk = append(hunks, hunk), Hunk{}
		}
	}
	return hunks
}
