package sdk

import (
	"cmp"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// statements reads a block of the module's own scope, and binds its names.
func (e *extractor) statements(body []syntax.Stmt, reach bind.Reach) {
	for _, statement := range body {
		if e.all.Read(statement, reach) {
			continue
		}
		e.statement(statement, reach)
		for block, inner := range bind.Blocks(statement) {
			if inner != bind.Never {
				e.statements(block, max(reach, inner))
			}
		}
	}
}

func (e *extractor) statement(statement syntax.Stmt, reach bind.Reach) {
	for imported := range bind.ImportsOf(statement) {
		e.bindImport(imported, reach)
	}
	e.deprecation = cmp.Or(e.warning(statement), e.deprecation)
	e.module.hasUnseenNames = e.module.hasUnseenNames || handsOutNamespace(statement)
	for store := range bind.Stores(statement) {
		if target, ok := store.Target.(*syntax.Attribute); ok && target.Attr == "__class__" {
			e.adoptModuleClass(store.Value)
		}
	}
	if augmented, ok := statement.(*syntax.AugAssign); ok {
		// "x += 1" needs an x already, whose meaning it keeps.
		statement = &syntax.ExprStmt{Value: augmented.Value}
	}
	for bound := range bind.Statement(statement) {
		switch bound.Kind {
		case bind.Defined:
			e.bindDefinition(bound, reach)
		case bind.Assigned:
			e.bindVariable(bound, bound.Value, reach)
		case bind.Derived, bind.Captured:
			e.bindVariable(bound, nil, reach)
		case bind.Deleted:
			if reach == bind.Certain {
				delete(e.bindings, bound.Name)
			}
		case bind.Imported, bind.Declared, bind.Caught:
			// Imports are bound above. Neither "x: int" nor "except E as x" leaves an x behind.
		}
	}
}

// bindGlobals adds the names that only a function or a class binds, through a global statement.
func (e *extractor) bindGlobals() {
	for bound := range bind.Globals(e.tree) {
		e.bindVariable(bound, nil, bind.Fallback)
	}
}

func (e *extractor) bind(name string, bound binding, reach bind.Reach) {
	earlier, isBound := e.bindings[name]
	if isBound && !earlier.typeCheckingOnly && reach != bind.Certain {
		// Either of the two may be the one that a call reaches.
		if reach == bind.Fallback && earlier.function != nil {
			earlier.function.Opaque = true
		} else if bound.function != nil {
			bound.function.Opaque = true
		}
		// The main branch says more than "except ImportError: Engine = None" does.
		if reach >= bind.Fallback {
			return
		}
	}
	bound.name, bound.typeCheckingOnly = e.intern(name), reach == bind.TypeCheckingOnly
	e.bindings[bound.name] = bound
}

// absolute returns the module that an import reads, or "" if its dots climb past the root.
func (e *extractor) absolute(imported bind.Import) string {
	return imported.Absolute(e.module.Name, isPackageFile(e.module.Path))
}

func (e *extractor) bindImport(imported bind.Import, reach bind.Reach) {
	source := Ref{Module: e.absolute(imported), Name: imported.Name}
	switch {
	case source.Module == "":
		return
	case imported.Name == bind.Star:
		e.module.Stars = append(e.module.Stars, e.intern(source.Module))
		return
	case imported.Name == "":
		source.Module = imported.BoundModule()
	}
	e.bind(imported.Binds(), binding{source: e.source(source), line: imported.Pos.Line}, reach)
}

func (e *extractor) bindDefinition(bound bind.Binding, reach bind.Reach) {
	line := bound.Node.Pos().Line
	switch def := bound.Node.(type) {
	case *syntax.FunctionDef:
		if def.Name == "__getattr__" {
			e.module.hasUnseenNames = true
			return
		}
		e.bind(def.Name, binding{function: e.function(def, "", false), line: line}, reach)
	case *syntax.ClassDef:
		switch {
		case def.Name == codegen.ConfigClass:
			e.configProperties(def)
			e.bind(def.Name, binding{variable: &Field{Name: codegen.ConfigClass, Type: unstated}, line: line}, reach)
		case isStateClass(def):
			// Its fields are the parameters of its resource's get, so only its name is kept.
			e.bind(def.Name, binding{variable: &Field{Name: e.intern(def.Name), Type: unstated}, line: line}, reach)
		default:
			e.bind(def.Name, binding{class: e.class(def, ""), line: line}, reach)
		}
	}
}

// bindVariable binds a name to a value, which is nil unless the name gets the whole of it.
func (e *extractor) bindVariable(bound bind.Binding, value syntax.Expr, reach bind.Reach) {
	name, line := bound.Name, bound.Node.Pos().Line
	_, isBound := e.bindings[name]
	switch {
	case name == "__getattr__":
		e.module.hasUnseenNames = true
	case name == codegen.ConfigVariable:
		e.startConfig(value)
	case lazilyImported(value) != "":
		e.bind(name, binding{source: e.source(Ref{Module: lazilyImported(value)}), line: line, lazy: true}, reach)
	case isBound && syntax.IsName(value, name):
		// Assigning a name to itself keeps its meaning.
	default:
		variable := &Field{Name: e.intern(name), Type: e.annotation(bound.Annotation), Line: line}
		e.addConfigKey(variable, value)
		assigned := binding{variable: variable, line: line}
		if alias := syntax.DottedName(value); alias != "" {
			assigned.source = e.source(Ref{Module: e.module.Name, Name: alias})
		}
		e.bind(name, assigned, reach)
	}
}

// lazilyImported returns the module in "_utilities.lazy_import('pkg.sub')", or "".
func lazilyImported(expr syntax.Expr) string {
	if syntax.CalledName(expr) != codegen.LazyImport {
		return ""
	}
	return firstString(expr)
}
