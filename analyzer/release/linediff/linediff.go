// Package linediff compares two texts line by line, with go-diff.
//
// A line includes its ending, so CRLF against LF and a missing last newline
// count as differences, as they do to git. A diff is minimal unless it says
// Approximate. The work is bounded by the texts' size, never by a clock, so
// the same texts always give the same result.
//
// go-diff's time grows with the square of the diff, and its own remedy, a
// timeout, silently reports every line as changed. So this package gives it as
// little to do as possible. For
//
//	old: import a | x = 1 | f() | g() | end
//	new: import a | x = 2 | g() | f() | end
//
// the steps are:
//
//  1. Drop the common start and end, and the lines that only one side has,
//     which no diff can keep. Give each line that is left a rune, its symbol.
//     That leaves "fg" and "gf" (reduce.go).
//  2. Put an upper bound on the size of their diff (bound.go). Nearly always it
//     is small, and go-diff matches the symbols: it keeps "g" (match.go).
//  3. Turn the matches back into lines, +2 −2, and group them (hunk.go).
//
// A file that was rewritten is too slow for step 2, and is first split where
// no match is lost (split.go). One that is too large even for that, such as
// 60,000 short lines shuffled, is cut into equal pieces and is Approximate.
package linediff

import "bytes"

// Stat sums up a diff.
type Stat struct {
	Added, Removed int
	// Binary says that a side is not text. There are then no counts or hunks.
	Binary bool
	// Approximate says that the diff is correct, but a smaller one may exist.
	Approximate bool
}

// Count returns the Stat that Hunks would, without building the hunks.
func Count(oldText, newText []byte) Stat {
	if isBinary(oldText) || isBinary(newText) {
		return Stat{Binary: true}
	}
	c := compare(oldText, newText)
	defer c.recycle()
	kept, exact := c.countKept()
	return Stat{Added: c.new.count - kept, Removed: c.old.count - kept, Approximate: !exact}
}

// Hunks returns the edits, each with up to context unchanged lines around it.
// The hunks point into the two texts.
func Hunks(oldText, newText []byte, context int) ([]Hunk, Stat) {
	if isBinary(oldText) || isBinary(newText) {
		return nil, Stat{Binary: true}
	}
	c := compare(oldText, newText)
	defer c.recycle()
	edits, exact := c.edits()
	stat := Stat{Approximate: !exact}
	for _, edit := range edits {
		stat.Removed += edit.removed
		stat.Added += edit.added
	}
	slide(edits, oldText, newText)
	return group(edits, oldText, newText, context), stat
}

// isBinary applies git's test: a NUL among the first 8,000 bytes.
func isBinary(text []byte) bool {
	return bytes.IndexByte(text[:min(len(text), 8000)], 0) >= 0
}
