package value

import "slices"

// List is a list, a tuple, a set or an iterator. Its items are not cells, so
// what a branch adds to it is not taken back: the list only stops being exact.
type List struct {
	Items   []Value
	Created Time
	// Declared is what an annotation says of its items, or nil.
	Declared Value
	// Instance holds the class and attributes of a list made by a subclass, or is nil.
	Instance Value
	// Builtin is "list" or "tuple", or empty if that is not known.
	Builtin string
	// IsExact says that it holds just these items, in this order. Otherwise it
	// holds any number of values like them.
	IsExact bool
	// Doubted says that some of the items may have been taken out.
	Doubted bool
}

// MaxListCopy is the length past which joining lists leaves out repeated items,
// so that doubling a list again and again takes no more memory.
const MaxListCopy = 1024

// NewList returns a list that takes over a slice of items.
func (h *Heap) NewList(items []Value, isExact bool) *List {
	return &List{Items: items, Created: h.Now(), IsExact: isExact}
}

// Tuple returns a list of exactly these items.
func (h *Heap) Tuple(items ...Value) *List { return h.NewList(items, true) }

// ListOf returns a list of any number of values like these.
func (h *Heap) ListOf(items ...Value) *List { return h.NewList(items, false) }

// As sets the list's built-in type, and returns it.
func (l *List) As(builtin string) *List {
	l.Builtin = builtin
	return l
}

// isFromOuterBranch reports whether a change to a list may not happen on every
// path that can see the list.
func (h *Heap) isFromOuterBranch(l *List) bool { return l.Created < h.branchedAt }

// Append adds an item.
func (h *Heap) Append(l *List, v Value) {
	if h.isFromOuterBranch(l) {
		l.IsExact = false
		if h.Doubted {
			v = h.MarkByRelease(v)
		}
	}
	l.Items = append(l.Items, OrDeclared(v, l.Declared))
}

// Extend adds the items of another list.
func (h *Heap) Extend(l, more *List) {
	if h.Doubted && h.isFromOuterBranch(l) {
		more = h.MapList(more, h.MarkByRelease)
	}
	length := len(l.Items) + len(more.Items)
	l.Items = h.Concat(l.Items, more.Items)
	l.IsExact = l.IsExact && more.IsExact && !h.isFromOuterBranch(l) && len(l.Items) == length
	l.Doubted = l.Doubted || more.Doubted
}

// Concat appends within the limits on copying, so the result may be shorter than both together.
func (h *Heap) Concat(items, more []Value) []Value { return concat[Value](h, items, more, Unknown) }

func concat[T comparable](h *Heap, items, more []T, unknown T) []T {
	if !h.Afford(len(more)) {
		return append(items, unknown)
	}
	if len(more) <= MaxListCopy {
		return append(items, more...)
	}
	h.Fuel.Burn(4 * (len(items) + len(more)))
	seen := map[T]bool{}
	return slices.DeleteFunc(slices.Concat(items, more), func(v T) bool {
		isRepeat := seen[v]
		seen[v] = true
		return isRepeat
	})
}

// CopyList returns a list of the same items, which is exact only if they keep their order.
func (h *Heap) CopyList(l *List, keepsOrder bool) *List {
	clone := h.NewList(nil, keepsOrder).As(l.Builtin)
	h.Extend(clone, l)
	return clone
}

// MapList copies a list, changing each item.
func (h *Heap) MapList(l *List, change func(Value) Value) *List {
	clone := h.CopyList(l, true)
	for i, item := range clone.Items {
		clone.Items[i] = change(item)
	}
	return clone
}

// Slice returns l[lower:upper].
func (h *Heap) Slice(l *List, lower, upper Value) *List {
	clamp := func(bound Value) (int, bool) {
		n, isKnown := bound.(Integer)
		if n < 0 {
			n += Integer(len(l.Items))
		}
		return min(max(int(n), 0), len(l.Items)), isKnown
	}
	from, hasFrom := clamp(lower)
	to, hasTo := clamp(upper)
	if !l.IsExact || !hasFrom || !hasTo {
		return h.CopyList(l, false)
	}
	return h.CopyList(&List{Items: l.Items[from:max(from, to)], IsExact: true, Builtin: l.Builtin, Doubted: l.Doubted}, true)
}

// position returns the index that a key stands for, if that is known.
func (l *List) position(key Value) (int, bool) {
	n, isInteger := key.(Integer)
	i := int(n)
	if i < 0 {
		i += len(l.Items)
	}
	return i, isInteger && l.IsExact && i >= 0 && i < len(l.Items)
}

// ListItem returns l[key].
func (h *Heap) ListItem(l *List, key Value) Value {
	if i, ok := l.position(key); ok {
		return l.Items[i]
	}
	return OrDeclared(h.Pick(l.Items), l.Declared)
}

// SetItem does container[key] = v, for a dict or a list.
func (h *Heap) SetItem(container, key, v Value, at Location) {
	switch container := container.(type) {
	case *Dict:
		h.StoreKey(container, key, v, at)
	case *List:
		if i, ok := container.position(key); ok && !h.isFromOuterBranch(container) {
			container.Items[i] = v
		} else {
			container.Items, container.IsExact = append(container.Items, v), false
		}
	}
}

// RemoveItem does del container[key], for a dict or a list.
func (h *Heap) RemoveItem(container, key Value) {
	switch container := container.(type) {
	case *Dict:
		h.RemoveKey(container, key)
	case *List:
		if i, ok := container.position(key); ok && !h.isFromOuterBranch(container) && h.Afford(len(container.Items)) {
			container.Items = slices.Concat(container.Items[:i], container.Items[i+1:])
		} else {
			container.IsExact, container.Doubted = false, true
		}
	}
}
