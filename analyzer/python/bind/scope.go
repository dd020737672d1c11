package bind

import "github.com/wheelwatch/wheelwatch/analyzer/python/syntax"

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
	var body []syntax.Stmt
	var params []*syntax.Param
	switch n := definition.(type) {
	case *syntax.Module:
		body = n.Body
	case *syntax.ClassDef:
		body = n.Body
	case *syntax.FunctionDef:
		body, params = n.Body, n.Params
	case *syntax.Lambda:
		body, params = []syntax.Stmt{&syntax.ExprStmt{Value: n.Body}}, n.Params
	}
	for _, param := range params {
		scope[param.Name] = Local
	}
	for statement := range Statements(body) {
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
