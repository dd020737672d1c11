package sdk

import (
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// findNeeds lists what statements take from their own release, apart from what
// they are ready to do without. It runs once the module's names are bound.
func (e *extractor) findNeeds(body []syntax.Stmt, conditional bool) {
	for _, statement := range body {
		switch s := statement.(type) {
		case *syntax.Import, *syntax.ImportFrom:
			e.needImported(s, conditional)
		case *syntax.Assign:
			e.needCalled(s.Value, conditional)
		case *syntax.ExprStmt:
			e.needCalled(s.Value, conditional)
		case *syntax.ClassDef:
			// The generator's types are most of an SDK, and import nothing.
			if !isInputType(s) && !isOutputType(s) {
				e.findNeeds(s.Body, conditional)
			}
		case *syntax.FunctionDef:
			for _, applied := range s.Decorators {
				e.needCalled(applied, conditional)
			}
			e.findNeeds(s.Body, true)
		case *syntax.Try:
			if !bind.Catches(s, "ImportError", "ModuleNotFoundError", "AttributeError") {
				e.findNeeds(s.Body, conditional)
			}
			e.findNeeds(s.Finally, conditional)
		case *syntax.With:
			// It may swallow the error, as "with suppress(ImportError):" does.
		default:
			for block, reach := range bind.Blocks(s) {
				if reach < bind.TypeCheckingOnly {
					e.findNeeds(block, conditional || reach != bind.Certain)
				}
			}
		}
	}
}

func (e *extractor) needImported(statement syntax.Stmt, conditional bool) {
	for imported := range bind.ImportsOf(statement) {
		ref := Ref{Module: e.absolute(imported)}
		if imported.Name != bind.Star {
			ref.Name = imported.Name
		}
		e.need(ref, imported.Pos.Line, conditional)
	}
}

// needCalled finds lazy imports, and the generator's calls of its own helpers.
func (e *extractor) needCalled(expr syntax.Expr, conditional bool) {
	call, ok := expr.(*syntax.Call)
	if !ok {
		return
	}
	callee, isAttribute := call.Func.(*syntax.Attribute)
	if isAttribute && syntax.IsName(callee.Value, codegen.UtilitiesModule) && !e.helpers[callee.Attr] {
		e.helpers[callee.Attr] = true
		if utilities := e.bindings[codegen.UtilitiesModule]; utilities.isImport() {
			e.need(Ref{Module: utilities.source.String(), Name: callee.Attr}, call.Start.Line, true)
		}
	}
	if module := lazilyImported(call); module != "" {
		e.need(Ref{Module: module}, call.Start.Line, conditional)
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
