package docstring

import (
	"strconv"
	"strings"
	"unicode"
)

// spelling drops what docs vary in a value without meaning to: True and true,
// 1.0Gi and 1Gi, test_decoding and test-decoding.
func spelling(value string) string {
	if number, err := strconv.ParseFloat(value, 64); err == nil {
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return wholeNumber().ReplaceAllString(strings.ReplaceAll(strings.ToLower(value), "_", "-"), "$1")
}

var wholeNumber = pattern(`\.0+([a-z])`)

// isSameValue also overlooks letters that were swapped, as in JBDC for JDBC.
func isSameValue(a, b string) bool {
	a, b = spelling(a), spelling(b)
	if len(a) != len(b) || strings.ContainsFunc(a, unicode.IsDigit) {
		return a == b
	}
	start, endA, endB := differingPart(a, b)
	return start == endA || (endA == start+2 && endB == endA && a[start] == b[start+1] && a[start+1] == b[start])
}

// isMisspelling also overlooks one letter too many or too few in a long word, as
// in Communtity. It is for lists only: a default that goes from Standard_GRS to
// Standard_GZRS is another one.
func isMisspelling(a, b string) bool {
	const shortestWord = 8
	start, endA, endB := differingPart(a, b)
	differing := a[start:endA] + b[start:endB]
	return isSameValue(a, b) || (len(a) >= shortestWord && len(differing) == 1 && unicode.IsLetter(rune(differing[0])))
}

// differingPart returns the bounds of what is left without the common start and end.
func differingPart(a, b string) (start, endA, endB int) {
	endA, endB = len(a), len(b)
	for start < min(endA, endB) && a[start] == b[start] {
		start++
	}
	for start < min(endA, endB) && a[endA-1] == b[endB-1] {
		endA, endB = endA-1, endB-1
	}
	return start, endA, endB
}
