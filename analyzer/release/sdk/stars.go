package sdk

import (
	"slices"
	"sync"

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
	slot.skimOnce.Do(func() { slot.skimmedIndex = a.indexStars(module, a.skimStars(module)) })
	// A skimmed file may yet fail to parse, and could then hold any name. That makes
	// no difference only where another file defines the name for certain.
	if position, found := slot.skimmedIndex.last[name]; found && a.Module(module.Stars[position]).supplies(name) {
		return slot.skimmedIndex.starsFor(module, name)
	}
	slot.indexOnce.Do(func() {
		a.Load(module.Stars)
		slot.index = a.indexStars(module, nil)
	})
	return slot.index.starsFor(module, name)
}

// supplies reports whether the module defines a name that a star import takes.
func (m *Module) supplies(name string) bool {
	bound, found := m.binding(name)
	return found && !bound.isImport() && !bound.typeCheckingOnly && m.Exports(name)
}

func (index *starIndex) starsFor(module *Module, name string) []string {
	positions := index.others
	if position, found := index.last[name]; found {
		at, _ := slices.BinarySearch(positions, position)
		positions = slices.Insert(slices.Clone(positions), at, position)
	}
	stars := make([]string, len(positions))
	for i, position := range positions {
		stars[i] = module.Stars[position]
	}
	return stars
}

// skimStars returns the __all__ of each file that a package star-imports from itself,
// where skimming shows it, and reads the other star imports.
func (a *API) skimStars(module *Module) map[string][]string {
	var mutex sync.Mutex
	skimmed := map[string][]string{}
	a.onAllCores(module.Stars, func(star string) {
		var names []string
		if bind.Parent(star) == module.Name && !a.IsPackage(star) {
			names = a.skimAll(star)
		}
		if names == nil {
			a.Module(star)
			return
		}
		mutex.Lock()
		defer mutex.Unlock()
		skimmed[star] = names
	})
	return skimmed
}

// indexStars goes by the model of each star import that is not among the skimmed.
func (a *API) indexStars(module *Module, skimmed map[string][]string) *starIndex {
	index := &starIndex{last: map[string]int{}}
	seen := map[string]bool{}
	for position, star := range slices.Backward(module.Stars) {
		if seen[star] {
			continue
		}
		seen[star] = true
		source := &Module{All: skimmed[star]}
		if source.All == nil {
			source = a.Module(star)
		}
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
