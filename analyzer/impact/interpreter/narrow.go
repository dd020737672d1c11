package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// narrowing is a variable whose type a condition has settled.
type narrowing struct {
	cell         *cell
	wide, narrow value
}

// narrow applies what a condition says about variables.
func (in *interpreter) narrow(test syntax.Expr, holds bool) []narrowing {
	switch test := test.(type) {
	case *syntax.Name:
		if c := in.scope.cellOf(test.ID); holds && c != nil && slices.ContainsFunc(alternatives(c.value), isEmptyDict) {
			return in.replace(c, in.joinAll(slices.DeleteFunc(slices.Clone(alternatives(c.value)), isEmptyDict)))
		}
	case *syntax.UnaryOp:
		if test.Op == syntax.Not {
			return in.narrow(test.Operand, !holds)
		}
	case *syntax.BoolOp:
		var all []narrowing
		if (test.Op == syntax.And) == holds {
			for _, operand := range test.Values {
				all = append(all, in.narrow(operand, holds)...)
			}
		}
		return all
	case *syntax.Call:
		if name, ok := test.Func.(*syntax.Name); ok && name.ID == "isinstance" && len(test.Args) == 2 {
			return in.narrowTo(test.Args[0], in.hint(test.Args[1], in.scope), holds)
		}
	}
	return nil
}

func (in *interpreter) narrowTo(subject syntax.Expr, kind value, holds bool) []narrowing {
	name, ok := subject.(*syntax.Name)
	if !ok {
		return nil
	}
	c := in.scope.cellOf(name.ID)
	if c == nil || c.value == nil {
		return nil
	}
	var kept value
	for _, alternative := range alternatives(c.value) {
		if alternative == unknown && holds {
			kept = in.join(kept, in.instanceOf(kind))
		} else if in.isInstance(alternative, kind) != boolean(!holds) {
			kept = in.join(kept, alternative)
		}
	}
	return in.replace(c, orUnknown(kept))
}

func (in *interpreter) replace(c *cell, narrow value) []narrowing {
	result := narrowing{c, c.value, narrow}
	in.set(c, narrow)
	return []narrowing{result}
}

// isInstance answers yes, no or unknown.
func (in *interpreter) isInstance(v, kind value) value {
	if u, ok := v.(*union); ok {
		return unanimous(u.members, func(member value) value { return in.isInstance(member, kind) })
	}
	var kinds []value
	switch kind := kind.(type) {
	case *list:
		kinds = kind.items
	case *generic:
		kinds = kind.arguments
	default:
		return in.isInstanceOfClass(v, kind)
	}
	answer := value(no)
	for _, k := range kinds {
		if one := in.isInstanceOfClass(v, k); one == yes || one == probe {
			return one
		} else if one != no {
			answer = unknown
		}
	}
	return answer
}

func (in *interpreter) isInstanceOfClass(v, kind value) value {
	if in.probeShape(v) {
		return probe
	}
	builtin := builtinTypeOf(v)
	switch kind := kind.(type) {
	case external:
		return isBuiltinInstance(v, kind)
	case *class:
		if o := objectOf(v); o != nil && o.class != nil {
			if slices.Contains(o.class.lineage, kind) {
				return yes
			} else if !o.loose {
				return no
			}
		}
	case *symbol:
		if o, ok := v.(*object); ok && o.class != nil && o.class.sdkBase != nil {
			v = in.instanceOfSymbol(o.class.sdkBase)
		}
		if t, ok := v.(*typed); ok && kind.old.Class != nil && in.classOf(in.Old, t.old) != nil {
			return boolean(slices.Contains(in.Old.Lineage(in.classOf(in.Old, t.old)).Classes, kind.old.Class))
		}
	default:
		return unknown
	}
	if _, isTyped := v.(*typed); isTyped || builtin != "" {
		return no
	}
	return unknown
}

// isBuiltinInstance answers for the types that code tests as it walks plain data.
func isBuiltinInstance(v value, kind external) value {
	actual := builtinTypeOf(v)
	l, isList := v.(*list)
	if isList && l.builtin != "" {
		actual = l.builtin
	}
	var members []external
	switch name := kind.lastName(); name {
	case "dict", "Dict", "Mapping", "MutableMapping":
		members = []external{"dict"}
	case "list", "List":
		members = []external{"list"}
	case "Sequence":
		members = []external{"list", "tuple", "str"}
	case "str", "tuple", "set", "Output":
		members = []external{external(name)}
	}
	if members == nil || actual == "" || isList && l.builtin == "" && members[0] != "dict" && members[0] != "str" {
		return unknown
	}
	return boolean(slices.Contains(members, actual))
}

// typeOfValue returns type(v).
func (in *interpreter) typeOfValue(v value) value {
	if in.probeShape(v) {
		return probe
	}
	switch v := v.(type) {
	case *typed:
		return in.classSymbol(v)
	case *object:
		if v.class != nil {
			return v.class
		}
	}
	return unknown
}

// builtinTypeOf names a value's type, where it is a built-in one. A list may be a tuple or a set.
func builtinTypeOf(v value) external {
	switch v.(type) {
	case *dict:
		return "dict"
	case *list:
		return "list"
	case *text:
		return "str"
	case integer:
		return "int"
	}
	switch v {
	case yes, no:
		return "bool"
	case none:
		return "NoneType"
	}
	return ""
}
