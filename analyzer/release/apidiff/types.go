package apidiff

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
)

// sameType reports whether two types are spelled alike, apart from Optional.
func sameType(a, b *sdk.Type) bool {
	return a == b || a.Kind == b.Kind && a.Ref == b.Ref && a.Output == b.Output &&
		(a.Elem == nil || sameType(a.Elem, b.Elem)) && slices.EqualFunc(a.Members, b.Members, sameType)
}

// servesAsInput reports whether the new type takes all that the old one took.
func (d *differ) servesAsInput(old, next *sdk.Type) bool {
	return assignment{from: d.old, to: d.next, isInput: true}.fits(old, next)
}

// servesAsOutput reports whether the new type gives only what the old one gave.
func (d *differ) servesAsOutput(old, next *sdk.Type) bool {
	if old.Output != next.Output && !old.Unstated && !next.Unstated {
		return false
	}
	return assignment{from: d.next, to: d.old}.fits(next, old)
}

// assignment judges whether values of one release's type fit another's.
type assignment struct {
	from, to *side
	isInput  bool
}

func (a assignment) fits(from, to *sdk.Type) bool {
	values, slots := a.from.meanings(from), a.to.meanings(to)
	// Data types are compared field by field elsewhere. What counts here is
	// whether an input lost one of its variants.
	if a.isInput && countData(slots) > 0 && countData(values) > countData(slots) {
		return false
	}
	for _, value := range values {
		if !slices.ContainsFunc(slots, func(slot meaning) bool { return a.fitsOne(value, slot) }) {
			return false
		}
	}
	return true
}

func (a assignment) fitsOne(value, slot meaning) bool {
	switch {
	case value.unknown || slot.unknown || slot.Kind == sdk.Any:
		return true
	case value.Kind == sdk.Named && slot.Kind == sdk.Named:
		return a.fitsClass(value, slot)
	case value.Class != nil && value.Class.Kind == sdk.Enum:
		return slices.ContainsFunc(value.Class.Bases, func(base sdk.Ref) bool {
			return strings.EqualFold(strings.TrimSuffix(lastName(base.Name), "Enum"), slot.String())
		})
	case value.Class != nil && value.Class.Kind == sdk.InputDict:
		return slot.Kind == sdk.Map
	case value.Elem != nil:
		return value.Kind == slot.Kind && a.fits(value.Elem, slot.Elem)
	default:
		return value.Kind == slot.Kind || value.Kind == sdk.Int && slot.Kind == sdk.Float
	}
}

func (a assignment) fitsClass(value, slot meaning) bool {
	switch {
	case value.name == slot.name || isDataType(value.Class) && isDataType(slot.Class):
		return true
	case value.Class == nil:
		// Only its own distribution knows what a foreign class extends.
		// Pulumi's own end in their base's name, as FileAsset does.
		return slot.isPulumis && (strings.HasSuffix(slot.name, "Resource") || value.isPulumis && strings.HasSuffix(value.name, slot.name))
	case slot.Class != nil && value.Class.Kind == sdk.Enum && slot.Class.Kind == sdk.Enum:
		return len(missingFrom(enumValues(value.Class), enumValues(slot.Class), "")) == 0
	case slot.Class != nil && a.isRenamed(value.Class, slot.Class):
		return true
	}
	lineage := a.from.Lineage(value.Class)
	return slices.ContainsFunc(lineage.Classes, func(base *sdk.Class) bool { return base.Ref.Name == slot.name }) ||
		slices.ContainsFunc(lineage.Foreign, func(base sdk.Ref) bool { return strings.HasSuffix(base.Name, slot.name) })
}

// isRenamed reports whether the old one of two classes is gone, or is now
// another name for the new one. Its removal is then the only cause.
func (a assignment) isRenamed(value, slot *sdk.Class) bool {
	if a.isInput {
		return a.to.replaces(slot, value)
	}
	return a.from.replaces(value, slot)
}

func (s *side) replaces(next, old *sdk.Class) bool {
	survivor, found := s.Resolve(old.Ref)
	return !found || survivor.Class == next
}

func enumValues(enum *sdk.Class) []string {
	values := make([]string, len(enum.Attributes))
	for i, member := range enum.Attributes {
		values[i] = member.Default
	}
	return values
}

// meaning is one alternative of a type, with its class resolved.
type meaning struct {
	*sdk.Type
	Class *sdk.Class
	name  string
	// unknown says that nothing can be told of it, as of a type variable or alias.
	unknown bool
	// isPulumis says that it is one of the pulumi package's own classes.
	isPulumis bool
}

func (s *side) meanings(t *sdk.Type) []meaning {
	alternatives := t.Alternatives()
	meanings := make([]meaning, len(alternatives))
	for i, alternative := range alternatives {
		meanings[i] = s.meaning(alternative)
	}
	return meanings
}

func (s *side) meaning(t *sdk.Type) meaning {
	m := meaning{Type: t, unknown: t.Unstated}
	if t.Kind != sdk.Named {
		return m
	}
	symbol, found := s.Resolve(t.Ref)
	m.Class, m.name = symbol.Class, lastName(t.Ref.Name)
	switch {
	case m.Class != nil:
		m.name = m.Class.Ref.Name
		m.unknown = slices.ContainsFunc(m.Class.Bases, func(base sdk.Ref) bool { return lastName(base.Name) == "Protocol" })
	case !found:
		m.unknown = m.name != "bytes"
	default:
		// Providers' classes are concrete. Other libraries' may be abstract enough to take anything.
		m.unknown = s.Owns(symbol.Ref.Module) || !strings.Contains(symbol.Ref.Module, "pulumi")
		m.isPulumis = symbol.Ref.Module == "pulumi"
	}
	return m
}

func countData(meanings []meaning) (count int) {
	for _, m := range meanings {
		if isDataType(m.Class) {
			count++
		}
	}
	return count
}
