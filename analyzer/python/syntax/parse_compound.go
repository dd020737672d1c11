package syntax

// compoundStatement returns nil if the current token does not begin one.
func (p *Parser) compoundStatement() Stmt {
	start := p.start
	switch p.tok {
	case tokAt, kwDef, kwClass:
		return p.definition()
	case kwIf:
		return p.ifStatement()
	case kwWhile:
		return p.while()
	case kwFor:
		return p.forStatement(start, false)
	case kwWith:
		return p.with(start, false)
	case kwTry:
		return p.try()
	case kwAsync:
		return p.asyncStatement()
	case tokName:
		if p.text() == "match" {
			return p.match()
		}
	}
	return nil
}

func (p *Parser) asyncStatement() Stmt {
	if p.peek() == kwDef {
		return p.definition()
	}
	start := p.start
	p.scopeSensitive = true
	p.next()
	if p.tok == kwFor {
		return p.forStatement(start, true)
	}
	return p.with(start, true)
}

// atClause reports whether the current line goes on with the statement before it.
func (p *Parser) atClause(keyword token) bool { return p.tok == keyword && p.indent == p.block }

// optionalClause parses an else or finally clause, if it comes next.
func (p *Parser) optionalClause(keyword token) []Stmt {
	if !p.atClause(keyword) {
		return nil
	}
	p.next()
	return p.suite()
}

func (p *Parser) ifStatement() Stmt {
	node, start := p.nodes.ifs.new(), p.start
	p.next()
	node.Test = p.namedExpression()
	node.Body = p.suite()
	if p.atClause(kwElif) {
		p.descend()
		node.Else = []Stmt{p.ifStatement()}
		p.depth-- // a statement is no link of any chain
	} else {
		node.Else = p.optionalClause(kwElse)
	}
	node.Span = p.span(start)
	return node
}

func (p *Parser) while() Stmt {
	start := p.start
	p.next()
	node := &While{Test: p.namedExpression(), Body: p.suite(), Else: p.optionalClause(kwElse)}
	node.Span = p.span(start)
	return node
}

func (p *Parser) forStatement(start Pos, async bool) Stmt {
	p.next()
	node := &For{Async: async, Target: p.loopTarget(), Iter: p.expressions(), Body: p.suite(), Else: p.optionalClause(kwElse)}
	node.Span = p.span(start)
	return node
}

func (p *Parser) with(start Pos, async bool) Stmt {
	node := &With{Async: async}
	p.expect(kwWith)
	// Parentheses may enclose the items, or only begin the first one.
	enclosed := p.tok == tokLParen && p.attempt(func() bool {
		p.next()
		node.Items = p.withItems()
		return p.accept(tokRParen) && p.tok == tokColon
	})
	if !enclosed {
		node.Items = p.withItems()
	}
	node.Body = p.suite()
	node.Span = p.span(start)
	return node
}

func (p *Parser) withItems() (items []*WithItem) {
	for {
		start := p.start
		item := &WithItem{Context: p.expression()}
		if p.accept(kwAs) {
			item.Target = p.target()
			setContext(item.Target, Store)
		}
		item.Span = p.span(start)
		items = append(items, item)
		if !p.accept(tokComma) || p.tok == tokRParen {
			return items
		}
	}
}

func (p *Parser) try() Stmt {
	start := p.start
	p.next()
	node := &Try{Body: p.suite()}
	for p.atClause(kwExcept) {
		p.addHandler(node)
	}
	if node.Handlers != nil {
		node.Else = p.optionalClause(kwElse)
	}
	node.Finally = p.optionalClause(kwFinally)
	if node.Handlers == nil && node.Finally == nil {
		fail(p.start, "expected an 'except' or 'finally' block")
	}
	node.Span = p.span(start)
	return node
}

func (p *Parser) addHandler(try *Try) {
	handler, start := new(ExceptHandler), p.start
	p.next()
	star := p.accept(tokStar)
	if n := len(try.Handlers); n > 0 {
		if star != try.Star {
			fail(start, "cannot have both 'except' and 'except*' on the same 'try'")
		}
		if last := try.Handlers[n-1]; last.Type == nil {
			fail(last.Start, "a bare 'except' must be the last")
		}
	}
	if star || p.tok != tokColon {
		typeStart := p.start
		handler.Type = p.expression()
		if p.accept(kwAs) {
			handler.Name = p.boundName()
		} else {
			handler.Type = p.bareTuple(typeStart, handler.Type, (*Parser).expression)
		}
	}
	handler.Body = p.suite()
	handler.Span = p.span(start)
	try.Star, try.Handlers = star, append(try.Handlers, handler)
	p.scopeSensitive = p.scopeSensitive || star
}
