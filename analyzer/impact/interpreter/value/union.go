package value

import "slices"

// Union is one of two or more values, none of which is a Union.
type Union struct {
	Members []Value
	// JoinedAt is when the alternatives met. A condition that was tested later
	// may have told them apart again.
	JoinedAt Time
}

// MaxMembers bounds a union. Further alternatives are dropped.
const MaxMembers = 64

// Alternatives lists the members of a union, or else the value itself.
func Alternatives(v Value) []Value {
	if u, ok := v.(*Union); ok {
		return u.Members
	}
	return []Value{v}
}

// Join returns a value that may be either of two. Nil adds nothing.
func (h *Heap) Join(a, b Value) Value {
	if a == nil {
		return b
	}
	if b == nil || Same(a, b) {
		return a
	}
	members := slices.Clip(Alternatives(a))
	membersOfA := len(members)
	for _, member := range Alternatives(b) {
		isNew := !slices.ContainsFunc(members, func(m Value) bool { return Same(m, member) })
		// ByRelease always finds room: without it, guarded code would count as a hit.
		if isNew && len(members) >= MaxMembers && member != ByRelease {
			h.limits.Drop(member)
			member, isNew = Unknown, !slices.Contains(members, Value(Unknown))
		}
		if isNew {
			members = append(members, member)
		}
		h.Fuel.Burn(len(members) / 8)
	}
	if len(members) == membersOfA {
		return a
	}
	return &Union{members, h.Now()}
}

// JoinAll returns a value that may be any of several, or Unknown if there are none.
func (h *Heap) JoinAll(values []Value) Value {
	var joined Value
	if len(values) > MaxMembers {
		h.limits.DropAll(values[MaxMembers:])
		joined, values = Unknown, values[:MaxMembers]
	}
	for _, v := range values {
		joined = h.Join(joined, v)
	}
	return OrUnknown(joined)
}

// Pick returns one of several values, chosen by a key or an index that is not
// known, as in rows[input()]. Unlike the branches of an if, some of them may
// never be chosen.
func (h *Heap) Pick(values []Value) Value {
	picked := h.JoinAll(values)
	if u, ok := picked.(*Union); ok {
		return &Union{u.Members, beforeTheRun}
	}
	return picked
}

// IsPicked reports whether the union comes from Pick.
func (u *Union) IsPicked() bool { return u.JoinedAt == beforeTheRun }
