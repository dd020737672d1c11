package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// narrowing is a variable of which a condition has ruled out some alternatives.
type narrowing struct {
	cell         *value.Cell
	wide, narrow value.Value
}

// narrow applies what the answer to a condition says about variables.
func (in *Interpreter) narrow(test syntax.Expr, holds bool) []narrowing {
	switch test := test.(type) {
	case *syntax.Name:
		// Under "if lock:", lock is not the {} that it may have been.
		if c := in.scope.cellOf(test.ID); holds && c != nil && slices.ContainsFunc(value.Alternatives(c.Value), value.IsEmptyDict) {
			return in.narrowCell(c, in.heap.JoinAll(slices.DeleteFunc(slices.Clone(value.Alternatives(c.Value)), value.IsEmptyDict)))
		}
	case *syntax.UnaryOp:
		if test.Op == syntax.Not {
			return in.narrow(test.Operand, !holds)
		}
	case *syntax.BoolOp:
		// A true "and" and a false "or" give the answer of every operand.
		var all []narrowing
		if (test.Op == syntax.And) == holds {
			for _, operand := range test.Values {
				all = append(all, in.narrow(operand, holds)...)
			}
		}
		return all
	case *syntax.Call:
		if syntax.IsName(test.Func, "isinstance") && len(test.Args) == 2 {
			return in.narrowByClass(test.Args[0], in.annotations.read(test.Args[1], in.scope), holds)
		}
	}
	return nil
}

func (in *Interpreter) narrowByClass(subject syntax.Expr, classes value.Value, holds bool) []narrowing {
	name, ok := subject.(*syntax.Name)
	if !ok {
		return nil
	}
	c := in.scope.cellOf(name.ID)
	if c == nil || c.Value == nil {
		return nil
	}
	var kept value.Value
	for _, alternative := range value.Alternatives(c.Value) {
		if holds && (alternative == value.Unknown || isOfUnrelatedClass(alternative, classes)) {
			kept = in.heap.Join(kept, in.annotations.instanceOf(classes))
		} else if isInstance(alternative, classes) != value.Bool(!holds) {
			kept = in.heap.Join(kept, alternative)
		}
	}
	return in.narrowCell(c, value.OrUnknown(kept))
}

// isOfUnrelatedClass reports whether a value that is known only in part, such as
// the Oidc of "auth: Cognito | Oidc", is of a class that has nothing to do with the wanted one.
func isOfUnrelatedClass(v, wanted value.Value) bool {
	o, isObject := v.(*object)
	c, isClass := wanted.(*class)
	return isObject && isClass && o.isPartlyKnown && o.class != nil &&
		!slices.Contains(o.class.lineage, c) && !slices.Contains(c.lineage, o.class)
}

func (in *Interpreter) narrowCell(c *value.Cell, narrow value.Value) []narrowing {
	result := narrowing{c, c.Value, narrow}
	in.heap.Set(c, narrow)
	return []narrowing{result}
}

// isInstance answers isinstance(v, classes), for one class, a tuple of them or A | B.
func isInstance(v, classes value.Value) value.Value {
	if u, ok := v.(*value.Union); ok {
		return value.Unanimous(u.Members, func(member value.Value) value.Value { return isInstance(member, classes) })
	}
	var each []value.Value
	switch classes := classes.(type) {
	case *value.List:
		each = classes.Items
	case *generic:
		each = classes.arguments
	default:
		return isInstanceOfClass(v, classes)
	}
	answer := value.Value(value.False)
	for _, class := range each {
		if one := isInstanceOfClass(v, class); one == value.True || one == value.ByRelease {
			return one
		} else if one != value.False {
			answer = value.Unknown
		}
	}
	return answer
}

func isInstanceOfClass(v, wanted value.Value) value.Value {
	instance, isSDKs := v.(Instance)
	if isSDKs && instance.TestShape() {
		return value.ByRelease
	}
	switch wanted := wanted.(type) {
	case value.External:
		return isBuiltinInstance(v, wanted)
	case *class:
		if o := objectOf(v); o != nil && o.class != nil {
			if slices.Contains(o.class.lineage, wanted) {
				return value.True
			} else if !o.isPartlyKnown {
				return value.False
			}
		}
	case Symbol:
		if o, ok := v.(*object); ok && o.class != nil && o.class.sdkBase != nil {
			instance, isSDKs = o.class.sdkBase.Instance(false).(Instance)
		}
		if isSDKs {
			return instance.IsInstanceOf(wanted)
		}
	default:
		return value.Unknown
	}
	if isSDKs || value.BuiltinType(v) != "" {
		return value.False
	}
	return value.Unknown
}

// isBuiltinInstance answers for the types that code tests as it walks plain data.
func isBuiltinInstance(v value.Value, wanted value.External) value.Value {
	var matching []string
	switch name := bind.LastPart(string(wanted)); name {
	case "dict", "Dict", "Mapping", "MutableMapping":
		matching = []string{"dict"}
	case "list", "List":
		matching = []string{"list"}
	case "Sequence":
		matching = []string{"list", "tuple", "str"}
	case "str", "tuple", "set", "Output":
		matching = []string{name}
	default:
		return value.Unknown
	}
	actual := value.BuiltinType(v)
	// A list whose kind is not known may be a tuple or a set, but is no dict or string.
	if l, isList := v.(*value.List); isList && matching[0] != "dict" && matching[0] != "str" {
		actual = l.Builtin
	}
	if actual == "" {
		return value.Unknown
	}
	return value.Bool(slices.Contains(matching, actual))
}

// typeOf returns type(v).
func typeOf(v value.Value) value.Value {
	switch v := v.(type) {
	case Instance:
		if v.TestShape() {
			return value.ByRelease
		}
		return v.Class()
	case *object:
		if v.class != nil {
			return v.class
		}
	}
	return value.Unknown
}
