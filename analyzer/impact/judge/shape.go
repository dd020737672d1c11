package judge

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
)

// shapesOf returns a value's shape under the old release and under the new.
func (j *judge) shapesOf(v value.Value) (oldShape, newShape compat.Shape) {
	switch v := v.(type) {
	case *value.List:
		return compat.ListShape, compat.ListShape
	case *value.Dict:
		return compat.ObjectShape, compat.ObjectShape
	case instance:
		return j.old.shapeOf(v.old), j.new.shapeOf(v.new)
	}
	if scalarKinds(v) != nil {
		return compat.ScalarShape, compat.ScalarShape
	}
	return compat.AnyShape, compat.AnyShape
}

// scalarKinds lists the kinds of type that take a value as it is, if it is a scalar.
func scalarKinds(v value.Value) []sdk.TypeKind {
	switch v := v.(type) {
	case *value.Text:
		return textKinds
	case value.Integer:
		return numberKinds
	case instance:
		var kinds []sdk.TypeKind
		for _, t := range [...]*sdk.Type{v.old, v.new} {
			if t != nil {
				kinds = append(kinds, t.Kind)
			}
		}
		return kinds
	}
	switch v {
	case value.SomeText:
		return textKinds
	case value.SomeNumber:
		return numberKinds
	case value.True, value.False:
		return boolKinds
	}
	return nil
}

var textKinds, numberKinds, boolKinds = []sdk.TypeKind{sdk.Str}, []sdk.TypeKind{sdk.Int, sdk.Float}, []sdk.TypeKind{sdk.Bool}

func takesScalar(t *sdk.Type, v value.Value) bool { return compat.TakesScalar(t, scalarKinds(v)...) }

// mayTake reports whether nothing that is known of a value, or of its first item, rules out a type of one release.
func (j *judge) mayTake(side *release, t *sdk.Type, v value.Value) bool {
	shape, newShape := j.shapesOf(v)
	if side == j.new {
		shape = newShape
	}
	return slices.ContainsFunc(side.fitting(t, shape), func(fit *sdk.Type) bool {
		switch v := v.(type) {
		case *value.List:
			return fit.Kind != sdk.List || len(v.Items) == 0 || j.mayTake(side, fit.Elem, v.Items[0])
		case *value.Dict:
			class := side.ClassOf(fit)
			return class == nil || class.Init == nil || len(v.Slots) == 0 ||
				slices.ContainsFunc(v.Slots, func(s value.Slot) bool { return class.Init.Params.Keyed(s.Name) != nil })
		}
		return shape != compat.ScalarShape || takesScalar(fit, v)
	})
}

// isCertainMisfit reports whether a value that does not fit a type is wrong for
// it, with no finding to vouch for that. A shape that comes from the program's
// annotations may be mistaken, and some misfits are common and work.
func (j *judge) isCertainMisfit(v value.Value, newType *sdk.Type) bool {
	switch v := v.(type) {
	case *value.List:
		return v.Builtin != ""
	case *value.Dict:
		// azure-native takes {id: {}} for the list user_assigned_identities, so the dict has to look like one item.
		item := j.new.ClassOf(newType.Elem)
		return v.At.File != nil && len(v.Slots) > 0 && isKind(item, sdk.InputType) && item.Init != nil && hasAllKeys(item, v)
	case *value.Text:
		return v.Value != "" // which stands for nothing
	case value.Integer:
		return true
	case instance:
		// A resource is sent as its ID, and a bridged provider turns an object into the JSON of a policy.
		isForList := j.new.ClassOf(newType.Elem) != nil
		return !v.isAssumed && (j.new.shapeOf(v.new) != compat.ObjectShape || isForList)
	}
	return false
}
