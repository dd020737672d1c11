package judge

import (
	"cmp"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// symbol is a module, class, function or variable of the SDK: what one spelling
// stands for in each release. It is an [interpreter.Symbol].
type symbol struct {
	value.Opaque
	j            *judge
	name         string
	old, new     sdk.Symbol
	inOld, inNew bool
	// cause explains why it is gone, deprecated or has another value.
	cause *blame.Cause
	// missing is set if the new release certainly lacks it.
	missing *rejection
	// parent is what it was looked up in. It is nil for a module that is named by an import.
	parent *symbol
	// called describes it as a callee, once it has been called.
	called *callee

	// The rest says how the program came by it. A copy of the symbol carries that.

	// isImported says that an import bound it to a name.
	isImported bool
	// isReported says that it was reached through a name already reported as missing.
	isReported bool
	// isGuarded says that it is gone, and that the program was ready for its import to fail.
	isGuarded bool
}

// memberOf is a name in a module or a class of both releases.
type memberOf struct {
	old, new sdk.Ref
	name     string
}

// isGone reports whether the old release certainly has the symbol, and the new one does not.
func (s *symbol) isGone() bool { return s.inOld && !s.inNew && !s.old.Unsure }

func (j *judge) Module(dotted string) interpreter.Symbol {
	ref := sdk.Ref{Module: dotted}
	key := memberOf{old: ref}
	if s := j.symbols[key]; s != nil {
		return s
	}
	s := &symbol{
		j: j, name: bind.LastPart(dotted), inOld: j.old.HasModule(dotted), inNew: j.new.HasModule(dotted),
		old: sdk.Symbol{Ref: ref, Module: j.old.Module(dotted)},
		new: sdk.Symbol{Ref: ref, Module: j.new.Module(dotted)},
	}
	s.cause = s.findCause(ref)
	if s.isGone() || (!s.inNew && j.new.lacksModule(dotted)) {
		// Of a.b.c, the old release may lack b as well, or only c.
		lacksSame := j.old.existingPrefix(dotted) == j.new.existingPrefix(dotted)
		s.missing = &rejection{cmp.Or(j.new.spell(ref), dotted), report.NoSuchName, verdictOfOld(lacksSame, s.inOld)}
	}
	j.symbols[key] = s
	return s
}

func (s *symbol) Member(name string) interpreter.Symbol { return s.member(name) }

func (s *symbol) member(name string) *symbol {
	key := memberOf{s.old.Ref, s.new.Ref, name}
	member := s.j.symbols[key]
	if member == nil {
		member = s.lookUp(strings.Clone(name)) // the name would keep its whole file alive
		s.j.symbols[memberOf{s.old.Ref, s.new.Ref, member.name}] = member
	}
	if s.isReported || s.isGuarded {
		derived := *member
		derived.isReported, derived.isGuarded = s.isReported, s.isGuarded && s.isGone()
		return &derived
	}
	return member
}

func (s *symbol) lookUp(name string) *symbol {
	j := s.j
	member := &symbol{j: j, name: name, parent: s}
	j.inBothReleases(func() {
		if s.inOld {
			member.old, member.inOld = j.old.member(s.old, name)
		}
	}, func() {
		if s.inNew {
			member.new, member.inNew = j.new.member(s.new, name)
		}
	})
	if member.old.Unsure && member.inNew && !member.new.Unsure {
		// The old module did not parse, or had a __getattr__. The new one can be judged alone.
		member.old, member.inOld = sdk.Symbol{}, false
	}
	member.cause = member.findCause(within(s.old.Ref, name))
	if member.cause == nil && member.isGone() && s.isGone() {
		member.cause = s.cause
	}
	switch {
	case member.isGone():
		member.missing = &rejection{bind.Join(j.old.spell(s.old.Ref), name), report.NoSuchName, oldAccepts}
	case s.inNew && !member.inNew && j.new.lacksMember(s.new, name):
		member.missing = &rejection{bind.Join(j.new.spell(s.new.Ref), name), report.NoSuchName, verdictOfOld(s.inOld, member.inOld)}
	}
	return member
}

// findCause finds what a mention of the symbol should report. A finding may point
// at its definition, or at the spelling by which a package passed it on.
func (s *symbol) findCause(spelled sdk.Ref) *blame.Cause {
	causes := s.j.causes
	find := func(kind report.ChangeKind) *blame.Cause {
		cause := cmp.Or(causes.Find(s.old.Ref, "", report.Named, kind), causes.Find(spelled, "", report.Named, kind))
		owner, name := ownerOf(s.old.Ref)
		if cause != nil || name == "" {
			return cause
		}
		// An enum's member and a config key are members of their owner.
		spelledOwner, _ := ownerOf(spelled)
		return cmp.Or(causes.Find(owner, name, report.Read, kind), causes.Find(spelledOwner, name, report.Read, kind))
	}
	switch {
	case !s.inOld:
		return nil
	case s.inNew:
		return cmp.Or(find(report.ValueChanged), find(report.DefaultChanged), find(report.NowDeprecated))
	}
	if cause := cmp.Or(find(report.Gone), causes.Removal(s.old.Ref)); cause != nil || s.old.Module == nil {
		return cause
	}
	if removed := causes.RemovedFrom(s.old.Ref.Module); len(removed) > 0 {
		return removed[0] // a file that went with its resource has no finding of its own
	}
	return nil
}

func (s *symbol) Starred(name string) interpreter.Symbol {
	exports := func(module *sdk.Module) bool { return module != nil && module.Exports(name) }
	if !exports(s.old.Module) && !exports(s.new.Module) {
		return nil
	}
	member := s.member(name)
	fromOld := exports(s.old.Module) && member.inOld && !member.old.Unsure
	fromNew := exports(s.new.Module) && member.inNew && !member.new.Unsure
	if !fromOld && !fromNew {
		return nil
	}
	return member
}

func (s *symbol) ImportFrom(isStar bool, at value.Location) interpreter.Symbol {
	s.judgeRun(at)
	// Where a file went with its resource, the names say more than the file does.
	namesSayMore := s.isGone() && !isStar && s.j.causes.Removal(s.old.Ref) == nil
	if s.missing == nil || namesSayMore {
		return s
	}
	s.judgeName(at, raisesImportError)
	reported := *s
	reported.isReported = true
	return &reported
}

func (s *symbol) Import(at value.Location) value.Value {
	if s.parent == nil {
		s.judgeRun(at)
	}
	s.judgeName(at, raisesImportError)
	if isVariable := s.old.Variable != nil || (!s.inOld && s.new.Variable != nil); (isVariable && s.inNew) || (!s.inOld && !s.inNew) {
		return s.evaluate(at)
	}
	isReady := s.j.heap.Doubted || s.j.in.Caught&interpreter.ImportError != 0
	return s.imported(s.isGone() && isReady)
}

func (s *symbol) AsImported() interpreter.Symbol { return s.imported(false) }

func (s *symbol) imported(isGuarded bool) *symbol {
	bound := *s
	bound.isImported, bound.isReported, bound.isGuarded = true, false, s.isGuarded || isGuarded
	return &bound
}

func (s *symbol) IsImportedAs(name string) bool { return s.isImported && s.name == name }

func (s *symbol) MayBeMissing() bool { return s.isGuarded }

func (s *symbol) Mention(at value.Location) value.Value {
	s.judgeName(at, namesWhatIsGone)
	return s.evaluate(at)
}

func (s *symbol) Attribute(name string, at value.Location) value.Value {
	if class := s.class(); class != nil && name == "__init__" {
		return &value.Method{Receiver: s, Name: name}
	} else if class != nil && name == "__name__" {
		return &value.Text{Value: class.Ref.Name}
	}
	if s.parent != nil {
		s.judgeRun(at)
	}
	member := s.member(name)
	member.judgeName(at, raisesAttributeError)
	return member.evaluate(at)
}

// judgeName judges a mention of the symbol, whatever is then done with it.
func (s *symbol) judgeName(at value.Location, ifMissing consequence) {
	what := cmp.Or(s.old.Ref.Name, s.name)
	switch {
	case s.missing != nil && !s.isReported:
		if s.cause != nil && s.cause.Folded {
			ifMissing.outcome = "names a type that was removed along with it, and " + ifMissing.outcome
		}
		mayBeUnseen := s.cause == nil && s.parent != nil && s.j.new.mayHaveUnseenMembers(s.parent.new.Class)
		s.j.reject(*s.missing, s.cause, at, what, ifMissing.doubtedIf(s.isGuarded || mayBeUnseen))
	case !s.inNew:
	case s.cause != nil && s.cause.Kind != report.NowDeprecated:
		s.j.record(s.cause, at, what, possibly("uses a name that has another value"))
	case s.cause != nil || s.deprecation().notice != "":
		s.j.recordDeprecated(s.cause, s.deprecation(), at, what)
	}
}

// evaluate returns what the symbol stands for, once its name has been judged.
func (s *symbol) evaluate(at value.Location) value.Value {
	j, known := s.j, s.old
	if !s.inOld {
		known = s.new
	}
	switch {
	case s.isGone():
		// It is still followed, for what it holds and gives: Relic("a").crate.
		reported := *s
		reported.isImported, reported.isReported = false, true
		return &reported
	case s.missing != nil:
		return value.Blameless
	case known.Variable != nil && s.isEnumMember():
		return value.SomeText
	case known.Variable != nil:
		owner, name := ownerOf(s.old.Ref)
		// A variable's type may be only that of its first value, and a config key's is not checked.
		retyped := j.causes.Find(owner, name, report.Read, report.Retyped)
		return j.read(instance{old: typeOfField(s.old.Variable), new: typeOfField(s.new.Variable), source: &s.new.Ref, isAssumed: true}, retyped, known.Ref.Name, at)
	case known.Module == nil && known.Class == nil && known.Function == nil:
		return value.Unknown // it comes from another distribution
	}
	return s
}

func typeOfField(field *sdk.Field) *sdk.Type {
	if field == nil {
		return nil
	}
	return field.Type
}

func (s *symbol) isEnumMember() bool { return s.parent != nil && isKind(s.parent.class(), sdk.Enum) }

// isResourceGet reports whether the symbol is the static method get of a resource.
func (s *symbol) isResourceGet() bool {
	return s.name == codegen.GetMethod && s.parent != nil && isKind(s.parent.class(), sdk.Resource)
}

// class returns the symbol's class in the old release or, failing that, in the new. It may be nil.
func (s *symbol) class() *sdk.Class {
	if s.inOld {
		return s.old.Class
	}
	return s.new.Class
}

func (s *symbol) IsClass() bool { return s.class() != nil }

func (s *symbol) IsSameClass(other interpreter.Symbol) value.Value {
	switch o := other.(*symbol); {
	case s.old.Class != nil && o.old.Class != nil:
		return value.Bool(s.old.Class == o.old.Class)
	case s.new.Class != nil && o.new.Class != nil:
		return value.Bool(s.new.Class == o.new.Class)
	}
	return value.Unknown
}

func (s *symbol) Instance(isExact bool) value.Value {
	switch class := s.class(); {
	case class == nil:
		return value.Unknown
	case class.Kind == sdk.InputDict:
		return s.j.heap.MappingOf(value.Unknown)
	case class.Kind == sdk.Plain: // such as ComponentResource, which gives its subclasses attributes at run time
		isExact = false
	case !s.inOld: // an annotation that names it was written for this very upgrade
		isExact = true
	}
	return instance{j: s.j, old: s.j.old.typeOf(s.old.Class), new: s.j.new.typeOf(s.new.Class), isAssumed: !isExact}
}

// Item judges Tier["GOLD"]. Any other subscript of a class is a generic type.
func (s *symbol) Item(key value.Value, at value.Location) value.Value {
	if name, ok := key.(*value.Text); ok && isKind(s.class(), sdk.Enum) {
		s.member(name.Value).judgeName(at, raisesKeyError)
	}
	return value.Unknown
}

func (s *symbol) SetAttribute(string, value.Value, value.Location) {}

func (s *symbol) HasAttribute(name value.Value) value.Value {
	known, isKnown := name.(*value.Text)
	if !isKnown {
		return value.ByRelease
	}
	switch member := s.member(known.Value); {
	case s.inOld && member.inOld != member.inNew:
		return value.ByRelease
	case member.inNew && !member.new.Unsure:
		return value.True
	}
	return value.Unknown
}

// ReadAnyAttribute notes each name that getattr(symbol, unknown) could have asked for, and that is gone.
func (s *symbol) ReadAnyAttribute(at value.Location) {
	if !s.inOld || !s.inNew {
		return
	}
	causes := s.j.causes.Of(s.old.Ref)
	if s.old.Module != nil {
		causes = s.j.causes.RemovedFrom(s.old.Module.Name)
	}
	for _, cause := range causes {
		isRead := cause.Access == report.Read || s.old.Module != nil
		if isRead && cause.Kind == report.Gone && s.member(cmp.Or(cause.Member, cause.Owner.Name)).isGone() {
			s.j.recordUnseen(cause, at, "getattr("+s.name+", …)", "raises AttributeError if it asks for this name")
		}
	}
}
