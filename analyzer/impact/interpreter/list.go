package interpreter

import (
	"math"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// list is a list, a tuple, a set or an iterator. What a branch adds to it is
// not taken back: the list only stops being exact.
type list struct {
	items []value
	// born is when it was made.
	born tick
	// exact says that it holds just these items, in this order.
	exact bool
	// declared is what an annotation says of its items, or nil.
	declared value
	// builtin is "list" or "tuple", or empty if that is not known.
	builtin external
	// doubted says that some of the items may have been taken out.
	doubted bool
}

// maxListCopy is the length past which joining lists drops repeated items, so
// that doubling a list again and again takes no more memory.
const maxListCopy = 1024

func (in *interpreter) newList(items []value, exact bool) *list {
	return &list{items: items, born: in.now(), exact: exact}
}

func (in *interpreter) tuple(items ...value) *list { return in.newList(items, true) }

func (l *list) as(builtin external) *list {
	l.builtin = builtin
	return l
}

func (in *interpreter) push(l *list, v value) {
	if in.doubted && l.born < in.forkedAt {
		v = in.hedged(v)
	}
	l.items = append(l.items, orDeclared(v, l.declared))
	l.exact = l.exact && l.born > in.forkedAt
}

func (in *interpreter) extend(l, more *list) {
	if in.doubted && l.born < in.forkedAt {
		more = in.mapList(more, in.hedged)
	}
	length := len(l.items) + len(more.items)
	l.items = in.concat(l.items, more.items)
	l.exact = l.exact && more.exact && l.born > in.forkedAt && len(l.items) == length
	l.doubted = l.doubted || more.doubted
}

func (in *interpreter) concat(items, more []value) []value {
	if !in.afford(len(more)) {
		return append(items, unknown)
	}
	if len(more) <= maxListCopy {
		return append(items, more...)
	}
	in.fuel -= 4 * (len(items) + len(more))
	seen := map[value]bool{}
	return slices.DeleteFunc(slices.Concat(items, more), func(v value) bool {
		repeated := seen[v]
		seen[v] = true
		return repeated
	})
}

// copyOf returns a list of the same items, which keep their order only if ordered is set.
func (in *interpreter) copyOf(l *list, ordered bool) *list {
	clone := in.newList(nil, ordered)
	clone.builtin = l.builtin
	in.extend(clone, l)
	return clone
}

// mapList copies a list, changing each item.
func (in *interpreter) mapList(l *list, change func(value) value) *list {
	clone := in.copyOf(l, true)
	for i, item := range clone.items {
		clone.items[i] = change(item)
	}
	return clone
}

// iterate returns what a loop over a value would see. The caller must not change it.
func (in *interpreter) iterate(v value, at site) *list {
	switch v := v.(type) {
	case *list:
		return v
	case *dict:
		return in.keys(v)
	case *output:
		return in.iterate(v.inner, at)
	case *typed:
		return in.newList([]value{in.iterateTyped(v, at)}, false)
	case *object:
		if v.class != nil && v.class.isTuple {
			return in.newList(in.values(v.attributes), !v.loose)
		}
		if items, ok := in.callMethod(v, "__iter__", &call{at: at}).(*list); ok {
			return items
		}
	case *union:
		all := in.newList(nil, false)
		in.each(v, func(member value) value {
			in.extend(all, in.iterate(member, at))
			return unknown
		})
		return all
	}
	return in.newList([]value{vagueResult(v)}, false)
}

func (in *interpreter) subscript(e *syntax.Subscript) value {
	container, at := in.eval(e.Value), in.at(e.Index.Pos())
	if name, ok := container.(external); ok {
		return in.genericOf(name, e.Index)
	}
	if bounds, isSlice := e.Index.(*syntax.Slice); isSlice {
		lower, upper := in.evalOr(bounds.Lower, integer(0)), in.evalOr(bounds.Upper, integer(math.MaxInt))
		if l, ok := container.(*list); in.evalOr(bounds.Step, none) == none && ok {
			return in.between(l, lower, upper)
		}
		return in.slice(container, at)
	}
	return in.item(container, in.eval(e.Index), at)
}

// between returns l[lower:upper].
func (in *interpreter) between(l *list, lower, upper value) *list {
	clamp := func(bound value) (int, bool) {
		n, known := bound.(integer)
		if n < 0 {
			n += integer(len(l.items))
		}
		return min(max(int(n), 0), len(l.items)), known
	}
	from, hasFrom := clamp(lower)
	to, hasTo := clamp(upper)
	if !l.exact || !hasFrom || !hasTo {
		return in.copyOf(l, false)
	}
	return in.copyOf(&list{items: l.items[from:max(from, to)], exact: true, builtin: l.builtin, doubted: l.doubted}, true)
}

func (in *interpreter) slice(container value, at site) value {
	switch container := container.(type) {
	case *list:
		return in.copyOf(container, false)
	case *output:
		return in.lift(in.slice(container.inner, at))
	case *typed:
		if container.isList() {
			return in.newList([]value{in.typedItem(container, integer(0), at)}, false)
		}
	}
	return vagueResult(container)
}

// item returns container[key].
func (in *interpreter) item(container, key value, at site) value {
	switch container := container.(type) {
	case *dict:
		return orUnknown(in.lookUp(container, key))
	case *list:
		if i, ok := container.position(key); ok {
			return container.items[i]
		}
		return orDeclared(in.pick(container.items), container.declared)
	case *typed:
		return in.typedItem(container, key, at)
	case *output:
		return in.lift(in.item(container.inner, key, at))
	case *union:
		return in.each(container, func(member value) value { return in.item(member, key, at) })
	case *symbol:
		if name, ok := key.(*text); ok && container.old.Class != nil { // an enum's member
			in.judgeName(in.member(container, name.value), at, raisesKeyError)
		}
	case *class:
		return container // a generic class with its type arguments
	case *object:
		if container.class != nil && container.class.isTuple {
			return in.item(in.iterate(container, at), key, at)
		}
		return in.callMethod(container, "__getitem__", &call{at: at, args: []argument{{key, at}}})
	}
	if container == inert {
		return inert
	}
	if name, ok := key.(*text); ok {
		in.mentionBlindly(name.value, report.Read, at)
	}
	return vagueResult(container)
}

func (l *list) position(key value) (int, bool) {
	n, ok := key.(integer)
	i := int(n)
	if i < 0 {
		i += len(l.items)
	}
	return i, ok && l.exact && i >= 0 && i < len(l.items)
}

func (in *interpreter) setItem(container, key, v value, at site) {
	in.mutate(container, func(container value) {
		switch container := container.(type) {
		case *dict:
			in.storeKey(container, key, v, at)
		case *list:
			if i, ok := container.position(key); ok && container.born > in.forkedAt {
				container.items[i] = v
			} else {
				container.items, container.exact = append(container.items, v), false
			}
		}
	})
}

func (in *interpreter) removeItem(container, key value) {
	switch container := container.(type) {
	case *dict:
		in.removeKey(container, key)
	case *list:
		if i, ok := container.position(key); ok && container.born > in.forkedAt && in.afford(len(container.items)) {
			container.items = slices.Concat(container.items[:i], container.items[i+1:])
		} else {
			container.exact, container.doubted = false, true
		}
	}
}

func (in *interpreter) callListMethod(l *list, name string, c *call) value {
	switch name {
	case "append", "add":
		in.push(l, c.arg(0))
	case "insert":
		in.push(l, c.arg(1))
		l.exact = false
	case "extend", "update":
		in.extend(l, in.iterate(c.arg(0), c.argSite(0)))
	case "copy":
		return in.copyOf(l, true)
	case "popleft":
		return in.callListMethod(l, "pop", c.with(integer(0)))
	case "pop":
		popped := in.item(l, c.argOr(0, integer(-1)), c.at)
		in.removeItem(l, c.argOr(0, integer(-1)))
		return popped
	case "remove", "discard", "clear":
		in.removeItem(l, unknown)
	case "sort", "reverse":
		in.callKey(c, l)
		l.exact = false
	}
	return unknown
}
