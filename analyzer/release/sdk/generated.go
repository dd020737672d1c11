package sdk

import (
	"cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

func isStateClass(def *syntax.ClassDef) bool {
	return codegen.IsStateName(def.Name) && isInputType(def)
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
		if method.Name == codegen.ConfigureMethod {
			e.readInputs(params, method.Body)
			e.configureMethods[def.Name] = method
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
			switch syntax.CalledName(s.Value) {
			case "set":
				e.readStore(params, argument(s.Value, 1), argument(s.Value, 2))
			case codegen.ConfigureSetter:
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
		if !conditional && syntax.IsName(s.Targets[0], param.Name) {
			e.setDefault(param, s.Value)
		}
	}
}

func (e *extractor) readStore(params *Finder, key, value syntax.Expr) {
	if _, passedOn := value.(*syntax.Name); passedOn || value == nil || syntax.IsConstant(value, syntax.None) {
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
