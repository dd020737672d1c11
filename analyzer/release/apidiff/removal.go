package apidiff

import (
	"cmp"
	"maps"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// removal is a public name that the new release lacks.
type removal struct {
	old    sdk.Symbol
	symbol string
	// places are where the old release offered it.
	places []sdk.Ref
	// movedTo is the package that still offers it, if only a re-export went.
	movedTo *report.Successor
}

// isNestedType reports whether a class exists only to be some property's type.
func isNestedType(symbol sdk.Symbol) bool {
	return compat.IsDataType(symbol.Class) || (symbol.Class != nil && symbol.Class.Kind == sdk.Enum)
}

func (d *differ) remove(removed removal) {
	if family := d.old.familyHead(removed.old); isNestedType(family) && removed.movedTo == nil {
		d.removedTypes[family.Ref] = append(d.removedTypes[family.Ref], removed)
	} else {
		d.recordRemoval(removed)
	}
}

func (d *differ) recordRemoval(removed removal) *pending {
	oldSymbol, family := removed.old, d.old.familyHead(removed.old)
	change := pending{rank: rankOf(oldSymbol, family), oldOwner: oldSymbol, droppedTypes: typesIn(oldSymbol)}
	change.Change = report.Change{
		Subject:     subjectOf(oldSymbol),
		Symbol:      removed.symbol,
		Deprecation: deprecationOf(oldSymbol),
		Successor:   removed.movedTo,
		Places:      d.removalPlaces(removed),
		Origin:      d.removalOrigin(removed),
	}
	if successor, found := d.renamed[oldSymbol.Ref]; found {
		change.Successor = d.successorAt(successor, report.SamePlace)
	}
	cause := changeKey{family: family.Ref, kind: report.Gone}
	if family.Ref.Name != removed.places[0].Name && oldSymbol.Ref.Name != removed.places[0].Name {
		cause.family = removed.places[0] // a second name for something that may live on
	}
	return d.record(cause, change)
}

// recordReusedArgsName records that a nested type took the name of a resource's Args
// class. That is one cause, however the two classes' fields differ.
func (d *differ) recordReusedArgsName(place sdk.Ref, oldSymbol, nestedType sdk.Symbol) {
	change := d.recordRemoval(removal{old: oldSymbol, symbol: d.old.spell(place), places: []sdk.Ref{place}})
	change.NameReused = change.Subject == report.Class
	d.compareClasses(&ownerPair{old: oldSymbol, new: nestedType, place: place, coveredBy: change})
}

func (d *differ) removalPlaces(removed removal) []report.Place {
	var places []report.Place
	for _, place := range append(removed.places, removed.old.Ref) {
		if _, found := d.new.Resolve(place); !found {
			places = append(places, namedPlace(place, report.Gone))
		}
	}
	if subjectOf(removed.old) == report.ConfigKey {
		places = append(places, configPlace(removed.old.Ref, report.Gone))
	}
	return places
}

// removalOrigin points at the definition, or at the re-export if only that went.
func (d *differ) removalOrigin(removed removal) report.Origin {
	place := removed.old.Ref
	if _, survives := d.new.Resolve(place); survives || !d.old.Owns(place.Module) {
		place = removed.places[0]
	}
	module := d.old.Module(place.Module)
	return report.Origin{Path: module.Path, OldLine: module.Line(place.Name)}
}

// foldRemovedTypes gives each removed type to the change that left it unused. A
// type that was renamed, or that nothing accounts for, is a change of its own.
func (d *differ) foldRemovedTypes() {
	families := slices.SortedFunc(maps.Keys(d.removedTypes), func(a, b sdk.Ref) int {
		return cmp.Or(cmp.Compare(a.Module, b.Module), cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	causes := slices.Clone(d.changes)
	slices.SortStableFunc(causes, func(a, b *pending) int { return cmp.Compare(a.Subject, b.Subject) })

	for _, family := range families {
		if slices.ContainsFunc(d.removedTypes[family], func(r removal) bool { return d.renamed[r.old.Ref].Name != "" }) {
			d.recordRemovedFamily(family)
		}
	}
	for _, cause := range causes {
		d.claimRemovedTypes(cause)
	}
	// Shorter names come first, because a nested type's name extends its parent's.
	for _, family := range families {
		if len(d.removedTypes[family]) > 0 {
			d.claimRemovedTypes(d.recordRemovedFamily(family))
		}
	}
}

func (d *differ) recordRemovedFamily(family sdk.Ref) (change *pending) {
	for _, removed := range d.removedTypes[family] {
		change = d.recordRemoval(removed)
	}
	delete(d.removedTypes, family)
	return change
}

func (d *differ) claimRemovedTypes(cause *pending) {
	if len(d.removedTypes) == 0 {
		return
	}
	d.old.walkClasses(cause.droppedTypes, func(class sdk.Symbol) (nested []*sdk.Type) {
		if cause.Kind == report.Retyped && class.Class.Kind == sdk.Enum {
			return nil // the property lives on, so nothing else says that the enum is gone
		}
		family := d.old.familyHead(class).Ref
		for _, removed := range d.removedTypes[family] {
			cause.Places = append(cause.Places, d.removalPlaces(removed)...)
			if removed.old.Class.Kind != sdk.InputDict {
				cause.Also = append(cause.Also, removed.symbol)
			}
			nested = append(nested, typesIn(removed.old)...)
		}
		delete(d.removedTypes, family)
		return nested
	})
	slices.Sort(cause.Also)
	cause.Also = slices.Compact(cause.Also)
}
