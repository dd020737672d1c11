package sdk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// class reads a class statement. The owner is the enclosing class's name, if any.
func (e *extractor) class(def *syntax.ClassDef, owner string) *Class {
	class := &Class{
		Ref:         Ref{Module: e.module.Name, Name: e.intern(bind.Join(owner, def.Name))},
		Kind:        e.kindOf(def),
		Line:        int(def.Start.Line),
		Deprecation: e.deprecationOf(def.Decorators, def.Body),
	}
	for _, base := range def.Bases[:min(len(def.Bases), maxHops)] {
		if generic, ok := base.(*syntax.Subscript); ok {
			base = generic.Value
		}
		class.Bases = append(class.Bases, Ref{Module: e.module.Name, Name: e.intern(baseName(base))})
	}
	switch class.Kind {
	case InputDict:
		e.dicts = append(e.dicts, pendingDict{class, def})
	case InputType:
		e.inputType(class, def)
	case OutputType, ResultType:
		class.Attributes = e.outputs(def) // only the SDK calls the constructor
	case Resource:
		e.resource(class, def)
	default:
		e.handWritten(class, def)
	}
	return class
}

// baseName gives a computed base a name that resolves to nothing.
func baseName(base syntax.Expr) string {
	if name := syntax.DottedName(base); name != "" {
		return name
	}
	return "?"
}

func (e *extractor) kindOf(def *syntax.ClassDef) ClassKind {
	init := findMethod(def, "__init__")
	switch {
	case isInputType(def):
		return InputType
	case isOutputType(def) && hasBase(def, "dict"):
		return OutputType
	case isOutputType(def) || isAwaitableResult(def):
		return ResultType
	case hasBase(def, "TypedDict") || slices.ContainsFunc(def.Bases, e.isTypedDict):
		return InputDict
	case hasBaseLike(def, bind.IsEnumBase):
		return Enum
	case findMethod(def, codegen.InternalInit) != nil || (init != nil && syntax.HasParam(init.Params, codegen.PropsVariable)):
		return Resource
	default:
		return Plain
	}
}

func (e *extractor) isTypedDict(base syntax.Expr) bool {
	name, ok := base.(*syntax.Name)
	if !ok {
		return false
	}
	class := e.bindings[name.ID].class
	return class != nil && class.Kind == InputDict
}

// hasBase reports whether a class statement lists a base by a trailing name.
func hasBase(def *syntax.ClassDef, name string) bool {
	return hasBaseLike(def, func(base string) bool { return base == name })
}

func hasBaseLike(def *syntax.ClassDef, matches func(name string) bool) bool {
	return slices.ContainsFunc(def.Bases, func(base syntax.Expr) bool { return matches(syntax.TrailingName(base)) })
}

func isInputType(def *syntax.ClassDef) bool {
	return decorator(def.Decorators, codegen.InputTypeDecorator) != nil
}

func isOutputType(def *syntax.ClassDef) bool {
	return decorator(def.Decorators, codegen.OutputTypeDecorator) != nil
}

// isAwaitableResult matches "class AwaitableGetZoneResult(GetZoneResult)", which adds only __await__.
func isAwaitableResult(def *syntax.ClassDef) bool {
	result, ok := codegen.CutAwaitable(def.Name)
	return ok && hasBase(def, result) && findMethod(def, "__await__") != nil
}

// findMethod returns the last def of a name, which is the one after its overloads.
func findMethod(class *syntax.ClassDef, name string) *syntax.FunctionDef {
	for _, statement := range slices.Backward(class.Body) {
		if def, ok := statement.(*syntax.FunctionDef); ok && def.Name == name {
			return def
		}
	}
	return nil
}

func isGetter(def *syntax.FunctionDef) bool {
	return slices.ContainsFunc(def.Decorators, func(d syntax.Expr) bool {
		return strings.HasSuffix(cmp.Or(syntax.TrailingName(d), syntax.CalledName(d)), "property")
	})
}

func isSetter(def *syntax.FunctionDef) bool {
	return decorator(def.Decorators, "setter") != nil || decorator(def.Decorators, "deleter") != nil
}

func (e *extractor) property(getter *syntax.FunctionDef) Field {
	field := Field{
		Name:        e.intern(getter.Name),
		Type:        e.annotation(getter.Returns),
		Line:        getter.Start.Line,
		Deprecation: e.deprecationOf(getter.Decorators, getter.Body),
	}
	field.Wire = e.wireName(getter, field.Name)
	return field
}

// wireName reads @pulumi.getter(name="wireName"), whose default is the Python name.
func (e *extractor) wireName(getter *syntax.FunctionDef, name string) string {
	marked := decorator(getter.Decorators, "getter")
	if marked == nil {
		return ""
	}
	if wire := stringValue(keywordArgument(marked, "name")); wire != "" {
		return e.intern(wire)
	}
	return name
}

// fieldSet collects fields, of which a later one replaces its namesake in place.
type fieldSet struct {
	list  Fields
	index map[string]int
}

func (s *fieldSet) has(name string) bool {
	_, found := s.index[name]
	return found
}

func (s *fieldSet) put(field Field) {
	if i, found := s.index[field.Name]; found {
		s.list[i] = field
		return
	}
	if s.index == nil {
		s.index = map[string]int{}
	}
	s.index[field.Name] = len(s.list)
	s.list = append(s.list, field)
}
