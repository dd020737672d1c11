package python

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

// between sets the high bit of each byte of w that is in [low, high]. No byte
// of w may have that bit set already.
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

// nonNameBytes sets the high bit of each byte that is not an ASCII letter, digit or underscore.
func nonNameBytes(w uint64) uint64 {
	ascii := w &^ highBits
	names := between(ascii|0x20*eachByte, 'a', 'z') | between(ascii, '0', '9') | between(ascii, '_', '_')
	return (^names | w) & highBits
}
