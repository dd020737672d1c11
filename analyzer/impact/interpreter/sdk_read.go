package interpreter

import (
	"cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// typed is a value that the SDK describes: a resource, an Args object, a result
// or a part of one. It has a type in each release, along the same path.
type typed struct {
	// new is nil where the path does not exist in the new release.
	old, new *sdk.Type
	// origin is the read whose type changed, if the value comes from one.
	origin *origin
	// given holds the keywords of an Args object, and is nil for anything else.
	given *dict
}

// origin is the read of an output whose type changed.
type origin struct {
	cause *blame.Cause
	what  string
	// probed says that the program has asked which shape the value has.
	probed bool
}

func (t *typed) isList() bool   { return t.old.Kind == sdk.List }
func (t *typed) isObject() bool { return t.old.Kind == sdk.Named }

// keywords returns the dict that an Args object was made from.
func (t *typed) keywords() value {
	if t.given == nil {
		return unknown
	}
	return t.given
}

// classOf returns the class that a type names, or nil.
func (in *interpreter) classOf(api *sdk.API, t *sdk.Type) *sdk.Class {
	if t == nil || t.Kind != sdk.Named {
		return nil
	}
	class, known := in.classes[t]
	if !known {
		class = api.ClassOf(t)
		in.classes[t] = class
	}
	return class
}

func (in *interpreter) typeOf(class *sdk.Class) *sdk.Type {
	if class == nil {
		return nil
	}
	t := in.classTypes[class]
	if t == nil {
		t = &sdk.Type{Kind: sdk.Named, Ref: class.Ref}
		in.classTypes[class], in.classes[t] = t, class
	}
	return t
}

func (in *interpreter) instanceOfSymbol(s *symbol) value {
	switch {
	case s.old.Class == nil:
		return unknown
	case s.old.Class.Kind == sdk.InputDict:
		return in.mappingOf(unknown)
	}
	return &typed{old: in.typeOf(s.old.Class), new: in.typeOf(s.new.Class)}
}

// classSymbol returns the class of a value, as a symbol.
func (in *interpreter) classSymbol(t *typed) value {
	before, after := in.classOf(in.Old, t.old), in.classOf(in.New, t.new)
	if before == nil {
		return unknown
	}
	s := &symbol{name: before.Ref.Name, old: sdk.Symbol{Ref: before.Ref, Class: before}, inOld: true}
	if after != nil {
		s.new, s.inNew = sdk.Symbol{Ref: after.Ref, Class: after}, true
	}
	return s
}

// read returns the value of an output. If its type changed, the read is a
// possible use until the program does something with it that settles the matter.
func (in *interpreter) read(before, after *sdk.Type, retyped *blame.Cause, what string, at site) value {
	t := &typed{old: before, new: after}
	if retyped != nil && after != nil {
		t.origin = &origin{cause: retyped, what: what}
		in.note(use{consequence: possibly("is now " + after.String()), cause: retyped, at: at, what: what, read: t.origin})
	}
	if before.Output {
		return &output{t}
	}
	return t
}

// misuse reports an operation that suited the value's old type, and does not suit the new.
func (in *interpreter) misuse(t *typed, at site, operation string, c consequence) value {
	if t.origin != nil {
		in.withdrawn[t.origin] = true
		in.record(t.origin.cause, at, t.origin.what+operation, c.doubtedIf(t.origin.probed))
	}
	return inert
}

// suitsNew settles a value that the program already treats as its new type.
func (in *interpreter) suitsNew(t *typed) value {
	if t.origin != nil {
		in.withdrawn[t.origin] = true
	}
	return inert
}

// newShape is the value's shape in the new release, if it has a definite one.
func (in *interpreter) newShape(t *typed) shape {
	if t.new == nil {
		return anyShape
	}
	return in.shapeOfType(in.New, t.new)
}

func (in *interpreter) typedAttribute(t *typed, name string, at site) value {
	before, after := in.classOf(in.Old, t.old), in.classOf(in.New, t.new)
	newShape := in.newShape(t)
	if before == nil {
		return in.plainAttribute(t, name, at)
	}
	if name == "__dict__" {
		return t.keywords()
	}
	field, owner := in.Old.Attribute(before, name)
	isDictMethod := field == nil && before.Kind == sdk.OutputType && (name == "get" || name == "items" || name == "keys" || name == "values")
	switch {
	case (field != nil || isDictMethod) && newShape != anyShape && after == nil:
		if isDictMethod && newShape == objectShape {
			return unknown
		}
		return in.misuse(t, at, "."+name, raisesAttributeError)
	case isDictMethod:
		return &method{t, name}
	case field != nil:
		read := in.readField(t, field, owner, at, raisesAttributeError)
		if t.given != nil {
			if given, ok := in.held(t.given, name).(*list); ok {
				return given // the program may add to it
			}
		}
		return read
	case in.Old.Method(before, name) != nil:
		parent := in.classSymbol(t).(*symbol)
		parent.blamed = after == nil
		return in.symbolAttribute(parent, name, at)
	case before.Resource != nil && (name == "id" || name == "urn"):
		return &output{someText}
	case name == "apply": // annotated as a plain value, and really an Output
		return &method{&output{t}, name}
	}
	return inert
}

// plainAttribute reads an attribute of what was a list, a map or a scalar.
func (in *interpreter) plainAttribute(t *typed, name string, at site) value {
	oldShape, newShape := in.shapeOfType(in.Old, t.old), in.newShape(t)
	if name == "apply" {
		return &method{&output{t}, name}
	}
	if after := in.classOf(in.New, t.new); after != nil {
		if field, _ := in.New.Attribute(after, name); field != nil {
			return in.suitsNew(t)
		}
	}
	if oldShape != anyShape && newShape != anyShape && oldShape != newShape {
		switch had, has := oldShape.hasMethod(name), newShape.hasMethod(name); {
		case had && !has:
			return in.misuse(t, at, "."+name, raisesAttributeError)
		case has && !had:
			return in.suitsNew(t)
		}
	}
	if t.old.Kind == sdk.Map || t.isList() {
		return &method{t, name}
	}
	return unknown
}

// readField reads a field of the old class from what is still an object.
func (in *interpreter) readField(t *typed, field *sdk.Field, owner *sdk.Class, at site, ifGone consequence) value {
	before, after := in.classOf(in.Old, t.old), in.classOf(in.New, t.new)
	if after == nil {
		return in.read(field.Type, nil, nil, "", at)
	}
	cause := func(change report.ChangeKind) *blame.Cause {
		found := in.Causes.Find(before.Ref, field.Name, report.Read, change)
		if found == nil && owner != before {
			found = in.Causes.Find(owner.Ref, field.Name, report.Read, change)
		}
		return found
	}
	what := func() string { return before.Ref.Name + "." + field.Name }
	in.suitsNew(t)
	now, _ := in.New.Attribute(after, field.Name)
	if now == nil {
		isInherited := after.Resource != nil && (field.Name == "id" || field.Name == "urn")
		if in.New.Method(after, field.Name) != nil {
			in.record(cause(report.Retyped), at, what(), possibly("is now a method"))
		} else if !isInherited {
			in.record(cmp.Or(cause(report.Gone), t.originCause()), at, what(), ifGone)
		}
		return in.read(field.Type, nil, nil, "", at)
	}
	if now.Deprecation != "" {
		in.record(cause(report.NowDeprecated), at, what(), isDeprecated)
	}
	if now.Type.Optional && !field.Type.Optional {
		in.record(cause(report.NowOptional), at, what(), possibly("may now be None"))
	}
	if retyped := cause(report.Retyped); retyped != nil && differs(field.Type, now.Type) {
		return in.read(field.Type, now.Type, retyped, what(), at)
	}
	return in.read(field.Type, now.Type, nil, "", at)
}

func (t *typed) originCause() *blame.Cause {
	if t.origin == nil {
		return nil
	}
	return t.origin.cause
}

// differs guards against a finding on a class that two paths share, of which only the other changed.
func differs(before, after *sdk.Type) bool {
	return before.String() != after.String()
}

// element returns an item of what was a list or a map, and still is.
func (in *interpreter) element(t *typed) value {
	item := &typed{old: t.old.Elem}
	if t.new != nil && t.new.Kind == t.old.Kind {
		item.new, item.origin = t.new.Elem, t.origin
	}
	return item
}

// typedItem returns t[key].
func (in *interpreter) typedItem(t *typed, key value, at site) value {
	_, isName := key.(*text)
	_, isIndex := key.(integer)
	newShape := in.newShape(t)
	switch {
	case t.isList() && isName, !t.isList() && isIndex && newShape == listShape && t.old.Kind != sdk.Str:
		return in.suitsNew(t)
	case t.isList() && newShape == objectShape:
		return in.misuse(t, at, "[…]", raisesKeyError.doubtedIf(!isIndex && key != someNumber))
	case t.isList() && newShape == scalarShape && t.new.Kind == sdk.Str:
		return in.misuse(t, at, "[…]", silently("takes one character of a string"))
	case t.isList() && newShape == scalarShape:
		return in.misuse(t, at, "[…]", raisesTypeError)
	case t.isList():
		return in.element(t)
	case isName && in.shapeOfType(in.Old, t.old) == objectShape && newShape != objectShape && newShape != anyShape:
		return in.misuse(t, at, "[…]", raisesTypeError)
	case t.old.Kind == sdk.Map:
		return in.element(t)
	}
	return in.keyedField(t, key, at, raisesKeyError)
}

// keyedField reads a field of an output type by its key, which is its Python name.
func (in *interpreter) keyedField(t *typed, key value, at site, ifGone consequence) value {
	before := in.classOf(in.Old, t.old)
	if before == nil || before.Kind != sdk.OutputType {
		return unknown
	}
	name, known := key.(*text)
	if !known {
		in.readAnything(t, at)
		return unknown
	}
	field, owner := in.Old.Attribute(before, name.value)
	if field == nil {
		return inert
	}
	return in.readField(t, field, owner, at, ifGone)
}

// iterateTyped returns what a loop over the value sees.
func (in *interpreter) iterateTyped(t *typed, at site) value {
	newShape := in.newShape(t)
	switch {
	case !t.isList() && newShape == listShape && t.old.Kind != sdk.Map:
		return in.suitsNew(t)
	case !t.isList():
		return unknown
	case newShape == objectShape:
		return in.misuse(t, at, " in a loop", silently("iterates over the keys of one object"))
	case newShape == scalarShape && t.new.Kind == sdk.Str:
		return in.misuse(t, at, " in a loop", silently("iterates over the characters of a string"))
	case newShape == scalarShape:
		return in.misuse(t, at, " in a loop", raisesTypeError)
	}
	return in.element(t)
}

// callTypedMethod calls a method of a list, a map or an output type.
func (in *interpreter) callTypedMethod(t *typed, name string, c *call) value {
	switch {
	case t.isList():
		return in.callListMethod(in.newList([]value{in.element(t)}, false), name, c)
	case t.old.Kind != sdk.Map && name == "get":
		return in.keyedField(t, c.arg(0), c.argSite(0), silently("is always None"))
	case t.old.Kind != sdk.Map:
		return unknown
	case name == "get":
		return in.element(t)
	}
	return in.callDictMethod(in.mappingOf(in.element(t)), name, c)
}
