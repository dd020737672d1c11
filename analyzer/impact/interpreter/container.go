package interpreter

import (
	"math"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

func (in *Interpreter) listDisplay(elements []syntax.Expr) *value.List {
	l := in.heap.NewList(make([]value.Value, 0, len(elements)), true)
	for _, element := range elements {
		if starred, ok := element.(*syntax.Starred); ok {
			in.heap.Extend(l, in.iterate(in.eval(starred.Value), in.at(starred.Value)))
		} else {
			l.Items = append(l.Items, in.eval(element))
		}
	}
	return l
}

func (in *Interpreter) dictDisplay(e *syntax.Dict) *value.Dict {
	d := in.heap.NewDict(in.at(e))
	for i, key := range e.Keys {
		in.addPair(d, key, e.Values[i])
	}
	return d
}

// addPair adds key: item to a dict, or **item if there is no key.
func (in *Interpreter) addPair(d *value.Dict, key, item syntax.Expr) {
	if key == nil {
		in.heap.Update(d, in.eval(item))
	} else {
		in.heap.StoreKey(d, in.eval(key), in.eval(item), in.keyAt(key))
	}
}

func (in *Interpreter) listComprehension(element syntax.Expr, clauses []*syntax.Comprehension) *value.List {
	l := in.heap.Tuple()
	_, onlyFilters := element.(*syntax.Name)
	in.comprehend(clauses, func() {
		v := in.eval(element)
		// [r for r in resources if is_balancer(r)] may well leave this one out.
		if instance, ok := v.(Instance); ok && onlyFilters && in.heap.TestedAt > l.Created {
			v = instance.Uncertain()
		}
		in.heap.Append(l, v)
	})
	return l
}

// comprehend runs a comprehension's clauses as nested loops, and produce as their body.
func (in *Interpreter) comprehend(clauses []*syntax.Comprehension, produce func()) {
	if len(clauses) == 0 {
		produce()
		return
	}
	clause, outer := clauses[0], in.scope
	if len(clauses)+len(clause.Ifs) > value.MaxMembers {
		in.losses.stopNesting()
		return
	}
	over := in.iterate(in.eval(clause.Iter), in.at(clause.Iter))
	in.scope = in.newScope(comprehensionScope, outer)
	var filter func(tests []syntax.Expr) exit
	filter = func(tests []syntax.Expr) exit {
		if len(tests) == 0 {
			in.comprehend(clauses[1:], produce)
			return fallsThrough
		}
		return in.choose(tests[0], func() exit { return filter(tests[1:]) }, func() exit { return fallsThrough })
	}
	in.loop(clause, clause.Target, over, func() exit { return filter(clause.Ifs) })
	in.scope = outer
}

// iterate returns what a loop over a value would see. The caller must not change it.
func (in *Interpreter) iterate(v value.Value, at value.Location) *value.List {
	switch v := v.(type) {
	case *value.List:
		return v
	case *value.Dict:
		return in.heap.Keys(v)
	case *value.Output:
		return in.iterate(v.Inner, at)
	case Instance:
		return in.heap.ListOf(v.Element(at))
	case *object:
		if v.isNamedTuple() {
			return in.heap.NewList(in.heap.Values(v.attributes), !v.isPartlyKnown)
		}
		if items, ok := in.callMethod(v, "__iter__", &value.Call{At: at}).(*value.List); ok {
			return items
		}
	case *value.Union:
		all := in.heap.ListOf()
		in.eachMember(v, func(member value.Value) value.Value {
			in.heap.Extend(all, in.iterate(member, at))
			return value.Unknown
		})
		return all
	}
	return in.heap.ListOf(value.Unmodelled(v))
}

func (in *Interpreter) subscript(e *syntax.Subscript) value.Value {
	container, at := in.eval(e.Value), in.keyAt(e.Index)
	if name, ok := container.(value.External); ok {
		return in.annotations.evalGeneric(name, e.Index)
	}
	bounds, isSlice := e.Index.(*syntax.Slice)
	if !isSlice {
		return in.item(container, in.eval(e.Index), at)
	}
	lower, upper := in.evalOr(bounds.Lower, value.Integer(0)), in.evalOr(bounds.Upper, value.Integer(math.MaxInt))
	step := in.evalOr(bounds.Step, value.None)
	if l, ok := container.(*value.List); ok && step == value.None {
		return in.heap.Slice(l, lower, upper)
	}
	return in.anySlice(container, at)
}

// anySlice returns some of a container's items.
func (in *Interpreter) anySlice(container value.Value, at value.Location) value.Value {
	switch container := container.(type) {
	case *value.List:
		return in.heap.CopyList(container, false)
	case *value.Output:
		return in.heap.Lift(in.anySlice(container.Inner, at))
	case Instance:
		return container.Slice(at)
	}
	return value.Unmodelled(container)
}

// item returns container[key].
func (in *Interpreter) item(container, key value.Value, at value.Location) value.Value {
	switch container := container.(type) {
	case *value.Dict:
		return value.OrUnknown(in.heap.LookUp(container, key))
	case *value.List:
		if container.Builtin != "" {
			in.useAs(key, NeedsNumber, " as an index", at)
		}
		return in.heap.ListItem(container, key)
	case SDKValue:
		return container.Item(key, at)
	case *value.Output:
		return in.heap.Lift(in.item(container.Inner, key, at))
	case *value.Union:
		return in.eachMember(container, func(member value.Value) value.Value { return in.item(member, key, at) })
	case *class:
		return container // a generic class with its type arguments
	case *object:
		if container.isNamedTuple() {
			return in.heap.ListItem(in.iterate(container, at), key)
		}
		return in.callMethod(container, "__getitem__", (&value.Call{At: at}).With(key))
	}
	if container == value.Blameless {
		return value.Blameless
	}
	return value.Unmodelled(container)
}

func (in *Interpreter) callListMethod(l *value.List, name string, c *value.Call) value.Value {
	switch name {
	case "append", "add":
		in.heap.Append(l, c.Arg(0))
	case "insert":
		in.heap.Append(l, c.Arg(1))
		l.IsExact = false
	case "extend", "update", "__init__":
		if len(c.Args) > 0 || c.MoreArgs {
			in.heap.Extend(l, in.iterate(c.Arg(0), c.ArgAt(0)))
		}
	case "copy":
		return in.heap.CopyList(l, true)
	case "popleft":
		return in.callListMethod(l, "pop", c.With(value.Integer(0)))
	case "pop":
		index := c.ArgOr(0, value.Integer(-1))
		popped := in.heap.ListItem(l, index)
		in.heap.RemoveItem(l, index)
		return popped
	case "remove", "discard", "clear":
		in.heap.RemoveItem(l, value.Unknown)
	case "sort", "reverse":
		in.library.callSortKey(c, l)
		l.IsExact = false
	}
	return value.Unknown
}
