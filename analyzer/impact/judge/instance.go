package judge

import (
	"cmp"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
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
	// keywords are those of an Args object, and nil for anything else.
	keywords *value.Dict
	// isAssumed says that only the program's own annotation vouches for its type.
	// Python checks none, and it may be a subclass or something else altogether.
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
}

// read returns the value of an output or a result, and notes if its type changed.
func (j *judge) read(t instance, retyped *blame.Cause, what string, at value.Location) value.Value {
	t.j = j
	if retyped != nil && t.old != nil && t.new != nil {
		t.retyped = &retypedRead{cause: retyped, what: what}
		j.add(draft{consequence: possibly("is now " + t.new.String()), cause: retyped, at: at, what: what, read: t.retyped})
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
	why := rejection{t.newSymbol(), report.WrongShape, oldAccepts}
	if t.retyped != nil {
		why.symbol = t.retyped.what
		t.j.reject(why, t.retyped.cause, at, t.retyped.what+operation, c.doubtedIf(t.retyped.isShapeTested))
	} else {
		t.j.reject(why, nil, at, t.old.String()+operation, c.doubtedIf(t.isAssumed))
	}
	return value.Blameless
}

// misfit reports an operation that does not suit the value's new type, and never suited an old one.
func (t instance) misfit(at value.Location, operation string, c consequence) value.Value {
	if t.new != nil && !t.isAssumed && (t.old == nil || t.old.Kind == t.new.Kind) {
		why := rejection{t.newSymbol(), report.WrongShape, verdictOfOld(t.old != nil, false)}
		t.j.reject(why, nil, at, t.new.String()+operation, c)
	}
	return value.Blameless
}

// newSymbol names the value for a rejection.
func (t instance) newSymbol() string {
	if class := t.j.new.ClassOf(innermost(t.new)); class != nil {
		return t.j.new.spell(class.Ref)
	}
	return t.new.String()
}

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

// SetAttribute judges an assignment to a field of an Args object.
func (t instance) SetAttribute(name string, v value.Value, at value.Location) {
	if !isKind(t.class(), sdk.InputType) {
		return
	}
	heap := t.j.heap
	if to := t.j.recipientOfClass(t.classes()); to != nil {
		assigned := heap.NewDict(at)
		heap.Store(assigned, name, v, at)
		to.form = assignment
		to.judgeKeys(assigned)
	}
	if t.keywords != nil {
		heap.Store(t.keywords, name, v, at)
	}
}

func (t instance) Attribute(name string, at value.Location) value.Value {
	j, class := t.j, t.class()
	if class == nil {
		return t.builtinAttribute(name, at)
	}
	if name == "__dict__" {
		return t.Keywords()
	}
	oldClass, newClass := t.classes()
	oldField, _ := j.old.attribute(oldClass, name)
	newField, _ := j.new.attribute(newClass, name)
	isField := oldField != nil || (oldClass == nil && newField != nil)
	isDictMethod := !isField && class.Kind == sdk.OutputType && (name == "get" || name == "items" || name == "keys" || name == "values")
	newShape := j.new.shapeOf(t.new)
	isNoLongerClass := newClass == nil && newShape != compat.AnyShape
	switch {
	case isDictMethod && isNoLongerClass && newShape == compat.ObjectShape: // it became a map
		return value.Unknown
	case (isField || isDictMethod) && isNoLongerClass:
		return t.misuse(at, "."+name, raisesAttributeError)
	case isDictMethod:
		return &value.Method{Receiver: t, Name: name}
	case !isField && (j.old.hasMethod(oldClass, name) || j.new.hasMethod(newClass, name)):
		s := t.classSymbol()
		s.isReported = newClass == nil
		return s.Attribute(name, at)
	case !isField && class.Resource != nil && (name == "id" || name == "urn"):
		return &value.Output{Inner: value.SomeText}
	case !isField && name == "apply": // annotated as a plain value, and really an Output
		return &value.Method{Receiver: &value.Output{Inner: t}, Name: name}
	}
	read := t.readField(name, at, raisesAttributeError)
	if t.keywords != nil {
		if given, ok := j.heap.Held(t.keywords, name).(*value.List); ok {
			return given // the program may add to it
		}
	}
	return read
}

// builtinAttribute reads an attribute of what was a list, a map or a scalar.
func (t instance) builtinAttribute(name string, at value.Location) value.Value {
	if name == "apply" {
		return &value.Method{Receiver: &value.Output{Inner: t}, Name: name}
	}
	oldShape, newShape := t.j.shapesOf(t)
	if field, _ := t.j.new.attribute(t.j.new.ClassOf(t.new), name); field != nil {
		return t.asNew().Attribute(name, at)
	}
	if t.isReshaped() {
		switch had, has := attributesOfShape(oldShape).has(name), attributesOfShape(newShape).has(name); {
		case had && !has:
			return t.misuse(at, "."+name, raisesAttributeError)
		case has && !had:
			return t.asNew().Attribute(name, at)
		}
	}
	isListOrText := t.kind() == sdk.List || t.kind() == sdk.Str
	if isListOrText && !t.isReshaped() && bind.IsPublic(name) && !attributesOfShape(newShape).has(name) && !outputAttributes.has(name) && t.new != nil {
		return t.misfit(at, "."+name, raisesAttributeError)
	}
	switch heap := t.j.heap; {
	case t.kind() == sdk.List:
		return &value.Method{Receiver: heap.ListOf(t.element()), Name: name}
	case t.kind() == sdk.Map && name == "get":
		return &value.Method{Receiver: t, Name: name}
	case t.kind() == sdk.Map:
		return &value.Method{Receiver: heap.MappingOf(t.element()), Name: name}
	}
	return value.Unknown
}

// readField reads a field of what was an object of a class, and is not something else now.
func (t instance) readField(name string, at value.Location, ifMissing consequence) value.Value {
	j := t.j
	oldClass, newClass := t.classes()
	oldField, definedBy := j.old.attribute(oldClass, name)
	newField, _ := j.new.attribute(newClass, name)
	field := instance{old: typeOfField(oldField), new: typeOfField(newField), isAssumed: t.isAssumed}
	switch {
	case oldField == nil && newField == nil:
		if newClass != nil && !t.isAssumed && j.new.lacksAttribute(newClass, name) {
			why := rejection{j.new.spell(within(newClass.Ref, name)), report.NoSuchOutput, verdictOfOld(oldClass != nil, false)}
			j.reject(why, nil, at, newClass.Ref.Name+"."+name, ifMissing)
		}
		return value.Blameless
	case oldField == nil || newClass == nil:
		return j.read(field, nil, "", at)
	}

	t.settle()
	cause := func(kind report.ChangeKind) *blame.Cause {
		return cmp.Or(j.causes.Find(oldClass.Ref, name, report.Read, kind), j.causes.Find(definedBy.Ref, name, report.Read, kind))
	}
	what := func() string { return oldClass.Ref.Name + "." + name }
	if newField == nil {
		isInherited := newClass.Resource != nil && (name == "id" || name == "urn")
		if j.new.hasMethod(newClass, name) {
			j.record(cause(report.Retyped), at, what(), possibly("is now a method"))
		} else if !isInherited {
			gone := cause(report.Gone)
			if gone == nil && t.retyped != nil { // another class took this one's place
				gone = t.retyped.cause
			}
			j.reject(rejection{j.new.spell(within(newClass.Ref, name)), report.NoSuchOutput, oldAccepts}, gone, at, what(), ifMissing)
		}
		return j.read(field, nil, "", at)
	}
	if newField.Deprecation != "" {
		j.record(cause(report.NowDeprecated), at, what(), isDeprecated)
	}
	if newField.Type.Optional && !oldField.Type.Optional {
		j.record(cause(report.NowOptional), at, what(), possibly("may now be None"))
	}
	// A finding on a class that two paths share may be about only the other path.
	if retyped := cause(report.Retyped); retyped != nil && !compat.ReadAlike(oldField.Type, newField.Type) {
		return j.read(field, retyped, what(), at)
	}
	return j.read(field, nil, "", at)
}
