package apidiff

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// owner is a pair of classes or functions whose members are being compared.
type owner struct {
	old, next sdk.Symbol
	// place is where programs name the old one.
	place sdk.Ref
	// depth counts the swapped classes on the way from a name that both releases have.
	depth int
	// heir is the subclass through which an inherited member is seen.
	heir *owner
	// partOf is the change that accounts for every difference between the two.
	partOf *draft
	// naming is worked out at the first change, because most owners have none.
	naming *naming
}

// naming says how the changes to an owner's members are reported.
type naming struct {
	family  sdk.Ref
	symbol  string
	rank    int
	members report.Subject
	about   sdk.Symbol
}

func (d *differ) name(o *owner) *naming {
	if o.naming != nil {
		return o.naming
	}
	head := d.old.primary(o.old)
	o.naming = &naming{family: head.Ref, rank: rankOf(o.old, head), members: memberSubject(head), about: head}
	if resource := d.old.resourceDescribedBy(head); resource.Class != nil {
		o.naming.family, o.naming.rank = resource.Ref, o.naming.rank+rankInput
	}
	switch {
	case o.heir != nil:
		o.naming.symbol, o.naming.rank = d.name(o.heir).symbol, rankInherited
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
	case head.Class == nil || head.Class.Kind == sdk.Plain && !isResource(head):
		return report.PlainMember
	case isResource(head):
		return report.ResourceProperty
	case head.Class.Kind == sdk.Enum:
		return report.EnumMember
	default:
		return report.TypeField
	}
}

// through returns the owner of a member that the old class inherits from
// definer. Its changes merge with those of the definer and its other heirs.
func (o *owner) through(definer *sdk.Class) *owner {
	if definer == nil || definer == o.old.Class || o.depth > 0 {
		return o
	}
	return &owner{old: classSymbol(definer), next: o.next, place: o.place, heir: o}
}

// member returns the owner for a method or a nested class.
func (d *differ) member(o *owner, old, next sdk.Symbol) *owner {
	outer := d.name(o)
	inner := &owner{old: old, next: next, depth: o.depth, naming: &naming{
		family:  old.Ref,
		symbol:  outer.symbol + "." + lastName(old.Ref.Name),
		rank:    outer.rank,
		members: memberSubject(old),
		about:   outer.about,
	}}
	if o.heir != nil {
		inner.heir = &owner{old: sdk.Symbol{Ref: childRef(o.heir.old.Ref, lastName(old.Ref.Name))}}
	}
	return inner
}

func childRef(parent sdk.Ref, name string) sdk.Ref {
	return sdk.Ref{Module: parent.Module, Name: parent.Name + "." + name}
}

func (o *owner) places(member string, access report.Access, kind report.ChangeKind) []report.Place {
	places := []report.Place{{Owner: o.old.Ref, Member: member, Access: access, Kind: kind}}
	if o.heir != nil {
		places = append(places, o.heir.places(member, access, kind)...)
	}
	return places
}

// recordOwn records a change to the owner itself.
func (d *differ) recordOwn(o *owner, kind report.ChangeKind, change report.Change) {
	names := d.name(o)
	change.Subject, change.Symbol = subjectOf(o.old), names.symbol
	change.Origin = d.origin(o.old.Ref.Module, lineOf(o.old), o.next.Ref.Module, lineOf(o.next))
	d.record(key{family: names.family, kind: kind}, draft{Change: change, rank: names.rank, about: names.about})
}

// field is one member in both releases. Either side may be nil.
type field struct {
	*owner
	before, after *sdk.Field
	access        report.Access
}

func (f field) memberName() string {
	if f.before != nil {
		return f.before.Name
	}
	return f.after.Name
}

var accessSides = [...]report.Sides{report.Passed: report.Input, report.PassedAsState: report.State, report.Read: report.Output}

// recordField records a change to a member.
func (d *differ) recordField(f field, kind report.ChangeKind, change report.Change) {
	names, member := d.name(f.owner), f.memberName()
	if f.access == report.PassedAsState && kind != report.Gone && !d.isRecorded(f, kind) {
		return // state only mirrors inputs and outputs, which were judged first
	}
	if how, touches := kind.AtPlace(); touches {
		change.Places = append(change.Places, f.places(member, f.access, how)...)
	}
	if f.partOf != nil {
		f.partOf.Places = append(f.partOf.Places, change.Places...)
		return
	}
	if change.Subject == report.Module {
		change.Subject = names.members
	}
	change.Symbol, change.Member, change.Sides = names.symbol+"."+member, member, accessSides[f.access]
	change.Origin = d.origin(f.old.Ref.Module, fieldLine(f.before), f.next.Ref.Module, fieldLine(f.after))
	if kind == report.Introduced {
		change.NewType = f.after.Type
	}
	drafted := draft{Change: change, rank: names.rank, about: names.about}
	if f.access == report.PassedAsState {
		drafted.rank += rankInherited
	}
	if change.OldType != nil {
		drafted.dropped = []*sdk.Type{change.OldType}
	}
	d.record(key{names.family, member, kind}, drafted)
}

// isRecorded reports whether one of a member's twins has had the same change.
func (d *differ) isRecorded(f field, kind report.ChangeKind) bool {
	return d.byKey[key{d.name(f.owner).family, f.memberName(), kind}] != nil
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
