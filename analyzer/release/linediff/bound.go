package linediff

import "slices"

// distanceBound returns a size that the minimal diff does not exceed. go-diff
// cannot be interrupted, so this must be known before it starts.
//
// Any diff gives such a bound. This one lines up the symbols that occur once on
// each side, such as the line "class Bucket:", and between two of them keeps
// only the common start and end.
func (c *comparison) distanceBound(oldSymbols, newSymbols []rune) int {
	const repeated = -1
	// A place is a symbol's index plus one, or 0 if it is absent, or repeated.
	places := func(reuse []int32, symbols []rune) []int32 {
		table := zeroed(reuse, c.symbolLimit())
		for i, symbol := range symbols {
			if table[symbol] == 0 {
				table[symbol] = int32(i + 1)
			} else {
				table[symbol] = repeated
			}
		}
		return table
	}
	c.old.places, c.new.places = places(c.old.places, oldSymbols), places(c.new.places, newSymbols)

	var anchors []int32 // indexes of old symbols, in the order of the new
	for _, symbol := range newSymbols {
		if c.old.places[symbol] > 0 && c.new.places[symbol] > 0 {
			anchors = append(anchors, c.old.places[symbol]-1)
		}
	}
	bound, oldFrom, newFrom := 0, 0, 0
	for _, anchor := range longestRising(anchors) {
		oldTo, newTo := int(anchor), int(c.new.places[oldSymbols[anchor]]-1)
		bound += unmatchedMiddle(oldSymbols[oldFrom:oldTo], newSymbols[newFrom:newTo])
		oldFrom, newFrom = oldTo+1, newTo+1
	}
	return bound + unmatchedMiddle(oldSymbols[oldFrom:], newSymbols[newFrom:])
}

// longestRising returns a longest rising subsequence: 1 2 4 of 3 1 2 5 4.
func longestRising(numbers []int32) []int32 {
	var lowestEnds []int32 // by length, the lowest number that ends a subsequence so far
	lengths := make([]int, len(numbers))
	for i, number := range numbers {
		at, _ := slices.BinarySearch(lowestEnds, number)
		if at == len(lowestEnds) {
			lowestEnds = append(lowestEnds, number)
		}
		lowestEnds[at], lengths[i] = number, at+1
	}
	rising, wanted := lowestEnds, len(lowestEnds)
	for i, number := range slices.Backward(numbers) {
		if lengths[i] == wanted {
			wanted--
			rising[wanted] = number
		}
	}
	return rising
}

// unmatchedMiddle counts the symbols between the common start and the common end.
func unmatchedMiddle(oldSymbols, newSymbols []rune) int {
	for len(oldSymbols) > 0 && len(newSymbols) > 0 && oldSymbols[0] == newSymbols[0] {
		oldSymbols, newSymbols = oldSymbols[1:], newSymbols[1:]
	}
	for len(oldSymbols) > 0 && len(newSymbols) > 0 && oldSymbols[len(oldSymbols)-1] == newSymbols[len(newSymbols)-1] {
		oldSymbols, newSymbols = oldSymbols[:len(oldSymbols)-1], newSymbols[:len(newSymbols)-1]
	}
	return len(oldSymbols) + len(newSymbols)
}
