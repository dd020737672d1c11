package interpreter

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
)

// shape is the coarsest kind of a value or a type. Python and providers bear
// with other changes of type, but not with a change of shape.
type shape uint8

const (
	// anyShape is not known, or is one of several.
	anyShape shape = iota
	scalarShape
	listShape
	// objectShape is a class or a map.
	objectShape
)

func (s shape) hasMethod(name string) bool {
	methods := [...]string{
		scalarShape: "split rsplit splitlines strip lstrip rstrip lower upper replace startswith endswith " +
			"removeprefix removesuffix partition rpartition encode format join find count index",
		listShape:   "append extend insert remove pop sort reverse copy count index",
		objectShape: "get items keys values update setdefault pop copy",
	}
	return slices.Contains(strings.Fields(methods[s]), name)
}

func (in *interpreter) shapeOfType(api *sdk.API, t *sdk.Type) shape {
	switch t.Kind {
	case sdk.Any:
		return anyShape
	case sdk.List:
		return listShape
	case sdk.Map:
		return objectShape
	case sdk.Named:
		if class := in.classOf(api, t); class == nil {
			return anyShape
		} else if class.Kind != sdk.Enum {
			return objectShape
		}
	case sdk.Union:
		first := in.shapeOfType(api, t.Members[0])
		if slices.ContainsFunc(t.Members[1:], func(m *sdk.Type) bool { return in.shapeOfType(api, m) != first }) {
			return anyShape
		}
		return first
	}
	return scalarShape
}

// shapesOf returns a value's shape under the old release and under the new.
func (in *interpreter) shapesOf(v value) (before, after shape) {
	switch v := v.(type) {
	case *list:
		return listShape, listShape
	case *dict:
		return objectShape, objectShape
	case *text, integer:
		return scalarShape, scalarShape
	case *typed:
		return in.shapeOfType(in.Old, v.old), in.newShape(v)
	case atom:
		if v == someText || v == someNumber || v == yes || v == no {
			return scalarShape, scalarShape
		}
	}
	return anyShape, anyShape
}

// fitting lists the alternatives of a type that could take a value of some shape.
func (in *interpreter) fitting(api *sdk.API, t *sdk.Type, s shape) []*sdk.Type {
	var fits []*sdk.Type
	for _, alternative := range t.Alternatives() {
		if other := in.shapeOfType(api, alternative); other == s || other == anyShape || s == anyShape {
			fits = append(fits, alternative)
		}
	}
	return fits
}

// mayTake reports whether nothing that is known of a value, or of its items, rules out a type.
func (in *interpreter) mayTake(api *sdk.API, t *sdk.Type, v value) bool {
	s, newShape := in.shapesOf(v)
	if api == in.New {
		s = newShape
	}
	return slices.ContainsFunc(in.fitting(api, t, s), func(fit *sdk.Type) bool {
		switch v := v.(type) {
		case *list:
			return fit.Kind != sdk.List || len(v.items) == 0 || in.mayTake(api, fit.Elem, v.items[0])
		case *dict:
			class := in.classOf(api, fit)
			return class == nil || class.Init == nil || len(v.slots) == 0 ||
				slices.ContainsFunc(v.slots, func(s slot) bool { return class.Init.Params.Keyed(s.name) != nil })
		}
		return s != scalarShape || takesScalar(fit, v)
	})
}

// takesScalar reports whether a type takes a scalar as it is.
func takesScalar(t *sdk.Type, v value) bool {
	var kinds []sdk.TypeKind
	switch v := v.(type) {
	case *text:
		kinds = []sdk.TypeKind{sdk.Str}
	case integer:
		kinds = []sdk.TypeKind{sdk.Int, sdk.Float}
	case *typed:
		kinds = []sdk.TypeKind{v.old.Kind}
		if v.new != nil {
			kinds = append(kinds, v.new.Kind)
		}
	case atom:
		kinds = map[atom][]sdk.TypeKind{someText: {sdk.Str}, someNumber: {sdk.Int, sdk.Float}, yes: {sdk.Bool}, no: {sdk.Bool}}[v]
	}
	return slices.ContainsFunc(t.Alternatives(), func(a *sdk.Type) bool {
		return a.Kind == sdk.Any || a.Kind == sdk.Named || slices.Contains(kinds, a.Kind)
	})
}
