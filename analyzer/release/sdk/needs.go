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

// needCalled finds lazy imports, and the generator's calls of its own helpers.
func (e *extractor) needCalled(expr syntax.Expr, conditional bool) {
	call, ok := expr.(*syntax.Call)
	if !ok {
		return
	}
	callee, isAttribute := call.Func.(*syntax.Attribute)
	if isAttribute && syntax.IsName(callee.Value, codegen.UtilitiesModule) {
		e.needHelper(callee.Attr, int(call.Start.Line), conditional)
	}
	if module := lazilyImported(call); module != "" {
		e.need(Import{Ref: Ref{Module: module}, Line: int(call.Start.Line), Conditional: conditional, Lazy: true})
	}
	for _, argument := range call.Args {
		e.needCalled(argument, conditional)
	}
}

// needHelper lists a helper once, or twice if it is first called conditionally and then for certain.
func (e *extractor) needHelper(name string, line int, conditional bool) {
	if wasConditional, listed := e.helpers[name]; listed && (conditional || !wasConditional) {
		return
	}
	e.helpers[name] = conditional
	if utilities := e.bindings[codegen.UtilitiesModule]; utilities.isImport() {
		e.need(Import{Ref: Ref{Module: utilities.source.String(), Name: name}, Line: line, Conditional: conditional})
	}
}

func (e *extractor) needImported(statement syntax.Stmt, conditional bool) {
	for imported := range bind.ImportsOf(statement) {
		// Python 3.15's "lazy import" does not even look for the module until its name is used.
		need := Import{Ref: Ref{Module: e.absolute(imported)}, Line: int(imported.Pos.Line), Conditional: conditional || imported.Lazy}
		if need.Star = imported.Name == bind.Star; !need.Star {
			need.Ref.Name = imported.Name
		}
		e.need(need)
	}
}

func (e *extractor) need(need Import) {
	if e.api.Owns(need.Ref.Module) {
		need.Ref = *e.source(need.Ref)
		e.needs = append(e.needs, need)
	}
}
