package linediff

import (
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Work is counted in steps of about a nanosecond.
const (
	// stepsPerByte sets the most that an exact diff may take. At a usual 50
	// bytes a line, two sides of 400,000 lines that differ all over still fit.
	stepsPerByte = 64
	// smallDistance is a diff that go-diff finds in about a millisecond.
	smallDistance = 500
	// quickTableLines is the size up to which the table takes no longer than go-diff does to start.
	quickTableLines = 8192
	// cutLines is the size of the pieces of an approximate diff.
	cutLines = 4096
)

// piece is a stretch of each side's symbols. Lines match only within a piece.
type piece struct {
	old, new []rune
	// oldStart and newStart say where the stretches begin among all the symbols.
	oldStart, newStart int
	// maxDistance is an upper bound on the symbols that its diff adds and removes.
	maxDistance int
}

// part returns p.old[oldFrom:oldTo] against p.new[newFrom:newTo], with the loosest bound.
func (p piece) part(oldFrom, oldTo, newFrom, newTo int) piece {
	return piece{
		old: p.old[oldFrom:oldTo], oldStart: p.oldStart + oldFrom,
		new: p.new[newFrom:newTo], newStart: p.newStart + newFrom,
		maxDistance: oldTo - oldFrom + newTo - newFrom,
	}
}

// whole returns all the symbols as one piece, with the loosest bound.
func (c *comparison) whole() piece {
	return piece{old: c.old.symbols, new: c.new.symbols, maxDistance: len(c.old.symbols) + len(c.new.symbols)}
}

// pieces returns the whole comparison as one piece if the budget allows an
// exact diff, and otherwise cuts both sides in proportion.
func (c *comparison) pieces() (pieces []piece, exact bool) {
	oldCount, newCount := len(c.old.symbols), len(c.new.symbols)
	whole := c.whole()
	if !c.suitsGoDiff(whole) {
		whole.maxDistance = c.distanceBound(whole.old, whole.new)
	}
	if c.suitsGoDiff(whole) || tableSteps(whole) <= c.budget {
		return []piece{whole}, !c.hasTooManyLines()
	}
	n := max(oldCount, newCount)/cutLines + 1
	for i := range n {
		pieces = append(pieces, whole.part(oldCount*i/n, oldCount*(i+1)/n, newCount*i/n, newCount*(i+1)/n))
	}
	return pieces, false
}

// suitsGoDiff reports whether go-diff can be trusted to finish a piece soon.
// It usually takes a few steps times the square of the distance. Where lines
// repeat, as in a file of blank lines, it can take the distance for every line.
func (c *comparison) suitsGoDiff(p piece) bool {
	if min(len(p.old), len(p.new)) <= 1 {
		return true
	}
	distance := p.maxDistance
	usuallyQuick := distance <= smallDistance || 2*distance*distance <= tableSteps(p)
	worstCaseFits := distance*(len(c.old.symbols)+len(c.new.symbols)) <= c.budget
	return usuallyQuick && worstCaseFits
}

// match calls keep, in order, for each run of n symbols that the diff keeps.
func (c *comparison) match(p piece, keep func(oldStart, newStart, n int)) {
	if len(p.old) == 0 || len(p.new) == 0 {
		return
	}
	if !c.suitsGoDiff(p) {
		first, second := c.split(p)
		c.match(first, keep)
		c.match(second, keep)
		return
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // with a timeout it also takes shortcuts that are not minimal
	oldAt, newAt := p.oldStart, p.newStart
	for _, diff := range differ.DiffMainRunes(p.old, p.new, false) {
		n := utf8.RuneCountInString(diff.Text)
		if diff.Type == diffmatchpatch.DiffEqual {
			keep(oldAt, newAt, n)
		}
		if diff.Type != diffmatchpatch.DiffInsert {
			oldAt += n
		}
		if diff.Type != diffmatchpatch.DiffDelete {
			newAt += n
		}
	}
}

// countKept returns how many lines the diff keeps, and whether no diff keeps more.
// Where the table of split.go is quick it gives the count, and no diff is made.
func (c *comparison) countKept() (kept int, exact bool) {
	if whole := c.whole(); len(whole.old) <= quickTableLines && tableSteps(whole) <= c.budget {
		return sum(c.gains(whole.old, whole.new)), !c.hasTooManyLines()
	}
	pieces, exact := c.pieces()
	for _, p := range pieces {
		if c.suitsGoDiff(p) {
			c.match(p, func(_, _, n int) { kept += n })
		} else {
			kept += sum(c.gains(p.old, p.new))
		}
	}
	return kept, exact
}

// edit replaces some lines, from index old, with some from index new.
type edit struct {
	old, new       int
	removed, added int
}

// edits returns what lies between the kept lines, and whether it is minimal.
func (c *comparison) edits() (edits []edit, exact bool) {
	oldFrom, newFrom := 0, 0 // the lines after the last one kept
	editUpTo := func(oldLine, newLine int) {
		if oldLine > oldFrom || newLine > newFrom {
			edits = append(edits, edit{
				old: c.skipped + oldFrom, removed: oldLine - oldFrom,
				new: c.skipped + newFrom, added: newLine - newFrom,
			})
		}
		oldFrom, newFrom = oldLine+1, newLine+1
	}
	pieces, exact := c.pieces()
	for _, p := range pieces {
		c.match(p, func(oldStart, newStart, n int) {
			// Lines that only one side has may lie between neighbouring symbols.
			for i := range n {
				editUpTo(int(c.old.lines[oldStart+i]), int(c.new.lines[newStart+i]))
			}
		})
	}
	editUpTo(c.old.count, c.new.count)
	return edits, exact
}
