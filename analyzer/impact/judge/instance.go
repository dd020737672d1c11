package judge

import (
	"cmp"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// instance is a value that the SDK describes: a resource, an Args object, a
// result or a part of one. It is an [interpreter.Instance], and two that say the
// same are equal.
type instance struct {
	value.Opaque
	j *judge
	// old and new are its type in each release, along the same path of reads. One
	// is nil where that release has no such path.
	old, new *sdk.Type
	// retyped is the read that the value comes from, if its type changed there.
	retyped *retypedRead
	// source and field say where in the new release it was read: a class and one of
	// its fields, or only a function or a variable. They name it in a rejection.
	source *sdk.Ref
	field  *sdk.Field
	// keywords are those of an Args object, and nil for anything else.
	keywords *value.Dict
	// isAssumed says that only a hand-written annotation vouches for its type.
	// Python checks none, and it may be a subclass or something else altogether.
	// It is also set where a test that was not understood may have ruled the value out.
	isAssumed bool
}

// retypedRead is the read of an output whose type changed. It is a possible use
// until the program does something with the value that settles the matter:
//
//	export("policy", queue.policy)  # possible
//	queue.policy[0]                 # fails, at the index: it is no list any more
//	queue.policy.name               # no use: it is written for the new type
type retypedRead struct {
	cause     *blame.Cause
	what      string
	isSettled bool
	// isShapeTested says that the program has asked which shape the value has.
	isShapeTested bool
	// loopAt is set for an item of a loop over the value, and loopOutcome says what that loop now does.
	loopAt      value.Location
	loopOutcome string
}

// read returns the value of an output or a result, and notes if its type changed.
func (j *judge) read(t instance, retyped *blame.Cause, what string, at value.Location) value.Value {
	t.j = j
	if retyped != nil && t.old != nil && t.new != nil {
		t.retyped = &retypedRead{cause: retyped, what: what}
		j.add(draft{consequence: possibly("reads a value that is now " + t.new.String()), cause: retyped, at: at, what: what, read: t.retyped})
	}
	if cmp.Or(t.old, t.new).Output {
		return &value.Output{Inner: t}
	}
	return t
}

// kind is that of the old type, for which the program was written, or else of the new.
func (t instance) kind() sdk.TypeKind { return cmp.Or(t.old, t.new).Kind }

// class goes by the same type as kind, and may be nil.
func (t instance) class() *sdk.Class {
	if t.old != nil {
		return t.j.old.ClassOf(t.old)
	}
	return t.j.new.ClassOf(t.new)
}

func (t instance) classes() (oldClass, newClass *sdk.Class) {
	return t.j.old.ClassOf(t.old), t.j.new.ClassOf(t.new)
}

// isReshaped reports whether the value has a definite shape in each release, and they differ.
func (t instance) isReshaped() bool {
	oldShape, newShape := t.j.shapesOf(t)
	return oldShape != newShape && oldShape != compat.AnyShape && newShape != compat.AnyShape
}

// settle withdraws the possible use at the read.
func (t instance) settle() {
	if t.retyped != nil {
		t.retyped.isSettled = true
	}
}

// asNew settles a value that the program already treats as its new type, and goes on with that alone.
func (t instance) asNew() instance {
	t.settle()
	t.old, t.retyped = nil, nil
	return t
}

// misuse reports an operation that suited the value's old type, and does not suit the new.
func (t instance) misuse(at value.Location, operation string, c consequence) value.Value {
	t.settle()
	why, read := rejection{t.symbol(), report.WrongShape, oldAccepts}, t.retyped
	switch {
	case read == nil:
		t.j.reject(why, nil, at, t.sketch()+operation, c.doubtedIf(t.isAssumed))
	case read.loopAt.File == nil:
		t.j.reject(why, read.cause, at, read.what+operation, c.doubtedIf(read.isShapeTested))
	case c.effect == report.Fails && !read.isShapeTested:
		// The body is right for the items that it was written for. The loop is what to mend.
		c.outcome = read.loopOutcome + ", so its body " + c.outcome
		t.j.reject(why, read.cause, read.loopAt, read.what+" in a loop", c)
	}
	return value.Blameless
}

// misfit reports an operation that does not suit the value's new type, and never suited an old one.
func (t instance) misfit(at value.Location, operation string, c consequence) value.Value {
	if t.new != nil && !t.isAssumed && (t.old == nil || t.old.Kind == t.new.Kind) {
		why := rejection{t.symbol(), report.WrongShape, verdictOfOld(t.old != nil, false)}
		t.j.reject(why, nil, at, t.sketch()+operation, c)
	}
	return value.Blameless
}

// ref returns where in the new release the value comes from.
func (t instance) ref() sdk.Ref {
	switch {
	case t.field != nil:
		return within(*t.source, t.field.Name)
	case t.source != nil:
		return *t.source
	}
	return cmp.Or(t.new, t.old).Ref
}

// symbol names the value for a rejection, and sketch for a use.
func (t instance) symbol() string { return t.j.new.spell(t.ref()) }
func (t instance) sketch() string { return t.ref().Name }

func (t instance) Keywords() value.Value {
	if t.keywords == nil {
		return value.Unknown
	}
	return t.keywords
}

func (t instance) Class() value.Value {
	if s := t.classSymbol(); s != nil {
		return s
	}
	return value.Unknown
}

// classSymbol returns the value's class as a symbol, or nil.
func (t instance) classSymbol() *symbol {
	class := t.class()
	if class == nil {
		return nil
	}
	s := &symbol{j: t.j, name: class.Ref.Name}
	oldClass, newClass := t.classes()
	if oldClass != nil {
		s.old, s.inOld = sdk.Symbol{Ref: oldClass.Ref, Class: oldClass}, true
	}
	if newClass != nil {
		s.new, s.inNew = sdk.Symbol{Ref: newClass.Ref, Class: newClass}, true
	}
	return s
}

func (t instance) IsInstanceOf(class interpreter.Symbol) value.Value {
	wanted := class.(*symbol)
	switch oldClass, newClass := t.classes(); {
	case oldClass != nil && wanted.old.Class != nil:
		return value.Bool(slices.Contains(t.j.old.Lineage(oldClass).Classes, wanted.old.Class))
	case newClass != nil && wanted.new.Class != nil:
		return value.Bool(slices.Contains(t.j.new.Lineage(newClass).Classes, wanted.new.Class))
	case t.old == nil || !wanted.inOld:
		return value.Unknown
	}
	return value.False
}

func (t instance) Uncertain() interpreter.Instance {
	t.isAssumed = true
	return t
}

func (t instance) TestShape() bool {
	oldShape, newShape := t.j.shapesOf(t)
	if t.retyped == nil || oldShape == newShape {
		return false
	}
	t.retyped.isShapeTested = true
	return true
}

func (t instance) HasAttribute(name value.Value) value.Value {
	if t.TestShape() {
		return value.ByRelease
	}
	if s := t.classSymbol(); s != nil {
		return s.HasAttribute(name)
	}
	return value.Unknown
}

func (t instance) ReadAnyAttribute(at value.Location) {
	if s := t.classSymbol(); s != nil {
		s.ReadAnyAttribute(at)
	}
}
