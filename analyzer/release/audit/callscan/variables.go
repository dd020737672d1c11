package callscan

import (
	"math"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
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
	callers map[string][]scopedNode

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

// collector fills a file's scopes.
type collector struct {
	*file
	scope *scope
	// mutations wait until every name has its scope.
	mutations []mutation
	deleted   []*variable
}

// mutation is something that changes the object which a name refers to.
type mutation struct {
	target syntax.Expr
	by     scopedNode
}

func collectVariables(module *syntax.Module) *file {
	f := &file{
		module: module, top: &scope{}, scopes: map[syntax.Node]*scope{}, callers: map[string][]scopedNode{},
		resolved: map[syntax.Node][]string{}, traces: map[syntax.Node]*trace{},
	}
	c := collector{file: f, scope: f.top}
	c.body(module.Body)
	for _, m := range c.mutations {
		for _, v := range f.variablesOf(m.target, m.by.scope) {
			if len(v.imports) == 0 {
				v.inputs = append(v.inputs, m.by)
			}
		}
	}
	for _, v := range c.deleted {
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
func (c *collector) body(statements []syntax.Stmt) {
	for _, statement := range statements {
		syntax.Inspect(statement, c.visit)
		for _, name := range namesSurelyBoundBy(statement) {
			v := c.scope.declare(name)
			v.certainFrom = min(v.certainFrom, statement.Extent().End.Offset)
		}
	}
}

// namesSurelyBoundBy lists the names that a statement leaves bound to something
// of the file's choosing. A loop may never run, so its target is not among them.
func namesSurelyBoundBy(statement syntax.Stmt) (names []string) {
	if _, isFrom := statement.(*syntax.ImportFrom); isFrom {
		for imported := range bind.ImportsOf(statement) {
			names = append(names, imported.Binds())
		}
	}
	for binding := range bind.Node(statement) {
		if binding.Kind == bind.Defined || binding.Kind == bind.Assigned {
			names = append(names, binding.Name)
		}
	}
	return names
}

// assignment takes apart a node that hands a value on as it is: an assignment, a
// walrus, or a with item, since most context managers return themselves.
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

func (c *collector) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.FunctionDef:
		c.function(n)
		return false
	case *syntax.Lambda:
		c.enter(n, &scope{parent: c.scope, name: c.scope.name, place: c.scope.place})
		return false
	case *syntax.ClassDef:
		c.class(n)
		return false
	case *syntax.Import, *syntax.ImportFrom:
		for imported := range bind.ImportsOf(n) {
			c.imported(imported)
		}
	case *syntax.Global, *syntax.Nonlocal:
		names, _ := bind.Declaration(n)
		c.declareOuter(names)
	case *syntax.Comprehension:
		c.comprehension(n)
	case *syntax.Match:
		c.captures(n)
	case *syntax.ExprStmt:
		c.methodStatement(n)
	case *syntax.Call:
		if name := syntax.CalledName(n); name != "" {
			c.callers[name] = append(c.callers[name], scopedNode{n, c.scope})
		}
	default:
		for store := range bind.Stores(n) {
			// "with socket() as s" gives s the socket itself.
			item, isWithItem := n.(*syntax.WithItem)
			c.store(store, store.Kind == bind.Assigned || (isWithItem && item.Target == store.Target))
		}
	}
	return true
}

func (c *collector) function(n *syntax.FunctionDef) {
	inner := c.scope.child(n.Name)
	inner.function, inner.place = n, inner
	for _, v := range c.targetsNamed(n.Name) {
		v.inputs = append(v.inputs, scopedNode{n, inner})
	}
	c.enter(n, inner)
}

func (c *collector) class(n *syntax.ClassDef) {
	inner := c.scope.child(n.Name)
	inner.isClass = true
	c.scope.declare(n.Name)
	c.enter(n, inner)
}

// enter collects the variables of a def, a lambda or a class, whose scope is inner.
func (c *collector) enter(definition syntax.Node, inner *scope) {
	for _, child := range bind.Header(definition) {
		syntax.Inspect(child, c.visit)
	}
	c.scopes[definition] = inner
	calledAs, first := c.callingConvention(inner.function)
	for i, param := range bind.Params(definition) {
		v := inner.declare(param.Name)
		v.parameter = &parameter{Param: param, calledAs: calledAs, position: i - first}
		if param.Default != nil {
			v.values = append(v.values, scopedNode{param.Default, c.scope})
		}
	}
	c.scope = inner
	if lambda, ok := definition.(*syntax.Lambda); ok {
		syntax.Inspect(lambda.Body, c.visit)
	} else {
		c.body(bind.Body(definition))
	}
	c.scope = inner.parent
}

// callingConvention returns the name that a function of the current scope is
// called by, and the index of the parameter that takes a call's first argument.
func (c *collector) callingConvention(function *syntax.FunctionDef) (name string, first int) {
	switch {
	case function == nil:
		return "", 0
	case !c.scope.isClass, slices.ContainsFunc(function.Decorators, func(e syntax.Expr) bool { return c.module.Text(e) == "staticmethod" }):
		return function.Name, 0
	case function.Name == "__init__":
		return bind.LastPart(c.scope.name), 1
	}
	return function.Name, 1
}

// targetsNamed declares a name. In a class body it is also an attribute.
func (c *collector) targetsNamed(name string) []*variable {
	if c.scope.isClass {
		return []*variable{c.scope.declare(name), c.attributes.declare(name)}
	}
	return []*variable{c.scope.declare(name)}
}

// store binds a target to a value or, unless whole, to something made from it.
func (c *collector) store(store bind.Store, whole bool) {
	if store.Value == nil {
		if name, ok := store.Target.(*syntax.Name); ok && store.Kind == bind.Deleted {
			c.deleted = append(c.deleted, c.scope.declare(name.ID))
		}
		return
	}
	value := scopedNode{store.Value, c.scope}
	var variables []*variable
	switch target := store.Target.(type) {
	case *syntax.Name:
		variables = c.targetsNamed(target.ID)
	case *syntax.Attribute:
		variables = []*variable{c.attributes.declare(target.Attr)}
	case *syntax.Subscript:
		c.mutations = append(c.mutations, mutation{target.Value, scopedNode{target.Index, c.scope}}, mutation{target.Value, value})
	}
	for _, v := range variables {
		if whole {
			v.values = append(v.values, value)
		} else {
			v.inputs = append(v.inputs, value)
		}
	}
}

// captures binds the names in a match's patterns to parts of its subject.
func (c *collector) captures(match *syntax.Match) {
	for _, matchCase := range match.Cases {
		for captured := range bind.Expression(matchCase.Pattern) {
			for _, v := range c.targetsNamed(captured.Name) {
				v.inputs = append(v.inputs, scopedNode{match.Subject, c.scope})
			}
		}
	}
}

// comprehension binds a loop's variables in the module's scope, where a name that
// is not surely bound hides nothing. In a function, they would hide a builtin
// outside the brackets too.
func (c *collector) comprehension(n *syntax.Comprehension) {
	for binding := range bind.Node(n) {
		v := c.scope.variables[binding.Name]
		if v == nil {
			v = c.top.declare(binding.Name)
		}
		v.inputs = append(v.inputs, scopedNode{n.Iter, c.scope})
	}
}

// methodStatement notes a call such as command.append(x).
func (c *collector) methodStatement(n *syntax.ExprStmt) {
	call, ok := n.Value.(*syntax.Call)
	if !ok {
		return
	}
	if method, ok := call.Func.(*syntax.Attribute); ok && oneOf(method.Attr, "append extend insert update add setdefault write writelines") {
		c.mutations = append(c.mutations, mutation{method.Value, scopedNode{call, c.scope}})
	}
}

// moduleOf spells the module that an import reads. All relative imports get one
// dot, since it only matters that they are of the release's own files.
func moduleOf(imported bind.Import) string {
	return strings.Repeat(".", min(imported.Level, 1)) + shortened(imported.Module)
}

func (c *collector) imported(imported bind.Import) {
	module := moduleOf(imported)
	if imported.Name == bind.Star {
		hasRoom := !slices.Contains(c.stars, module) && len(c.stars) < maxMeanings
		if imported.Level == 0 && isScreened(module) && hasRoom {
			c.stars = append(c.stars, module)
		} else if mayBeHandWritten(module) {
			c.borrowsAll = true
		}
		return
	}
	meaning := imported.BoundModule()
	if imported.Name != "" {
		meaning = member(module, imported.Name)
	}
	for _, v := range c.targetsNamed(imported.Binds()) {
		v.imports = append(v.imports, shortened(meaning))
	}
}

func (c *collector) declareOuter(names []string) {
	if c.scope.outer == nil {
		c.scope.outer = map[string]bool{}
	}
	for _, name := range names {
		c.scope.outer[name] = true
	}
}
