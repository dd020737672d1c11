package callscan

import (
	"math"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// file is a module with its names bound.
type file struct {
	module *syntax.Module
	top    *scope
	// scopes holds the scope that each def, lambda and class opens.
	scopes map[syntax.Node]*scope
	// stars are the modules imported with *.
	stars []string
	// borrowsAll says that an unbound name may come from a hand-written file, by a star.
	borrowsAll bool
	// attributes holds what is assigned to x.name, by name alone, and the
	// variables of class bodies.
	attributes scope
	// callers holds the calls of f() and x.f(), by the name f alone.
	callers map[string][]bound

	// These keep answers, so that the work grows no faster than the file.
	resolved map[syntax.Node][]string
	traces   map[syntax.Node]*trace
	source   *trace
	// depth counts the variables being followed.
	depth         int
	argumentsSeen int
}

// maxDepth bounds how long a chain of variables is followed.
const maxDepth = 200

// binder fills a file's scopes.
type binder struct {
	*file
	scope *scope
	// mutations wait until every name has its scope.
	mutations []mutation
	deleted   []*variable
}

// mutation is something that changes the object which a name refers to.
type mutation struct {
	target syntax.Expr
	by     bound
}

func bind(module *syntax.Module) *file {
	f := &file{
		module: module, top: &scope{}, scopes: map[syntax.Node]*scope{}, callers: map[string][]bound{},
		resolved: map[syntax.Node][]string{}, traces: map[syntax.Node]*trace{},
	}
	b := binder{file: f, scope: f.top}
	b.body(module.Body)
	for _, m := range b.mutations {
		for _, v := range f.variablesOf(m.target, m.by.scope) {
			if len(v.imports) == 0 {
				v.inputs = append(v.inputs, m.by)
			}
		}
	}
	for _, v := range b.deleted {
		v.certainFrom = math.MaxInt32
	}
	return f
}

// variablesOf returns the variables that a name or an attribute may mean.
func (f *file) variablesOf(e syntax.Node, s *scope) []*variable {
	switch e := e.(type) {
	case *syntax.Name:
		variables, _ := s.lookup(e.ID, e.Pos())
		return variables
	case *syntax.Attribute:
		if v := f.attributes.variables[e.Attr]; v != nil {
			return []*variable{v}
		}
	}
	return nil
}

// body binds a scope's own statements, which unlike nested ones surely run.
func (b *binder) body(statements []syntax.Stmt) {
	for _, statement := range statements {
		syntax.Inspect(statement, b.visit)
		for _, name := range namesBoundBy(statement) {
			v := b.scope.declare(name)
			v.certainFrom = min(v.certainFrom, statement.Extent().End.Offset)
		}
	}
}

func namesBoundBy(statement syntax.Stmt) (names []string) {
	switch n := statement.(type) {
	case *syntax.FunctionDef:
		return []string{n.Name}
	case *syntax.ClassDef:
		return []string{n.Name}
	case *syntax.ImportFrom:
		for _, alias := range n.Names {
			names = append(names, alias.Binds())
		}
	}
	targets, _ := assignment(statement)
	for _, target := range targets {
		if name, ok := target.(*syntax.Name); ok {
			names = append(names, name.ID)
		}
	}
	return names
}

// assignment takes apart any node that gives its targets a value.
func assignment(node syntax.Node) (targets []syntax.Expr, value syntax.Expr) {
	switch n := node.(type) {
	case *syntax.Assign:
		return n.Targets, n.Value
	case *syntax.AnnAssign:
		if n.Value != nil {
			return []syntax.Expr{n.Target}, n.Value
		}
	case *syntax.NamedExpr:
		return []syntax.Expr{n.Target}, n.Value
	case *syntax.WithItem:
		if n.Target != nil {
			return []syntax.Expr{n.Target}, n.Context
		}
	}
	return nil, nil
}

func (b *binder) visit(node syntax.Node) bool {
	targets, value := assignment(node)
	for _, target := range targets {
		b.assign(target, value, true)
	}
	switch n := node.(type) {
	case *syntax.FunctionDef:
		b.function(n)
		return false
	case *syntax.Lambda:
		b.enter(n, &scope{parent: b.scope, name: b.scope.name, place: b.scope.place}, n.Params, func() { syntax.Inspect(n.Body, b.visit) })
		return false
	case *syntax.ClassDef:
		b.class(n)
		return false
	case *syntax.Import:
		for _, alias := range n.Names {
			dotted := alias.Name
			if alias.AsName == "" {
				dotted = alias.Binds()
			}
			b.imported(alias, dotted)
		}
	case *syntax.ImportFrom:
		b.importFrom(n)
	case *syntax.Global:
		b.declareOuter(n.Names)
	case *syntax.Nonlocal:
		b.declareOuter(n.Names)
	case *syntax.AugAssign:
		b.assign(n.Target, n.Value, false)
	case *syntax.For:
		b.assign(n.Target, n.Iter, false)
	case *syntax.Comprehension:
		b.comprehension(n)
	case *syntax.Name:
		if n.Ctx == syntax.Del {
			b.deleted = append(b.deleted, b.scope.declare(n.ID))
		}
	case *syntax.ExprStmt:
		b.methodStatement(n)
	case *syntax.Call:
		if name := calledName(n); name != "" {
			b.callers[name] = append(b.callers[name], bound{n, b.scope})
		}
	}
	return true
}

// calledName returns the f of f() or x.f().
func calledName(call *syntax.Call) string {
	switch callee := call.Func.(type) {
	case *syntax.Name:
		return callee.ID
	case *syntax.Attribute:
		return callee.Attr
	}
	return ""
}

func (b *binder) function(n *syntax.FunctionDef) {
	inner := b.scope.child(n.Name)
	inner.function, inner.place = n, inner
	for _, v := range b.targetsNamed(n.Name) {
		v.inputs = append(v.inputs, bound{n, inner})
	}
	b.enter(n, inner, n.Params, func() { b.body(n.Body) })
}

func (b *binder) class(n *syntax.ClassDef) {
	inner := b.scope.child(n.Name)
	inner.isClass = true
	b.scope.declare(n.Name)
	b.enter(n, inner, nil, func() { b.body(n.Body) })
}

// headerOf returns the parts of a def, lambda or class that run in the enclosing
// scope, besides annotations.
func headerOf(node syntax.Node) (header []syntax.Expr) {
	var params []*syntax.Param
	switch n := node.(type) {
	case *syntax.FunctionDef:
		header, params = append(header, n.Decorators...), n.Params
	case *syntax.Lambda:
		params = n.Params
	case *syntax.ClassDef:
		header = append(append(header, n.Decorators...), n.Bases...)
		for _, keyword := range n.Keywords {
			header = append(header, keyword.Value)
		}
	}
	for _, param := range params {
		if param.Default != nil {
			header = append(header, param.Default)
		}
	}
	return header
}

func (b *binder) enter(node syntax.Node, inner *scope, params []*syntax.Param, bindBody func()) {
	for _, child := range headerOf(node) {
		syntax.Inspect(child, b.visit)
	}
	b.scopes[node] = inner
	calledAs, first := b.callingConvention(inner.function)
	for i, param := range params {
		v := inner.declare(param.Name)
		v.parameter = &parameter{Param: param, calledAs: calledAs, position: i - first}
		if param.Default != nil {
			v.values = append(v.values, bound{param.Default, b.scope})
		}
	}
	b.scope = inner
	bindBody()
	b.scope = inner.parent
}

// callingConvention returns the name that a function of the current scope is
// called by, and the index of the parameter that takes a call's first argument.
func (b *binder) callingConvention(function *syntax.FunctionDef) (name string, first int) {
	switch {
	case function == nil:
		return "", 0
	case !b.scope.isClass, slices.ContainsFunc(function.Decorators, func(e syntax.Expr) bool { return b.module.Text(e) == "staticmethod" }):
		return function.Name, 0
	case function.Name == "__init__":
		return lastPart(b.scope.name), 1
	}
	return function.Name, 1
}

// targetsNamed declares a name. In a class body it is also an attribute.
func (b *binder) targetsNamed(name string) []*variable {
	if b.scope.isClass {
		return []*variable{b.scope.declare(name), b.attributes.declare(name)}
	}
	return []*variable{b.scope.declare(name)}
}

// assign binds a target to a value, or, unless whole, to something made from it.
func (b *binder) assign(target, value syntax.Expr, whole bool) {
	var variables []*variable
	switch t := target.(type) {
	case *syntax.Name:
		variables = b.targetsNamed(t.ID)
	case *syntax.Attribute:
		variables = []*variable{b.attributes.declare(t.Attr)}
	case *syntax.Subscript:
		b.mutations = append(b.mutations, mutation{t.Value, bound{t.Index, b.scope}}, mutation{t.Value, bound{value, b.scope}})
	case *syntax.Starred:
		b.assign(t.Value, value, false)
	default:
		for _, element := range elements(target) {
			b.assign(element, value, false)
		}
	}
	for _, v := range variables {
		if whole {
			v.values = append(v.values, bound{value, b.scope})
		} else {
			v.inputs = append(v.inputs, bound{value, b.scope})
		}
	}
}

// comprehension binds a loop's variables in the module's scope, where a name that
// is not surely bound hides nothing. In a function, they would hide a builtin
// outside the brackets too.
func (b *binder) comprehension(n *syntax.Comprehension) {
	syntax.Inspect(n.Target, func(node syntax.Node) bool {
		if name, ok := node.(*syntax.Name); ok {
			v := b.scope.variables[name.ID]
			if v == nil {
				v = b.top.declare(name.ID)
			}
			v.inputs = append(v.inputs, bound{n.Iter, b.scope})
		}
		return true
	})
}

func elements(e syntax.Node) []syntax.Expr {
	switch e := e.(type) {
	case *syntax.Tuple:
		return e.Elts
	case *syntax.List:
		return e.Elts
	}
	return nil
}

// methodStatement notes a call such as command.append(x).
func (b *binder) methodStatement(n *syntax.ExprStmt) {
	call, ok := n.Value.(*syntax.Call)
	if !ok {
		return
	}
	if method, ok := call.Func.(*syntax.Attribute); ok && oneOf(method.Attr, "append extend insert update add setdefault write writelines") {
		b.mutations = append(b.mutations, mutation{method.Value, bound{call, b.scope}})
	}
}

func importedFrom(n *syntax.ImportFrom) string {
	return strings.Repeat(".", min(n.Level, 1)) + shortened(n.Module)
}

func (b *binder) importFrom(n *syntax.ImportFrom) {
	module := importedFrom(n)
	for _, alias := range n.Names {
		switch {
		case alias.Name != "*":
			b.imported(alias, member(module, alias.Name))
		case n.Level == 0 && isScreened(module) && !slices.Contains(b.stars, module) && len(b.stars) < maxMeanings:
			b.stars = append(b.stars, module)
		case mayBeHandWritten(module):
			b.borrowsAll = true
		}
	}
}

func (b *binder) imported(alias *syntax.Alias, dotted string) {
	for _, v := range b.targetsNamed(alias.Binds()) {
		v.imports = append(v.imports, shortened(dotted))
	}
}

func (b *binder) declareOuter(names []string) {
	if b.scope.outer == nil {
		b.scope.outer = map[string]bool{}
	}
	for _, name := range names {
		b.scope.outer[name] = true
	}
}
