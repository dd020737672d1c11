package bind

import "slices"

// Linearize returns a class's lineage, given the lineage of each of its bases in
// the order of the class statement. It is Python's C3 rule: every class comes
// before its own bases, and bases keep their order. So with Left(Base) and
// Right(Base), Both(Left, Right) gives Both, Left, Right, Base.
//
// Where no such order exists, Python refuses the class statement. Linearize then
// reports false, and still lists each ancestor once.
func Linearize[C comparable](class C, baseLineages [][]C) (lineage []C, consistent bool) {
	if len(baseLineages) == 1 {
		return append([]C{class}, baseLineages[0]...), true
	}
	// The list of the bases themselves takes part, to keep them in order.
	lists := slices.Clone(baseLineages)
	var bases []C
	for _, list := range baseLineages {
		bases = append(bases, list[:min(1, len(list))]...)
	}
	lists = append(lists, bases)

	// A class must wait for as long as it stands behind another in some list.
	waits := map[C]int{}
	for _, list := range lists {
		for _, behind := range list[min(1, len(list)):] {
			waits[behind]++
		}
	}
	lineage, consistent = []C{class}, true
	taken := map[C]bool{}
	for {
		lists = slices.DeleteFunc(lists, func(list []C) bool { return len(list) == 0 })
		if len(lists) == 0 {
			return lineage, consistent
		}
		ready := slices.IndexFunc(lists, func(list []C) bool { return waits[list[0]] == 0 })
		if ready < 0 {
			ready, consistent = 0, false
		}
		lineage, taken[lists[ready][0]] = append(lineage, lists[ready][0]), true
		for i := range lists {
			for len(lists[i]) > 0 && taken[lists[i][0]] {
				if lists[i] = lists[i][1:]; len(lists[i]) > 0 {
					waits[lists[i][0]]--
				}
			}
		}
	}
}
