package signs

import (
	"math"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python"
)

// file is a module with its names bound.
type file struct {
	module *python.Module
	top    *scope
	// scopes holds the scope that each def, lambda and class opens.
	scopes map[python.Node]*scope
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
	resolved map[python.Node][]string
	traces   map[python.Node]*trace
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
	target python.Expr
	by     bound
}

func bind(module *python.Module) *file {
	f := &file{
		module: module, top: &scope{}, scopes: map[python.Node]*scope{}, callers: map[string][]bound{},
		resolved: map[python.Node][]string{}, traces: map[python.Node]*trace{},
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
func (f *file) variablesOf(e python.Node, s *scope) []*variable {
	switch e := e.(type) {
	case *python.Name:
		variables, _ := s.lookup(e.ID, e.Pos())
		return variables
	case *python.Attribute:
		if v := f.attributes.variables[e.Attr]; v != nil {
			return []*variable{v}
		}
	}
	return nil
}

// body binds a scope's own statements, which unlike nested ones surely run.
func (b *binder) body(statements []python.Stmt) {
	for _, statement := range statements {
		python.Inspect(statement, b.visit)
		for _, name := range namesBoundBy(statement) {
			v := b.scope.declare(name)
			v.certainFrom = min(v.certainFrom, statement.Extent().End.Offset)
		}
	}
}

func namesBoundBy(statement python.Stmt) (names []string) {
	switch n := statement.(type) {
	case *python.FunctionDef:
		return []string{n.Name}
	case *python.ClassDef:
		return []string{n.Name}
	case *python.ImportFrom:
		for _, alias := range n.Names {
			names = append(names, alias.Binds())
		}
	}
	targets, _ := assignment(statement)
	for _, target := range targets {
		if name, ok := target.(*python.Name); ok {
			names = append(names, name.ID)
		}
	}
	return names
}

// assignment takes apart any node that gives its targets a value.
func assignment(node python.Node) (targets []python.Expr, value python.Expr) {
	switch n := node.(type) {
	case *python.Assign:
		return n.Targets, n.Value
	case *python.AnnAssign:
		if n.Value != nil {
			return []python.Expr{n.Target}, n.Value
		}
	case *python.NamedExpr:
		return []python.Expr{n.Target}, n.Value
	case *python.WithItem:
		if n.Target != nil {
			return []python.Expr{n.Target}, n.Context
		}
	}
	return nil, nil
}

func (b *binder) visit(node python.Node) bool {
	targets, value := assignment(node)
	for _, target := range targets {
		b.assign(target, value, true)
	}
	switch n := node.(type) {
	case *python.FunctionDef:
		b.function(n)
		return false
	case *python.Lambda:
		b.enter(n, &scope{parent: b.scope, name: b.scope.name, place: b.scope.place}, n.Params, func() { python.Inspect(n.Body, b.visit) })
		return false
	case *python.ClassDef:
		b.class(n)
		return false
	case *python.Import:
		for _, alias := range n.Names {
			dotted := alias.Name
			if alias.AsName == "" {
				dotted = alias.Binds()
			}
			b.imported(alias, dotted)
		}
	case *python.ImportFrom:
		b.importFrom(n)
	case *python.Global:
		b.declareOuter(n.Names)
	case *python.Nonlocal:
		b.declareOuter(n.Names)
	case *python.AugAssign:
		b.assign(n.Target, n.Value, false)
	case *python.For:
		b.assign(n.Target, n.Iter, false)
	case *python.Comprehension:
		b.comprehension(n)
	case *python.Name:
		if n.Ctx == python.Del {
			b.deleted = append(b.deleted, b.scope.declare(n.ID))
		}
	case *python.ExprStmt:
		b.methodStatement(n)
	case *python.Call:
		if name := calledName(n); name != "" {
			b.callers[name] = append(b.callers[name], bound{n, b.scope})
		}
	}
	return true
}

// calledName returns the f of f() or x.f().
func calledName(call *python.Call) string {
	switch callee := call.Func.(type) {
	case *python.Name:
		return callee.ID
	case *python.Attribute:
		return callee.Attr
	}
	return ""
}

func (b *binder) function(n *python.FunctionDef) {
	inner := b.scope.child(n.Name)
	inner.function, inner.place = n, inner
	for _, v := range b.targetsNamed(n.Name) {
		v.inputs = append(v.inputs, bound{n, inner})
	}
	b.enter(n, inner, n.Params, func() { b.body(n.Body) })
}

func (b *binder) class(n *python.ClassDef) {
	inner := b.scope.child(n.Name)
	inner.isClass = true
	b.scope.declare(n.Name)
	b.enter(n, inner, nil, func() { b.body(n.Body) })
}

// headerOf returns the parts of a def, lambda or class that run in the enclosing
// scope, besides annotations.
func headerOf(node python.Node) (header []python.Expr) {
	var params []*python.Param
	switch n := node.(type) {
	case *python.FunctionDef:
		header, params = append(header, n.Decorators...), n.Params
	case *python.Lambda:
		params = n.Params
	case *python.ClassDef:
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

func (b *binder) enter(node python.Node, inner *scope, params []*python.Param, bindBody func()) {
	for _, child := range headerOf(node) {
		python.Inspect(child, b.visit)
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
func (b *binder) callingConvention(function *python.FunctionDef) (name string, first int) {
	switch {
	case function == nil:
		return "", 0
	case !b.scope.isClass, slices.ContainsFunc(function.Decorators, func(e python.Expr) bool { return b.module.Text(e) == "staticmethod" }):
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
func (b *binder) assign(target, value python.Expr, whole bool) {
	var variables []*variable
	switch t := target.(type) {
	case *python.Name:
		variables = b.targetsNamed(t.ID)
	case *python.Attribute:
		variables = []*variable{b.attributes.declare(t.Attr)}
	case *python.Subscript:
		b.mutations = append(b.mutations, mutation{t.Value, bound{t.Index, b.scope}}, mutation{t.Value, bound{value, b.scope}})
	case *python.Starred:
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
func (b *binder) comprehension(n *python.Comprehension) {
	python.Inspect(n.Target, func(node python.Node) bool {
		if name, ok := node.(*python.Name); ok {
			v := b.scope.variables[name.ID]
			if v == nil {
				v = b.top.declare(name.ID)
			}
			v.inputs = append(v.inputs, bound{n.Iter, b.scope})
		}
		return true
	})
}

func elements(e python.Node) []python.Expr {
	switch e := e.(type) {
	case *python.Tuple:
		return e.Elts
	case *python.List:
		return e.Elts
	}
	return nil
}

// methodStatement notes a call such as command.append(x).
func (b *binder) methodStatement(n *python.ExprStmt) {
	call, ok := n.Value.(*python.Call)
	if !ok {
		return
	}
	if method, ok := call.Func.(*python.Attribute); ok && oneOf(method.Attr, "append extend insert update add setdefault write writelines") {
		b.mutations = append(b.mutations, mutation{method.Value, bound{call, b.scope}})
	}
}

func importedFrom(n *python.ImportFrom) string {
	return strings.Repeat(".", min(n.Level, 1)) + shortened(n.Module)
}

func (b *binder) importFrom(n *python.ImportFrom) {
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

func (b *binder) imported(alias *python.Alias, dotted string) {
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
