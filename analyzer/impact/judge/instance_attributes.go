package judge

import (
	"cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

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
	// queue.policy.name, where policy was a list, can only be meant for the new type.
	newClass := t.j.new.ClassOf(t.new)
	isForNewClass := newClass != nil && t.isReshaped() && !attributesOfShape(oldShape).has(name)
	if field, _ := t.j.new.attribute(newClass, name); field != nil || isForNewClass {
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
	if oldShape == compat.ScalarShape && newShape == compat.ScalarShape && textAttributes.has(name) {
		t.judgeOperation(operandOfType(t.old) == numberOperand, operandOfType(t.new) == numberOperand, at, "."+name, raisesAttributeError)
	}
	isListOrText := t.new != nil && (t.new.Kind == sdk.List || t.new.Kind == sdk.Str)
	isBuiltIn := !bind.IsPublic(name) || attributesOfShape(newShape).has(name) || outputAttributes.has(name)
	if isListOrText && !isBuiltIn {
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
	// An Args object holds whatever it was given.
	field := instance{old: typeOfField(oldField), new: typeOfField(newField)}
	field.isAssumed = t.isAssumed || isKind(newClass, sdk.InputType) || isKind(newClass, sdk.Plain)
	if newField != nil {
		field.source, field.field = &newClass.Ref, newField
		if newField.Deprecation != "" {
			j.judgeDeprecatedRead(oldClass, definedBy, newClass, newField, at)
		}
	}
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
	cause := func(kind report.ChangeKind) *blame.Cause { return j.causeOfRead(oldClass, definedBy, name, kind) }
	what := func() string { return oldClass.Ref.Name + "." + name }
	if newField == nil {
		isInherited := newClass.Resource != nil && (name == "id" || name == "urn")
		if j.new.hasMethod(newClass, name) {
			j.record(cause(report.Retyped), at, what(), possibly("reads what is now a method"))
		} else if !isInherited {
			gone := cause(report.Gone)
			if gone == nil && t.retyped != nil { // another class took this one's place
				gone = t.retyped.cause
			}
			if newClass.Kind == sdk.Resource && j.new.isInput(newClass, name) {
				ifMissing = alwaysReadsNone // Pulumi sets an attribute for each input, and the provider does not fill it
			}
			why := rejection{j.new.spell(within(newClass.Ref, name)), report.NoSuchOutput, oldAccepts}
			j.reject(why, gone, at, what(), ifMissing.doubtedIf(gone == nil && j.new.mayHaveUnseenMembers(newClass)))
		}
		return j.read(field, nil, "", at)
	}
	if newField.Type.Optional && !oldField.Type.Optional {
		j.record(cause(report.NowOptional), at, what(), possibly("reads a value that may now be None"))
	}
	// A finding on a class that two paths share may be about only the other path.
	if retyped := cause(report.Retyped); retyped != nil && !compat.ReadAlike(oldField.Type, newField.Type) {
		return j.read(field, retyped, what(), at)
	}
	return j.read(field, nil, "", at)
}

// causeOfRead finds a change to a field of an old class, which may inherit it. It returns nil if the old release has no such field.
func (j *judge) causeOfRead(class, definedBy *sdk.Class, name string, kind report.ChangeKind) *blame.Cause {
	if definedBy == nil {
		return nil
	}
	return cmp.Or(j.causes.Find(class.Ref, name, report.Read, kind), j.causes.Find(definedBy.Ref, name, report.Read, kind))
}

func (j *judge) judgeDeprecatedRead(oldClass, definedBy, newClass *sdk.Class, field *sdk.Field, at value.Location) {
	d := deprecated{subjectOfMember(newClass), newClass.Ref, field.Name, field.Deprecation}
	j.recordDeprecated(j.causeOfRead(oldClass, definedBy, field.Name, report.NowDeprecated), d, at, cmp.Or(oldClass, newClass).Ref.Name+"."+field.Name)
}
