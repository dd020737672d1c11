package compat

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
)

// Shape is the coarsest kind of a value or a type. Python and providers bear
// with other changes of type, but not with a change of shape.
type Shape uint8

// The shapes.
const (
	// AnyShape is not known, or is one of several.
	AnyShape Shape = iota
	// ScalarShape is a string, a number, a bool or an enum member.
	ScalarShape
	ListShape
	// ObjectShape is a class or a map.
	ObjectShape
)

// Classes finds the class that a type names, or nil. An *sdk.API is one.
type Classes interface {
	ClassOf(t *sdk.Type) *sdk.Class
}

// ShapeOf returns the shape of a type's values.
func ShapeOf(classes Classes, t *sdk.Type) Shape {
	switch t.Kind {
	case sdk.Any:
		return AnyShape
	case sdk.List:
		return ListShape
	case sdk.Map:
		return ObjectShape
	case sdk.Named:
		class := classes.ClassOf(t)
		if class == nil {
			return AnyShape
		}
		if class.Kind != sdk.Enum {
			return ObjectShape
		}
	case sdk.Union:
		first := ShapeOf(classes, t.Members[0])
		if slices.ContainsFunc(t.Members[1:], func(member *sdk.Type) bool { return ShapeOf(classes, member) != first }) {
			return AnyShape
		}
		return first
	}
	return ScalarShape
}

// Fitting lists the alternatives of a type that could take a value of some shape.
func Fitting(classes Classes, t *sdk.Type, shape Shape) []*sdk.Type {
	var fitting []*sdk.Type
	for _, member := range t.Alternatives() {
		if own := ShapeOf(classes, member); own == shape || own == AnyShape || shape == AnyShape {
			fitting = append(fitting, member)
		}
	}
	return fitting
}

// TakesScalar reports whether a type may take, with no conversion, a scalar
// that is of one of the kinds. A named type may, since it could be an enum.
func TakesScalar(t *sdk.Type, kinds ...sdk.TypeKind) bool {
	return slices.ContainsFunc(t.Alternatives(), func(member *sdk.Type) bool {
		return member.Kind == sdk.Any || member.Kind == sdk.Named || slices.Contains(kinds, member.Kind)
	})
}
