package syntax

import "unsafe"

// Parser parses one source after another in the same memory. Its zero value is
// ready. It is not safe for concurrent use.
type Parser struct {
	// SharesAnnotations lets an annotation that a file repeats be one node, whose
	// positions are those of an earlier copy. It suits an SDK, and not a
	// program whose lines are to be named.
	SharesAnnotations bool

	lexer
	nodes arena
	seen  *[seenAnnotations]seenAnnotation

	block      indentation // of the block being parsed
	blocks     int         // how many indented blocks are open
	inFunction bool
	// depth counts the levels of the tree above the node being parsed. height
	// counts those below it, which grow as a chain wraps its left operand.
	depth, height int
	// scopeSensitive is set by a construct whose legality depends on the scopes
	// around it. Only top-level statements that hold one are walked by checkScopes.
	scopeSensitive bool
	futureImports  int
	statements     int
	hasGlobal      bool
}

// Parse parses a file. The tree's strings point into src, which must not change
// while the tree is in use. Any error is a *SyntaxError.
//
// It refuses what CPython refuses to compile, not only what ast.parse refuses.
func Parse(path string, src []byte) (*Module, error) { return new(Parser).Parse(path, src) }

// ParseExpr parses one expression, such as the text of a quoted annotation. It
// may be indented or span lines, as if it stood in parentheses.
func ParseExpr(src string) (Expr, error) { return new(Parser).ParseExpr(src) }

// Parse is like the function Parse, but the tree is valid only until p's next
// call. Whoever keeps one of its strings clones it.
func (p *Parser) Parse(path string, src []byte) (*Module, error) {
	module := &Module{nodes: &p.nodes, stored: view(src)}
	err := catch(func() {
		module.Source, module.Encoding = decodeSource(view(src))
		p.reset(module.Source)
		module.Body = p.moduleBody()
		module.Span = Span{Pos{Line: 1}, p.here()}
		module.Comments, module.Statements, module.HasGlobal = p.comments, p.statements, p.hasGlobal
	})
	if err != nil {
		err.Path = path
		return nil, err
	}
	return module, nil
}

// ParseExpr is like the function ParseExpr, but the tree is valid only until p's next call.
func (p *Parser) ParseExpr(src string) (Expr, error) {
	var expr Expr
	err := catch(func() {
		src = normalizeSource(src)
		requireUTF8(src)
		p.reset(src)
		p.openBracket(Pos{})
		p.next()
		expr = p.expressions()
		if p.tok != tokEOF {
			p.expected("the end of the expression")
		}
	})
	if err != nil {
		return nil, err
	}
	return expr, nil
}

// view returns the bytes as a string without copying them.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func (p *Parser) reset(src string) {
	p.lexer.reset(src)
	p.nodes.reset()
	if p.seen != nil {
		clear(p.seen[:])
	}
	p.block, p.blocks, p.inFunction, p.hasGlobal = indentation{}, 0, false, false
	p.depth, p.height, p.futureImports, p.statements = 0, 0, 0, 0
}

// accept consumes the current token if it is of the given kind.
func (p *Parser) accept(kind token) bool {
	if p.tok != kind {
		return false
	}
	p.next()
	return true
}

func (p *Parser) expect(kind token) {
	if p.tok != kind {
		p.expected(quoted(spellings[kind]))
	}
	p.next()
}

// span returns the span from start to the end of the last token consumed.
func (p *Parser) span(start Pos) Span { return Span{start, p.lastEnd} }

// attempt runs parse and reports whether it matched. If not, it goes back to
// where it began. parse must stay within the logical line.
func (p *Parser) attempt(parse func() bool) bool {
	cursor, comments, depth, height := p.cursor, len(p.comments), p.depth, p.height
	nodes := p.nodes.checkpoint()
	matched := false
	if err := catch(func() { matched = parse() }); err != nil && err.cause != nil {
		panic(err)
	}
	if !matched {
		p.cursor, p.comments, p.depth, p.height = cursor, p.comments[:comments], depth, height
		p.nodes.rewind(nodes)
	}
	return matched
}

// peek returns the token after the current one.
func (p *Parser) peek() token {
	cursor, comments := p.cursor, len(p.comments)
	p.next()
	next := p.tok
	p.cursor, p.comments = cursor, p.comments[:comments]
	return next
}

// descend enters a node whose children are about to be parsed.
func (p *Parser) descend() {
	p.depth++
	if p.depth > maxDepth {
		p.tooDeep()
	}
}

// ascend leaves the expression that descend entered.
func (p *Parser) ascend() {
	p.depth--
	p.link()
}

// link notes that a chain has put a new node above those parsed so far.
func (p *Parser) link() {
	p.height++
	if p.depth+p.height > maxDepth {
		p.tooDeep()
	}
}

func (p *Parser) tooDeep() {
	failWith(ErrLimit, p.start, "nested or chained more than %d deep", maxDepth)
}
