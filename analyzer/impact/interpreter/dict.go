package interpreter

import (
	"cmp"
	"slices"
)

// dict is a dict with strings or whole numbers as keys. Each slot holds entries, absent or deleted.
type dict struct {
	table
	// at has no file if the dict is known only from an annotation.
	at site
	// others are the values under keys that are not known.
	others []value
	// declared is what an annotation says of its values, or nil.
	declared value
	// open says that it may hold keys that are not known.
	open bool
	// escaped says that code which is not followed has had the chance to add keys.
	escaped bool
	// sent says of an Args object's keywords that they have reached a resource or a function.
	sent bool
	// instance holds the class and attributes of a dict made by a subclass, or is nil.
	instance *object
}

// entry is a key as it was written at one place, with its value.
type entry struct {
	at    site
	value value
	// doubted says that the key may have been kept from the new release.
	doubted bool
	// premise is what held where the key was set, or nil.
	premise *premise
}

func (e *entry) doubtedIf(doubt bool) *entry {
	if !doubt || e.doubted {
		return e
	}
	return &entry{e.at, e.value, true, e.premise}
}

func (in *interpreter) newDict(at site) *dict { return &dict{table: table{born: in.now()}, at: at} }

// entries lists what a slot may hold. A key that may have been deleted is doubted.
func entries(slot value) []*entry {
	if e, ok := slot.(*entry); ok {
		return []*entry{e}
	}
	var found []*entry
	all := alternatives(slot)
	mayBeDeleted := slices.Contains(all, value(deleted))
	for _, alternative := range all {
		if e, ok := alternative.(*entry); ok {
			found = append(found, e.doubtedIf(mayBeDeleted))
		}
	}
	return found
}

// presence says whether a slot holds its key: yes, no or unknown.
func presence(slot value) value {
	return unanimous(alternatives(slot), func(alternative value) value {
		if alternative == unknown {
			return unknown
		}
		_, isEntry := alternative.(*entry)
		return boolean(isEntry)
	})
}

// size is the fuel that going through the dict takes. A key costs more than an expression.
func (d *dict) size() int { return 2 * (len(d.slots) + len(d.others)) }

// isEmptyDict reports whether a value is a dict that certainly has no key.
func isEmptyDict(v value) bool {
	d, ok := v.(*dict)
	return ok && !d.open && !d.escaped && d.declared == nil && len(d.slots) == 0
}

func (d *dict) slot(key string) value {
	if c := d.find(key); c != nil {
		return c.value
	}
	return absent
}

// has answers yes, no or unknown.
func (d *dict) has(key string) value {
	answer := presence(d.slot(key))
	if answer == no && (d.open || d.escaped) {
		return unknown
	}
	return answer
}

// held returns the value under a key, or nil if none is known.
func (in *interpreter) held(d *dict, key string) value {
	var v value
	for _, e := range entries(d.slot(key)) {
		v = in.join(v, e.value)
	}
	return v
}

func (in *interpreter) values(d *dict) []value {
	if !in.afford(d.size()) {
		return []value{unknown}
	}
	values := slices.Clone(d.others)
	for _, s := range d.slots {
		if v := in.held(d, s.name); v != nil {
			values = append(values, v)
		}
	}
	return values
}

// lookUp returns d[key], or nil if there is certainly no such key.
func (in *interpreter) lookUp(d *dict, key value) value {
	return orDeclared(in.lookUpStored(d, key), d.declared)
}

func (in *interpreter) lookUpStored(d *dict, key value) value {
	if keys, ok := key.(*union); ok && !slices.ContainsFunc(keys.members, func(k value) bool { return builtinTypeOf(k) == "" }) {
		var v value
		for _, k := range keys.members {
			v = in.join(v, in.lookUp(d, k))
		}
		return in.pick(alternatives(orUnknown(v)))
	}
	name, known := asKey(key)
	if !known {
		picked := in.pick(in.values(d))
		if dependsOnProbe(key) {
			return in.hedged(picked)
		}
		return picked
	}
	v := in.held(d, name.value)
	switch {
	case v == nil && (d.open || d.escaped):
		return in.pick(d.others)
	case d.open || d.escaped:
		return in.loosen(v)
	}
	return v
}

// loosen keeps a constant from deciding conditions, where something unseen may have replaced it.
func (in *interpreter) loosen(v value) value {
	if kind := builtinTypeOf(v); kind != "" && kind != "dict" && kind != "list" {
		return in.join(v, unknown)
	}
	return v
}

func (in *interpreter) store(d *dict, key string, e *entry) {
	e.doubted, e.premise = e.doubted || in.doubted, in.premise
	in.set(d.ensure(key, absent), e)
}

