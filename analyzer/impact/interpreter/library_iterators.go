package interpreter

import (
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// smallRange is the length up to which a range is gone through number by number.
const smallRange = 4

func (lib library) callIterator(name string, c *value.Call) value.Value {
	in, heap := lib.in, lib.heap
	over := func(i int) *value.List { return in.iterate(c.Arg(i), c.ArgAt(i)) }
	switch name {
	case "sorted", "reversed":
		return heap.CopyList(lib.callSortKey(c, over(0)), false)
	case "min", "max":
		if len(c.Args) > 1 {
			if c.Keywords.Has("key") == value.False {
				in.judgeOperator(c.Arg(0), syntax.Lt, c.Arg(1), c.At)
			}
			return heap.ListItem(lib.callSortKey(c, heap.Positional(c)), value.Unknown)
		}
		return heap.ListItem(lib.callSortKey(c, over(0)), value.Unknown)
	case "next":
		return heap.Join(heap.ListItem(over(0), value.Integer(0)), c.ArgOr(1, nil))
	case "enumerate":
		return lib.enumerate(over(0), c)
	case "range":
		for _, arg := range c.Args {
			in.useAs(arg.Value, NeedsNumber, " in range(…)", arg.At)
		}
		if n, ok := c.Arg(0).(value.Integer); ok && len(c.Args) == 1 && n > 0 && n <= smallRange {
			return lib.countTo(int(n))
		}
		return value.Unmodelled(c.Values()...)
	case "map":
		return heap.MapList(over(1), func(item value.Value) value.Value { return in.call(c.Arg(0), c.With(item)) })
	case "filter":
		kept := heap.ListOf()
		for _, item := range heap.CopyList(over(1), true).Items {
			if c.Arg(0) == value.None || truth(in.call(c.Arg(0), c.With(item))) != value.False {
				kept.Items = append(kept.Items, item)
			}
		}
		return kept
	case "zip":
		return lib.zip(lib.iterateArguments(c))
	case "sum":
		if start, ok := c.Arg(1).(*value.List); ok { // sum(lists, []) joins them
			return lib.flatten(heap.Tuple(start, lib.flatten(over(0), c.At)), c.At)
		}
		if len(c.Args) == 1 && len(c.Keywords.Slots) == 0 { // it starts from 0
			in.useItemsAs(c.Args[0], NeedsNumber, " in sum(…)")
		}
		return value.Unmodelled(c.Values()...)
	case "functools.reduce":
		return lib.reduce(c, over(1))
	}
	return nil
}

func (lib library) callItertools(name string, c *value.Call) value.Value {
	heap := lib.heap
	over := func() *value.List { return lib.in.iterate(c.Arg(0), c.ArgAt(0)) }
	switch name {
	case "itertools.chain":
		return lib.flatten(heap.Positional(c), c.At)
	case "itertools.chain.from_iterable":
		return lib.flatten(over(), c.At)
	case "itertools.cycle", "itertools.islice":
		return heap.CopyList(over(), false)
	case "itertools.product", "itertools.zip_longest":
		return heap.ListOf(lib.anyRow(lib.iterateArguments(c)))
	case "itertools.groupby":
		return heap.ListOf(heap.Tuple(value.Unknown, heap.CopyList(lib.callSortKey(c, over()), false)))
	}
	return nil
}

func (lib library) countTo(length int) *value.List {
	numbers := lib.heap.NewList(make([]value.Value, length), true)
	for i := range length {
		numbers.Items[i] = value.Integer(i)
	}
	return numbers
}

func (lib library) enumerate(items *value.List, c *value.Call) *value.List {
	if items.IsExact && len(items.Items) <= value.MaxListCopy && len(lib.heap.Arguments(c)) == 1 && !items.Doubted {
		return lib.zip([]*value.List{lib.countTo(len(items.Items)), items})
	}
	return lib.heap.MapList(items, func(item value.Value) value.Value { return lib.heap.Tuple(value.SomeNumber, item) })
}

func (lib library) iterateArguments(c *value.Call) []*value.List {
	sources := make([]*value.List, len(c.Args))
	for i, arg := range c.Args {
		sources[i] = lib.in.iterate(arg.Value, arg.At)
	}
	return sources
}

func (lib library) flatten(lists *value.List, at value.Location) *value.List {
	all := lib.heap.NewList(nil, lists.IsExact)
	for _, part := range lib.heap.CopyList(lists, true).Items {
		lib.heap.Extend(all, lib.in.iterate(part, at))
	}
	return all
}

func (lib library) reduce(c *value.Call, over *value.List) value.Value {
	result := c.ArgOr(2, nil)
	for _, item := range lib.heap.CopyList(over, true).Items {
		if result != nil {
			item = lib.in.call(c.Arg(0), c.With(result, item))
		}
		if !over.IsExact { // this round may not happen
			item = lib.heap.Join(result, item)
		}
		result = item
	}
	return value.OrUnknown(result)
}

// callSortKey runs the key function of a sort on the items, and returns them.
func (lib library) callSortKey(c *value.Call, l *value.List) *value.List {
	if key := lib.heap.Held(c.Keywords, "key"); key != nil {
		lib.in.call(key, c.With(lib.heap.JoinAll(l.Items)))
	}
	return l
}

func (lib library) zip(sources []*value.List) *value.List {
	isExact, length := len(sources) > 0, value.MaxListCopy
	for _, source := range sources {
		isExact = isExact && source.IsExact && len(source.Items) <= value.MaxListCopy
		length = min(length, len(source.Items))
	}
	if !isExact {
		return lib.heap.ListOf(lib.anyRow(sources))
	}
	zipped := lib.heap.Tuple()
	for i := range length {
		row := lib.heap.Tuple()
		for _, source := range sources {
			row.Items = append(row.Items, source.Items[i])
		}
		zipped.Items = append(zipped.Items, row)
	}
	lib.heap.Fuel.Burn(length * len(sources))
	return zipped
}

// anyRow returns a tuple with any one item of each source.
func (lib library) anyRow(sources []*value.List) *value.List {
	row := lib.heap.Tuple()
	for _, source := range sources {
		row.Items = append(row.Items, lib.heap.JoinAll(source.Items))
	}
	return row
}
