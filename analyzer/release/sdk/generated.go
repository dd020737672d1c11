package sdk

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

func isStateClass(def *syntax.ClassDef) bool {
	return strings.HasPrefix(def.Name, "_") && strings.HasSuffix(def.Name, "State") &&
		decorator(def.Decorators, "input_type") != nil
}

func (e *extractor) inputType(class *Class, def *syntax.ClassDef) {
	init := findMethod(def, "__init__")
	if init == nil {
		e.initFromFields(class, def, true)
		class.Attributes = class.Init.Params
		return
	}
	class.Init = e.function(init, class.Ref.Name, true)
	class.Attributes = class.Init.Params
	params := &Finder{Fields: class.Init.Params}
	e.readInputs(params, init.Body)

	for _, statement := range def.Body {
		method, ok := statement.(*syntax.FunctionDef)
		if !ok {
			continue
		}
		if method.Name == "_configure" { // held the constructor's body for a month of 2023
			e.readInputs(params, method.Body)
		} else if isGetter(method) {
			e.readInputGetter(params.Named(method.Name), method)
		}
	}
}

func (e *extractor) readInputGetter(param *Field, getter *syntax.FunctionDef) {
	if param == nil {
		return
	}
	param.Wire = e.wireName(getter, param.Name)
	deprecation := e.deprecationOf(getter.Decorators, getter.Body)
	if deprecation == "" && param.Deprecation != "" {
		e.module.HidesOutputDeprecations = true
	}
	param.Deprecation = cmp.Or(param.Deprecation, deprecation)
}

func (e *extractor) outputs(def *syntax.ClassDef) Fields {
	var scratch [32]Field
	fields := scratch[:0]
	for _, statement := range def.Body {
		switch s := statement.(type) {
		case *syntax.FunctionDef:
			if isGetter(s) {
				fields = append(fields, e.property(s))
			}
		case *syntax.AnnAssign:
			if s.Simple {
				field, _ := e.declaredField(s, false)
				fields = append(fields, field)
			}
		}
	}
	return append(make(Fields, 0, len(fields)), fields...)
}

// readInputs reads the statements that check and store a constructor's arguments.
func (e *extractor) readInputs(params *Finder, body []syntax.Stmt) {
	for _, statement := range body {
		switch s := statement.(type) {
		case *syntax.If:
			e.readCheck(params, s)
		case *syntax.Assign:
			if item, ok := s.Targets[0].(*syntax.Subscript); ok { // __props__.__dict__["name"] = value
				e.readStore(params, item.Index, s.Value)
			}
		case *syntax.ExprStmt:
			switch calledName(s.Value) {
			case "set":
				e.readStore(params, argument(s.Value, 1), argument(s.Value, 2))
			case "_setter":
				e.readStore(params, argument(s.Value, 0), argument(s.Value, 1))
			}
		}
	}
}

func (e *extractor) readCheck(params *Finder, s *syntax.If) {
	test := s.Test
	both, compound := test.(*syntax.BoolOp) // "a is None and not opts.urn"
	if compound && both.Op == syntax.And {
		test = both.Values[0]
	}
	if name := noneTest(test, syntax.IsNot); name != "" {
		if text := e.warning(s.Body[0]); text != "" {
			if param := params.Named(name); param != nil {
				param.Deprecation = text
			}
		}
	} else if name := noneTest(test, syntax.Is); name != "" {
		e.readMissing(params.Named(name), s.Body[0], compound)
		return
	}
	e.readInputs(params, s.Body)
}

// readMissing reads what happens when an argument is None.
func (e *extractor) readMissing(param *Field, then syntax.Stmt, conditional bool) {
	if param == nil {
		return
	}
	switch s := then.(type) {
	case *syntax.Raise:
		param.Required = param.Required || param.Default == ""
	case *syntax.Assign:
		if !conditional && isName(s.Targets[0], param.Name) {
			e.setDefault(param, s.Value)
		}
	}
}

func (e *extractor) readStore(params *Finder, key, value syntax.Expr) {
	if _, passedOn := value.(*syntax.Name); passedOn || value == nil || isConstant(value, syntax.None) {
		return
	}
	param := params.Named(stringValue(key))
	if param == nil {
		return
	}
	switch value.(type) {
	case *syntax.Str, *syntax.Num, *syntax.Constant:
		param.Constant = true
		e.setDefault(param, value)
	default:
		param.Secret = findCall(value, "secret") != nil
	}
}

// pendingDict is a TypedDict whose keys have not been read yet.
type pendingDict struct {
	class *Class
	def   *syntax.ClassDef
}

// linkTwins gives each generated class and function what only its twin states.
func (e *extractor) linkTwins() {
	for _, dict := range e.dicts {
		e.readDict(dict.class, dict.def)
	}
	for name, bound := range e.bindings {
		if bound.class != nil && bound.class.Kind == Resource {
			e.linkResource(bound.class)
		}
		if bound.function != nil {
			e.linkFunction(name, bound.function)
		}
	}
}

func (e *extractor) readDict(class *Class, def *syntax.ClassDef) {
	twin := e.bindings[strings.TrimSuffix(def.Name, "Dict")].class
	if twin != nil && twin.Kind == InputType {
		class.Init = e.keysOfTwin(class, def, twin.Init)
		return
	}
	var keys fieldSet
	for declared, required := range dictKeys(def) {
		key, _ := e.declaredField(declared, true)
		key.Required = required
		keys.put(key)
	}
	class.Init, class.fromFields = e.madeInit(class, keys.list), true
}

// keysOfTwin shares an Args class's fields where it can. A required field with
// a default is optional there, but not in a dict, which nothing fills in.
func (e *extractor) keysOfTwin(class *Class, def *syntax.ClassDef, twin *Function) *Function {
	init, fields := twin, Finder{Fields: twin.Params}
	for declared, required := range dictKeys(def) {
		i := fields.Index(trailingName(declared.Target))
		if i < 0 || twin.Params[i].Required == required {
			continue
		}
		if init == twin {
			init = e.madeInit(class, slices.Clone(twin.Params))
		}
		init.Params[i].Required = required
	}
	return init
}

// dictKeys yields a TypedDict's keys, and whether each is required.
func dictKeys(def *syntax.ClassDef) iter.Seq2[*syntax.AnnAssign, bool] {
	total := !isConstant(keywordValue(def.Keywords, "total"), syntax.False)
	return func(yield func(*syntax.AnnAssign, bool) bool) {
		for _, statement := range def.Body {
			declared, ok := statement.(*syntax.AnnAssign)
			if !ok || !declared.Simple {
				continue
			}
			if marker := qualifier(declared.Annotation); !yield(declared, marker == "Required" || total && marker != "NotRequired") {
				return
			}
		}
	}
}

func (e *extractor) linkFunction(name string, function *Function) {
	// Until late 2024 an _output form was an empty stub.
	plain := e.bindings[strings.TrimSuffix(name, "_output")].function
	if plain != nil && plain.Token != "" && function.Token == "" {
		function.Token = plain.Token
		copyFromTwins(function.Params, plain.Params)
	}
	if function.Token != "" {
		function.Deprecation = cmp.Or(function.Deprecation, e.deprecation)
	}
}

func copyFromTwins(fields, from Fields) {
	twins := Finder{Fields: from}
	for i := range fields {
		if twin := twins.Named(fields[i].Name); twin != nil {
			fields[i].Wire = cmp.Or(fields[i].Wire, twin.Wire)
			fields[i].Deprecation = cmp.Or(fields[i].Deprecation, twin.Deprecation)
		}
	}
}
