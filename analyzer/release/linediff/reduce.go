package linediff

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"slices"
	"sync"
)

// maxLines is the most lines of a side that are matched. It keeps symbols
// within Unicode, as go-diff needs, and memory in proportion to real files.
const maxLines = 1_000_000

// comparison reduces two texts to two sequences of symbols with the same longest
// common subsequence. It drops the common start and end, and every line that
// only one side has, which in generated code is most of what changed.
type comparison struct {
	// skipped is the number of lines in the common start.
	skipped  int
	old, new side
	// budget is the number of steps that an exact answer may take.
	budget int
	// masks and carries are the memory that gains reuses.
	masks   [][blockWords]uint64
	carries []uint8

	// table is an open-addressed set of old lines. A slot holds a hash's high
	// half above the number, from 1, of the first line with that text.
	table []uint64
	// first and shared give each old line's first twin, and whether the new
	// side has that line.
	first  []int32
	shared []bool
}

// side is what lies between the common start and end of one text.
type side struct {
	text  []byte
	count int
	// starts holds each line's offset, then the text's length.
	starts []int
	// symbols are the lines that both sides have, and lines says which they are.
	symbols []rune
	lines   []int32
	// places is the memory that distanceBound reuses.
	places []int32
}

var (
	comparisons = sync.Pool{New: func() any { return &comparison{} }}
	seed        = maphash.MakeSeed()
)

func compare(oldText, newText []byte) *comparison {
	c := comparisons.Get().(*comparison)
	c.budget = stepsPerByte * (len(oldText) + len(newText))
	start := commonStart(oldText, newText)
	end := commonEnd(oldText[start:], newText[start:])
	c.skipped = countLines(oldText[:start])
	c.old.reset(oldText[start : len(oldText)-end])
	c.new.reset(newText[start : len(newText)-end])
	if c.old.count > 0 && c.new.count > 0 && !c.hasTooManyLines() {
		c.intern()
	}
	return c
}

// recycle lets the next comparison reuse this one's memory.
func (c *comparison) recycle() {
	c.old.text, c.new.text = nil, nil
	comparisons.Put(c)
}

func (c *comparison) hasTooManyLines() bool {
	return min(c.old.count, c.new.count) > 0 && max(c.old.count, c.new.count) > maxLines
}

func (s *side) reset(text []byte) {
	s.text, s.count = text, countLines(text)
	s.starts, s.symbols, s.lines = s.starts[:0], s.symbols[:0], s.lines[:0]
}

// makeRoom lets every line be kept without growing the sequence step by step.
func (s *side) makeRoom() {
	s.symbols, s.lines = slices.Grow(s.symbols, s.count), slices.Grow(s.lines, s.count)
}

func (s *side) line(i int) []byte { return s.text[s.starts[i]:s.starts[i+1]] }

// keep adds a line to the sequence. first is the first old line with its text.
func (s *side) keep(line int, first int32) {
	s.symbols = append(s.symbols, symbolOf(first))
	s.lines = append(s.lines, int32(line))
}

// symbolOf numbers a text by the first old line that has it.
func symbolOf(first int32) rune {
	// go-diff passes runes through strings, which cannot hold surrogates.
	const surrogateStart, surrogates = 0xD800, 0x800
	if first >= surrogateStart {
		return first + surrogates
	}
	return first
}

// symbolLimit is above every symbol.
func (c *comparison) symbolLimit() int { return int(symbolOf(int32(c.old.count))) }

// intern fills in both sides' symbols.
func (c *comparison) intern() {
	oldSide, newSide := &c.old, &c.new
	c.table = zeroed(c.table, 1<<bits.Len(uint(oldSide.count+oldSide.count/2)))
	c.shared = zeroed(c.shared, oldSide.count)
	c.first = slices.Grow(c.first[:0], oldSide.count)
	oldSide.starts = append(slices.Grow(oldSide.starts, oldSide.count+1), 0)
	oldSide.makeRoom()
	newSide.makeRoom()
	for i, rest := 0, oldSide.text; len(rest) > 0; i++ {
		line := firstLine(rest)
		rest = rest[len(line):]
		oldSide.starts = append(oldSide.starts, len(oldSide.text)-len(rest))
		slot, tag := c.find(line)
		if *slot == 0 {
			*slot = tag | uint64(i+1)
		}
		c.first = append(c.first, int32(*slot)-1)
	}

	// Most new lines follow the old line that matched last, and need no hashing.
	guess := 0
	for i, rest := 0, newSide.text; len(rest) > 0; i++ {
		line, first := firstLine(rest), int32(0)
		rest = rest[len(line):]
		if guess < oldSide.count && bytes.Equal(line, oldSide.line(guess)) {
			first = c.first[guess]
		} else if slot, _ := c.find(line); *slot != 0 {
			first = int32(*slot) - 1
			guess = max(guess, int(first))
		} else {
			guess++
			continue
		}
		guess++
		c.shared[first] = true
		newSide.keep(i, first)
	}
	for i, first := range c.first {
		if c.shared[first] {
			oldSide.keep(i, first)
		}
	}
}

// find returns the slot that holds a line, or the empty one that would.
func (c *comparison) find(line []byte) (slot *uint64, tag uint64) {
	hash := maphash.Bytes(seed, line)
	tag = hash >> 32 << 32
	for i := hash; ; i++ {
		slot = &c.table[i&uint64(len(c.table)-1)]
		isEmpty, sameHash := *slot == 0, *slot>>32<<32 == tag
		if isEmpty || (sameHash && bytes.Equal(line, c.old.line(int(int32(*slot))-1))) {
			return slot, tag
		}
	}
}

func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

func firstLine(text []byte) []byte {
	if i := bytes.IndexByte(text, '\n'); i >= 0 {
		return text[:i+1]
	}
	return text
}

func countLines(text []byte) int {
	count := bytes.Count(text, []byte{'\n'})
	if len(text) > 0 && text[len(text)-1] != '\n' {
		count++
	}
	return count
}

// compareChunk is how many bytes are compared at once, for speed.
const compareChunk = 128

// commonStart returns the size of the whole lines that both texts start with.
func commonStart(a, b []byte) int {
	n, limit := 0, min(len(a), len(b))
	for n+compareChunk <= limit && bytes.Equal(a[n:n+compareChunk], b[n:n+compareChunk]) {
		n += compareChunk
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return bytes.LastIndexByte(a[:n], '\n') + 1
}

// commonEnd returns the size of the whole lines that both texts end with.
func commonEnd(a, b []byte) int {
	i, j := len(a), len(b)
	for min(i, j) >= compareChunk && bytes.Equal(a[i-compareChunk:i], b[j-compareChunk:j]) {
		i, j = i-compareChunk, j-compareChunk
	}
	for min(i, j) > 0 && a[i-1] == b[j-1] {
		i, j = i-1, j-1
	}
	if (i > 0 && a[i-1] != '\n') || (j > 0 && b[j-1] != '\n') {
		i += len(firstLine(a[i:]))
	}
	return len(a) - i
}
