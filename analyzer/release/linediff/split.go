package linediff

import (
	"math/bits"
	"slices"
)

// This file is for files that a release rewrote. go-diff alone takes 8 seconds
// on two files of pulumi-cloudflare 5.49.1 → 6.0.0, whose diffs have 27,000 and
// 52,000 lines after reduction. The textbook table of common subsequences takes
// a tenth of a second, since its time does not depend on the diff.

// split halves a piece at a point that a minimal diff passes through, by
// Hirschberg's method. Each half knows its exact distance.
func (c *comparison) split(p piece) (first, second piece) {
	oldMiddle := len(p.old) / 2
	forward := slices.Clone(c.gains(p.old[:oldMiddle], p.new))
	backward := c.gains(reversed(p.old[oldMiddle:]), reversed(p.new))

	// Move the cut along the new side, and see where the halves keep the most.
	keptFirst, keptSecond := 0, sum(backward)
	newMiddle, bestFirst, bestSecond := 0, keptFirst, keptSecond
	for i := range p.new {
		keptFirst += int(forward[i])
		keptSecond -= int(backward[len(p.new)-1-i])
		if keptFirst+keptSecond > bestFirst+bestSecond {
			newMiddle, bestFirst, bestSecond = i+1, keptFirst, keptSecond
		}
	}
	first, second = p.part(0, oldMiddle, 0, newMiddle), p.part(oldMiddle, len(p.old), newMiddle, len(p.new))
	first.maxDistance -= 2 * bestFirst
	second.maxDistance -= 2 * bestSecond
	return first, second
}

// tableSteps is what gains takes for a piece.
func tableSteps(p piece) int { return (len(p.old) + 63) / 64 * len(p.new) }

// blockWords is how many words of a row sweep keeps in registers.
const blockWords = 3

// gains returns, for each new symbol, 1 if taking it in lengthens the longest
// common subsequence with the old: 1 0 1 for "abc" and "bac". It fills the table 64
// cells at a time, as Crochemore and others describe. The result is valid until
// the next call.
func (c *comparison) gains(oldSymbols, newSymbols []rune) []uint8 {
	c.carries = zeroed(c.carries, len(newSymbols))
	if symbols := c.symbolLimit(); symbols > len(c.masks) {
		c.masks = make([][blockWords]uint64, symbols+symbols/4)
	}
	for block := range slices.Chunk(oldSymbols, 64*blockWords) {
		// A symbol's mask has a bit for each of its places in the block.
		for i, symbol := range block {
			c.masks[symbol][i/64] |= 1 << (i % 64)
		}
		sweep(c.masks, newSymbols, c.carries)
		for _, symbol := range block {
			c.masks[symbol] = [blockWords]uint64{}
		}
	}
	return c.carries
}

// sweep takes one block of the table's row through all the new symbols. The carries go
// from each block to the next, and those of the last block are the gains.
func sweep(masks [][blockWords]uint64, newSymbols []rune, carries []uint8) {
	carries = carries[:len(newSymbols)]
	row0, row1, row2 := ^uint64(0), ^uint64(0), ^uint64(0)
	for j, symbol := range newSymbols {
		mask := &masks[symbol]
		hit0, hit1, hit2 := row0&mask[0], row1&mask[1], row2&mask[2]
		sum0, carry := bits.Add64(row0, hit0, uint64(carries[j]))
		sum1, carry := bits.Add64(row1, hit1, carry)
		sum2, carry := bits.Add64(row2, hit2, carry)
		carries[j] = uint8(carry)
		row0, row1, row2 = sum0|(row0^hit0), sum1|(row1^hit1), sum2|(row2^hit2)
	}
}

func sum(gains []uint8) (total int) {
	for _, gain := range gains {
		total += int(gain)
	}
	return total
}

func reversed(symbols []rune) []rune {
	symbols = slices.Clone(symbols)
	slices.Reverse(symbols)
	return symbols
}
