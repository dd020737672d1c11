package sdk

import (
	"cmp"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// function reads a def. The owner is its class's name, if it has one.
func (e *extractor) function(def *syntax.FunctionDef, owner string, hasSelf bool) *Function {
	function := &Function{
		Ref:           Ref{Module: e.module.Name, Name: strings.Clone(bind.Join(owner, def.Name))},
		Line:          int(def.Start.Line),
		Result:        e.annotation(def.Returns),
		Deprecation:   e.deprecationOf(def.Decorators, def.Body),
		TakesInstance: hasSelf && decorator(def.Decorators, "classmethod") == nil,
		Opaque:        hasUnknownDecorator(def.Decorators),
	}
	params := def.Params
	if hasSelf && len(params) > 0 && params[0].Kind != syntax.VarPositional {
		params = params[1:]
	}
	function.Params = make(Fields, 0, len(params))
	for _, param := range params {
		switch {
		case param.Kind == syntax.VarPositional:
			function.MoreArgs = true
		case param.Kind == syntax.VarKeyword:
			function.MoreKeywords = true
		case !bind.IsDunder(param.Name):
			function.Params = append(function.Params, e.parameter(param))
		}
	}
	e.readInvoke(function, def.Body)
	return function
}

func (e *extractor) parameter(param *syntax.Param) Field {
	field := Field{
		Name:     e.intern(param.Name),
		Type:     e.annotation(param.Annotation),
		Line:     param.Start.Line,
		Required: param.Default == nil,
	}
	switch {
	case param.Kind == syntax.KeywordOnly:
		field.Passing = ByKeyword
	case param.Kind == syntax.PositionalOnly || strings.HasPrefix(param.Name, "__"): // PEP 484's spelling of it
		field.Passing = ByPosition
	}
	e.setDefault(&field, param.Default)
	return field
}

// readInvoke finds the wire names and the token in a generated function:
//
//	__args__['wireName'] = name
//	__ret__ = pulumi.runtime.invoke('token', __args__, …).value
func (e *extractor) readInvoke(function *Function, body []syntax.Stmt) {
	params := Finder{Fields: function.Params}
	for _, statement := range body {
		assign, ok := statement.(*syntax.Assign)
		if !ok {
			continue
		}
		if item, ok := assign.Targets[0].(*syntax.Subscript); ok && syntax.IsName(item.Value, codegen.InvokeArgsVariable) {
			if param := params.Named(syntax.TrailingName(assign.Value)); param != nil {
				param.Wire = e.intern(stringValue(item.Index))
			}
		}
		if syntax.IsName(assign.Targets[0], codegen.InvokeResultVariable) {
			call := assign.Value
			if awaited, ok := call.(*syntax.Attribute); ok {
				call = awaited.Value
			}
			function.Token = e.intern(firstString(call))
		}
	}
}

// deprecationOf reads a @deprecated decorator, or a warning that a body always gives.
func (e *extractor) deprecationOf(decorators []syntax.Expr, body []syntax.Stmt) string {
	if marked := decorator(decorators, "deprecated"); marked != nil {
		return e.deprecationText(marked)
	}
	for _, statement := range body {
		if text := e.warning(statement); text != "" {
			return text
		}
	}
	return ""
}

// warning returns the text of a statement "warnings.warn(text, DeprecationWarning)".
func (e *extractor) warning(statement syntax.Stmt) string {
	s, ok := statement.(*syntax.ExprStmt)
	if !ok || syntax.CalledName(s.Value) != "warn" {
		return ""
	}
	category := cmp.Or(syntax.TrailingName(argument(s.Value, 1)), syntax.TrailingName(keywordArgument(s.Value, "category")))
	if !strings.HasSuffix(category, "DeprecationWarning") && category != "FutureWarning" {
		return ""
	}
	return e.deprecationText(s.Value)
}

// UnexplainedDeprecation is the Deprecation of something whose reason is not a literal.
const UnexplainedDeprecation = "Deprecated"

func (e *extractor) deprecationText(call syntax.Expr) string {
	return e.intern(cmp.Or(strings.TrimSpace(firstString(call)), UnexplainedDeprecation))
}
