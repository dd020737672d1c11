package value

import (
	"cmp"
	"slices"
)

// Dict is a dict, the keywords of a call, or the attributes of an object. Its
// table has a cell for each key that is a known string or whole number. A cell
// holds an Entry, the mark of a missing key, or a Union of those.
type Dict struct {
	Table
	// At has no file if the dict is known only from an annotation.
	At Location
	// Others are the items whose keys are no known strings or numbers.
	Others []Pair
	// Declared is what an annotation says of its values, or nil.
	Declared Value
	// Instance holds the class and attributes of a dict made by a subclass, or is nil.
	Instance Value
	// HasUnknownKeys says that it may hold keys that are not known.
	HasUnknownKeys bool
	// Escaped says that code which is not followed has had the chance to add keys.
	Escaped bool
	// IsUnpacked says of a call's keywords that some came from **, and so may serve elsewhere too.
	IsUnpacked bool
}

// Pair is a key with its value. The key is Unknown, or an object such as a resource.
type Pair struct{ Key, Value Value }

// OtherValues lists the values of Others.
func (d *Dict) OtherValues() []Value {
	values := make([]Value, len(d.Others), len(d.Others)+len(d.Slots))
	for i, other := range d.Others {
		values[i] = other.Value
	}
	return values
}

// Entry is a key as it was written at one place, with its value.
type Entry struct {
	At    Location
	Value Value
	// Doubted says that the key may have been kept from the new release.
	Doubted bool
	// IsPicked says that the key comes from one of several dicts, which the
	// program may never choose for this purpose, as in Queue("a", **INPUTS[kind]).
	IsPicked bool
	// assumed is what held where the key was set.
	assumed *Assumption
}

func (e *Entry) doubtedIf(doubt bool) *Entry {
	if !doubt || e.Doubted {
		return e
	}
	doubted := *e
	doubted.Doubted = true
	return &doubted
}

// IsDoubtedHere reports whether an entry is doubted, or was set under a
// condition that the conditions of the running code may exclude.
func (h *Heap) IsDoubtedHere(e *Entry) bool { return e.Doubted || e.assumed.mayExclude(h.Assumed) }

// NewDict returns an empty dict.
func (h *Heap) NewDict(at Location) *Dict { return &Dict{Table: Table{Created: h.Now()}, At: at} }

// MappingOf returns a dict whose keys are not known, and whose values are all like v.
func (h *Heap) MappingOf(v Value) *Dict {
	d := h.NewDict(Location{})
	d.HasUnknownKeys, d.Others = true, []Pair{{Unknown, v}}
	return d
}

// Entries lists what the slot of a dict may hold. A key that may have been deleted is doubted.
func (s Slot) Entries() []*Entry { return entries(s.Cell.Value) }

// IsPresent answers whether the slot of a dict holds its key.
func (s Slot) IsPresent() Value { return isPresent(s.Cell.Value) }

// entries is kept small enough to be inlined, so that the usual single entry allocates nothing.
func entries(content Value) []*Entry {
	if e, ok := content.(*Entry); ok {
		return []*Entry{e}
	}
	return entriesAmong(content)
}

func entriesAmong(content Value) []*Entry {
	var found []*Entry
	all := Alternatives(content)
	mayBeDeleted := slices.Contains(all, Value(deleted))
	for _, alternative := range all {
		if e, ok := alternative.(*Entry); ok {
			found = append(found, e.doubtedIf(mayBeDeleted))
		}
	}
	return found
}

func isPresent(content Value) Value {
	return Unanimous(Alternatives(content), func(alternative Value) Value {
		if alternative == Unknown { // the cell had too many alternatives
			return Unknown
		}
		_, isEntry := alternative.(*Entry)
		return Bool(isEntry)
	})
}

// Cost is the fuel that going through the dict takes. A key costs more than an expression.
func (d *Dict) Cost() int { return 2 * (len(d.Slots) + len(d.Others)) }

// mayHaveMore reports whether the dict may hold keys that its table lacks.
func (d *Dict) mayHaveMore() bool { return d.HasUnknownKeys || d.Escaped }

// IsEmptyDict reports whether a value is a dict that certainly has no key.
func IsEmptyDict(v Value) bool {
	d, ok := v.(*Dict)
	return ok && !d.mayHaveMore() && d.Declared == nil && len(d.Slots) == 0
}

func (d *Dict) content(key string) Value {
	if c := d.Find(key); c != nil {
		return c.Value
	}
	return absent
}

// Has answers whether the dict has a key.
func (d *Dict) Has(key string) Value {
	answer := isPresent(d.content(key))
	if answer == False && d.mayHaveMore() {
		return Unknown
	}
	return answer
}

// Contains is Has for a key that may not be known.
func (d *Dict) Contains(key Value) Value {
	if name, isKnown := AsKey(key); isKnown {
		return d.Has(name.Value)
	}
	return Unknown
}

