package linediff

import (
	"iter"
	"math/bits"
	"slices"
)

// go-diff cannot be interrupted, and its time grows with the square of the
// diff. So the diff's size is measured first. That is all that Count needs, and
// it tells Hunks which pieces are safe to hand over.
const (
	// stepsPerByte sets the budget, at about a nanosecond a step. Sides of
	// 400,000 lines that differ all over fit, at a usual 50 bytes a line.
	stepsPerByte = 64
	// pieceLines is the size of the pieces that an over-budget pair is cut into.
	pieceLines = 4096
	// greedyStepCost is a step of greedyCommon, in steps of prefixGains.
	greedyStepCost = 4
)

// matcher holds the memory that measuring reuses.
type matcher struct {
	reach []int32
	masks [][blockWords]uint64
	gains []uint8
}

// commonLength returns how many lines the diff keeps, and whether no diff keeps more.
func (c *comparison) commonLength() (common int, exact bool) {
	a, b := c.old.symbols, c.next.symbols
	common, ok := c.measure(a, b, c.budget)
	if ok {
		return common, !c.tooLong()
	}
	for p := range pieces(len(a), len(b)) {
		n, _ := c.measure(a[p.a0:p.a1], b[p.b0:p.b1], tableSteps(pieceLines, pieceLines))
		common += n
	}
	return common, false
}

// measure returns the length of the longest common subsequence, unless that
// would take more than budget steps.
func (m *matcher) measure(a, b []rune, budget int) (common int, ok bool) {
	start, end := commonEnds(a, b)
	a, b = a[start:len(a)-end], b[start:len(b)-end]
	steps := tableSteps(len(a), len(b))
	if common, ok = m.greedyCommon(a, b, min(steps, budget)/greedyStepCost); !ok {
		if steps > budget {
			return 0, false
		}
		for _, gain := range m.prefixGains(a, b) {
			common += int(gain)
		}
	}
	return start + common + end, true
}

func commonEnds(a, b []rune) (start, end int) {
	limit := min(len(a), len(b))
	for start < limit && a[start] == b[start] {
		start++
	}
	for start+end < limit && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start, end
}

// greedyCommon is the O(NP) algorithm of Wu, Manber, Myers and Miller. It is
// quick when nearly all of the shorter side survives, and gives up after the
// given number of steps.
func (m *matcher) greedyCommon(a, b []rune, steps int) (common int, ok bool) {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) == 0 {
		return 0, true
	}
	// reach[origin+k] is one more than the furthest index of b on diagonal k.
	origin, last := len(a)+1, len(b)-len(a)
	m.reach = zeroed(m.reach, len(a)+len(b)+3)
	reach := m.reach
	advance := func(k int) {
		from := int(max(reach[origin+k-1], reach[origin+k+1]-1))
		y := from
		for y < len(b) && y-k < len(a) && a[y-k] == b[y] {
			y++
		}
		reach[origin+k] = int32(y + 1)
		steps -= 1 + y - from
	}
	for lost := 0; steps > 0; lost++ {
		for k := -lost; k < last && steps > 0; k++ {
			advance(k)
		}
		for k := last + lost; k >= last && steps > 0; k-- {
			advance(k)
		}
		if int(reach[origin+last]) > len(b) {
			return len(a) - lost, true
		}
	}
	return 0, false
}

func tableSteps(a, b int) int { return (a + 63) / 64 * b }

// prefixGains returns, for each symbol of b, 1 if taking it in lengthens the
// longest common subsequence with a. It is the bit-parallel algorithm of
// Crochemore and others, and takes tableSteps however much the sides differ.
// The result is valid until the next call.
func (m *matcher) prefixGains(a, b []rune) []uint8 {
	m.gains = zeroed(m.gains, len(b))
	if len(a) == 0 || len(b) == 0 {
		return m.gains
	}
	if symbols := int(max(slices.Max(a), slices.Max(b))) + 1; symbols > len(m.masks) {
		m.masks = make([][blockWords]uint64, symbols+symbols/4)
	}
	masks, carries := m.masks, m.gains[:len(b)]
	for block := range slices.Chunk(a, 64*blockWords) {
		for i, symbol := range block {
			masks[symbol][i/64] |= 1 << (i % 64)
		}
		sweep(masks, b, carries)
		for _, symbol := range block {
			masks[symbol] = [blockWords]uint64{}
		}
	}
	return carries
}

// blockWords is how many words of a row sweep keeps in registers.
const blockWords = 3

// sweep takes one block of the table's row through all of b.
func sweep(masks [][blockWords]uint64, b []rune, carries []uint8) {
	carries = carries[:len(b)]
	row0, row1, row2 := ^uint64(0), ^uint64(0), ^uint64(0)
	for j, symbol := range b {
		mask := &masks[symbol]
		hit0, hit1, hit2 := row0&mask[0], row1&mask[1], row2&mask[2]
		sum0, carry := bits.Add64(row0, hit0, uint64(carries[j]))
		sum1, carry := bits.Add64(row1, hit1, carry)
		sum2, carry := bits.Add64(row2, hit2, carry)
		carries[j] = uint8(carry)
		row0, row1, row2 = sum0|(row0^hit0), sum1|(row1^hit1), sum2|(row2^hit2)
	}
}

// piece is a range of each sequence.
type piece struct{ a0, a1, b0, b1 int }

// pieces cuts two sequences in proportion. Lines match only within a piece.
func pieces(a, b int) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		n := max(a, b)/(pieceLines-1) + 1
		for i := range n {
			if !yield(piece{a * i / n, a * (i + 1) / n, b * i / n, b * (i + 1) / n}) {
				return
			}
		}
	}
}
