// Package compat decides whether one type can stand for another. Nothing else does.
//
// It answers at two grains. The API comparison asks the exact question: does
// the new type take, or give, all that the old one did? When an input goes from
// str to int, [Releases.TakesAsInput] says no, and that is a change.
//
// Whether a line of a program certainly breaks is a coarser question, since
// Python checks no annotation and a provider converts "80" to 80. Only a change
// of [Shape], such as a list that became one object, is sure to matter.
package compat

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Same reports whether two types are spelled alike, apart from Optional.
func Same(a, b *sdk.Type) bool {
	if a == b {
		return true
	}
	sameOuter := a.Kind == b.Kind && a.Ref == b.Ref && a.Output == b.Output
	return sameOuter && (a.Elem == nil || Same(a.Elem, b.Elem)) && slices.EqualFunc(a.Members, b.Members, Same)
}

// ReadAlike is looser than Same: it also overlooks Output, and the module that a class is in.
func ReadAlike(a, b *sdk.Type) bool { return a.String() == b.String() }

// Releases are the two APIs whose types are compared.
type Releases struct {
	Old, New *sdk.API
}

// TakesAsInput reports whether the new type takes all that the old one took.
func (r Releases) TakesAsInput(oldType, newType *sdk.Type) bool {
	return assignment{from: r.Old, to: r.New, isInput: true}.fits(oldType, newType)
}

// GivesAsOutput reports whether the new type gives only what the old one gave.
func (r Releases) GivesAsOutput(oldType, newType *sdk.Type) bool {
	if oldType.Output != newType.Output && !oldType.Unstated && !newType.Unstated {
		return false
	}
	return assignment{from: r.New, to: r.Old}.fits(newType, oldType)
}

// Replaces reports whether an old class is gone from the new release, or is
// now another name for a new one.
func (r Releases) Replaces(oldClass, newClass *sdk.Class) bool {
	survivor, found := r.New.Resolve(oldClass.Ref)
	return !found || survivor.Class == newClass
}

// FlipOf says whether a type became a list, or ceased to be one. Either may be nil.
func FlipOf(oldType, newType *sdk.Type) report.Flip {
	switch {
	case oldType == nil || newType == nil || oldType.Kind == sdk.Any || newType.Kind == sdk.Any:
		return report.Flip{}
	case newType.Kind == sdk.List && oldType.Kind != sdk.List:
		return report.Flip{NowList: true, SameItem: newType.Elem.Kind == oldType.Kind}
	case oldType.Kind == sdk.List && newType.Kind != sdk.List:
		return report.Flip{NowSingle: true, SameItem: oldType.Elem.Kind == newType.Kind}
	default:
		return report.Flip{}
	}
}

// IsDataType reports whether a class is known by its fields alone, so that
// another with the same fields would serve as well.
func IsDataType(class *sdk.Class) bool {
	return class != nil && class.Kind != sdk.Plain && class.Kind != sdk.Resource && class.Kind != sdk.Enum
}

// assignment judges whether values of one release's type fit a slot of the
// other's. An input flows from old to new, and an output from new to old.
type assignment struct {
	from, to *sdk.API
	isInput  bool
}

func (a assignment) fits(from, to *sdk.Type) bool {
	values, slots := alternativesOf(a.from, from), alternativesOf(a.to, to)
	// Data types are compared field by field elsewhere. What counts here is
	// whether an input lost one of its variants.
	if a.isInput && countDataTypes(slots) > 0 && countDataTypes(values) > countDataTypes(slots) {
		return false
	}
	for _, value := range values {
		if !slices.ContainsFunc(slots, func(slot alternative) bool { return a.fitsOne(value, slot) }) {
			return false
		}
	}
	return true
}

