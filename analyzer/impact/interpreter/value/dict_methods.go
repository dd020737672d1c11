package value

// KeywordHolder is an opaque value that was made from keywords, as an Args object is.
type KeywordHolder interface {
	// Keywords returns a Dict, or Unknown.
	Keywords() Value
}

// Update copies the keys of a dict, or of a list of pairs, into d.
func (h *Heap) Update(d *Dict, source Value) {
	switch source := source.(type) {
	case *Dict:
		if !h.Afford(source.Cost()) {
			d.HasUnknownKeys = true
			return
		}
		for _, s := range source.Slots {
			h.CopySlot(d, s)
		}
		d.HasUnknownKeys, d.Escaped = d.HasUnknownKeys || source.HasUnknownKeys, d.Escaped || source.Escaped
		d.Others = concat(h, d.Others, source.Others, Pair{Unknown, Unknown})
	case *List:
		h.updateFromPairs(d, source)
	case *Union:
		h.withEither(source, func(member Value) { h.Update(d, member) })
	case KeywordHolder:
		h.Update(d, source.Keywords())
	default:
		d.HasUnknownKeys = d.HasUnknownKeys || source != None
	}
}

func (h *Heap) updateFromPairs(d *Dict, pairs *List) {
	items := h.CopyList(pairs, false).Items
	if !pairs.IsExact && len(items) == 0 {
		d.HasUnknownKeys = true
	}
	for _, item := range items {
		pair, isList := item.(*List)
		switch {
		case !isList || len(pair.Items) != 2:
			d.HasUnknownKeys = true
		case pairs.IsExact:
			h.StoreKey(d, pair.Items[0], pair.Items[1], d.At)
		default:
			h.Maybe(func() { h.StoreKey(d, pair.Items[0], pair.Items[1], d.At) })
		}
	}
}

// CopySlot copies one key of another dict into d. Its entries keep their
// locations, so that a key is blamed where it is written however far it travels.
func (h *Heap) CopySlot(d *Dict, s Slot) {
	var copied Value
	for _, e := range s.Entries() {
		if h.isPicking && !e.IsPicked {
			e = &Entry{e.At, e.Value, e.Doubted, true, e.assumed}
		}
		copied = h.Join(copied, e.doubtedIf(h.Doubted))
	}
	if copied == nil {
		return
	}
	c := d.Ensure(s.Name, absent)
	if s.IsPresent() != True {
		copied = h.Join(c.Value, copied)
	}
	h.Set(c, copied)
}

// CopyDict returns a shallow copy.
func (h *Heap) CopyDict(d *Dict) *Dict {
	clone := h.NewDict(d.At)
	h.Update(clone, d)
	return clone
}

// MapDict copies a dict, changing the value of each known key.
func (h *Heap) MapDict(d *Dict, change func(Value) Value) *Dict {
	clone := h.CopyDict(d)
	for _, s := range clone.Slots {
		var changed Value
		for _, alternative := range Alternatives(s.Cell.Value) {
			if e, ok := alternative.(*Entry); ok {
				alternative = &Entry{e.At, change(e.Value), e.Doubted, e.IsPicked, e.assumed}
			}
			changed = h.Join(changed, alternative)
		}
		s.Cell.Value = changed // the clone is new, so there is nothing to take back
	}
	return clone
}

// DictFromCall returns what dict(...) makes of a call's arguments.
func (h *Heap) DictFromCall(c *Call) *Dict {
	d := h.NewDict(c.At)
	h.CallDictMethod(d, "update", c)
	return d
}

// items lists a dict's keys and values, each made into one item by pair.
func (h *Heap) items(d *Dict, pair func(key, v Value) Value) *List {
	if !h.Afford(d.Cost()) {
		d = h.MappingOf(Unknown)
	}
	l := h.NewList(nil, !d.HasUnknownKeys)
	for _, s := range d.Slots {
		l.IsExact = l.IsExact && s.IsPresent() != Unknown
		for _, e := range s.Entries() {
			l.Items = append(l.Items, pair(h.takeKey(s.Name, e), e.Value))
		}
	}
	for _, other := range d.Others {
		l.Items = append(l.Items, pair(other.Key, other.Value))
	}
	hasUnseenValues := d.HasUnknownKeys && len(d.Others) == 0
	isOnlyDeclared := d.Declared != nil && len(l.Items) == 0
	if hasUnseenValues || isOnlyDeclared {
		l.Items, l.IsExact = append(l.Items, pair(Unknown, OrDeclared(Unknown, d.Declared))), false
	}
	return l
}

// Keys returns what a loop over a dict sees.
func (h *Heap) Keys(d *Dict) *List {
	return h.items(d, func(key, _ Value) Value { return key })
}

// CallDictMethod calls one of the built-in methods of a dict.
func (h *Heap) CallDictMethod(d *Dict, name string, c *Call) Value {
	switch name {
	case "get", "pop":
		v := h.LookUp(d, c.Arg(0))
		if d.Contains(c.Arg(0)) != True {
			v = h.Join(v, c.ArgOr(1, None))
		}
		if name == "pop" {
			h.RemoveKey(d, c.Arg(0))
		}
		return OrUnknown(v)
	case "setdefault":
		store := func() { h.StoreKey(d, c.Arg(0), c.ArgOr(1, None), c.KeyAt(0)) }
		if answer := d.Contains(c.Arg(0)); answer == False {
			store()
		} else if answer != True {
			h.Maybe(store)
		}
		return OrUnknown(h.LookUp(d, c.Arg(0)))
	case "update", "__init__":
		h.Update(d, c.ArgOr(0, None))
		h.Update(d, c.Keywords)
		d.HasUnknownKeys = d.HasUnknownKeys || c.MoreArgs
	case "copy":
		return h.CopyDict(d)
	case "keys":
		return h.Keys(d)
	case "values":
		return h.items(d, func(_, v Value) Value { return v })
	case "items":
		return h.items(d, func(key, v Value) Value { return h.Tuple(key, v) })
	case "clear":
		for _, key := range h.Keys(d).Items {
			h.RemoveKey(d, key)
		}
	case "popitem":
		h.RemoveKey(d, Unknown)
	}
	return Unknown
}
