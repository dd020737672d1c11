package interpreter

import "slices"

func (in *interpreter) callContainer(name external, c *call) value {
	switch name {
	case "dict", "collections.OrderedDict", "types.MappingProxyType":
		return in.newDictFrom(c)
	case "dict.__init__", "dict.update", "dict.pop":
		if d, ok := c.arg(0).(*dict); ok {
			return in.callDictMethod(d, name.lastName(), c.withoutReceiver())
		}
	case "dict.fromkeys":
		d := in.newDict(c.at)
		in.update(d, in.mapList(in.iterate(c.arg(0), c.argSite(0)), func(key value) value { return in.tuple(key, c.argOr(1, none)) }))
		return d
	case "collections.ChainMap":
		d := in.newDict(c.at)
		for _, layer := range slices.Backward(c.values()) {
			in.update(d, layer)
		}
		d.open = d.open || c.moreArgs
		return d
	case "collections.namedtuple":
		return in.namedTuple(c.arg(1))
	case "collections.defaultdict":
		return in.mappingOf(in.call(c.arg(0), c.with()))
	case "list", "tuple", "iter", "set", "frozenset", "collections.deque":
		items := in.newList(nil, !c.moreArgs)
		if len(c.args) > 0 {
			in.extend(items, in.iterate(c.arg(0), c.argSite(0)))
		}
		if name == "list" || name == "tuple" {
			items.builtin = name
		}
		return items
	case "asyncio.gather":
		return in.positional(c)
	case "types.SimpleNamespace":
		return &object{attributes: in.newDictFrom(c)}
	case "copy.copy":
		return in.shallowCopy(c.arg(0))
	case "copy.deepcopy":
		return in.deepCopy(c.arg(0), map[value]value{}, keepObjects)
	case "dataclasses.asdict", "attrs.asdict", "attr.asdict":
		if len(c.keywords.slots) == 0 { // a factory or a filter may leave fields out
			return in.deepCopy(c.arg(0), map[value]value{}, objectsToDicts)
		}
	case "dataclasses.field":
		if factory := in.held(c.keywords, "default_factory"); factory != nil {
			return in.call(factory, c.with())
		}
		return orUnknown(in.held(c.keywords, "default"))
	case "dataclasses.replace":
		if replaced, ok := in.shallowCopy(c.arg(0)).(*object); ok {
			in.update(replaced.attributes, c.keywords)
			return replaced
		}
	}
	return nil
}

func (in *interpreter) newDictFrom(c *call) *dict {
	d := in.newDict(c.at)
	in.update(d, c.argOr(0, none))
	in.update(d, c.keywords)
	d.open = d.open || c.moreArgs
	return d
}

// mapValues copies a dict or a list, changing each value. Anything else stays as it is.
func (in *interpreter) mapValues(container value, change func(value) value) value {
	switch container := container.(type) {
	case *list:
		return in.mapList(container, change)
	case *dict:
		clone := in.copyDict(container)
		for _, s := range clone.slots {
			var changed value
			for _, alternative := range alternatives(s.cell.value) {
				if e, ok := alternative.(*entry); ok {
					alternative = &entry{e.at, change(e.value), e.doubted, e.premise}
				}
				changed = in.join(changed, alternative)
			}
			s.cell.value = changed
		}
		return clone
	case *union:
		return in.each(container, func(member value) value { return in.mapValues(member, change) })
	}
	return container
}

func (in *interpreter) shallowCopy(v value) value {
	if o, ok := v.(*object); ok {
		return &object{o.class, in.copyDict(o.attributes), o.loose}
	}
	return in.mapValues(v, func(item value) value { return item })
}

// copyMode says what a deep copy makes of the repository's objects.
type copyMode bool

const keepObjects, objectsToDicts copyMode = false, true

func (in *interpreter) deepCopy(v value, copies map[value]value, mode copyMode) value {
	if clone, seen := copies[v]; seen {
		return clone
	}
	if !in.hasFuel() && len(copies) > smallCopy || in.nesting >= maxNesting {
		in.lose(v)
		return unknown
	}
	copies[v] = unknown // what a cycle finds
	in.nesting++
	defer func() { in.nesting-- }()
	switch original := v.(type) {
	case *object:
		clone := in.deepCopy(original.attributes, copies, mode)
		if attributes, ok := clone.(*dict); ok && mode == keepObjects {
			clone = &object{original.class, attributes, original.loose}
		}
		copies[v] = clone
	case *union:
		copies[v] = in.each(original, func(member value) value { return in.deepCopy(member, copies, mode) })
	default:
		copies[v] = in.mapValues(v, func(item value) value { return in.deepCopy(item, copies, mode) })
	}
	return copies[v]
}
