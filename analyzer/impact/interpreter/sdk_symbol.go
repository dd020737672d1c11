package interpreter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// symbol is a module, class, function or variable of the SDK: what one
// spelling stands for in each release.
type symbol struct {
	name         string
	old, new     sdk.Symbol
	inOld, inNew bool
	// cause explains why it is gone, deprecated or has another value.
	cause *blame.Cause
	// state is the resource whose get this is, or nil.
	state *sdk.Class

	// importedAs is its own name while an import binds it: each line that spells
	// that name has to change if it is gone.
	importedAs string
	// blamed says that it was reached through a name already reported as gone.
	blamed bool
	// doubted says that its import was guarded.
	doubted bool
}

// memberOf is a name in a module or a class of the SDK.
type memberOf struct {
	old, new sdk.Ref
	name     string
}

func (s *symbol) isGone() bool { return s.inOld && !s.inNew && !s.old.Unsure }

func (s *symbol) boundByImport(doubted bool) *symbol {
	bound := *s
	bound.importedAs, bound.blamed, bound.doubted = s.name, false, s.doubted || doubted
	return &bound
}

func (in *interpreter) submodule(parent *symbol, name string) *symbol {
	return in.moduleSymbol(parent.old.Ref.Module+"."+name, name)
}

func (in *interpreter) moduleSymbol(dotted, name string) *symbol {
	ref := sdk.Ref{Module: dotted}
	key := memberOf{old: ref}
	if in.symbols[key] == nil {
		s := &symbol{
			name: name, inOld: in.Old.HasModule(dotted), inNew: in.New.HasModule(dotted),
			old: sdk.Symbol{Ref: ref, Module: in.Old.Module(dotted)},
			new: sdk.Symbol{Ref: ref, Module: in.New.Module(dotted)},
		}
		s.cause = in.causeOf(s, ref)
		in.symbols[key] = s
	}
	return in.symbols[key]
}

// member looks a name up in a module or a class of both releases.
func (in *interpreter) member(parent *symbol, name string) *symbol {
	key := memberOf{parent.old.Ref, parent.new.Ref, name}
	s := in.symbols[key]
	if s == nil {
		s = &symbol{name: name}
		if parent.inOld {
			s.old, s.inOld = lookUpIn(in.Old, parent.old, name)
		}
		if parent.inNew {
			s.new, s.inNew = lookUpIn(in.New, parent.new, name)
		}
		spelled := within(parent.old.Ref, name)
		s.cause = in.causeOf(s, spelled)
		if s.cause == nil && s.isGone() && parent.isGone() {
			s.cause = parent.cause
		}
		if parent.old.Class != nil && parent.old.Class.Kind == sdk.Resource && name == "get" {
			s.state = parent.old.Class
		}
		in.symbols[key] = s
	}
	if parent.blamed || parent.doubted {
		derived := *s
		derived.blamed, derived.doubted = parent.blamed, parent.doubted && parent.isGone()
		return &derived
	}
	return s
}

func lookUpIn(api *sdk.API, parent sdk.Symbol, name string) (sdk.Symbol, bool) {
	switch {
	case parent.Module != nil:
		return api.Lookup(parent.Module.Name, name)
	case parent.Class != nil:
		return api.Resolve(within(parent.Class.Ref, name))
	}
	return sdk.Symbol{Unsure: true}, true
}

func within(owner sdk.Ref, name string) sdk.Ref {
	if owner.Name != "" {
		name = owner.Name + "." + name
	}
	return sdk.Ref{Module: owner.Module, Name: name}
}

// ownerOf splits a reference into the class or module that holds it, and its last name.
func ownerOf(ref sdk.Ref) (owner sdk.Ref, name string) {
	dot := strings.LastIndexByte(ref.Name, '.')
	return sdk.Ref{Module: ref.Module, Name: ref.Name[:max(0, dot)]}, ref.Name[dot+1:]
}

// causeOf finds what a mention of a symbol should report.
func (in *interpreter) causeOf(s *symbol, spelled sdk.Ref) *blame.Cause {
	find := func(change report.ChangeKind) *blame.Cause {
		owner, name := ownerOf(s.old.Ref)
		spelledOwner, _ := ownerOf(spelled)
		cause := cmp.Or(in.Causes.Find(s.old.Ref, "", report.Named, change), in.Causes.Find(spelled, "", report.Named, change))
		if cause != nil || name == "" {
			return cause
		}
		return cmp.Or(in.Causes.Find(owner, name, report.Read, change), in.Causes.Find(spelledOwner, name, report.Read, change))
	}
	switch {
	case !s.inOld:
		return nil
	case s.inNew:
		return cmp.Or(find(report.ValueChanged), find(report.DefaultChanged), find(report.NowDeprecated))
	}
	cause := cmp.Or(find(report.Gone), in.Causes.Removal(s.old.Ref))
	if removed := in.Causes.RemovedFrom(s.old.Ref.Module); cause == nil && s.old.Module != nil && len(removed) > 0 {
		return removed[0]
	}
	return cause
}

