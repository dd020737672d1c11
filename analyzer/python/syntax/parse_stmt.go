package syntax

func (p *Parser) moduleBody() []Stmt {
	var sensitive []Stmt
	list := &p.nodes.stmtList
	for p.nextLine(); p.indent == p.block; {
		mark := list.mark()
		p.scopeSensitive = false
		p.statement()
		if p.scopeSensitive {
			sensitive = append(sensitive, list.stack[mark:]...)
		}
	}
	p.endBlock()
	body := list.take(0)
	checkFutureImports(body, p.futureImports)
	checkScopes(body, sensitive)
	return body
}

// suite parses a colon and the statements that it introduces.
func (p *Parser) suite() []Stmt {
	list := &p.nodes.stmtList
	mark := list.mark()
	p.expect(tokColon)
	if p.tok != tokNewline {
		p.simpleStatements()
		return list.take(mark)
	}
	outer := p.beginBlock()
	for p.indent == p.block {
		p.statement()
	}
	p.endBlock()
	p.block = outer
	return list.take(mark)
}

// beginBlock moves from a newline into an indented block, and returns the indentation around it.
func (p *Parser) beginBlock() (outer indentation) {
	p.nextLine()
	p.blocks++
	switch {
	case p.indent.wide <= p.block.wide:
		fail(p.start, "expected an indented block")
	case p.indent.narrow <= p.block.narrow:
		fail(p.start, "inconsistent use of tabs and spaces in indentation")
	case p.blocks > maxIndents:
		fail(p.start, "too many levels of indentation")
	}
	outer, p.block = p.block, p.indent
	return outer
}

// endBlock checks that the current line, which is not in the block, is outside it.
func (p *Parser) endBlock() {
	p.blocks--
	switch {
	case p.indent.wide > p.block.wide:
		fail(p.start, "unexpected indentation")
	case p.indent.wide == p.block.wide:
		fail(p.start, "inconsistent use of tabs and spaces in indentation")
	}
}

func (p *Parser) endLine() {
	if p.tok != tokNewline {
		p.expected("the end of the line")
	}
	p.nextLine()
}

// statement parses a compound statement or a line of simple ones, onto the open list of statements.
func (p *Parser) statement() {
	p.height = 0
	if stmt := p.compoundStatement(); stmt != nil {
		p.addStatement(stmt)
	} else {
		p.simpleStatements()
	}
}

func (p *Parser) addStatement(stmt Stmt) {
	if p.statements++; p.statements > maxStatements {
		failWith(ErrLimit, p.start, "more than %d statements", maxStatements)
	}
	p.nodes.stmtList.push(stmt)
}

func (p *Parser) simpleStatements() {
	for {
		p.addStatement(p.simpleStatement())
		if !p.accept(tokSemicolon) || p.tok == tokNewline {
			break
		}
	}
	p.endLine()
}

func (p *Parser) simpleStatement() Stmt {
	start := p.start
	switch p.tok {
	case tokName:
		if stmt := p.softKeywordStatement(); stmt != nil {
			return stmt
		}
	case kwReturn:
		return p.returnStatement()
	case kwRaise:
		return p.raise()
	case kwImport, kwFrom:
		return p.importStatement(start, false)
	case kwPass:
		p.next()
		return &Pass{p.span(start)}
	case kwBreak:
		p.scopeSensitive = true
		p.next()
		return &Break{p.span(start)}
	case kwContinue:
		p.scopeSensitive = true
		p.next()
		return &Continue{p.span(start)}
	case kwGlobal:
		names := p.declaredNames()
		p.hasGlobal = true
		return &Global{p.span(start), names}
	case kwNonlocal:
		names := p.declaredNames()
		return &Nonlocal{p.span(start), names}
	case kwDel:
		p.next()
		targets := p.items(p.target(), (*Parser).target)
		setContexts(targets, Del)
		return &Delete{p.span(start), targets}
	case kwAssert:
		return p.assert()
	}
	return p.expressionStatement()
}

// softKeywordStatement parses a type alias or a lazy import, if the current name begins one.
func (p *Parser) softKeywordStatement() Stmt {
	start := p.start
	switch p.text() {
	case "type":
		if p.peek() == tokName {
			return p.typeAlias()
		}
	case "lazy":
		if next := p.peek(); next == kwImport || next == kwFrom {
			p.next()
			return p.importStatement(start, true)
		}
	}
	return nil
}

// expressionStatement parses an expression and the assignment, if any, that it begins.
func (p *Parser) expressionStatement() Stmt {
	start := p.start
	first := p.assignedValue()
	switch p.tok {
	case tokAssign:
		return p.assignment(start, first)
	case tokColon:
		return p.annotatedAssignment(start, first)
	case tokAugAssign:
		op := p.op
		setSingleTarget(first)
		p.next()
		value := p.assignedValue()
		return &AugAssign{p.span(start), first, op, value}
	}
	node := p.nodes.exprStmts.new()
	node.Span, node.Value = p.span(start), first
	return node
}

func (p *Parser) assignment(start Pos, last Expr) Stmt {
	node, targets := p.nodes.assigns.new(), &p.nodes.exprList
	mark := targets.mark()
	for p.accept(tokAssign) {
		setContext(last, Store)
		targets.push(last)
		last = p.assignedValue()
	}
	node.Span, node.Targets, node.Value = p.span(start), targets.take(mark), last
	return node
}

func (p *Parser) annotatedAssignment(start Pos, target Expr) Stmt {
	node := p.nodes.annAssigns.new()
	setSingleTarget(target)
	if p.src[start.Offset] == '(' && target.Pos() == start && opensWithTarget(target) {
		fail(start, "an annotated target cannot begin with another in parentheses")
	}
	p.next()
	node.Target, node.Simple = target, bareName(start, target) != nil
	node.Annotation = p.annotation()
	if p.accept(tokAssign) {
		node.Value = p.assignedValue()
	}
	node.Span = p.span(start)
	return node
}

func (p *Parser) returnStatement() Stmt {
	node, start := p.nodes.returns.new(), p.start
	if !p.inFunction {
		fail(start, "'return' outside a function")
	}
	p.next()
	if startsExpression[p.tok] {
		node.Value = p.expressions()
	}
	node.Span = p.span(start)
	return node
}

func (p *Parser) raise() Stmt {
	node, start := p.nodes.raises.new(), p.start
	p.next()
	if node.Exc = p.optionalExpression(); node.Exc != nil && p.accept(kwFrom) {
		node.Cause = p.expression()
	}
	node.Span = p.span(start)
	return node
}

func (p *Parser) assert() Stmt {
	start := p.start
	p.next()
	node := &Assert{Test: p.expression()}
	if p.accept(tokComma) {
		node.Msg = p.expression()
	}
	node.Span = p.span(start)
	return node
}

// declaredNames parses a global or nonlocal statement.
func (p *Parser) declaredNames() []string {
	p.scopeSensitive = true
	p.next()
	names := []string{p.identifier()}
	for p.accept(tokComma) {
		names = append(names, p.identifier())
	}
	return names
}

func (p *Parser) typeAlias() Stmt {
	start := p.start
	p.next()
	node := &TypeAlias{Name: p.name(), TypeParams: p.typeParameters()}
	setContext(node.Name, Store)
	p.expect(tokAssign)
	node.Value = p.expression()
	node.Span = p.span(start)
	return node
}
