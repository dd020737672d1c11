package syntax

// expression checks an expression or notes a binding, and reports whether the node's children are still to be walked.
func (c *checker) expression(node Node) bool {
	switch n := node.(type) {
	case *Name:
		c.name(n)
	case *Alias:
		c.scope.note(n.Binds(), imported)
	case *MatchAs:
		c.scope.note(n.Name, assigned)
	case *MatchStar:
		c.scope.note(n.Name, assigned)
	case *MatchMapping:
		c.scope.note(n.Rest, assigned)
	case *Yield:
		c.yield(n)
	case *Await:
		c.await(n)
	case *NamedExpr:
		c.walrus(n)
		return false
	case *Lambda:
		c.within(c.functionScope(n.Params), func() { Inspect(n.Body, c.visit) })
		return false
	case *ListComp:
		return c.comprehension(comprehensionScope, n.Generators, n.Elt)
	case *SetComp:
		return c.comprehension(comprehensionScope, n.Generators, n.Elt)
	case *DictComp:
		return c.comprehension(comprehensionScope, n.Generators, n.Key, n.Value)
	case *GeneratorExp:
		return c.comprehension(generatorScope, n.Generators, n.Elt)
	}
	return true
}

func (c *checker) name(n *Name) {
	switch {
	case c.scope.inTarget && c.scope.names[n.ID]&assigned != 0:
		fail(n.Start, "a comprehension cannot loop over %s, which := assigns", quoted(n.ID))
	case n.Ctx == Load:
		c.scope.note(n.ID, read)
	case c.scope.inTarget:
		c.scope.note(n.ID, iterated)
	default:
		c.scope.note(n.ID, assigned)
	}
}

func (c *checker) yield(n *Yield) {
	switch {
	case c.scope.kind != functionScope:
		fail(n.Start, "'yield' must be in a function, outside comprehensions and annotations")
	case n.From && c.scope.async:
		fail(n.Start, "'yield from' cannot be in an async function")
	}
	c.scope.yields = true
}

// await checks an await or an async for clause. Either makes a generator
// expression asynchronous, but in any other comprehension needs an async function.
func (c *checker) await(n Node) {
	s := c.scope
	for s.kind == comprehensionScope {
		s = s.parent
	}
	if s.kind != generatorScope && !s.async {
		fail(n.Pos(), "'await' and async comprehensions must be in an async function")
	}
}

func (c *checker) walrus(n *NamedExpr) {
	if c.scope.inIterable {
		fail(n.Start, ":= cannot be used in what a comprehension loops over")
	}
	name, s := n.Target.ID, c.scope
	for ; s.kind == comprehensionScope || s.kind == generatorScope; s = s.parent {
		if s.names[name]&iterated != 0 {
			fail(n.Start, ":= cannot assign to %s, which a comprehension loops over", quoted(name))
		}
	}
	if s.kind == annotationScope || (s.kind == classScope && s != c.scope) {
		fail(n.Start, ":= cannot be used in an annotation, or in a comprehension in a class body")
	}
	Inspect(n.Value, c.visit)
	c.scope.note(name, assigned)
	s.note(name, assigned)
}

// comprehension walks all of a comprehension, and so returns false.
func (c *checker) comprehension(kind scopeKind, clauses []*Comprehension, results ...Expr) bool {
	c.iterable(clauses[0].Iter) // the only part that runs in the scope outside
	c.within(&scope{kind: kind}, func() {
		for i, clause := range clauses {
			if clause.Async {
				c.await(clause)
			}
			c.scope.inTarget = true
			Inspect(clause.Target, c.visit)
			c.scope.inTarget = false
			if i > 0 {
				c.iterable(clause.Iter)
			}
			inspectAll(clause.Ifs, c.visit)
		}
		inspectAll(results, c.visit)
	})
	return false
}

func (c *checker) iterable(expr Expr) {
	outer := c.scope.inIterable
	c.scope.inIterable = true
	Inspect(expr, c.visit)
	c.scope.inIterable = outer
}