// exported returns what a star import of the SDK's module binds to a name, or nil.
func (in *interpreter) exported(star *symbol, name string) *symbol {
	if star.old.Module == nil || !star.old.Module.Exports(name) {
		return nil
	}
	if s := in.member(star, name); s.inOld && !s.old.Unsure {
		return s
	}
	return nil
}

// imported judges the import of a value, and returns what to bind.
func (in *interpreter) imported(v value, at site) value {
	s, ok := v.(*symbol)
	if !ok {
		return v
	}
	in.judgeName(s, at, raisesImportError)
	if s.old.Variable != nil && s.inNew {
		return in.valueOf(s, at)
	}
	return s.boundByImport(s.isGone() && (in.doubted || in.caught&importError != 0))
}

// spelled judges a value that was reached by a name. An alias of something that
// is gone is mended where it is made, and is not blamed again.
func (in *interpreter) spelled(v value, name string, at site) value {
	if s, ok := v.(*symbol); ok && s.importedAs == name {
		return in.mention(s, at)
	}
	return v
}

// mention judges a bare name that stands for a symbol.
func (in *interpreter) mention(s *symbol, at site) value {
	in.judgeName(s, at, raisesNameError)
	return in.valueOf(s, at)
}

func (in *interpreter) symbolAttribute(parent *symbol, name string, at site) value {
	switch {
	case name == "__init__" && parent.old.Class != nil:
		return &method{parent, name}
	case name == "__name__" && parent.old.Class != nil:
		return &text{value: parent.old.Ref.Name}
	case isIntrospection(name):
		return probe
	}
	s := in.member(parent, name)
	in.judgeName(s, at, raisesAttributeError)
	return in.valueOf(s, at)
}

func (in *interpreter) judgeName(s *symbol, at site, ifGone consequence) {
	if s.cause == nil {
		return
	}
	what := cmp.Or(s.old.Ref.Name, s.name)
	switch {
	case s.isGone() && !s.blamed:
		if s.cause.Folded {
			ifGone.outcome = "was removed along with it, and " + ifGone.outcome
		}
		in.record(s.cause, at, what, ifGone.doubtedIf(s.doubted))
	case s.inNew && s.cause.Kind == report.NowDeprecated:
		in.record(s.cause, at, what, isDeprecated)
	case s.inNew:
		in.record(s.cause, at, what, possibly("has another value"))
	}
}

// valueOf returns what a symbol evaluates to, once it has been judged.
func (in *interpreter) valueOf(s *symbol, at site) value {
	switch {
	case !s.inOld && s.inNew:
		return inert
	case s.isGone():
		judged := *s
		judged.importedAs, judged.blamed = "", true
		return &judged
	case s.old.Variable != nil:
		owner, name := ownerOf(s.old.Ref)
		if enum, _ := in.Old.Resolve(owner); enum.Class != nil && enum.Class.Kind == sdk.Enum {
			return someText
		}
		var newType *sdk.Type
		if s.new.Variable != nil {
			newType = s.new.Variable.Type
		}
		return in.read(s.old.Variable.Type, newType, in.Causes.Find(owner, name, report.Read, report.Retyped), s.old.Ref.Name, at)
	case s.old.Module == nil && s.old.Class == nil && s.old.Function == nil:
		return unknown
	}
	return s
}

// enumMember judges a lookup by value, as in Tier("gold").
func (in *interpreter) enumMember(enum *symbol, c *call) value {
	wanted, known := c.arg(0).(*text)
	if !known || enum.new.Class == nil {
		return someText
	}
	isWanted := func(member sdk.Field) bool { return strings.Trim(member.Default, `"'`) == wanted.value }
	members := enum.old.Class.Attributes
	if i := slices.IndexFunc(members, isWanted); i >= 0 && !slices.ContainsFunc(enum.new.Class.Attributes, isWanted) {
		in.record(in.member(enum, members[i].Name).cause, c.argSite(0), enum.name+"(…)", raisesValueError)
	}
	return someText
}

// readAnything notes what a getattr with an unknown name might miss.
func (in *interpreter) readAnything(v value, at site) {
	for _, alternative := range alternatives(in.unwrap(v)) {
		if t, ok := alternative.(*typed); ok {
			alternative = in.classSymbol(t)
		}
		s, ok := alternative.(*symbol)
		if !ok || !s.inNew {
			continue
		}
		causes := in.Causes.Of(s.old.Ref)
		if s.old.Module != nil {
			causes = in.Causes.RemovedFrom(s.old.Module.Name)
		}
		for _, cause := range causes {
			isRead := cause.Access == report.Read || s.old.Module != nil
			if isRead && cause.Kind == report.Gone && in.member(s, cmp.Or(cause.Member, cause.Owner.Name)).isGone() {
				in.recordUnseen(cause, at, "getattr("+s.name+", …)", "raises AttributeError if it asks for this name")
			}
		}
	}
}
