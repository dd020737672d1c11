package syntax

// definition parses a function or a class, with its decorators.
func (p *Parser) definition() Stmt {
	list := &p.nodes.exprList
	mark := list.mark()
	for p.accept(tokAt) {
		list.push(p.namedExpression())
		p.endLine()
		if p.indent != p.block {
			fail(p.start, "a decorator must be indented like its definition")
		}
	}
	if p.tok == kwClass {
		return p.class(list.take(mark))
	}
	return p.function(list.take(mark))
}

func (p *Parser) function(decorators []Expr) Stmt {
	node, start := p.nodes.functions.new(), p.start
	node.Decorators, node.Async = decorators, p.accept(kwAsync)
	p.expect(kwDef)
	node.NamePos = p.start
	node.Name = p.boundName()
	node.TypeParams = p.typeParameters()
	p.expect(tokLParen)
	node.Params = p.parameters(tokRParen)
	if p.accept(tokArrow) {
		node.Returns = p.annotation()
	}
	node.Body = p.scopeBody(true)
	node.Span = p.span(start)
	return node
}

func (p *Parser) class(decorators []Expr) Stmt {
	node, start := p.nodes.classes.new(), p.start
	p.next()
	node.Decorators, node.NamePos = decorators, p.start
	node.Name = p.boundName()
	node.TypeParams = p.typeParameters()
	if p.tok == tokLParen {
		node.Bases, node.Keywords = p.arguments(false)
	}
	node.Body = p.scopeBody(false)
	node.Span = p.span(start)
	return node
}

func (p *Parser) scopeBody(isFunction bool) []Stmt {
	outer := p.inFunction
	p.inFunction = isFunction
	body := p.suite()
	p.inFunction = outer
	return body
}

// parameters parses those of a def, with the closing parenthesis, or of a lambda, with the colon.
func (p *Parser) parameters(closing token) []*Param {
	list := &p.nodes.paramList
	mark := list.mark()
	annotated, kind := closing == tokRParen, PositionalOrKeyword
	for p.tok != closing {
		switch p.tok {
		case tokSlash:
			p.endPositionalOnly(list.stack[mark:], kind)
		case tokStar:
			p.beginKeywordOnly(kind, annotated)
			kind = KeywordOnly
		case tokStarStar:
			p.next()
			list.push(p.parameter(VarKeyword, annotated))
			kind = VarKeyword
		default:
			list.push(p.parameter(kind, annotated))
		}
		if !p.accept(tokComma) || kind == VarKeyword {
			break
		}
	}
	p.expect(closing)
	params := list.take(mark)
	if len(params) > 1 {
		checkDefaults(params)
		refuseRepeats(params, "parameter", func(param *Param) string { return param.Name })
	}
	return params
}

func (p *Parser) endPositionalOnly(earlier []*Param, kind ParamKind) {
	if len(earlier) == 0 || earlier[0].Kind == PositionalOnly || kind != PositionalOrKeyword {
		fail(p.start, "'/' must come once, after a parameter and before any '*'")
	}
	for _, param := range earlier {
		param.Kind = PositionalOnly
	}
	p.next()
}

// beginKeywordOnly parses * or *args.
func (p *Parser) beginKeywordOnly(kind ParamKind, annotated bool) {
	if kind == KeywordOnly {
		fail(p.start, "'*' may come only once among parameters")
	}
	p.next()
	if p.tok != tokComma {
		p.nodes.paramList.push(p.parameter(VarPositional, annotated))
	} else if p.peek() != tokName {
		fail(p.start, "a named parameter must follow a bare '*'")
	}
}

func (p *Parser) parameter(kind ParamKind, annotated bool) *Param {
	param, start := p.nodes.params.new(), p.start
	param.Kind, param.Name = kind, p.boundName()
	if annotated && p.accept(tokColon) {
		if kind == VarPositional {
			param.Annotation = p.starExpression()
		} else {
			param.Annotation = p.annotation()
		}
	}
	param.Span = p.span(start)
	if kind != VarPositional && kind != VarKeyword && p.accept(tokAssign) {
		param.Default = p.expression()
	}
	return param
}

func checkDefaults(params []*Param) {
	for i, param := range params[1:] {
		if param.Kind <= PositionalOrKeyword && param.Default == nil && params[i].Default != nil {
			fail(param.Start, "a parameter without a default follows one with a default")
		}
	}
}

// typeParameters parses the brackets after the name of a function, class or alias, if it has them.
func (p *Parser) typeParameters() (params []*TypeParam) {
	if !p.accept(tokLBracket) {
		return nil
	}
	for {
		param := p.typeParameter()
		if n := len(params); n > 0 && params[n-1].Default != nil && param.Default == nil {
			fail(param.Start, "a type parameter without a default follows one with a default")
		}
		params = append(params, param)
		if !p.accept(tokComma) || p.tok == tokRBracket {
			break
		}
	}
	p.expect(tokRBracket)
	refuseRepeats(params, "type parameter", func(param *TypeParam) string { return param.Name })
	return params
}

func (p *Parser) typeParameter() *TypeParam {
	param, start := new(TypeParam), p.start
	if p.accept(tokStar) {
		param.Kind = TypeVarTuple
	} else if p.accept(tokStarStar) {
		param.Kind = ParamSpec
	}
	param.Name = p.boundName()
	if param.Kind == TypeVar && p.accept(tokColon) {
		param.Bound = p.expression()
	}
	if p.accept(tokAssign) {
		if param.Kind == TypeVarTuple {
			param.Default = p.starExpression()
		} else {
			param.Default = p.expression()
		}
	}
	param.Span = p.span(start)
	return param
}