// storeKey does d[key] = v. The entry is placed where its key is written, or else at fallback.
func (in *interpreter) storeKey(d *dict, key, v value, fallback site) {
	v = orDeclared(v, d.declared)
	if keys, ok := key.(*union); ok {
		in.either(keys, func(key value) { in.storeKey(d, key, v, fallback) })
		return
	}
	if name, known := asKey(key); known {
		if at := cmp.Or(name.at, fallback); at.file != nil {
			in.store(d, name.value, &entry{at: at, value: v, doubted: in.mayBeFilteredOut(name.key)})
			return
		}
	}
	d.open = true
	d.others = append(d.others, v)
}

func (in *interpreter) removeKey(d *dict, key value) {
	if in.frame.called != nil {
		in.frame.called.removesKeys = true
	}
	if name, known := asKey(key); known {
		in.set(d.ensure(name.value, absent), deleted)
		return
	}
	if in.afford(d.size()) {
		for _, s := range d.slots {
			in.set(s.cell, in.join(s.cell.value, deleted))
		}
	}
}

// update copies the keys of a dict, or of a list of pairs, into d.
func (in *interpreter) update(d *dict, source value) {
	switch source := source.(type) {
	case *dict:
		if !in.afford(source.size()) {
			d.open = true
			return
		}
		for _, s := range source.slots {
			in.copySlot(d, s)
		}
		d.open, d.escaped = d.open || source.open, d.escaped || source.escaped
		d.others = in.concat(d.others, source.others)
	case *list:
		items := in.copyOf(source, false).items
		d.open = d.open || !source.exact && len(items) == 0
		for _, item := range items {
			if pair, ok := item.(*list); !ok || len(pair.items) != 2 {
				d.open = true
			} else if source.exact {
				in.storeKey(d, pair.items[0], pair.items[1], d.at)
			} else {
				in.maybe(func() { in.storeKey(d, pair.items[0], pair.items[1], d.at) })
			}
		}
	case *union:
		in.either(source, func(member value) { in.update(d, member) })
	case *typed:
		in.update(d, source.keywords())
	default:
		d.open = d.open || source != none
	}
}

func (in *interpreter) copySlot(d *dict, s slot) {
	var copied value
	for _, e := range entries(s.cell.value) {
		copied = in.join(copied, e.doubtedIf(in.doubted))
	}
	if copied == nil {
		return
	}
	c := d.ensure(s.name, absent)
	if presence(s.cell.value) != yes {
		copied = in.join(c.value, copied)
	}
	in.set(c, copied)
}

func (in *interpreter) copyDict(d *dict) *dict {
	clone := in.newDict(d.at)
	in.update(clone, d)
	return clone
}

// items lists a dict's keys and values, each made into one item by pair.
func (in *interpreter) items(d *dict, pair func(key, v value) value) *list {
	if !in.afford(d.size()) {
		d = in.mappingOf(unknown)
	}
	l := in.newList(nil, !d.open)
	for _, s := range d.slots {
		l.exact = l.exact && presence(s.cell.value) != unknown
		for _, e := range entries(s.cell.value) {
			l.items = append(l.items, pair(in.takeKey(s.name, e), e.value))
		}
	}
	for _, v := range d.others {
		l.items = append(l.items, pair(unknown, v))
	}
	if d.open && len(d.others) == 0 || d.declared != nil && len(l.items) == 0 {
		l.items, l.exact = append(l.items, pair(unknown, orDeclared(unknown, d.declared))), false
	}
	return l
}

func (in *interpreter) keys(d *dict) *list {
	return in.items(d, func(key, _ value) value { return key })
}

func (in *interpreter) callDictMethod(d *dict, name string, c *call) value {
	switch name {
	case "get", "pop":
		v := in.lookUp(d, c.arg(0))
		if contains(d, c.arg(0)) != yes {
			v = in.join(v, c.argOr(1, none))
		}
		if name == "pop" {
			in.removeKey(d, c.arg(0))
		}
		return orUnknown(v)
	case "setdefault":
		store := func() { in.storeKey(d, c.arg(0), c.argOr(1, none), c.argSite(0)) }
		if answer := contains(d, c.arg(0)); answer == no {
			store()
		} else if answer != yes {
			in.maybe(store)
		}
		return orUnknown(in.lookUp(d, c.arg(0)))
	case "update", "__init__":
		in.update(d, c.argOr(0, none))
		in.update(d, c.keywords)
		d.open = d.open || c.moreArgs
	case "copy":
		return in.copyDict(d)
	case "keys":
		return in.keys(d)
	case "values":
		return in.items(d, func(_, v value) value { return v })
	case "items":
		return in.items(d, func(key, v value) value { return in.tuple(key, v) })
	case "clear":
		for _, key := range in.keys(d).items {
			in.removeKey(d, key)
		}
	case "popitem":
		in.removeKey(d, unknown)
	}
	return unknown
}
