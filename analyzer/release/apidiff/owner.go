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
	partOf *Change
	// naming is worked out at the first change, because most owners have none.
	naming *naming
}

// naming says how the changes to an owner's members are reported.
type naming struct {
	family  sdk.Ref
	symbol  string
	rank    int
	members Subject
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

func memberSubject(head sdk.Symbol) Subject {
	switch {
	case isInvoke(head):
		return FunctionProperty
	case head.Class == nil || head.Class.Kind == sdk.Plain && !isResource(head):
		return PlainMember
	case isResource(head):
		return ResourceProperty
	case head.Class.Kind == sdk.Enum:
		return EnumMember
	default:
		return TypeField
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

func (o *owner) targets(member string, access report.Access, change report.Change) []report.Target {
	targets := []report.Target{{Module: o.old.Ref.Module, Name: o.old.Ref.Name, Member: member, Access: access, Change: change}}
	if o.heir != nil {
		targets = append(targets, o.heir.targets(member, access, change)...)
	}
	return targets
}

// recordOwn records a change to the owner itself.
func (d *differ) recordOwn(o *owner, kind Kind, change Change) {
	names := d.name(o)
	change.Subject, change.Symbol, change.rank, change.about = subjectOf(o.old), names.symbol, names.rank, names.about
	change.Origin = d.origin(o.old.Ref.Module, lineOf(o.old), o.next.Ref.Module, lineOf(o.next))
	d.record(key{family: names.family, kind: kind}, change)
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

// targetChanges says how each kind of change touches a program. The rest do not.
var targetChanges = map[Kind]report.Change{
	Removed: report.Gone, Respelled: report.Gone,
	NowRequired: report.NowRequired, EchoNowRequired: report.NowRequired,
	Retyped: report.Retyped, Reshaped: report.Retyped, Restricted: report.Shifted,
	DefaultChanged: report.DefaultChanged, ConstantChanged: report.ValueChanged, EnumValueChanged: report.ValueChanged,
	NowOptional: report.NowOptional, Deprecated: report.NowDeprecated,
}

var accessSides = [...]Sides{report.Passed: Input, report.PassedAsState: State, report.Read: Output}

// recordField records a change to a member.
func (d *differ) recordField(f field, kind Kind, change Change) {
	names, member := d.name(f.owner), f.memberName()
	if f.access == report.PassedAsState && kind != Removed && !d.isRecorded(f, kind) {
		return // state only mirrors inputs and outputs, which were judged first
	}
	if how, touches := targetChanges[kind]; touches {
		change.Targets = append(change.Targets, f.targets(member, f.access, how)...)
	}
	if f.partOf != nil {
		f.partOf.Targets = append(f.partOf.Targets, change.Targets...)
		return
	}
	if change.Subject == Module {
		change.Subject = names.members
	}
	change.Symbol, change.Sides = names.symbol+"."+member, accessSides[f.access]
	change.rank, change.about = names.rank, names.about
	if f.access == report.PassedAsState {
		change.rank += rankInherited
	}
	change.Origin = d.origin(f.old.Ref.Module, fieldLine(f.before), f.next.Ref.Module, fieldLine(f.after))
	d.record(key{names.family, member, kind}, change)
}

// isRecorded reports whether one of a member's twins has had the same change.
func (d *differ) isRecorded(f field, kind Kind) bool {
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
