package apidiff

import (
	"cmp"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// ownerPair is an old and a new class or function, whose members are being compared.
type ownerPair struct {
	old, new sdk.Symbol
	// place is where programs name the old one.
	place sdk.Ref
	// depth counts the swapped classes on the way from a name that both releases have.
	depth int
	// swappedIn is that name's pair, if depth is not 0.
	swappedIn *ownerPair
	// subclass is the subclass through which an inherited member is seen.
	subclass *ownerPair
	// coveredBy is the change that accounts for every difference between the two.
	coveredBy *pending
	// naming is worked out at the first change, because most owners have none.
	naming *naming
}

// outermost climbs from swapped classes to the old symbol whose name both releases have.
func (o *ownerPair) outermost() sdk.Symbol {
	return cmp.Or(o.swappedIn, o).old
}

// naming says how the changes to an owner's members are reported.
type naming struct {
	// family is the head of the twins whose changes merge.
	family sdk.Ref
	// symbol is the owner as users write it, and rank decides among those of twins.
	symbol string
	rank   int
	// members is the subject of a change to a member.
	members  report.Subject
	oldOwner sdk.Symbol
}

func (d *differ) namingOf(o *ownerPair) *naming {
	if o.naming != nil {
		return o.naming
	}
	head := d.old.familyHead(o.old)
	o.naming = &naming{family: head.Ref, rank: rankOf(o.old, head), members: memberSubject(head), oldOwner: head}
	if resource := d.old.resourceDescribedBy(head); resource.Class != nil {
		o.naming.family, o.naming.rank = resource.Ref, o.naming.rank+rankInput
	}
	switch {
	case o.subclass != nil:
		o.naming.symbol, o.naming.rank = d.namingOf(o.subclass).symbol, rankInherited
	case head.Ref != o.old.Ref && !isNestedType(head):
		o.naming.symbol = d.old.spell(head.Ref)
	default:
		o.naming.symbol = d.old.spell(o.place)
	}
	return o.naming
}

func memberSubject(head sdk.Symbol) report.Subject {
	switch {
	case isInvoke(head):
		return report.FunctionProperty
	case head.Class == nil || (head.Class.Kind == sdk.Plain && !head.IsResource()):
		return report.PlainMember
	case head.IsResource():
		return report.ResourceProperty
	case head.Class.Kind == sdk.Enum:
		return report.EnumMember
	default:
		return report.TypeField
	}
}

// inheritedFrom returns the owner of a member that the old class inherits from
// definer. Its changes merge with those of the definer and its other subclasses.
func (o *ownerPair) inheritedFrom(definer *sdk.Class) *ownerPair {
	if definer == nil || definer == o.old.Class || o.depth > 0 {
		return o
	}
	return &ownerPair{old: definer.Symbol(), new: o.new, place: o.place, subclass: o}
}

// member returns the owner for a method or a nested class.
func (d *differ) member(o *ownerPair, oldSymbol, newSymbol sdk.Symbol) *ownerPair {
	outer := d.namingOf(o)
	inner := &ownerPair{old: oldSymbol, new: newSymbol, depth: o.depth, naming: &naming{
		family:   oldSymbol.Ref,
		symbol:   outer.symbol + "." + bind.LastPart(oldSymbol.Ref.Name),
		rank:     outer.rank,
		members:  memberSubject(oldSymbol),
		oldOwner: outer.oldOwner,
	}}
	if o.subclass != nil {
		inner.subclass = &ownerPair{old: sdk.Symbol{Ref: childRef(o.subclass.old.Ref, bind.LastPart(oldSymbol.Ref.Name))}}
	}
	return inner
}

func childRef(parent sdk.Ref, name string) sdk.Ref {
	return sdk.Ref{Module: parent.Module, Name: parent.Name + "." + name}
}

func (o *ownerPair) places(member string, access report.Access, kind report.ChangeKind) []report.Place {
	places := []report.Place{{Owner: o.old.Ref, Member: member, Access: access, Kind: kind}}
	if o.subclass != nil {
		places = append(places, o.subclass.places(member, access, kind)...)
	}
	return places
}

// recordOwn records a change to the owner itself.
func (d *differ) recordOwn(o *ownerPair, kind report.ChangeKind, change report.Change) {
	names := d.namingOf(o)
	change.Subject, change.Symbol = subjectOf(o.old), names.symbol
	change.Origin = d.origin(o.old.Ref.Module, lineOf(o.old), o.new.Ref.Module, lineOf(o.new))
	d.record(changeKey{family: names.family, kind: kind}, pending{Change: change, rank: names.rank, oldOwner: names.oldOwner})
}

// memberPair is one member in both releases. Either side may be nil.
type memberPair struct {
	*ownerPair
	oldField, newField *sdk.Field
	access             report.Access
}

func (f memberPair) memberName() string {
	if f.oldField != nil {
		return f.oldField.Name
	}
	return f.newField.Name
}

var accessSides = [...]report.Sides{report.Passed: report.Input, report.PassedAsState: report.State, report.Read: report.Output}

// recordField records a change to a member.
func (d *differ) recordField(f memberPair, kind report.ChangeKind, change report.Change) {
	names, member := d.namingOf(f.ownerPair), f.memberName()
	if f.access == report.PassedAsState && kind != report.Gone && !d.isRecorded(f, kind) {
		return // state only mirrors inputs and outputs, which were judged first
	}
	if how, touches := kind.AtPlace(); touches {
		change.Places = append(change.Places, f.places(member, f.access, how)...)
	}
	if f.coveredBy != nil {
		f.coveredBy.Places = append(f.coveredBy.Places, change.Places...)
		return
	}
	if change.Subject == report.Module { // the zero value: the caller left it open
		change.Subject = names.members
	}
	change.Symbol, change.Member, change.Sides = names.symbol+"."+member, member, accessSides[f.access]
	change.Origin = d.origin(f.old.Ref.Module, fieldLine(f.oldField), f.new.Ref.Module, fieldLine(f.newField))
	if kind == report.Introduced {
		change.NewType = f.newField.Type
	}
	found := pending{Change: change, rank: names.rank, oldOwner: names.oldOwner}
	if f.access == report.PassedAsState {
		found.rank += rankInherited
	}
	if change.OldType != nil {
		found.droppedTypes = []*sdk.Type{change.OldType}
	}
	d.record(changeKey{names.family, member, kind}, found)
}

// isRecorded reports whether one of a member's twins has had the same change.
func (d *differ) isRecorded(f memberPair, kind report.ChangeKind) bool {
	return d.byKey[changeKey{d.namingOf(f.ownerPair).family, f.memberName(), kind}] != nil
}

func fieldLine(f *sdk.Field) int {
	if f == nil {
		return 0
	}
	return int(f.Line)
}

// isHidden reports whether a member is no part of the API. A schema may start
// a property's name with an underscore, but an author means privacy by it.
func isHidden(member *sdk.Field) bool {
	return member.Wire == "" && strings.HasPrefix(member.Name, "_")
}
