package syntax

// match parses a match statement. It returns nil if "match" is only a name here.
func (p *Parser) match() Stmt {
	if !startsExpression[p.peek()] {
		return nil
	}
	node, start := new(Match), p.start
	if !p.attempt(func() bool {
		p.next()
		subjectStart := p.start
		node.Subject = p.bareTuple(subjectStart, p.starNamedExpression(), (*Parser).starNamedExpression)
		return p.accept(tokColon) && p.tok == tokNewline
	}) {
		return nil
	}
	outer := p.beginBlock()
	for p.indent == p.block {
		node.Cases = append(node.Cases, p.matchCase())
	}
	p.endBlock()
	p.block = outer
	node.Span = p.span(start)
	checkCases(node.Cases)
	return node
}

func (p *Parser) matchCase() *MatchCase {
	node, start := new(MatchCase), p.start
	if !p.atSoftKeyword("case") {
		p.expected(`"case"`)
	}
	p.next()
	patternStart := p.start
	patterns, isSequence := p.patterns(kwIf, tokColon)
	switch {
	case len(patterns) == 0:
		p.expected("a pattern")
	case isSequence:
		node.Pattern = &MatchSequence{p.span(patternStart), patterns}
	default:
		node.Pattern = patterns[0]
	}
	if p.accept(kwIf) {
		node.Guard = p.namedExpression()
	}
	node.Body = p.suite()
	node.Span = p.span(start)
	return node
}

// patterns parses patterns with commas between them, up to either closing token.
// They are a sequence unless there is just one, without a comma.
func (p *Parser) patterns(closing, orClosing token) (patterns []Pattern, isSequence bool) {
	for p.tok != closing && p.tok != orClosing {
		start := p.start
		if p.accept(tokStar) {
			name := p.captureName()
			patterns = append(patterns, &MatchStar{p.span(start), name})
			if len(patterns) == 1 && closing != tokRBracket && p.tok != tokComma {
				p.expected(`","`)
			}
		} else {
			patterns = append(patterns, p.pattern())
		}
		if !p.accept(tokComma) {
			return patterns, len(patterns) > 1
		}
	}
	return patterns, true
}

// captureName parses the name that a pattern binds, and returns "" for _.
func (p *Parser) captureName() string {
	if p.atSoftKeyword("_") {
		p.next()
		return ""
	}
	return p.boundName()
}

func (p *Parser) requiredCaptureName() string {
	if p.atSoftKeyword("_") {
		fail(p.start, "cannot use '_' as a target")
	}
	return p.boundName()
}

func (p *Parser) pattern() Pattern {
	start := p.start
	pattern := p.closedPattern()
	if p.tok == tokBar {
		alternatives := []Pattern{pattern}
		for p.accept(tokBar) {
			alternatives = append(alternatives, p.closedPattern())
		}
		pattern = &MatchOr{p.span(start), alternatives}
	}
	if p.accept(kwAs) {
		name := p.requiredCaptureName()
		return &MatchAs{p.span(start), pattern, name}
	}
	return pattern
}

func (p *Parser) closedPattern() Pattern {
	start := p.start
	switch p.tok {
	case tokName:
		if next := p.peek(); p.atSoftKeyword("_") || (next != tokDot && next != tokLParen) {
			name := p.captureName()
			return &MatchAs{Span: p.span(start), Name: name}
		}
		value := p.dottedValue()
		if p.tok == tokLParen {
			return p.classPattern(start, value)
		}
		return &MatchValue{p.span(start), value}
	case tokLParen:
		return p.sequencePattern(tokRParen)
	case tokLBracket:
		return p.sequencePattern(tokRBracket)
	case tokLBrace:
		return p.mappingPattern()
	}
	value := p.literalValue()
	return &MatchValue{p.span(start), value}
}

func (p *Parser) dottedValue() Expr {
	start := p.start
	var value Expr = p.name()
	for p.height = 0; p.tok == tokDot; p.link() {
		value = p.attribute(start, value)
	}
	return value
}

func (p *Parser) literalValue() Expr {
	start := p.start
	switch p.tok {
	case kwNone, kwTrue, kwFalse, tokString, tokFString:
		value := p.atom()
		if _, formatted := value.(*JoinedStr); formatted {
			fail(start, "a pattern cannot be an f-string")
		}
		return value
	case tokNumber, tokMinus, tokPlus:
		return p.numberValue()
	}
	p.expected("a pattern")
	return nil
}

// numberValue parses a signed number, or a complex one such as -1+2j.
func (p *Parser) numberValue() Expr {
	start, sign := p.start, p.tok
	if sign != tokNumber {
		p.next()
	}
	first := p.number()
	var value Expr = first
	switch sign {
	case tokMinus:
		value = &UnaryOp{p.span(start), USub, first}
	case tokPlus:
		value = &UnaryOp{p.span(start), UAdd, first}
	}
	if p.tok != tokPlus && p.tok != tokMinus {
		return value
	}
	op := infix[p.tok].op
	p.next()
	second := p.number()
	if first.Kind == Imaginary || second.Kind != Imaginary {
		fail(start, "a complex pattern is a real number and then an imaginary one")
	}
	return &BinOp{p.span(start), value, op, second}
}

func (p *Parser) sequencePattern(closing token) Pattern {
	start := p.start
	p.next()
	patterns, isSequence := p.patterns(closing, closing)
	p.expect(closing)
	if closing == tokRParen && !isSequence {
		return patterns[0]
	}
	return &MatchSequence{p.span(start), patterns}
}

func (p *Parser) mappingPattern() Pattern {
	node, start := new(MatchMapping), p.start
	p.next()
	for p.tok != tokRBrace && node.Rest == "" {
		if p.accept(tokStarStar) {
			node.Rest = p.requiredCaptureName()
		} else {
			node.Keys = append(node.Keys, p.mappingKey())
			p.expect(tokColon)
			node.Patterns = append(node.Patterns, p.pattern())
		}
		if !p.accept(tokComma) {
			break
		}
	}
	p.expect(tokRBrace)
	node.Span = p.span(start)
	return node
}

func (p *Parser) mappingKey() Expr {
	if p.tok == tokName && p.peek() == tokDot {
		return p.dottedValue()
	}
	return p.literalValue()
}

func (p *Parser) classPattern(start Pos, class Expr) Pattern {
	node := &MatchClass{Class: class}
	p.next()
	for p.tok != tokRParen {
		at := p.start
		// Straight after a positional pattern, CPython takes _ for another.
		wildcard := p.atSoftKeyword("_") && node.Patterns != nil && node.Keywords == nil
		switch {
		case p.tok == tokName && p.peek() == tokAssign && !wildcard:
			name := p.boundName()
			p.next()
			pattern := p.pattern()
			node.Keywords = append(node.Keywords, &MatchKeyword{p.span(at), name, pattern})
		case node.Keywords != nil:
			fail(at, "a positional pattern follows a keyword pattern")
		default:
			node.Patterns = append(node.Patterns, p.pattern())
		}
		if !p.accept(tokComma) {
			break
		}
	}
	p.expect(tokRParen)
	refuseRepeats(node.Keywords, "attribute", func(k *MatchKeyword) string { return k.Name })
	node.Span = p.span(start)
	return node
}
