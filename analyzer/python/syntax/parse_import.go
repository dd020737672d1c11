package syntax

import "strings"

func (p *Parser) importStatement(start Pos, lazy bool) Stmt {
	p.scopeSensitive = p.scopeSensitive || lazy
	if p.accept(kwFrom) {
		return p.importFrom(start, lazy)
	}
	p.next()
	node := p.nodes.imports.new()
	node.Lazy, node.Names = lazy, p.aliases((*Parser).dottedName)
	node.Span = p.span(start)
	return node
}

func (p *Parser) importFrom(start Pos, lazy bool) Stmt {
	node := p.nodes.froms.new()
	for p.tok == tokDot || p.tok == tokEllipsis {
		node.Level += len(p.text())
		p.next()
	}
	node.Lazy, node.ModulePos = lazy, p.start
	if node.Level == 0 || p.tok != kwImport {
		node.Module = p.dottedName()
	}
	p.expect(kwImport)
	switch {
	case p.tok == tokStar:
		node.Names = p.starAlias()
	case p.accept(tokLParen):
		node.Names = p.aliases((*Parser).identifier)
		p.expect(tokRParen)
	default:
		node.Names = p.aliases((*Parser).identifier)
	}
	if isFutureImport(node) {
		p.futureImports++
	}
	node.Span = p.span(start)
	return node
}

func (p *Parser) starAlias() []*Alias {
	alias, list := p.nodes.aliases.new(), &p.nodes.aliasList
	alias.Span, alias.Name = Span{p.start, p.here()}, "*"
	p.scopeSensitive = true
	p.next()
	mark := list.mark()
	list.push(alias)
	return list.take(mark)
}

// aliases parses imported names. A comma may end them only in parentheses.
func (p *Parser) aliases(name func(*Parser) string) []*Alias {
	list := &p.nodes.aliasList
	mark := list.mark()
	for {
		alias, start := p.nodes.aliases.new(), p.start
		alias.Name = name(p)
		if p.accept(kwAs) {
			alias.AsNamePos = p.start
			alias.AsName = p.identifier()
		}
		alias.Span = p.span(start)
		assignable(start, alias.Binds())
		list.push(alias)
		if !p.accept(tokComma) || p.tok == tokRParen {
			return list.take(mark)
		}
	}
}

func (p *Parser) dottedName() string {
	var room [8]string
	parts := append(room[:0], p.identifier())
	for p.accept(tokDot) {
		parts = append(parts, p.identifier())
	}
	return strings.Join(parts, ".")
}

func isFutureImport(node *ImportFrom) bool { return node.Level == 0 && node.Module == "__future__" }

// checkFutureImports checks that all of a module's imports from __future__ lead it, and name real features.
func checkFutureImports(body []Stmt, total int) {
	if Docstring(body) != nil {
		body = body[1:]
	}
	for ; total > 0; total-- {
		node, ok := body[0].(*ImportFrom)
		if !ok || !isFutureImport(node) {
			refuseFutureImports(body)
		}
		if node.Lazy {
			fail(node.Start, "an import from __future__ cannot be lazy")
		}
		for _, alias := range node.Names {
			switch alias.Name {
			case "nested_scopes", "generators", "division", "absolute_import", "with_statement", "print_function",
				"unicode_literals", "barry_as_FLUFL", "generator_stop", "annotations":
			default:
				fail(node.Start, "future feature %s is not defined", quoted(alias.Name))
			}
		}
		body = body[1:]
	}
}

func refuseFutureImports(body []Stmt) {
	inspectAll(body, func(n Node) bool {
		if node, ok := n.(*ImportFrom); ok && isFutureImport(node) {
			fail(node.Start, "imports from __future__ must be at the beginning of the file")
		}
		return true
	})
}
