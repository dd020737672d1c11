package syntax

func (p *Parser) primary() Expr {
	start := p.start
	return p.trailers(start, p.atom())
}

func (p *Parser) atom() Expr {
	switch p.tok {
	case tokName:
		return p.name()
	case tokString, tokFString:
		return p.strings()
	case tokNumber:
		return p.number()
	case kwNone:
		return p.constant(None)
	case kwTrue:
		return p.constant(True)
	case kwFalse:
		return p.constant(False)
	case tokEllipsis:
		return p.constant(Ellipsis)
	case tokLParen:
		return p.parenthesized()
	case tokLBracket:
		return p.list()
	case tokLBrace:
		return p.dictOrSet()
	}
	p.expected("an expression")
	return nil
}

func (p *Parser) name() *Name {
	node := p.nodes.names.new()
	node.Span = Span{p.start, p.here()}
	node.ID = p.identifier()
	return node
}

func (p *Parser) number() *Num {
	if p.tok != tokNumber {
		p.expected("a number")
	}
	node := p.nodes.nums.new()
	node.Span, node.Text, node.Kind = Span{p.start, p.here()}, p.text(), p.numKind
	p.next()
	return node
}

func (p *Parser) constant(kind ConstantKind) Expr {
	node := p.nodes.constants.new()
	node.Span, node.Kind = Span{p.start, p.here()}, kind
	p.next()
	return node
}

// trailers parses the attributes, calls and subscripts after an atom.
func (p *Parser) trailers(start Pos, expr Expr) Expr {
	for {
		switch p.tok {
		case tokDot:
			expr = p.attribute(start, expr)
		case tokLParen:
			call := p.nodes.calls.new()
			call.Func = expr
			call.Args, call.Keywords = p.arguments(true)
			call.Span = p.span(start)
			expr = call
		case tokLBracket:
			expr = p.subscript(start, expr)
		default:
			return expr
		}
		p.link()
	}
}

func (p *Parser) attribute(start Pos, value Expr) Expr {
	node := p.nodes.attributes.new()
	p.next()
	node.Value, node.AttrPos = value, p.start
	node.Attr = p.identifier()
	node.Span = p.span(start)
	return node
}

func (p *Parser) subscript(start Pos, value Expr) Expr {
	node := p.nodes.subscripts.new()
	p.next()
	indexStart, starred := p.start, p.tok == tokStar
	index := p.slice()
	if starred || p.tok == tokComma {
		list := &p.nodes.exprList
		mark := list.mark()
		list.push(index)
		for p.accept(tokComma) && p.tok != tokRBracket {
			list.push(p.slice())
		}
		index = p.newTuple(indexStart, list.take(mark))
	}
	p.expect(tokRBracket)
	node.Span, node.Value, node.Index = p.span(start), value, index
	return node
}

func (p *Parser) slice() Expr {
	if p.tok == tokStar {
		return p.starred(precTest)
	}
	start := p.start
	var lower Expr
	if p.tok != tokColon {
		lower = p.expression()
		if p.tok == tokWalrus {
			return p.walrus(start, lower)
		}
		if p.tok != tokColon {
			return lower
		}
	}
	p.next()
	node := &Slice{Lower: lower, Upper: p.optionalExpression()}
	if p.accept(tokColon) {
		node.Step = p.optionalExpression()
	}
	node.Span = p.span(start)
	return node
}

func (p *Parser) optionalExpression() Expr {
	if !startsExpression[p.tok] {
		return nil
	}
	return p.expression()
}

// arguments parses the parentheses of a call or of a class statement.
func (p *Parser) arguments(isCall bool) ([]Expr, []*Keyword) {
	args, keywords := &p.nodes.exprList, &p.nodes.keywordList
	argsMark, keywordsMark := args.mark(), keywords.mark()
	opening, unpackedMapping := p.start, false
	p.next()
	for p.tok != tokRParen {
		starred, afterKeyword := p.tok == tokStar, keywords.mark() > keywordsMark
		arg, keyword := p.argument()
		switch {
		case keyword != nil:
			unpackedMapping = unpackedMapping || keyword.Name == ""
			keywords.push(keyword)
		case unpackedMapping || (afterKeyword && !starred):
			fail(arg.Pos(), "a positional argument follows a keyword argument")
		case p.atComprehension() && isCall && !afterKeyword && args.mark() == argsMark:
			return []Expr{p.generator(opening, arg)}, nil
		default:
			args.push(arg)
		}
		if !p.accept(tokComma) {
			break
		}
	}
	p.expect(tokRParen)
	named := keywords.take(keywordsMark)
	if len(named) > 1 {
		refuseRepeats(named, "keyword argument", func(k *Keyword) string { return k.Name })
	}
	return args.take(argsMark), named
}

// argument parses one argument, which is either positional or a keyword.
func (p *Parser) argument() (Expr, *Keyword) {
	start := p.start
	switch p.tok {
	case tokStar:
		return p.starred(precTest), nil
	case tokStarStar:
		return nil, p.keyword("", start)
	}
	arg := p.namedExpression()
	if p.tok != tokAssign {
		return arg, nil
	}
	name := bareName(start, arg)
	if name == nil {
		fail(start, `an argument's keyword must be a name; perhaps you meant "=="`)
	}
	id := assignable(start, name.ID)
	p.nodes.names.undo() // it was a keyword, not a Name
	return nil, p.keyword(id, start)
}

// keyword parses the = or ** of an argument, and its value.
func (p *Parser) keyword(name string, start Pos) *Keyword {
	node := p.nodes.keywords.new()
	p.next()
	node.Name, node.Value = name, p.expression()
	node.Span = p.span(start)
	return node
}
