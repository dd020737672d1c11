package sdk

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// GetFailure says that every call of a resource's get raises TypeError. Whatever
// get is given, it ends with
//
//	return Bucket(resource_name, opts=opts, __props__=__props__)
//
// and so fails if the constructor demands an input on that path too. The
// generator of October 2023 made it do so, by handing all keywords to the Args class:
//
//	BucketArgs._configure(_setter, **kwargs)
type GetFailure struct {
	// Demands lists the inputs that the constructor will not do without. It is
	// empty if the constructor refuses the keyword __props__ instead.
	Demands []string
	// Line is where the constructor fails.
	Line int
}

// findGetFailure reads a generated resource that has a get, given the def that holds its constructor's body.
func (e *extractor) findGetFailure(resource *syntax.ClassDef, init *syntax.FunctionDef) *GetFailure {
	// The usual checks stand under "if opts.id is None:", which get does not enter.
	if demands := demandedInputs(init); len(demands) > 0 {
		return e.getFailure(demands, init.Start)
	}
	dispatcher := findMethod(resource, "__init__")
	if dispatcher == nil || len(e.configureMethods) == 0 {
		return nil
	}
	for statement := range bind.Statements(dispatcher.Body) {
		configure := e.configureCalledBy(statement)
		if configure == nil {
			continue
		}
		takesProps := slices.ContainsFunc(configure.Params, func(param *syntax.Param) bool {
			return param.Kind == syntax.VarKeyword || param.Name == codegen.PropsVariable
		})
		if !takesProps {
			return e.getFailure(nil, statement.Pos())
		}
		if demands := demandedInputs(configure); len(demands) > 0 {
			return e.getFailure(demands, statement.Pos())
		}
	}
	return nil
}

func (e *extractor) getFailure(demands []string, at syntax.Pos) *GetFailure {
	for i, name := range demands {
		demands[i] = e.intern(name)
	}
	return &GetFailure{Demands: demands, Line: int(at.Line)}
}

// configureCalledBy returns the method that "BucketArgs._configure(_setter, **kwargs)" calls, or nil.
func (e *extractor) configureCalledBy(statement syntax.Stmt) *syntax.FunctionDef {
	s, ok := statement.(*syntax.ExprStmt)
	if !ok || syntax.CalledName(s.Value) != codegen.ConfigureMethod || keywordArgument(s.Value, "") == nil {
		return nil
	}
	return e.configureMethods[bind.Parent(syntax.DottedName(s.Value.(*syntax.Call).Func))]
}

// demandedInputs lists the inputs without which a function raises: those that
// have no default, and those that it checks with "if size is None: raise".
func demandedInputs(def *syntax.FunctionDef) []string {
	var demands []string
	// The first parameter is self or _setter.
	for _, param := range def.Params[min(1, len(def.Params)):] {
		isCatchAll := param.Kind == syntax.VarPositional || param.Kind == syntax.VarKeyword
		if param.Default == nil && !isCatchAll && codegen.IsInputParam(param.Name) {
			demands = append(demands, param.Name)
		}
	}
	var defaulted []string
	for _, statement := range def.Body {
		check, ok := statement.(*syntax.If)
		if !ok {
			continue
		}
		test := check.Test
		// "size is None and not opts.urn" holds too, since get gives an id and no urn.
		if both, ok := test.(*syntax.BoolOp); ok && both.Op == syntax.And && len(both.Values) == 2 && isNotURN(both.Values[1]) {
			test = both.Values[0]
		}
		input := noneTest(test, syntax.Is)
		if input == "" || input == codegen.PropsVariable || !codegen.IsInputParam(input) {
			continue
		}
		if _, raises := check.Body[0].(*syntax.Raise); !raises {
			defaulted = append(defaulted, input) // "if size is None: size = 3"
		} else if !slices.Contains(defaulted, input) && !slices.Contains(demands, input) {
			demands = append(demands, input)
		}
	}
	return demands
}

func isNotURN(test syntax.Expr) bool {
	negation, ok := test.(*syntax.UnaryOp)
	return ok && negation.Op == syntax.Not && syntax.DottedName(negation.Operand) == codegen.OptionsParam+".urn"
}
