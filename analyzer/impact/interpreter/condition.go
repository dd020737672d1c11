package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// truth answers whether a value counts as true.
func truth(v value.Value) value.Value {
	switch v := v.(type) {
	case value.Atom:
		switch v {
		case value.True, value.False, value.ByRelease:
			return v
		case value.None:
			return value.False
		}
	case *value.Text:
		return value.Bool(v.Value != "")
	case value.Integer:
		return value.Bool(v != 0)
	case *function, *class, *module:
		return value.True
	case *value.Dict:
		if slices.ContainsFunc(v.Slots, func(s value.Slot) bool { return s.IsPresent() == value.True }) {
			return value.True
		}
		if value.IsEmptyDict(v) {
			return value.False
		}
	case *value.List:
		if v.IsExact && len(v.Items) > 0 {
			return value.True
		}
	case Symbol:
		if v.MayBeMissing() {
			return value.ByRelease
		}
	case *value.Union:
		return value.Unanimous(v.Members, truth)
	}
	return value.Unknown
}

func compare(left value.Value, op syntax.Operator, right value.Value) value.Value {
	var answer value.Value
	switch op {
	case syntax.Eq, syntax.Is, syntax.NotEq, syntax.IsNot:
		answer = value.Unanimous(value.Alternatives(left), func(l value.Value) value.Value { return equal(l, right) })
	case syntax.In, syntax.NotIn:
		answer = contains(right, left)
	}
	if answer == nil || answer == value.Unknown {
		return value.Unmodelled(left, right)
	}
	if op == syntax.NotEq || op == syntax.IsNot || op == syntax.NotIn {
		return value.Not(answer)
	}
	return answer
}

func equal(a, b value.Value) value.Value {
	if a == value.ByRelease {
		return value.ByRelease
	}
	if symbol, ok := a.(Symbol); ok {
		if symbol.MayBeMissing() {
			return value.ByRelease
		}
		if other, ok := b.(Symbol); ok {
			return symbol.IsSameClass(other)
		}
	}
	aType, bType := value.BuiltinType(a), value.BuiltinType(b)
	switch {
	case aType == "" || bType == "":
		return value.Unknown
	case a == value.None || b == value.None:
		return value.Bool(a == b)
	case aType != bType || aType == "dict" || aType == "list": // 1 == True
		return value.Unknown
	case aType == "str":
		return value.Bool(a.(*value.Text).Value == b.(*value.Text).Value)
	}
	return value.Bool(a == b)
}

func contains(container, item value.Value) value.Value {
	switch container := container.(type) {
	case *value.Dict:
		return container.Contains(item)
	case *value.List:
		answer := value.Value(value.False)
		for _, element := range container.Items[:min(len(container.Items), value.MaxListCopy)] {
			if isEqual := equal(element, item); isEqual == value.True && container.IsExact {
				return value.True
			} else if isEqual != value.False {
				answer = value.Unknown
			}
		}
		if container.IsExact && len(container.Items) <= value.MaxListCopy {
			return answer
		}
	case Instance:
		return container.Contains()
	case *value.Union:
		return value.Unanimous(container.Members, func(member value.Value) value.Value { return contains(member, item) })
	}
	return value.Unknown
}
