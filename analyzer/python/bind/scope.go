package bind

import (
	"iter"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// Home says which scope a name belongs to, as seen from one scope.
type Home uint8

// The homes of a name.
const (
	// Free is a name that the scope neither binds nor declares. It is looked for further out.
	Free Home = iota
	Local
	Global
	Nonlocal
)

// Scope holds the home of each name that a scope binds or declares.
type Scope map[string]Home

// ScopeOf returns the names of a Module, a ClassDef, a FunctionDef or a Lambda.
// As in Python, a name is local if any statement binds it, even one that never runs.
func ScopeOf(definition syntax.Node) Scope {
	scope := Scope{}
	for _, param := range Params(definition) {
		scope[param.Name] = Local
	}
	for statement := range Statements(Body(definition)) {
		names, home := Declaration(statement)
		for _, name := range names {
			scope[name] = home
		}
		for binding := range Statement(statement) {
			if scope[binding.Name] == Free {
				scope[binding.Name] = Local
			}
		}
	}
	return scope
}

// Body returns the statements of the scope that a node opens, or nil if it opens
// none. A lambda's expression is given as a statement.
func Body(definition syntax.Node) []syntax.Stmt {
	switch n := definition.(type) {
	case *syntax.Module:
		return n.Body
	case *syntax.ClassDef:
		return n.Body
	case *syntax.FunctionDef:
		return n.Body
	case *syntax.Lambda:
		return []syntax.Stmt{&syntax.ExprStmt{Span: n.Body.Extent(), Value: n.Body}}
	default:
		return nil
	}
}

// Params returns the parameters of a def or a lambda. Any other node has none.
func Params(definition syntax.Node) []*syntax.Param {
	switch n := definition.(type) {
	case *syntax.FunctionDef:
		return n.Params
	case *syntax.Lambda:
		return n.Params
	default:
		return nil
	}
}

// Declaration returns the names of a global or nonlocal statement and the home
// that it gives them. Any other node has none.
func Declaration(node syntax.Node) ([]string, Home) {
	switch n := node.(type) {
	case *syntax.Global:
		return n.Names, Global
	case *syntax.Nonlocal:
		return n.Names, Nonlocal
	default:
		return nil, Free
	}
}

// Globals yields the bindings by which a module's functions and classes, at any
// depth, give a value to a name of the module: "global x; x = 1".
func Globals(module *syntax.Module) iter.Seq[Binding] {
	return func(yield func(Binding) bool) {
		if module.HasGlobal {
			eachGlobal(module.Body, Scope{}, yield)
		}
	}
}

func eachGlobal(body []syntax.Stmt, scope Scope, yield func(Binding) bool) bool {
	for statement := range Statements(body) {
		for binding := range Statement(statement) {
			leavesValue := binding.Kind != Deleted && binding.Kind != Caught
			if scope[binding.Name] == Global && leavesValue && !yield(binding) {
				return false
			}
		}
		if inner := Body(statement); inner != nil && !eachGlobal(inner, ScopeOf(statement), yield) {
			return false
		}
	}
	return true
}
