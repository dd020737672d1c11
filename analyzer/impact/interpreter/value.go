package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// value is what is known about the result of an expression. It is nil only
// for a name that is not bound.
type value interface{ isValue() }

// site is a place in the repository.
type site struct {
	file *program.File
	pos  syntax.Pos
}

// atom is a value with no parts.
type atom uint8

const (
	unknown atom = iota
	// inert is unknown, but cannot be at fault: it comes from an API that only
	// one of the releases has.
	inert
	// probe is unknown, and may differ between the releases, as the result of
	// hasattr does. Code that it guards is written to cope with both.
	probe
	someText
	someNumber
	none
	yes
	no
	// absent and deleted fill the slot of a key that was never set, or was removed.
	absent
	deleted
)

// integer is a known whole number.
type integer int

// external is something from a package that is not read, by its dotted name.
// Built-ins have no dot.
type external string

// output is a pulumi.Output.
type output struct{ inner value }

// union is one of two or more values, none of which is a union.
type union struct {
	members []value
	// born is when the alternatives met. A condition tested since then may
	// have told them apart.
	born tick
}

// maxMembers bounds a union. Further alternatives become unknown.
const maxMembers = 64

func (atom) isValue()      {}
func (*text) isValue()     {}
func (integer) isValue()   {}
func (external) isValue()  {}
func (*output) isValue()   {}
func (*union) isValue()    {}
func (*list) isValue()     {}
func (*dict) isValue()     {}
func (*entry) isValue()    {}
func (*module) isValue()   {}
func (*function) isValue() {}
func (*partial) isValue()  {}
func (*method) isValue()   {}
func (*class) isValue()    {}
func (*object) isValue()   {}
func (*super) isValue()    {}
func (*generic) isValue()  {}
func (*symbol) isValue()   {}
func (*typed) isValue()    {}

// alternatives lists the members of a union, or else the value itself.
func alternatives(v value) []value {
	if u, ok := v.(*union); ok {
		return u.members
	}
	return []value{v}
}

// join returns a value that may be either of two. Nil adds nothing.
func (in *interpreter) join(a, b value) value {
	if a == nil {
		return b
	}
	if b == nil || same(a, b) {
		return a
	}
	members := slices.Clip(alternatives(a))
	before := len(members)
	for _, member := range alternatives(b) {
		isNew := !slices.ContainsFunc(members, func(m value) bool { return same(m, member) })
		if isNew && len(members) >= maxMembers && member != probe {
			in.lose(member)
			member, isNew = unknown, !slices.Contains(members, value(unknown))
		}
		if isNew {
			members = append(members, member)
		}
		in.fuel -= len(members) / 8
	}
	if len(members) == before {
		return a
	}
	return &union{members, in.now()}
}

// joinAll returns a value that may be any of those in a list, of which it
// takes only as many as a union can hold.
func (in *interpreter) joinAll(values []value) value {
	var joined value
	if len(values) > maxMembers {
		in.loseAll(values[maxMembers:])
		joined, values = unknown, values[:maxMembers]
	}
	for _, v := range values {
		joined = in.join(joined, v)
	}
	return orUnknown(joined)
}

// pick is one of the values, chosen by a key or an index that is not known.
// The program may never choose some of them.
func (in *interpreter) pick(values []value) value {
	picked := in.joinAll(values)
	if u, ok := picked.(*union); ok {
		return &union{u.members, beforeAll}
	}
	return picked
}

func same(a, b value) bool {
	if a == b {
		return true
	}
	switch a := a.(type) {
	case *text:
		b, ok := b.(*text)
		return ok && a.value == b.value && a.key == b.key
	case *typed:
		b, ok := b.(*typed)
		return ok && *a == *b
	case *output:
		b, ok := b.(*output)
		return ok && same(a.inner, b.inner)
	}
	return false
}

func orUnknown(v value) value {
	if v == nil {
		return unknown
	}
	return v
}

func boolean(b bool) value {
	if b {
		return yes
	}
	return no
}

// lift wraps a value in an Output. Outputs do not nest.
func (in *interpreter) lift(v value) value { return &output{in.unwrap(v)} }

// unwrap returns what an Output resolves to, or else the value itself.
func (in *interpreter) unwrap(v value) value {
	switch v := v.(type) {
	case *output:
		return v.inner
	case *union:
		var inner value
		for _, member := range v.members {
			inner = in.join(inner, in.unwrap(member))
		}
		return inner
	}
	return v
}

// each applies an operation to every alternative of a union. If it breaks some
// and not others, and a condition may have ruled those out, that is no certain hit.
func (in *interpreter) each(u *union, operate func(value) value) value {
	var result value
	start, spared := len(in.uses), false
	for _, member := range u.members {
		if member == none {
			continue
		}
		before := len(in.uses)
		result = in.join(result, operate(member))
		if member == unknown && u.born != beforeAll {
			continue // most likely more of the same, as in "existing or Bucket(...)"
		}
		spared = spared || !slices.ContainsFunc(in.uses[before:], func(u use) bool { return u.effect.Breaks() })
	}
	allInDoubt := spared && in.testedAt > u.born || dependsOnProbe(u)
	for i, found := range in.uses[start:] {
		// An optional key may be set on just the paths that choose a spared alternative.
		in.uses[start+i].consequence = found.doubtedIf(allInDoubt || spared && found.optional)
	}
	if joined, ok := result.(*union); ok {
		return &union{joined.members, u.born}
	}
	return orUnknown(result)
}

// vagueResult is the result of an operation that is not modelled.
func vagueResult(operands ...value) value {
	for _, operand := range operands {
		if t, ok := operand.(*text); ok && t.key != nil {
			t.key.tested = true
		} else if dependsOnProbe(operand) {
			return probe
		}
	}
	return unknown
}
