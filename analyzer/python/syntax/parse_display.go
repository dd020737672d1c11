package syntax

// parenthesized parses a tuple, a generator, or an expression in parentheses.
func (p *Parser) parenthesized() Expr {
	start := p.start
	p.next()
	var first Expr
	switch p.tok {
	case tokRParen:
		p.next()
		return p.newTuple(start, nil)
	case kwYield:
		first = p.yield()
		p.expect(tokRParen)
		return first
	case tokStar:
		first = p.unpacked(tokStar)
	default:
		first = p.namedExpression()
	}
	switch {
	case p.atComprehension():
		return p.generator(start, first)
	case p.tok == tokComma:
		elts := p.items(first, (*Parser).starNamedExpression)
		p.expect(tokRParen)
		return p.newTuple(start, elts)
	}
	refuseStarred(first)
	p.expect(tokRParen)
	return first
}

// unpacked parses the *x that opens parentheses or the **x that opens braces,
// and returns the Starred or the x. In a comprehension x is any expression;
// elsewhere it has no operator looser than |.
func (p *Parser) unpacked(star token) Expr {
	start := p.start
	p.next()
	valueStart := p.start
	value := p.expression()
	if !p.atComprehension() && value.Pos() == valueStart && isLooserThanBitOr(value) {
		fail(start, "this expression needs parentheses to be unpacked")
	}
	if star == tokStarStar {
		return value
	}
	return &Starred{Span: p.span(start), Value: value}
}

func isLooserThanBitOr(expr Expr) bool {
	switch expr := expr.(type) {
	case *Compare, *BoolOp, *IfExp, *Lambda:
		return true
	case *UnaryOp:
		return expr.Op == Not
	}
	return false
}

func (p *Parser) generator(start Pos, elt Expr) Expr {
	generators := p.comprehensions(tokRParen)
	return &GeneratorExp{p.span(start), elt, generators}
}

func (p *Parser) list() Expr {
	start := p.start
	p.next()
	var elts []Expr
	if p.tok != tokRBracket {
		first := p.starNamedExpression()
		if p.atComprehension() {
			generators := p.comprehensions(tokRBracket)
			return &ListComp{p.span(start), first, generators}
		}
		elts = p.items(first, (*Parser).starNamedExpression)
	}
	p.expect(tokRBracket)
	return &List{Span: p.span(start), Elts: elts}
}

func (p *Parser) dictOrSet() Expr {
	start := p.start
	p.next()
	switch p.tok {
	case tokRBrace:
		p.next()
		return &Dict{Span: p.span(start)}
	case tokStarStar:
		return p.dict(start, nil, p.unpacked(tokStarStar))
	case tokStar:
		return p.set(start, p.starred(precBitOr))
	}
	firstStart := p.start
	first := p.expression()
	switch p.tok {
	case tokColon:
		p.next()
		return p.dict(start, first, p.expression())
	case tokWalrus:
		first = p.walrus(firstStart, first)
	}
	return p.set(start, first)
}

func (p *Parser) set(start Pos, first Expr) Expr {
	if p.atComprehension() {
		generators := p.comprehensions(tokRBrace)
		return &SetComp{p.span(start), first, generators}
	}
	elts := p.items(first, (*Parser).starNamedExpression)
	p.expect(tokRBrace)
	return &Set{p.span(start), elts}
}

// dict parses the rest of a dict or a dict comprehension, given its first entry.
func (p *Parser) dict(start Pos, key, value Expr) Expr {
	if p.atComprehension() {
		generators := p.comprehensions(tokRBrace)
		return &DictComp{p.span(start), key, value, generators}
	}
	node := &Dict{Keys: []Expr{key}, Values: []Expr{value}}
	for p.accept(tokComma) && p.tok != tokRBrace {
		if p.accept(tokStarStar) {
			key, value = nil, p.nested(precBitOr)
		} else {
			key = p.expression()
			p.expect(tokColon)
			value = p.expression()
		}
		node.Keys, node.Values = append(node.Keys, key), append(node.Values, value)
	}
	p.expect(tokRBrace)
	node.Span = p.span(start)
	return node
}

func (p *Parser) atComprehension() bool { return p.tok == kwFor || p.tok == kwAsync }

// comprehensions parses the clauses of a comprehension and its closing bracket.
func (p *Parser) comprehensions(closing token) (clauses []*Comprehension) {
	for p.atComprehension() {
		start := p.start
		clause := &Comprehension{Async: p.accept(kwAsync)}
		p.scopeSensitive = p.scopeSensitive || clause.Async
		p.expect(kwFor)
		clause.Target = p.loopTarget()
		clause.Iter = p.nested(precOr)
		for p.accept(kwIf) {
			clause.Ifs = append(clause.Ifs, p.nested(precOr))
		}
		clause.Span = p.span(start)
		clauses = append(clauses, clause)
		p.link() // the clauses are nested loops, and whoever follows their scopes may recurse
	}
	p.expect(closing)
	return clauses
}
