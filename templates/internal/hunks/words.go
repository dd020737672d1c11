package hunks

import (
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/wheelwatch/wheelwatch/analyzer/release/linediff"
)

const (
	// maxWords bounds go-diff's quadratic worst case. Past it, everything
	// between two lines' common start and common end is marked.
	maxWords = 400
	// lookAhead is how many added lines are tried as a removed line's successor.
	lookAhead = 16
	// minLikeness is the share of their text that two lines need in common to be
	// one line edited. Below it, marks are only noise.
	minLikeness = 0.5
)

// markWords pairs the removed and added lines of each change, and marks the words that differ.
func markWords(rows []*row) {
	for len(rows) > 0 {
		removed := leading(rows, linediff.Removed)
		added := leading(rows[len(removed):], linediff.Added)
		if len(removed) > 0 && len(added) > 0 {
			pairUp(removed, added)
		}
		rows = rows[max(len(removed)+len(added), 1):]
	}
}

func leading(rows []*row, op linediff.Op) []*row {
	n := 0
	for n < len(rows) && rows[n].op == op {
		n++
	}
	return rows[:n]
}

func pairUp(removed, added []*row) {
	v := vocabulary{symbols: map[string]rune{}}
	candidates := make([]sentence, len(added))
	for i, r := range added {
		candidates[i] = v.split(r)
	}
	for _, r := range removed {
		oldLine := v.split(r)
		best, bestLikeness := -1, minLikeness
		for i, candidate := range candidates[:min(len(candidates), lookAhead)] {
			// A later line must be clearly better, as choosing it passes over the others.
			if likeness := v.likeness(oldLine, candidate) - 0.01*float64(i); likeness > bestLikeness {
				best, bestLikeness = i, likeness
			}
		}
		if best >= 0 {
			markPair(oldLine, candidates[best])
			candidates = candidates[best+1:]
		}
	}
}

// sentence is a row split into words. Word i spans bounds[i] to bounds[i+1].
type sentence struct {
	row    *row
	words  []rune
	bounds []int
}

// vocabulary gives each distinct word a rune, which is what go-diff compares.
type vocabulary struct {
	symbols map[string]rune
	// unmatched is scratch space, by symbol.
	unmatched []int
}

// firstSymbol lies above the surrogates, which go-diff would turn into one character.
const firstSymbol = 0x10000

func (v *vocabulary) split(r *row) sentence {
	s := sentence{row: r, bounds: []int{0}}
	for start, end := 0, 0; start < len(r.text); start = end {
		first := r.text[start]
		end++
		for end < len(r.text) && continuesWord(first, r.text[end]) {
			end++
		}
		symbol, known := v.symbols[string(r.text[start:end])]
		if !known {
			symbol = firstSymbol + rune(len(v.symbols))
			v.symbols[string(r.text[start:end])] = symbol
			v.unmatched = append(v.unmatched, 0)
		}
		s.words, s.bounds = append(s.words, symbol), append(s.bounds, end)
	}
	return s
}

// continuesWord takes a run of spaces for a word too.
func continuesWord(first, b byte) bool {
	return (inWord(first) && inWord(b)) || (first == ' ' && b == ' ')
}

func inWord(b byte) bool {
	isDigit, isLetter := '0' <= b && b <= '9', 'a' <= b|0x20 && b|0x20 <= 'z'
	return isDigit || isLetter || b == '_' || b >= utf8.RuneSelf
}

// likeness is the share of two lines' text, spaces aside, that lies in words they both have.
func (v *vocabulary) likeness(a, b sentence) float64 {
	shared, total := 0, 0
	for i, word := range a.words {
		v.unmatched[word-firstSymbol]++
		total += a.weight(i)
	}
	for i, word := range b.words {
		if v.unmatched[word-firstSymbol] > 0 {
			v.unmatched[word-firstSymbol]--
			shared += 2 * b.weight(i)
		}
		total += b.weight(i)
	}
	for _, word := range a.words {
		v.unmatched[word-firstSymbol] = 0
	}
	return float64(shared) / float64(max(total, 1))
}

func (s sentence) weight(word int) int {
	if s.row.text[s.bounds[word]] == ' ' {
		return 0
	}
	return s.bounds[word+1] - s.bounds[word]
}

func (s sentence) mark(from, to int) {
	for i := s.bounds[from]; i < s.bounds[to]; i++ {
		s.row.styles[i] |= changed
	}
}

func markPair(oldLine, newLine sentence) {
	start, oldEnd, newEnd := 0, len(oldLine.words), len(newLine.words)
	for start < min(oldEnd, newEnd) && oldLine.words[start] == newLine.words[start] {
		start++
	}
	for start < min(oldEnd, newEnd) && oldLine.words[oldEnd-1] == newLine.words[newEnd-1] {
		oldEnd, newEnd = oldEnd-1, newEnd-1
	}
	if max(oldEnd, newEnd)-start > maxWords {
		oldLine.mark(start, oldEnd)
		newLine.mark(start, newEnd)
		return
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // a clock would make the page differ from one load to the next
	edits := differ.DiffMainRunes(oldLine.words[start:oldEnd], newLine.words[start:newEnd], false)
	oldAt, newAt := start, start
	for i, edit := range edits {
		n := utf8.RuneCountInString(edit.Text)
		// A lone space between two changes reads better as part of them.
		isLoneSpace := edit.Type == diffmatchpatch.DiffEqual && n == 1 && i > 0 && i < len(edits)-1 && oldLine.weight(oldAt) == 0
		marked := edit.Type != diffmatchpatch.DiffEqual || isLoneSpace
		if edit.Type != diffmatchpatch.DiffInsert {
			if marked {
				oldLine.mark(oldAt, oldAt+n)
			}
			oldAt += n
		}
		if edit.Type != diffmatchpatch.DiffDelete {
			if marked {
				newLine.mark(newAt, newAt+n)
			}
			newAt += n
		}
	}
}
