package interpreter

import (
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

func (in *Interpreter) evalAttribute(e *syntax.Attribute) value.Value {
	owner, at := in.eval(e.Value), in.attributeAt(e)
	start := in.sdk.Mark()
	v := in.attribute(owner, e.Attr, at)
	if _, isAtom := owner.(value.Atom); in.heap.IsConditional() && !isAtom && v != value.Blameless && in.sdk.Mark() == start {
		in.conditionalReads[at.Point()] = true
	}
	return v
}

// attribute returns v.name.
func (in *Interpreter) attribute(v value.Value, name string, at value.Location) value.Value {
	if name == "__class__" {
		return typeOf(v)
	}
	switch v := v.(type) {
	case Symbol:
		in.sdkContacts++
		if isIntrospection(name) {
			return value.ByRelease
		}
		return v.Attribute(name, at)
	case Instance:
		in.sdkContacts++
		return v.Attribute(name, at)
	case *module:
		return mention(in.importer.member(v, name), name, at)
	case *object:
		return in.objectAttribute(v, name, at)
	case *class:
		return value.OrUnknown(in.inherited(v, v.lineage, name, at))
	case *super:
		return value.OrUnknown(in.inherited(v.receiver, v.lineage, name, at))
	case value.External:
		return externalAttribute(v, name)
	case *value.Text:
		if name == "value" { // a member of one of the repository's enums
			return v
		} else if name != "apply" {
			return &value.Method{Receiver: v, Name: name}
		}
	case *value.Dict, *value.List:
		return in.containerAttribute(v, name, at)
	case *value.Method:
		if isIntrospection(name) { // as in Queue.__init__.__code__
			return value.ByRelease
		}
	case *value.Output:
		if name == "apply" {
			return &value.Method{Receiver: v, Name: name}
		}
		return in.heap.Lift(in.attribute(v.Inner, name, at))
	case *value.Union:
		return in.eachMember(v, func(member value.Value) value.Value { return in.attribute(member, name, at) })
	}
	switch {
	case name == "apply":
		return applyOfUnknownOutput()
	case v == value.Blameless:
		return value.Blameless
	}
	return value.Unmodelled(v)
}

// applyOfUnknownOutput is the apply of a value that is not known, and so is most likely an Output.
func applyOfUnknownOutput() value.Value {
	return &value.Method{Receiver: &value.Output{Inner: value.Unknown}, Name: "apply"}
}

// isIntrospection reports whether an attribute of an SDK's symbol tells one release from another.
func isIntrospection(name string) bool {
	switch name {
	case "__annotations__", "__code__", "__dict__", "__all__", "__members__", "__version__", codegen.UtilitiesModule:
		return true
	}
	return false
}

func (in *Interpreter) setAttribute(target value.Value, name string, v value.Value, at value.Location) {
	in.heap.Mutate(target, func(target value.Value) {
		switch target := target.(type) {
		case *object:
			in.setObjectAttribute(target, name, v, at)
		case *value.Dict, *value.List:
			if o := objectOf(target); o != nil {
				in.heap.Store(o.attributes, name, v, at)
			}
		case *class:
			in.bindIn(target.scope, name, v)
		case *module:
			in.bindIn(target.scope, name, v)
		case SDKValue:
			in.noteOwnAttribute(name)
			target.SetAttribute(name, v, at)
		default:
			in.noteOwnAttribute(name)
		}
	})
}

// hasAttribute answers hasattr. Only the SDK's values are looked into.
func (in *Interpreter) hasAttribute(v, name value.Value) value.Value {
	if known, ok := name.(*value.Text); ok {
		in.noteOwnAttribute(known.Value)
	}
	return value.Unanimous(value.Alternatives(in.heap.Unwrap(v)), func(v value.Value) value.Value {
		if o, ok := v.(*object); ok && o.class != nil && o.class.sdkBase != nil {
			v = o.class.sdkBase
		}
		if sdkValue, ok := v.(SDKValue); ok {
			return sdkValue.HasAttribute(name)
		}
		return value.Unknown
	})
}

// getattr follows a name that is known. Looking a name up this way is how code
// copes with several releases, so it is never a certain hit.
func (in *Interpreter) getattr(c *value.Call) value.Value {
	owner := c.Arg(0)
	name, isKnown := c.Arg(1).(*value.Text)
	if !isKnown {
		for _, alternative := range value.Alternatives(in.heap.Unwrap(owner)) {
			if sdkValue, ok := alternative.(SDKValue); ok {
				sdkValue.ReadAnyAttribute(c.At)
			}
		}
		return value.Unknown
	}
	start := in.sdk.Mark()
	v := in.attribute(owner, name.Value, c.KeyAt(1))
	in.sdk.DoubtSince(start, AllUses)
	if len(c.Args) > 2 && in.hasAttribute(owner, name) != value.Unknown {
		return in.heap.Join(v, value.ByRelease)
	}
	return in.heap.Join(v, c.ArgOr(2, nil))
}
