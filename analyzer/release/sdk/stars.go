package sdk

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
)

// fewStars is how many star imports are tried one by one, and not read all at once.
const fewStars = 16

// starIndex spares a lookup from trying each of a package's hundreds of files.
// It indexes only the package's children, so no module is indexed twice.
type starIndex struct {
	// last holds the position of the last star import that supplies a name.
	last map[string]int
	// others are the positions of those whose names cannot be listed.
	others []int
}

// starsFor lists the star imports of a module that might supply a name, in order.
func (a *API) starsFor(module *Module, name string) []string {
	if len(module.Stars) <= fewStars {
		return module.Stars
	}
	slot := a.slots[module.Name]
	slot.indexOnce.Do(func() { slot.index = a.indexStars(module) })

	positions := slot.index.others
	if position, found := slot.index.last[name]; found {
		at, _ := slices.BinarySearch(positions, position)
		positions = slices.Insert(slices.Clone(positions), at, position)
	}
	stars := make([]string, len(positions))
	for i, position := range positions {
		stars[i] = module.Stars[position]
	}
	return stars
}

func (a *API) indexStars(module *Module) *starIndex {
	a.Load(module.Stars)
	index := &starIndex{last: map[string]int{}}
	seen := map[string]bool{}
	for position, star := range slices.Backward(module.Stars) {
		if seen[star] {
			continue
		}
		seen[star] = true
		source := a.Module(star)
		isChild := source != nil && bind.Parent(star) == module.Name
		canListNames := isChild && (source.All != nil || (!source.hasUnseenNames && len(source.Stars) == 0))
		if !canListNames {
			index.others = append(index.others, position)
			continue
		}
		for _, name := range source.All {
			index.last[name] = max(index.last[name], position)
		}
		for _, bound := range source.bindings {
			if source.All == nil {
				index.last[bound.name] = max(index.last[bound.name], position)
			}
		}
	}
	slices.Reverse(index.others)
	return index
}
