package interpreter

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
		return in.enumerate(over(0), c)
	case "range":
		if n, ok := c.arg(0).(integer); ok && len(c.args) == 1 && n > 0 && n <= smallRange {
			return in.count(int(n))
		}
		return vagueResult(c.values()...)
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
		return in.zip(in.iterateArguments(c))
	case "sum":
		if start, ok := c.arg(1).(*list); ok {
			return in.flatten(in.tuple(start, in.flatten(over(0), c.at)), c.at)
		}
		return vagueResult(c.values()...)
	case "functools.reduce":
		return in.reduce(c, over(1))
	}
	return nil
}

func (in *interpreter) callItertools(name external, c *call) value {
	over := func() *list { return in.iterate(c.arg(0), c.argSite(0)) }
	switch name {
	case "itertools.chain":
		return in.flatten(in.positional(c), c.at)
	case "itertools.chain.from_iterable":
		return in.flatten(over(), c.at)
	case "itertools.cycle", "itertools.islice":
		return in.copyOf(over(), false)
	case "itertools.product", "itertools.zip_longest":
		return in.newList([]value{in.anyRow(in.iterateArguments(c))}, false)
	case "itertools.groupby":
		return in.newList([]value{in.tuple(unknown, in.copyOf(in.callKey(c, over()), false))}, false)
	}
	return nil
}

// smallRange is the length up to which a range is gone through number by number.
const smallRange = 4

func (in *interpreter) count(length int) *list {
	numbers := in.newList(make([]value, length), true)
	for i := range length {
		numbers.items[i] = integer(i)
	}
	return numbers
}

func (in *interpreter) enumerate(items *list, c *call) *list {
	if items.exact && len(items.items) <= maxListCopy && len(in.arguments(c)) == 1 && !items.doubted {
		return in.zip([]*list{in.count(len(items.items)), items})
	}
	return in.mapList(items, func(item value) value { return in.tuple(someNumber, item) })
}

func (in *interpreter) iterateArguments(c *call) []*list {
	sources := make([]*list, len(c.args))
	for i, arg := range c.args {
		sources[i] = in.iterate(arg.value, arg.at)
	}
	return sources
}

func (in *interpreter) flatten(lists *list, at site) *list {
	all := in.newList(nil, lists.exact)
	for _, part := range in.copyOf(lists, true).items {
		in.extend(all, in.iterate(part, at))
	}
	return all
}

func (in *interpreter) reduce(c *call, over *list) value {
	result := c.argOr(2, nil)
	for _, item := range in.copyOf(over, true).items {
		if result != nil {
			item = in.call(c.arg(0), c.with(result, item))
		}
		if !over.exact {
			item = in.join(result, item)
		}
		result = item
	}
	return orUnknown(result)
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
		return in.newList([]value{in.anyRow(sources)}, false)
	}
	zipped := in.newList(nil, true)
	for i := range length {
		row := in.tuple()
		for _, source := range sources {
			row.items = append(row.items, source.items[i])
		}
		zipped.items = append(zipped.items, row)
	}
	in.fuel -= length * len(sources)
	return zipped
}

// anyRow returns a tuple with any one item of each source.
func (in *interpreter) anyRow(sources []*list) *list {
	row := in.tuple()
	for _, source := range sources {
		row.items = append(row.items, in.joinAll(source.items))
	}
	return row
}
