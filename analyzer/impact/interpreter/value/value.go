// Package value describes Python values without computing them, and holds the
// memory in which a program's variables and containers change.
//
// A description may be exact, as a [Text] is, or say next to nothing, as
// [Unknown] does. Where a program could have made one of several values, a
// [Union] lists them. After
//
//	shape = {"size": 1}
//	if is_live():
//	    shape["zone"] = "north"
//
// shape is a [Dict] with two cells. That of "size" holds an [Entry]. That of
// "zone" holds a Union of an Entry and the mark of a missing key, so
// shape.Has("zone") answers Unknown. The [Heap] gets there by running the branch
// with [Heap.Attempt], taking its writes back, and joining them with what the
// other branch left, in [Heap.Merge].
//
// A question about a value, such as whether a dict has a key, is answered with a
// value too: [True], [False], [Unknown] or [ByRelease].
//
// The package runs no code and knows no SDK. Package interpreter defines the other
// terms used here: doubted, fuel and dropped.
package value

import "slices"

// Value is what is known about the result of an expression. It is nil only
// where there is no value at all, as for a name that is not bound.
type Value interface{ isValue() }

// Opaque makes a Value of a type that embeds it. Functions, classes and the
// SDK's objects are such types: this package stores them and never looks inside.
// They must be comparable.
type Opaque struct{}

// Atom is a value with no parts.
type Atom uint8

// The atoms.
const (
	Unknown Atom = iota
	// Blameless is unknown, but cannot be at fault wherever it goes. It comes
	// from an operation that has been reported already, such as queue.gone.
	Blameless
	// ByRelease is unknown, and may differ between the two releases, as
	// hasattr(aws.s3, "BucketV2") does. Code that tests it copes with both.
	ByRelease
	// SomeText and SomeNumber are known only by their type.
	SomeText
	SomeNumber
	None
	True
	False
	// absent and deleted fill the cell of a key that was never set, or was removed.
	absent
	deleted
)

// Integer is a known whole number.
type Integer int

// External is something from a package that is not read, by its dotted name,
// such as "functools.partial". Built-ins have no dot.
type External string

// Output is a pulumi.Output.
type Output struct{ Inner Value }

func (Opaque) isValue()   {}
func (Atom) isValue()     {}
func (Integer) isValue()  {}
func (External) isValue() {}
func (*Text) isValue()    {}
func (*Output) isValue()  {}
func (*Union) isValue()   {}
func (*List) isValue()    {}
func (*Dict) isValue()    {}
func (*Entry) isValue()   {}
func (*Method) isValue()  {}

// Same reports whether two values say the same, so that a union needs only one of them.
func Same(a, b Value) bool {
	if a == b {
		return true
	}
	switch a := a.(type) {
	case *Text:
		b, ok := b.(*Text)
		return ok && a.Value == b.Value && a.takenKey == b.takenKey
	case *Output:
		b, ok := b.(*Output)
		return ok && Same(a.Inner, b.Inner)
	}
	return false
}

// OrUnknown replaces nil by Unknown.
func OrUnknown(v Value) Value {
	if v == nil {
		return Unknown
	}
	return v
}

// OrDeclared falls back on what an annotation declares, if there is one and v is nil or Unknown.
func OrDeclared(v, declared Value) Value {
	if declared != nil && (v == nil || v == Unknown) {
		return declared
	}
	return v
}

// Bool returns True or False.
func Bool(b bool) Value {
	if b {
		return True
	}
	return False
}

// Not swaps True and False, and leaves other answers as they are.
func Not(answer Value) Value {
	switch answer {
	case True:
		return False
	case False:
		return True
	}
	return answer
}

// Unanimous returns the answer that all the values give, or else ByRelease or Unknown.
func Unanimous(values []Value, ask func(Value) Value) Value {
	var agreed Value
	for _, v := range values {
		switch answer := ask(v); {
		case answer == ByRelease:
			return ByRelease
		case agreed == nil:
			agreed = answer
		case answer != agreed:
			agreed = Unknown
		}
	}
	return OrUnknown(agreed)
}

// BuiltinType names a value's type if it is a container or a known constant,
// and returns "" otherwise. A "list" may be a tuple or a set.
func BuiltinType(v Value) string {
	switch v.(type) {
	case *Dict:
		return "dict"
	case *List:
		return "list"
	case *Text:
		return "str"
	case Integer:
		return "int"
	}
	switch v {
	case True, False:
		return "bool"
	case None:
		return "NoneType"
	}
	return ""
}

// DependsOnRelease reports whether a value may differ between the releases.
func DependsOnRelease(v Value) bool { return slices.Contains(Alternatives(v), Value(ByRelease)) }

// MarkByRelease marks a value that was chosen in doubted code, so that whatever
// later depends on it is doubted too. It may be a flag, or inputs for one release:
//
//	if hasattr(demo, "Fresh"):
//	    IS_NEW, extra = True, NEW_INPUTS
func (h *Heap) MarkByRelease(v Value) Value {
	if slices.ContainsFunc(Alternatives(v), func(a Value) bool { return a != None && BuiltinType(a) != "" }) {
		return h.Join(v, ByRelease)
	}
	return v
}

// Unmodelled returns the result of an operation that is not modelled. It is
// ByRelease if an operand depends on the release, and Unknown otherwise.
func Unmodelled(operands ...Value) Value {
	for _, operand := range operands {
		if text, ok := operand.(*Text); ok && text.takenKey != nil {
			text.takenKey.isTested = true
		} else if DependsOnRelease(operand) {
			return ByRelease
		}
	}
	return Unknown
}

// Lift wraps a value in an Output. Outputs do not nest.
func (h *Heap) Lift(v Value) Value { return &Output{h.Unwrap(v)} }

// Unwrap returns what an Output resolves to, or else the value itself.
func (h *Heap) Unwrap(v Value) Value {
	switch v := v.(type) {
	case *Output:
		return v.Inner
	case *Union:
		var inner Value
		for _, member := range v.Members {
			inner = h.Join(inner, h.Unwrap(member))
		}
		return inner
	}
	return v
}
