package solve

import (
	"slices"
	"sort"
)

// maxTriedOneByOne is how many releases are all asked before none is said to fit.
const maxTriedOneByOne = 16

// firstFitting returns the place of the newest version that fits, or -1. Each
// question costs a request, and a provider has hundreds of releases. But what they
// require rises with their version, so it asks at doubling distances until one
// fits, and then halves the gap: for 1,000 versions, 20 questions at the most.
func firstFitting(newestFirst []string, fits func(version string) bool) (at int, triedAll bool) {
	last := len(newestFirst) - 1
	for tooNew, tried := -1, 0; tooNew < last; tooNew, tried = tried, min(2*tried+1, last) {
		if fits(newestFirst[tried]) {
			gap := newestFirst[tooNew+1 : tried]
			return tooNew + 1 + sort.Search(len(gap), func(i int) bool { return fits(gap[i]) }), false
		}
	}
	// The leaps may have passed over the few releases that suit a pin.
	if len(newestFirst) <= maxTriedOneByOne {
		return slices.IndexFunc(newestFirst, fits), true
	}
	return -1, false
}
