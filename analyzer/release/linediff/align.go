package linediff

import (
	"slices"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// A piece goes to go-diff once it has at most maxEdits edits, and measuring it
// took at most maxStepsPerLine, which long runs of repeated lines do not.
const (
	maxEdits        = 1000
	maxStepsPerLine = 200
)

// change replaces some lines, from index old, with some from index next.
type change struct {
	old, next      int
	removed, added int
}

// aligner turns the matches of a comparison's symbols into changes of lines.
type aligner struct {
	*comparison
	differ *diffmatchpatch.DiffMatchPatch
	found  []change
	// oldLine and nextLine follow the last match.
	oldLine, nextLine int
}

// changes returns the diff that commonLength measures.
func (c *comparison) changes() (changes []change, exact bool) {
	al := aligner{comparison: c, differ: diffmatchpatch.New()}
	// With a timeout, go-diff gives up silently and takes inexact shortcuts.
	al.differ.DiffTimeout = 0
	a, b := c.old.symbols, c.next.symbols
	// Measuring cannot fail where the whole table is within the budget.
	if exact = tableSteps(len(a), len(b)) <= c.budget; !exact {
		_, exact = c.measure(a, b, c.budget)
	}
	if exact {
		al.align(piece{0, len(a), 0, len(b)})
	} else {
		for p := range pieces(len(a), len(b)) {
			al.align(p)
		}
	}
	al.changeUpTo(c.old.count, c.next.count)
	return al.found, exact && !c.tooLong()
}

// align matches a piece, halving it until go-diff can do so quickly.
func (al *aligner) align(p piece) {
	a, b := al.old.symbols[p.a0:p.a1], al.next.symbols[p.b0:p.b1]
	if len(a) == 0 || len(b) == 0 {
		return
	}
	if len(a) > 1 && !al.isQuick(a, b) {
		i, j := al.midpoint(a, b)
		al.align(piece{p.a0, p.a0 + i, p.b0, p.b0 + j})
		al.align(piece{p.a0 + i, p.a1, p.b0 + j, p.b1})
		return
	}
	i, j := p.a0, p.b0
	for _, diff := range al.differ.DiffMainRunes(a, b, false) {
		n := utf8.RuneCountInString(diff.Text)
		switch diff.Type {
		case diffmatchpatch.DiffDelete:
			i += n
		case diffmatchpatch.DiffInsert:
			j += n
		case diffmatchpatch.DiffEqual:
			for end := i + n; i < end; i, j = i+1, j+1 {
				al.changeUpTo(int(al.old.lines[i]), int(al.next.lines[j]))
			}
		}
	}
}

func (al *aligner) isQuick(a, b []rune) bool {
	lines := len(a) + len(b)
	if max(len(a)-len(b), len(b)-len(a)) > maxEdits {
		return false
	}
	common, ok := al.greedyCommon(a, b, maxStepsPerLine*lines)
	return ok && lines-2*common <= maxEdits
}

// midpoint finds a point that a minimal diff passes through, halfway along a,
// by Hirschberg's method.
func (al *aligner) midpoint(a, b []rune) (i, j int) {
	i = len(a) / 2
	before := slices.Clone(al.prefixGains(a[:i], b))
	after := al.prefixGains(reversed(a[i:]), reversed(b))
	score, best := 0, 0
	for k := range b {
		if score += int(before[k]) - int(after[len(b)-1-k]); score > best {
			best, j = score, k+1
		}
	}
	return i, j
}

func reversed(symbols []rune) []rune {
	symbols = slices.Clone(symbols)
	slices.Reverse(symbols)
	return symbols
}

// changeUpTo records what lies between the last match and this one.
func (al *aligner) changeUpTo(oldLine, nextLine int) {
	if oldLine > al.oldLine || nextLine > al.nextLine {
		al.found = append(al.found, change{
			old: al.skipped + al.oldLine, removed: oldLine - al.oldLine,
			next: al.skipped + al.nextLine, added: nextLine - al.nextLine,
		})
	}
	al.oldLine, al.nextLine = oldLine+1, nextLine+1
}
