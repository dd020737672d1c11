package syntax

import "math/bits"

// These functions look at eight bytes of source at once, as one little-endian word.

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// word returns the first eight bytes of s. It compiles to one load.
func word(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// firstSet returns the index of the first byte of w that is not zero, or 8.
func firstSet(w uint64) int { return bits.TrailingZeros64(w) >> 3 }

// between sets the high bit of each byte of w that is in [low, high]. It holds
// only as far as the first byte that is not ASCII.
func between(w uint64, low, high byte) uint64 {
	return (w + uint64(0x80-low)*eachByte) &^ (w + uint64(0x7f-high)*eachByte)
}

// skipSpaces returns the offset of the first byte from i on that is not a space.
func skipSpaces(src string, i int) int {
	for ; i+8 <= len(src); i += 8 {
		if others := word(src[i:i+8]) ^ ' '*eachByte; others != 0 {
			return i + firstSet(others)
		}
	}
	for i < len(src) && src[i] == ' ' {
		i++
	}
	return i
}

// nonNameBytes sets the high bit of the first byte of w that is not an ASCII
// letter, digit or underscore, and perhaps of later ones.
func nonNameBytes(w uint64) uint64 {
	const lowerCase = 0x20 * eachByte
	return (^(between(w|lowerCase, 'a', 'z') | between(w, '0', '9') | between(w, '_', '_')) | w) & highBits
}

// equalBytes sets the high bit of the first byte of w that is c, and perhaps of later ones.
func equalBytes(w uint64, c byte) uint64 {
	w ^= uint64(c) * eachByte
	return (w - eachByte) &^ w & highBits
}

// skipPlainText returns the offset of the first quote, backslash or line feed
// from i on. Near the end of the source it may stop short of that.
func skipPlainText(src string, i int, quote byte) int {
	for ; i+8 <= len(src); i += 8 {
		w := word(src[i : i+8])
		if stops := equalBytes(w, quote) | equalBytes(w, '\\') | equalBytes(w, '\n'); stops != 0 {
			return i + firstSet(stops)
		}
	}
	return i
}