// Held returns the value under a key, or nil if none is known.
func (h *Heap) Held(d *Dict, key string) Value {
	var v Value
	for _, e := range entries(d.content(key)) {
		v = h.Join(v, e.Value)
	}
	return v
}

// Values lists all that a dict may hold.
func (h *Heap) Values(d *Dict) []Value {
	if !h.Afford(d.Cost()) {
		return []Value{Unknown}
	}
	values := d.OtherValues()
	for _, s := range d.Slots {
		if v := h.Held(d, s.Name); v != nil {
			values = append(values, v)
		}
	}
	return values
}

// LookUp returns d[key], or nil if there is certainly no such key.
func (h *Heap) LookUp(d *Dict, key Value) Value {
	h.NoteLookUp(d, key)
	return OrDeclared(h.lookUpStored(d, key), d.Declared)
}

// NoteLookUp adds to LookedUp, if the key is known.
func (h *Heap) NoteLookUp(d *Dict, key Value) {
	// A key that came out of a dict, as in "for key in d: d[key]", follows any respelling.
	if name, ok := key.(*Text); ok && name.takenKey == nil {
		h.NoteRead(d, name.Value)
	}
}

// NoteRead adds a key to LookedUp.
func (h *Heap) NoteRead(d *Dict, key string) {
	for _, e := range entries(d.content(key)) {
		h.LookedUp[e.At.Point()] = true
	}
}

func (h *Heap) lookUpStored(d *Dict, key Value) Value {
	isNotConstant := func(k Value) bool { return BuiltinType(k) == "" }
	if keys, ok := key.(*Union); ok && !slices.ContainsFunc(keys.Members, isNotConstant) {
		var v Value
		for _, k := range keys.Members {
			v = h.Join(v, h.LookUp(d, k))
		}
		return h.Pick(Alternatives(OrUnknown(v)))
	}
	name, isKnown := AsKey(key)
	if !isKnown {
		picked := h.Pick(h.Values(d))
		if DependsOnRelease(key) { // as in INPUTS_BY_MAJOR[installed_major]
			return h.MarkByRelease(picked)
		}
		return picked
	}
	v := h.Held(d, name.Value)
	switch {
	case !d.mayHaveMore():
		return v
	case v == nil:
		if !h.Afford(len(d.Others)) {
			return Unknown
		}
		return h.Pick(d.OtherValues())
	}
	return h.MayBeReplaced(v)
}

// MayBeReplaced keeps a constant from deciding conditions, where something
// unseen may have put another in its place.
func (h *Heap) MayBeReplaced(v Value) Value {
	if kind := BuiltinType(v); kind != "" && kind != "dict" && kind != "list" {
		return h.Join(v, Unknown)
	}
	return v
}

// Store sets a known key, which is written at a location.
func (h *Heap) Store(d *Dict, key string, v Value, at Location) {
	h.Set(d.Ensure(key, absent), &Entry{At: at, Value: v, Doubted: h.Doubted, assumed: h.Assumed})
}

// DeclareKey adds a key that an annotation allows. Nothing says that it is there.
func (h *Heap) DeclareKey(d *Dict, key string, v Value, at Location) {
	d.Ensure(key, h.Join(absent, &Entry{At: at, Value: v, Doubted: true}))
}

// StoreKey does d[key] = v. The entry is placed where its key is written, or else at fallback.
func (h *Heap) StoreKey(d *Dict, key, v Value, fallback Location) {
	v = OrDeclared(v, d.Declared)
	if keys, ok := key.(*Union); ok {
		h.withEither(keys, func(key Value) { h.StoreKey(d, key, v, fallback) })
		return
	}
	if name, isKnown := AsKey(key); isKnown {
		if at := cmp.Or(name.At, fallback); at.File != nil {
			doubted := h.Doubted || h.mayBeFilteredOut(name.takenKey)
			h.Set(d.Ensure(name.Value, absent), &Entry{At: at, Value: v, Doubted: doubted, IsPicked: h.isPicking, assumed: h.Assumed})
			return
		}
	}
	switch key.(type) {
	case Atom, *Text, Integer, External:
		key = Unknown
	}
	d.HasUnknownKeys = true
	d.Others = append(d.Others, Pair{key, v})
}

// RemoveKey does del d[key]. A key that is not known may be any of them.
func (h *Heap) RemoveKey(d *Dict, key Value) {
	h.KeysRemoved++
	h.NoteLookUp(d, key)
	if name, isKnown := AsKey(key); isKnown {
		h.Set(d.Ensure(name.Value, absent), deleted)
		return
	}
	if h.Afford(d.Cost()) {
		for _, s := range d.Slots {
			h.Set(s.Cell, h.Join(s.Cell.Value, deleted))
		}
	}
}
