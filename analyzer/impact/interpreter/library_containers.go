package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
)

func (lib library) callContainer(name string, c *value.Call) value.Value {
	in, heap := lib.in, lib.heap
	switch name {
	case "dict", "collections.OrderedDict", "types.MappingProxyType":
		if model, ok := c.Arg(0).(*object); ok && model.class != nil && model.class.isModel {
			fields := in.dumpModel(model, &value.Call{Keywords: in.noKeywords})
			c = &value.Call{At: c.At, Args: []value.Argument{{Value: fields}}, Keywords: c.Keywords}
		}
		return heap.DictFromCall(c)
	case "dict.__init__", "dict.update", "dict.pop":
		if d, ok := c.Arg(0).(*value.Dict); ok {
			return heap.CallDictMethod(d, bind.LastPart(name), c.WithoutReceiver())
		}
	case "list.__init__", "list.append", "list.extend":
		if l, ok := c.Arg(0).(*value.List); ok {
			return in.callListMethod(l, bind.LastPart(name), c.WithoutReceiver())
		}
	case "dict.fromkeys":
		d := heap.NewDict(c.At)
		toPair := func(key value.Value) value.Value { return heap.Tuple(key, c.ArgOr(1, value.None)) }
		heap.Update(d, heap.MapList(in.iterate(c.Arg(0), c.ArgAt(0)), toPair))
		return d
	case "collections.ChainMap":
		d := heap.NewDict(c.At)
		for _, layer := range slices.Backward(c.Values()) {
			heap.Update(d, layer)
		}
		d.HasUnknownKeys = d.HasUnknownKeys || c.MoreArgs
		return d
	case "collections.namedtuple":
		return in.namedTuple(c.Arg(1))
	case "collections.defaultdict":
		return heap.MappingOf(in.call(c.Arg(0), c.With()))
	case "list", "tuple", "iter", "set", "frozenset", "collections.deque":
		items := heap.NewList(nil, !c.MoreArgs)
		if len(c.Args) > 0 {
			heap.Extend(items, in.iterate(c.Arg(0), c.ArgAt(0)))
		}
		if name == "list" || name == "tuple" {
			items.Builtin = name
		}
		return items
	case "asyncio.gather":
		return heap.Positional(c)
	case "types.SimpleNamespace":
		return &object{attributes: heap.DictFromCall(c)}
	case "copy.copy":
		return lib.shallowCopy(c.Arg(0))
	case "copy.deepcopy":
		return lib.deepCopy(c.Arg(0), map[value.Value]value.Value{}, keepObjects)
	case "dataclasses.asdict", "attrs.asdict", "attr.asdict":
		if len(c.Keywords.Slots) == 0 { // a factory or a filter may leave fields out
			return lib.deepCopy(c.Arg(0), map[value.Value]value.Value{}, objectsToDicts)
		}
	case "dataclasses.field", "pydantic.Field":
		if factory := heap.Held(c.Keywords, "default_factory"); factory != nil {
			return in.call(factory, c.With())
		}
		return c.ArgOr(0, value.OrUnknown(heap.Held(c.Keywords, "default")))
	case "dataclasses.replace":
		if replaced, ok := lib.shallowCopy(c.Arg(0)).(*object); ok {
			heap.Update(replaced.attributes, c.Keywords)
			return replaced
		}
	}
	return nil
}

// mapValues copies a dict or a list, changing each value. Anything else stays as it is.
func (lib library) mapValues(container value.Value, change func(value.Value) value.Value) value.Value {
	switch container := container.(type) {
	case *value.List:
		return lib.heap.MapList(container, change)
	case *value.Dict:
		return lib.heap.MapDict(container, change)
	case *value.Union:
		return lib.in.eachMember(container, func(member value.Value) value.Value { return lib.mapValues(member, change) })
	}
	return container
}

func (lib library) shallowCopy(v value.Value) value.Value {
	if o, ok := v.(*object); ok {
		return &object{class: o.class, attributes: lib.heap.CopyDict(o.attributes), isPartlyKnown: o.isPartlyKnown}
	}
	return lib.mapValues(v, func(item value.Value) value.Value { return item })
}

// copyMode says what a deep copy makes of the repository's objects.
type copyMode bool

const keepObjects, objectsToDicts copyMode = false, true

func (lib library) deepCopy(v value.Value, copies map[value.Value]value.Value, mode copyMode) value.Value {
	if clone, seen := copies[v]; seen {
		return clone
	}
	in := lib.in
	isTooLarge := !lib.heap.Fuel.CanRepeat() && len(copies) > value.SmallCopy
	if isTooLarge || in.nesting >= maxNesting {
		in.losses.Drop(v)
		return value.Unknown
	}
	copies[v] = value.Unknown // what a cycle finds
	in.nesting++
	defer func() { in.nesting-- }()
	copyPart := func(part value.Value) value.Value { return lib.deepCopy(part, copies, mode) }
	switch original := v.(type) {
	case *object:
		clone := copyPart(original.attributes)
		if attributes, ok := clone.(*value.Dict); ok && mode == keepObjects {
			clone = &object{class: original.class, attributes: attributes, isPartlyKnown: original.isPartlyKnown}
		}
		copies[v] = clone
	case *value.Union:
		copies[v] = in.eachMember(original, copyPart)
	default:
		copies[v] = lib.mapValues(v, copyPart)
	}
	return copies[v]
}
