package sdk

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// findNeeds lists what statements take from their own release, apart from what
// they are ready to do without. It runs once the module's names are bound.
func (e *extractor) findNeeds(body []syntax.Stmt, conditional bool) {
	for _, statement := range body {
		switch s := statement.(type) {
		case *syntax.Import:
			for _, alias := range s.Names {
				e.need(Ref{Module: alias.Name}, alias.Start.Line, conditional)
			}
		case *syntax.ImportFrom:
			e.needNames(s, conditional)
		case *syntax.Assign:
			e.needCalled(s.Value, conditional)
		case *syntax.ExprStmt:
			e.needCalled(s.Value, conditional)
		case *syntax.ClassDef:
			// The generator's types are most of an SDK, and import nothing.
			if decorator(s.Decorators, "input_type") == nil && decorator(s.Decorators, "output_type") == nil {
				e.findNeeds(s.Body, conditional)
			}
		case *syntax.FunctionDef:
			for _, applied := range s.Decorators {
				e.needCalled(applied, conditional)
			}
			e.findNeeds(s.Body, true)
		case *syntax.If:
			e.findNeedsOfBranch(s, conditional)
		case *syntax.For:
			e.findNeeds(s.Body, true)
		case *syntax.Try:
			if !slices.ContainsFunc(s.Handlers, toleratesImportError) {
				e.findNeeds(s.Body, conditional)
			}
			e.findNeeds(s.Finally, conditional)
		}
	}
}

func (e *extractor) findNeedsOfBranch(s *syntax.If, conditional bool) {
	neverRuns := isConstant(s.Test, syntax.False) || isMainGuard(s.Test) || isForTypeCheckers(s.Test)
	if !neverRuns {
		e.findNeeds(s.Body, true)
	}
	e.findNeeds(s.Else, conditional || !neverRuns)
}

func isForTypeCheckers(test syntax.Expr) bool {
	if joined, ok := test.(*syntax.BoolOp); ok {
		return slices.ContainsFunc(joined.Values, isForTypeCheckers)
	}
	return trailingName(test) == "TYPE_CHECKING" || trailingName(test) == "MYPY"
}

func toleratesImportError(handler *syntax.ExceptHandler) bool {
	caught, isTuple := elements(handler.Type)
	if !isTuple {
		caught = []syntax.Expr{handler.Type}
	}
	tolerant := []string{"", "ImportError", "ModuleNotFoundError", "AttributeError", "Exception", "BaseException"}
	return slices.ContainsFunc(caught, func(class syntax.Expr) bool { return slices.Contains(tolerant, trailingName(class)) })
}

func (e *extractor) needNames(s *syntax.ImportFrom, conditional bool) {
	module := e.absolute(s)
	for _, alias := range s.Names {
		ref := Ref{module, alias.Name}
		if alias.Name == "*" {
			ref.Name = ""
		}
		e.need(ref, alias.Start.Line, conditional)
	}
}

// needCalled finds lazy imports, and the generator's calls of its own helpers.
func (e *extractor) needCalled(expr syntax.Expr, conditional bool) {
	call, ok := expr.(*syntax.Call)
	if !ok {
		return
	}
	if callee, ok := call.Func.(*syntax.Attribute); ok && isName(callee.Value, "_utilities") && !e.helpers[callee.Attr] {
		e.helpers[callee.Attr] = true
		if utilities := e.bindings["_utilities"]; utilities.isImport() {
			e.need(Ref{utilities.source.String(), callee.Attr}, call.Start.Line, true)
		}
	}
	if calledName(call) == "lazy_import" {
		e.need(Ref{Module: firstString(call)}, call.Start.Line, conditional)
	}
	for _, argument := range call.Args {
		e.needCalled(argument, conditional)
	}
}

func (e *extractor) need(ref Ref, line int32, conditional bool) {
	if e.api.Owns(ref.Module) {
		e.needs = append(e.needs, Import{Ref: *e.source(ref), Line: int(line), Conditional: conditional})
	}
}
