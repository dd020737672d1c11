package syntax

// expression parses what Python's grammar calls an expression: no tuple
// without parentheses, no starred item and no :=.
func (p *Parser) expression() Expr { return p.nested(precTest) }

// nested parses an operand that is a child of its own in the tree, not a link of the current chain.
func (p *Parser) nested(loosest precedence) Expr {
	siblings := p.height
	p.height = 0
	expr := p.operand(loosest)
	p.height = max(siblings, p.height)
	return expr
}

// operand parses an expression whose operators bind at least as tightly as loosest.
func (p *Parser) operand(loosest precedence) Expr {
	start := p.start
	var expr Expr
	if p.tok == tokName {
		expr = p.trailers(start, p.name())
	} else {
		expr = p.prefixed(loosest)
	}
	for infix[p.tok].prec >= loosest {
		expr = p.infixed(start, expr)
	}
	return expr
}

// prefixed parses the start of an operand that does not begin with a name.
func (p *Parser) prefixed(loosest precedence) Expr {
	start := p.start
	switch {
	case p.tok == kwNot && loosest <= precNot:
		return p.unary(Not, precNot)
	case p.tok == tokMinus:
		return p.unary(USub, precUnary)
	case p.tok == tokPlus:
		return p.unary(UAdd, precUnary)
	case p.tok == tokTilde:
		return p.unary(Invert, precUnary)
	case p.tok == kwLambda && loosest == precTest:
		return p.lambda()
	case p.tok == kwAwait:
		p.next()
		p.scopeSensitive = true
		value := p.primary()
		return &Await{p.span(start), value}
	}
	return p.primary()
}

func (p *Parser) unary(op Operator, prec precedence) Expr {
	node, start := p.nodes.unaryOps.new(), p.start
	p.descend()
	p.next()
	node.Op, node.Operand = op, p.nested(prec)
	node.Span = p.span(start)
	p.ascend()
	return node
}

// infixed parses the operator after left, and what stands to its right.
func (p *Parser) infixed(start Pos, left Expr) (expr Expr) {
	p.descend()
	switch operator := infix[p.tok]; operator.prec {
	case precTest:
		expr = p.conditional(start, left)
	case precOr, precAnd:
		expr = p.boolOp(start, left)
	case precCompare:
		expr = p.comparison(start, left)
	default:
		p.next()
		// ** groups to the right and takes a signed exponent.
		right := p.nested(min(operator.prec+1, precUnary))
		expr = &BinOp{p.span(start), left, operator.op, right}
	}
	p.ascend()
	return expr
}

func (p *Parser) conditional(start Pos, body Expr) Expr {
	p.next()
	test := p.nested(precOr)
	p.expect(kwElse)
	otherwise := p.expression()
	return &IfExp{p.span(start), test, body, otherwise}
}

func (p *Parser) boolOp(start Pos, first Expr) Expr {
	node, kind := p.nodes.boolOps.new(), p.tok
	values := &p.nodes.exprList
	mark := values.mark()
	values.push(first)
	for p.accept(kind) {
		values.push(p.nested(infix[kind].prec + 1))
	}
	node.Span, node.Op, node.Values = p.span(start), infix[kind].op, values.take(mark)
	return node
}

func (p *Parser) comparison(start Pos, left Expr) Expr {
	node := p.nodes.compares.new()
	ops, operands := &p.nodes.operatorList, &p.nodes.exprList
	opsMark, operandsMark := ops.mark(), operands.mark()
	for infix[p.tok].prec == precCompare {
		op := infix[p.tok].op
		p.next()
		if op == NotIn {
			p.expect(kwIn)
		} else if op == Is && p.accept(kwNot) {
			op = IsNot
		}
		ops.push(op)
		operands.push(p.nested(precBitOr))
	}
	node.Span, node.Left = p.span(start), left
	node.Ops, node.Comparators = ops.take(opsMark), operands.take(operandsMark)
	return node
}

func (p *Parser) lambda() Expr {
	start := p.start
	p.descend()
	p.next()
	params := p.parameters(tokColon)
	body := p.expression()
	p.ascend()
	return &Lambda{p.span(start), params, body}
}

// namedExpression parses an expression or name := expression.
func (p *Parser) namedExpression() Expr {
	start := p.start
	expr := p.expression()
	if p.tok != tokWalrus {
		return expr
	}
	return p.walrus(start, expr)
}

func (p *Parser) walrus(start Pos, left Expr) Expr {
	target := bareName(start, left)
	if target == nil {
		fail(start, "only a name can be assigned with :=")
	}
	setContext(target, Store)
	p.next()
	p.scopeSensitive = true
	value := p.expression()
	return &NamedExpr{p.span(start), target, value}
}

// bareName returns expr, which was parsed from start, if it is a name without parentheses.
func bareName(start Pos, expr Expr) *Name {
	if name, ok := expr.(*Name); ok && name.Start == start {
		return name
	}
	return nil
}

func (p *Parser) starred(loosest precedence) Expr {
	start := p.start
	p.next()
	value := p.nested(loosest)
	return &Starred{Span: p.span(start), Value: value}
}

func (p *Parser) starExpression() Expr {
	if p.tok == tokStar {
		return p.starred(precBitOr)
	}
	return p.expression()
}

func (p *Parser) starNamedExpression() Expr {
	if p.tok == tokStar {
		return p.starred(precBitOr)
	}
	return p.namedExpression()
}

// expressions parses an expression, or a tuple without parentheses.
func (p *Parser) expressions() Expr {
	start := p.start
	if p.tok == tokStar {
		return p.bareTuple(start, p.starred(precBitOr), (*Parser).starExpression)
	}
	first := p.expression()
	if p.tok != tokComma {
		return first
	}
	return p.bareTuple(start, first, (*Parser).starExpression)
}

// bareTuple returns first, or the tuple that it begins if a comma follows.
func (p *Parser) bareTuple(start Pos, first Expr, item func(*Parser) Expr) Expr {
	if p.tok != tokComma {
		refuseStarred(first)
		return first
	}
	elts := p.items(first, item)
	return p.newTuple(start, elts)
}

// items parses the rest of a list with commas, which may end in one.
func (p *Parser) items(first Expr, item func(*Parser) Expr) []Expr {
	list := &p.nodes.exprList
	mark := list.mark()
	list.push(first)
	for p.accept(tokComma) && startsExpression[p.tok] {
		list.push(item(p))
	}
	return list.take(mark)
}

func (p *Parser) newTuple(start Pos, elts []Expr) *Tuple {
	tuple := p.nodes.tuples.new()
	tuple.Span, tuple.Elts = p.span(start), elts
	return tuple
}

func refuseStarred(expr Expr) {
	if star, ok := expr.(*Starred); ok {
		fail(star.Start, "a starred expression must be in a list, a tuple or a call")
	}
}

// assignedValue parses what may stand on the right of an assignment.
func (p *Parser) assignedValue() Expr {
	if p.tok == kwYield {
		return p.yield()
	}
	return p.expressions()
}

func (p *Parser) yield() Expr {
	node, start := new(Yield), p.start
	p.next()
	p.scopeSensitive = true
	if node.From = p.accept(kwFrom); node.From {
		node.Value = p.expression()
	} else if startsExpression[p.tok] {
		node.Value = p.expressions()
	}
	node.Span = p.span(start)
	return node
}