func (a assignment) fitsOne(value, slot alternative) bool {
	switch {
	case value.unknown || slot.unknown || slot.Kind == sdk.Any:
		return true
	case value.Kind == sdk.Named && slot.Kind == sdk.Named:
		return a.fitsClass(value, slot)
	case value.class != nil && value.class.Kind == sdk.Enum:
		// A member of `class Tier(str, Enum)` or of `class Tier(StrEnum)` is a str.
		return slices.ContainsFunc(value.class.Bases, func(base sdk.Ref) bool {
			return strings.EqualFold(strings.TrimSuffix(bind.LastPart(base.Name), "Enum"), slot.String())
		})
	case value.class != nil && value.class.Kind == sdk.InputDict:
		return slot.Kind == sdk.Map
	case value.Elem != nil:
		return value.Kind == slot.Kind && a.fits(value.Elem, slot.Elem)
	default:
		return value.Kind == slot.Kind || (value.Kind == sdk.Int && slot.Kind == sdk.Float)
	}
}

func (a assignment) fitsClass(value, slot alternative) bool {
	switch {
	case value.name == slot.name || (IsDataType(value.class) && IsDataType(slot.class)):
		return true
	case value.class == nil:
		// Only its own distribution knows what a foreign class extends.
		// The core's own end in their base's name, as FileAsset does.
		extendsByName := value.isFromCore && strings.HasSuffix(value.name, slot.name)
		return slot.isFromCore && (strings.HasSuffix(slot.name, "Resource") || extendsByName)
	case slot.class != nil && value.class.Kind == sdk.Enum && slot.class.Kind == sdk.Enum:
		return hasAllValues(slot.class, value.class)
	case slot.class != nil && a.isRenamed(value.class, slot.class):
		return true // the old class's removal is then the only change
	}
	lineage := a.from.Lineage(value.class)
	return slices.ContainsFunc(lineage.Classes, func(base *sdk.Class) bool { return base.Ref.Name == slot.name }) ||
		slices.ContainsFunc(lineage.Foreign, func(base sdk.Ref) bool { return strings.HasSuffix(base.Name, slot.name) })
}

func (a assignment) isRenamed(value, slot *sdk.Class) bool {
	if a.isInput {
		return Releases{Old: a.from, New: a.to}.Replaces(value, slot)
	}
	return Releases{Old: a.to, New: a.from}.Replaces(slot, value)
}

// hasAllValues reports whether one enum has a member for each value of another.
func hasAllValues(enum, other *sdk.Class) bool {
	values := map[string]bool{"": true} // None, or a value that the source does not show
	for _, member := range enum.Attributes {
		values[member.Default] = true
	}
	return !slices.ContainsFunc(other.Attributes, func(member sdk.Field) bool { return !values[member.Default] })
}

// alternative is one member of a union, or a whole type, with its class resolved.
type alternative struct {
	*sdk.Type
	class *sdk.Class
	name  string
	// unknown says that nothing can be told of it, as of a type variable or alias.
	unknown bool
	// isFromCore says that it is one of the pulumi package's own classes.
	isFromCore bool
}

func alternativesOf(api *sdk.API, t *sdk.Type) []alternative {
	members := t.Alternatives()
	alternatives := make([]alternative, len(members))
	for i, member := range members {
		alternatives[i] = resolve(api, member)
	}
	return alternatives
}

func resolve(api *sdk.API, t *sdk.Type) alternative {
	a := alternative{Type: t, unknown: t.Unstated}
	if t.Kind != sdk.Named {
		return a
	}
	symbol, found := api.Resolve(t.Ref)
	a.class, a.name = symbol.Class, bind.LastPart(t.Ref.Name)
	switch {
	case a.class != nil:
		a.name = a.class.Ref.Name
		a.unknown = slices.ContainsFunc(a.class.Bases, func(base sdk.Ref) bool { return bind.LastPart(base.Name) == "Protocol" })
	case !found:
		a.unknown = a.name != "bytes"
	default:
		// Providers' classes are concrete. Other libraries' may be abstract enough to take anything.
		a.unknown = api.Owns(symbol.Ref.Module) || !strings.Contains(symbol.Ref.Module, "pulumi")
		a.isFromCore = symbol.Ref.Module == "pulumi"
	}
	return a
}

func countDataTypes(alternatives []alternative) (count int) {
	for _, a := range alternatives {
		if IsDataType(a.class) {
			count++
		}
	}
	return count
}
