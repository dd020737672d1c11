package judge

import (
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
)

// element returns an item of a list or a map.
func (t instance) element() instance {
	item := instance{j: t.j, source: t.source, field: t.field, isAssumed: t.isAssumed}
	if t.old != nil {
		item.old = t.old.Elem
	}
	if t.new != nil && t.new.Kind == t.kind() {
		item.new, item.retyped = t.new.Elem, t.retyped
	}
	return item
}

func (t instance) Item(key value.Value, at value.Location) value.Value {
	_, isName := key.(*value.Text)
	_, isIndex := key.(value.Integer)
	if t.isReshaped() {
		oldShape, newShape := t.j.shapesOf(t)
		wasList := t.old.Kind == sdk.List
		switch {
		case wasList && isName, !wasList && isIndex && newShape == compat.ListShape && t.old.Kind != sdk.Str:
			return t.asNew().Item(key, at)
		case wasList && newShape == compat.ObjectShape:
			return t.misuse(at, "[…]", raisesKeyError.doubtedIf(!isIndex && key != value.SomeNumber))
		case wasList && t.new.Kind == sdk.Str:
			return t.misuse(at, "[…]", silently("takes one character of a string"))
		case wasList, isName && oldShape == compat.ObjectShape:
			return t.misuse(at, "[…]", raisesTypeError)
		}
	}
	switch {
	case operandOfType(t.new) == numberOperand || operandOfType(t.old) == numberOperand:
		t.UseAs(interpreter.NeedsItems, "[…]", at)
		return value.Unknown
	case t.kind() == sdk.Map && isName && isKind(t.j.new.ClassOf(t.new), sdk.OutputType):
		return t.formerMapItem(key.(*value.Text).Value, at)
	case t.kind() == sdk.List && isName:
		return t.misfit(at, "[…]", raisesTypeError)
	case t.kind() == sdk.List || t.kind() == sdk.Map:
		return t.element()
	case isIndex && isKind(t.j.new.ClassOf(t.new), sdk.OutputType):
		return t.misfit(at, "[…]", raisesKeyError)
	}
	return t.keyedField(key, at, raisesKeyError)
}

// formerMapItem reads a key of what took any keys, and now has the fields of a class.
func (t instance) formerMapItem(key string, at value.Location) value.Value {
	if t.j.new.ClassOf(t.new).Attributes.Named(key) == nil {
		return t.misuse(at, "[…]", raisesKeyError)
	}
	return t.asNew().readField(key, at, raisesKeyError)
}

// keyedField reads a field of an output type by its key, which is its Python name.
func (t instance) keyedField(key value.Value, at value.Location, ifMissing consequence) value.Value {
	class := t.class()
	if !isKind(class, sdk.OutputType) {
		return value.Unknown
	}
	name, isKnown := key.(*value.Text)
	if !isKnown {
		t.ReadAnyAttribute(at)
		return value.Unknown
	}
	if class.Attributes.Named(name.Value) == nil {
		// With get, the program is ready for a key that is not there. Output types
		// of before 2021 had camelCase keys, which their text does not show.
		newClass := t.j.new.ClassOf(t.new)
		isNewField := newClass != nil && newClass.Attributes.Named(name.Value) != nil
		if !isNewField && (ifMissing.raises == 0 || class.Attributes.Keyed(name.Value) != nil) {
			return value.Blameless
		}
	}
	return t.readField(name.Value, at, ifMissing)
}

// CallMethod calls a dict's method on a map or an output type.
func (t instance) CallMethod(name string, c *value.Call) value.Value {
	switch {
	case name != "get":
		return value.Unknown
	case t.kind() == sdk.Map:
		return t.element()
	}
	return t.keyedField(c.Arg(0), c.KeyAt(0), alwaysReadsNone)
}

func (t instance) Slice(at value.Location) value.Value {
	if t.kind() != sdk.List {
		t.UseAs(interpreter.NeedsItems, "[…]", at)
		return value.Unknown
	}
	return t.j.heap.ListOf(t.Item(value.Integer(0), at))
}

// Contains answers as hasattr does for an object, since '"max_age" in rule' is a way to ask which release this is.
func (t instance) Contains() value.Value {
	if t.old != nil && t.old.Kind == sdk.Named {
		return value.ByRelease
	}
	return value.Unknown
}

func (t instance) Element(at value.Location) value.Value {
	newShape, isList := t.j.new.shapeOf(t.new), t.kind() == sdk.List
	switch {
	case !isList && newShape == compat.ListShape && t.old != nil && t.old.Kind != sdk.Map:
		return t.asNew().Element(at)
	case !isList:
		t.UseAs(interpreter.NeedsItems, " in a loop", at)
		return value.Unknown
	case newShape == compat.ObjectShape:
		return t.loopOverText(at, "iterates over the keys of one object")
	case newShape == compat.ScalarShape && t.new.Kind == sdk.Str:
		return t.loopOverText(at, "iterates over the characters of a string")
	case newShape == compat.ScalarShape:
		return t.misuse(at, " in a loop", raisesTypeError)
	}
	return t.element()
}

var textType = &sdk.Type{Kind: sdk.Str}

// loopOverText judges a loop over what was a list, and now yields strings. That
// runs, so the items are followed into the body, where they may raise:
//
//	[policy.name for policy in queue.policy]
func (t instance) loopOverText(at value.Location, outcome string) value.Value {
	t.misuse(at, " in a loop", silently(outcome))
	if t.retyped == nil || t.retyped.isShapeTested {
		return value.Blameless
	}
	read := &retypedRead{cause: t.retyped.cause, what: t.retyped.what, loopAt: at, loopOutcome: outcome}
	return instance{j: t.j, old: t.old.Elem, new: textType, retyped: read, source: t.source, field: t.field}
}
