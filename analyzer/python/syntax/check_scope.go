package syntax

// checkScopes refuses what CPython's compiler refuses because of where it stands,
// such as a break outside a loop. Of a module's body it walks only the sensitive
// statements, those that hold such a construct, since SDKs have few.
func checkScopes(body, sensitive []Stmt) {
	if len(sensitive) == 0 {
		return
	}
	c := newChecker()
	inspectAll(sensitive, c.visit)
	if c.scope.declares { // a global statement at the top bears on all that precedes it
		c = newChecker()
		inspectAll(body, c.visit)
	}
	for _, use := range c.nonlocals {
		if !use.scope.enclosingBinds(use.name) {
			fail(use.at, "no binding for nonlocal %s", quoted(use.name))
		}
	}
}

type checker struct {
	scope     *scope
	nonlocals []nonlocalUse
	visit     func(Node) bool
}

type nonlocalUse struct {
	scope *scope
	name  string
	at    Pos
}

func newChecker() *checker {
	c := &checker{scope: &scope{kind: moduleScope}}
	c.visit = c.statement
	return c
}

// within walks the inside of a new scope.
func (c *checker) within(inner *scope, walk func()) {
	inner.parent, inner.inIterable = c.scope, c.scope.inIterable
	c.scope = inner
	walk()
	c.scope = inner.parent
}

// block walks statements whose surroundings differ from those of the statement that holds them.
func (c *checker) block(body []Stmt, around surroundings) {
	outer := c.scope.around
	c.scope.around = around
	inspectAll(body, c.visit)
	c.scope.around = outer
}

func (c *checker) statement(node Node) bool {
	switch n := node.(type) {
	case *FunctionDef:
		c.function(n)
	case *ClassDef:
		c.class(n)
	case *TypeAlias:
		Inspect(n.Name, c.visit)
		c.generic(n.TypeParams, func() { c.annotation(n.Value) })
	case *AnnAssign:
		c.annotatedAssignment(n)
	case *For:
		c.requireAsync(n, n.Async)
		inspectAll([]Expr{n.Target, n.Iter}, c.visit)
		c.loop(n.Body, n.Else)
	case *While:
		Inspect(n.Test, c.visit)
		c.loop(n.Body, n.Else)
	case *Try:
		c.try(n)
	case *Global:
		c.declare(n.Start, n.Names, declaredGlobal)
	case *Nonlocal:
		c.declare(n.Start, n.Names, declaredNonlocal)
	default:
		c.checkPlacement(node)
		return c.expression(node)
	}
	return false
}

func (c *checker) checkPlacement(node Node) {
	switch n := node.(type) {
	case *Break, *Continue:
		if !c.scope.around.loop {
			fail(n.Pos(), "'break' and 'continue' must be in a loop, and cannot leave an except* block")
		}
	case *Return:
		if c.scope.around.exceptStar {
			fail(n.Start, "'return' cannot leave an except* block")
		}
		if n.Value != nil && c.scope.returnsValue == nil {
			c.scope.returnsValue = n
		}
	case *With:
		c.requireAsync(n, n.Async)
	case *Import:
		c.checkLazy(n, n.Lazy)
	case *ImportFrom:
		c.checkLazy(n, n.Lazy)
		if n.Names[0].Name == "*" && (n.Lazy || c.scope.kind != moduleScope) {
			fail(n.Start, "'import *' is allowed only at module level, and cannot be lazy")
		}
	}
}

func (c *checker) checkLazy(node Node, lazy bool) {
	if lazy && (c.scope.kind != moduleScope || c.scope.around.try) {
		fail(node.Pos(), "a lazy import cannot be in a function, a class or a try statement")
	}
}

func (c *checker) requireAsync(node Node, async bool) {
	if async && !c.scope.async {
		fail(node.Pos(), "'async for' and 'async with' must be in an async function")
	}
}

func (c *checker) loop(body, otherwise []Stmt) {
	around := c.scope.around
	around.loop = true
	c.block(body, around)
	inspectAll(otherwise, c.visit)
}

func (c *checker) try(n *Try) {
	around := c.scope.around
	around.try = true
	inHandler := around
	if n.Star {
		inHandler.loop, inHandler.exceptStar = false, true
	}
	c.block(n.Body, around)
	for _, handler := range n.Handlers {
		Inspect(handler.Type, c.visit)
		c.scope.note(handler.Name, assigned)
		c.block(handler.Body, inHandler)
	}
	c.block(n.Else, around)
	c.block(n.Finally, around)
}

func (c *checker) function(n *FunctionDef) {
	c.scope.note(n.Name, assigned)
	inspectAll(n.Decorators, c.visit)
	inner := c.functionScope(n.Params)
	inner.async = n.Async
	c.generic(n.TypeParams, func() {
		for _, param := range n.Params {
			c.annotation(param.Annotation)
		}
		c.annotation(n.Returns)
		c.within(inner, func() { inspectAll(n.Body, c.visit) })
	})
	if inner.async && inner.yields && inner.returnsValue != nil {
		fail(inner.returnsValue.Start, "an async generator cannot return a value")
	}
}

// functionScope walks the parameters' defaults, and returns a scope that binds the parameters.
func (c *checker) functionScope(params []*Param) *scope {
	inner := &scope{kind: functionScope}
	for _, param := range params {
		Inspect(param.Default, c.visit)
		inner.note(param.Name, parameter)
	}
	return inner
}

func (c *checker) class(n *ClassDef) {
	c.scope.note(n.Name, assigned)
	inspectAll(n.Decorators, c.visit)
	c.generic(n.TypeParams, func() {
		inspectAll(n.Bases, c.visit)
		inspectAll(n.Keywords, c.visit)
		c.within(&scope{kind: classScope}, func() { inspectAll(n.Body, c.visit) })
	})
}

// generic walks a definition, in the scope of its type parameters if it has any.
func (c *checker) generic(params []*TypeParam, walk func()) {
	if params == nil {
		walk()
		return
	}
	c.within(&scope{kind: annotationScope}, func() {
		for _, param := range params {
			c.scope.note(param.Name, typeParameter)
			InspectChildren(param, c.visit)
		}
		walk()
	})
}

func (c *checker) annotation(expr Expr) {
	if expr != nil {
		c.within(&scope{kind: annotationScope}, func() { Inspect(expr, c.visit) })
	}
}

func (c *checker) annotatedAssignment(n *AnnAssign) {
	name, isName := n.Target.(*Name)
	if n.Simple {
		if c.scope.kind != moduleScope && c.scope.names[name.ID]&declared != 0 {
			fail(n.Start, "the annotated name %s cannot be global or nonlocal", quoted(name.ID))
		}
		c.scope.note(name.ID, assigned)
	} else if !isName || n.Value != nil {
		Inspect(n.Target, c.visit)
	}
	c.annotation(n.Annotation)
	Inspect(n.Value, c.visit)
}

func (c *checker) declare(at Pos, names []string, as nameUse) {
	c.scope.declares = true
	for _, name := range names {
		switch earlier := c.scope.names[name]; {
		case earlier&(read|assigned|parameter) != 0:
			fail(at, "%s is used before it is declared global or nonlocal", quoted(name))
		case earlier&declared&^as != 0:
			fail(at, "%s is both global and nonlocal", quoted(name))
		}
		c.scope.note(name, as)
		if as == declaredNonlocal {
			c.nonlocals = append(c.nonlocals, nonlocalUse{c.scope, name, at})
		}
	}
}
