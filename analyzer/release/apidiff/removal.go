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
	return compat.IsDataType(symbol.Class) || symbol.Class != nil && symbol.Class.Kind == sdk.Enum
}

func (d *differ) remove(removed removal) {
	if family := d.old.primary(removed.old); isNestedType(family) && removed.movedTo == nil {
		d.lost[family.Ref] = append(d.lost[family.Ref], removed)
	} else {
		d.recordRemoval(removed)
	}
}

func (d *differ) recordRemoval(removed removal) *draft {
	old, family := removed.old, d.old.primary(removed.old)
	change := draft{rank: rankOf(old, family), about: old, dropped: typesIn(old)}
	change.Change = report.Change{
		Subject:     subjectOf(old),
		Symbol:      removed.symbol,
		Deprecation: deprecationOf(old),
		Successor:   removed.movedTo,
		Places:      d.removalPlaces(removed),
		Origin:      d.removalOrigin(removed),
	}
	if successor, found := d.renamed[old.Ref]; found {
		change.Successor = d.successorAt(successor, report.SamePlace)
	}
	cause := key{family: family.Ref, kind: report.Gone}
	if family.Ref.Name != removed.places[0].Name && old.Ref.Name != removed.places[0].Name {
		cause.family = removed.places[0] // a second name for something that may live on
	}
	return d.record(cause, change)
}

// displaceArgs records that a nested type took the name of a resource's Args
// class. That is one cause, however the two classes' fields differ.
func (d *differ) displaceArgs(place sdk.Ref, old, usurper sdk.Symbol) {
	change := d.recordRemoval(removal{old: old, symbol: d.old.spell(place), places: []sdk.Ref{place}})
	change.NameReused = change.Subject == report.Class
	d.compareClasses(&owner{old: old, next: usurper, place: place, partOf: change})
}

func (d *differ) removalPlaces(removed removal) []report.Place {
	var places []report.Place
	for _, place := range append(removed.places, removed.old.Ref) {
		if _, found := d.next.Resolve(place); !found {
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
	if _, survives := d.next.Resolve(place); survives || !d.old.Owns(place.Module) {
		place = removed.places[0]
	}
	module := d.old.Module(place.Module)
	return report.Origin{Path: module.Path, OldLine: module.Line(place.Name)}
}

// foldLostTypes gives each removed type to the change that left it unused. A
// type that was renamed, or that nothing accounts for, is a change of its own.
func (d *differ) foldLostTypes() {
	families := slices.SortedFunc(maps.Keys(d.lost), func(a, b sdk.Ref) int {
		return cmp.Or(cmp.Compare(a.Module, b.Module), cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	causes := slices.Clone(d.changes)
	slices.SortStableFunc(causes, func(a, b *draft) int { return cmp.Compare(a.Subject, b.Subject) })

	for _, family := range families {
		if slices.ContainsFunc(d.lost[family], func(r removal) bool { return d.renamed[r.old.Ref].Name != "" }) {
			d.recordLostFamily(family)
		}
	}
	for _, cause := range causes {
		d.claimLostTypes(cause)
	}
	// Shorter names come first, because a nested type's name extends its parent's.
	for _, family := range families {
		if len(d.lost[family]) > 0 {
			d.claimLostTypes(d.recordLostFamily(family))
		}
	}
}

func (d *differ) recordLostFamily(family sdk.Ref) (change *draft) {
	for _, removed := range d.lost[family] {
		change = d.recordRemoval(removed)
	}
	delete(d.lost, family)
	return change
}

func (d *differ) claimLostTypes(cause *draft) {
	if len(d.lost) == 0 {
		return
	}
	d.old.walkClasses(cause.dropped, func(class sdk.Symbol) (nested []*sdk.Type) {
		if cause.Kind == report.Retyped && class.Class.Kind == sdk.Enum {
			return nil // the property lives on, so nothing else says that the enum is gone
		}
		family := d.old.primary(class).Ref
		for _, removed := range d.lost[family] {
			cause.Places = append(cause.Places, d.removalPlaces(removed)...)
			if removed.old.Class.Kind != sdk.InputDict {
				cause.Also = append(cause.Also, removed.symbol)
			}
			nested = append(nested, typesIn(removed.old)...)
		}
		delete(d.lost, family)
		return nested
	})
	slices.Sort(cause.Also)
	cause.Also = slices.Compact(cause.Also)
}
