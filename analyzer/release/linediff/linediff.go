// Package linediff compares two texts line by line.
//
// A line includes its ending, so CRLF against LF and a missing last newline are
// changes, as they are to git. A diff is minimal unless it says Approximate.
// The work is bounded by the texts' size, never by a clock, so the same texts
// always give the same result.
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

// Count returns the Stat that Hunks would, in a fraction of the time.
func Count(old, next []byte) Stat {
	if isBinary(old) || isBinary(next) {
		return Stat{Binary: true}
	}
	c := compare(old, next)
	defer c.release()
	common, exact := c.commonLength()
	return Stat{Added: c.next.count - common, Removed: c.old.count - common, Approximate: !exact}
}

// Hunks returns the changes, each with up to context unchanged lines around it.
// The hunks point into the two texts.
func Hunks(old, next []byte, context int) ([]Hunk, Stat) {
	if isBinary(old) || isBinary(next) {
		return nil, Stat{Binary: true}
	}
	c := compare(old, next)
	defer c.release()
	changes, exact := c.changes()
	stat := Stat{Approximate: !exact}
	for _, change := range changes {
		stat.Removed += change.removed
		stat.Added += change.added
	}
	slide(changes, old, next)
	return group(changes, old, next, context), stat
}

// isBinary applies git's test: a NUL among the first 8,000 bytes.
func isBinary(text []byte) bool {
	return bytes.IndexByte(text[:min(len(text), 8000)], 0) >= 0
}
