package flow

func (in *interpreter) callContainer(name external, c *call) value {
	switch name {
	case "dict", "collections.OrderedDict", "types.MappingProxyType":
		return in.newDictFrom(c)
	case "collections.defaultdict":
		return in.mappingOf(in.call(c.arg(0), c.with()))
	case "list", "tuple", "iter", "set", "frozenset":
		if len(c.args) == 0 {
			return in.newList(nil, !c.moreArgs)
		}
		return in.copyOf(in.iterate(c.arg(0), c.argSite(0)), true)
	case "types.SimpleNamespace":
		return &object{attributes: in.newDictFrom(c)}
	case "copy.copy":
		return in.shallowCopy(c.arg(0))
	case "copy.deepcopy":
		return in.deepCopy(c.arg(0), map[value]value{})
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
		clone := in.copyOf(container, true)
		for i, item := range clone.items {
			clone.items[i] = change(item)
		}
		return clone
	case *dict:
		clone := in.copyDict(container)
		for _, s := range clone.slots {
			var changed value
			for _, alternative := range alternatives(s.cell.value) {
				if e, ok := alternative.(*entry); ok {
					alternative = &entry{e.at, change(e.value), e.doubted}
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

func (in *interpreter) deepCopy(v value, copies map[value]value) value {
	if clone, seen := copies[v]; seen {
		return clone
	}
	if !in.hasFuel() || in.callDepth >= maxCallDepth {
		return unknown
	}
	copies[v] = unknown // what a cycle finds
	in.callDepth++
	if o, ok := v.(*object); ok {
		if attributes, ok := in.deepCopy(o.attributes, copies).(*dict); ok {
			copies[v] = &object{o.class, attributes, o.loose}
		}
	} else {
		copies[v] = in.mapValues(v, func(item value) value { return in.deepCopy(item, copies) })
	}
	in.callDepth--
	return copies[v]
}

func (in *interpreter) callIterator(name external, c *call) value {
	over := func(i int) *list { return in.iterate(c.arg(i), c.argSite(i)) }
	switch name {
	case "sorted", "reversed":
		return in.copyOf(in.callKey(c, over(0)), false)
	case "min", "max":
		return in.item(in.callKey(c, over(0)), unknown, c.at)
	case "next":
		return in.join(in.item(over(0), integer(0), c.at), c.argOr(1, nil))
	case "enumerate":
		return in.mapValues(over(0), func(item value) value { return in.newList([]value{someNumber, item}, true) })
	case "map":
		return in.mapValues(over(1), func(item value) value { return in.call(c.arg(0), c.with(item)) })
	case "filter":
		kept := in.newList(nil, false)
		for _, item := range in.copyOf(over(1), true).items {
			if c.arg(0) == none || truth(in.call(c.arg(0), c.with(item))) != no {
				kept.items = append(kept.items, item)
			}
		}
		return kept
	case "zip":
		sources := make([]*list, len(c.args))
		for i := range sources {
			sources[i] = over(i)
		}
		return in.zip(sources)
	case "itertools.chain":
		all := in.newList(nil, !c.moreArgs)
		for i := range c.args {
			in.extend(all, over(i))
		}
		return all
	}
	return nil
}

// callKey runs the key function of a sort on the items.
func (in *interpreter) callKey(c *call, l *list) *list {
	if key := in.held(c.keywords, "key"); key != nil {
		in.call(key, c.with(in.joinAll(l.items)))
	}
	return l
}

func (in *interpreter) zip(sources []*list) *list {
	exact, length := len(sources) > 0, maxListCopy
	for _, source := range sources {
		exact, length = exact && source.exact && len(source.items) <= maxListCopy, min(length, len(source.items))
	}
	if !exact {
		length = 1
	}
	zipped := in.newList(nil, exact)
	for i := range length {
		row := in.newList(nil, true)
		for _, source := range sources {
			if in.fuel--; exact {
				row.items = append(row.items, source.items[i])
			} else {
				row.items = append(row.items, in.joinAll(source.items))
			}
		}
		zipped.items = append(zipped.items, row)
	}
	return zipped
}
