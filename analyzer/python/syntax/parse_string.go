package syntax

import "strings"

// strings parses string literals that stand side by side as one expression.
func (p *Parser) strings() Expr {
	start, first := p.start, p.quoting
	if p.tok == tokFString {
		return p.joinedStrings(start, first, p.newJoiner())
	}
	content := p.stringLiteral()
	p.next()
	if p.tok != tokString && p.tok != tokFString {
		return p.newString(p.span(start), content)
	}
	parts := p.newJoiner()
	parts.addText(p.span(start), content)
	return p.joinedStrings(start, first, parts)
}

func (p *Parser) joinedStrings(start Pos, first quoting, parts joiner) Expr {
	formatted := false
	for p.tok == tokString || p.tok == tokFString {
		if (p.quoting.prefix^first.prefix)&(bytesPrefix|templatePrefix) != 0 {
			fail(p.start, "cannot mix bytes, t-strings and other strings")
		}
		if p.tok == tokString {
			parts.addText(Span{p.start, p.here()}, p.stringLiteral())
		} else {
			formatted = true
			p.formatString(&parts)
		}
		p.next()
	}
	if formatted {
		return &JoinedStr{Span: p.span(start), Template: first.is(templatePrefix), Values: parts.finish()}
	}
	return p.newString(p.span(start), literal{body: parts.takeText().Value(), bytes: first.is(bytesPrefix)})
}

func (p *Parser) newString(span Span, content literal) Expr {
	if content.bytes {
		return &Bytes{span, content}
	}
	str := p.nodes.strs.new()
	str.Span, str.literal = span, content
	return str
}

// joiner gathers the values of a JoinedStr, merging neighbouring pieces of text.
type joiner struct {
	p      *Parser
	mark   int
	pieces int     // of text since the last field
	span   Span    // of those pieces
	first  literal // a lone piece need not be copied
	joined []byte
}

func (p *Parser) newJoiner() joiner { return joiner{p: p, mark: p.nodes.exprList.mark()} }

func (j *joiner) addText(span Span, text literal) {
	switch j.pieces {
	case 0:
		j.span, j.first = span, text
	case 1:
		j.joined = j.first.appendValue(nil)
		fallthrough
	default:
		j.span.End, j.joined = span.End, text.appendValue(j.joined)
	}
	j.pieces++
}

func (j *joiner) takeText() *literal {
	if j.pieces > 1 {
		j.first = literal{body: view(j.joined)}
	}
	j.pieces = 0
	return &j.first
}

func (j *joiner) flush() {
	if j.pieces == 0 {
		return
	}
	if text := j.takeText(); text.Value() != "" {
		j.p.nodes.exprList.push(j.p.newString(j.span, *text))
	}
}

func (j *joiner) addField(field *FormattedValue) {
	j.flush()
	j.p.nodes.exprList.push(field)
}

func (j *joiner) finish() []Expr {
	j.flush()
	return j.p.nodes.exprList.take(j.mark)
}

// fstring is an f-string or t-string that is being parsed.
type fstring struct {
	quoting
	start Pos
	specs int // how many format specs are open
}

// maxSpecs is how deeply CPython lets format specs hold fields.
const maxSpecs = 2

// formatString parses from the current tokFString to just past its closing quotes.
func (p *Parser) formatString(parts *joiner) {
	f := fstring{quoting: p.quoting, start: p.start}
	p.formatParts(f, parts)
	p.offset += int(f.quotes)
}

// formatParts parses text and fields, and stops before the closing quotes, or
// before the brace that ends a format spec.
func (p *Parser) formatParts(f fstring, parts *joiner) {
	for afterField := false; ; {
		start := p.here()
		p.skipFormatText(f)
		text := p.src[start.Offset:p.offset]
		stop := p.src[p.offset]
		// In a format spec CPython reads {{ as a brace only once it has met a field.
		doubled := stop != f.quote && p.at(p.offset+1) == stop && (f.specs == 0 || (stop == '{' && afterField))
		if doubled {
			text = p.src[start.Offset : p.offset+1]
			p.offset += 2
		}
		if piece := formatText(f, text); piece.Value() != "" {
			parts.addText(Span{start, p.here()}, piece)
		}
		switch {
		case doubled:
		case stop == '{':
			p.field(f, parts)
			afterField = true
		case stop == '}' && f.specs == 0:
			fail(p.here(), "a single '}' is not allowed in an f-string")
		case stop == f.quote && f.specs > 0:
			fail(p.here(), "expected '}' before the end of the f-string")
		default:
			return
		}
	}
}

func formatText(f fstring, text string) literal {
	escaped := !f.is(rawPrefix) && strings.Contains(text, `\`)
	if escaped {
		checkEscapes(f.start, text, false)
	}
	return literal{body: text, escaped: escaped}
}

// skipFormatText moves to the next brace or to the closing quotes.
func (p *Parser) skipFormatText(f fstring) {
	for inName := false; ; p.offset++ {
		switch c := p.at(p.offset); c {
		case 0:
			p.unterminated(f.start, f.quoting)
		case '\n':
			if f.quotes == 1 {
				p.unterminated(f.start, f.quoting)
			}
			p.line++
		case '\\':
			switch next := p.at(p.offset + 1); {
			case next == 'N' && !f.is(rawPrefix) && p.at(p.offset+2) == '{':
				inName = true
				p.offset += 2
			case next == '\n':
				p.line++
				p.offset++
			case next != '{' && next != '}' && next != 0:
				p.offset++
			}
		case '{', '}':
			if !inName {
				return
			}
			inName = false
		case f.quote:
			if p.closesString(p.offset, f.quoting) {
				return
			}
		}
	}
}

// field parses the replacement field at the lexer's offset, to just past its closing brace.
func (p *Parser) field(f fstring, parts *joiner) {
	field := &FormattedValue{Span: Span{Start: p.here()}}
	if f.specs > maxSpecs {
		fail(field.Start, "fields are nested too deeply in an f-string")
	}
	outer := p.fieldLevel
	p.openBracket(field.Start)
	p.fieldLevel = p.brackets
	p.offset++
	source, comments := p.here(), len(p.comments)
	p.next()
	field.Value = p.assignedValue()
	showsSource := p.accept(tokAssign)
	if showsSource {
		span := Span{source, p.start}
		// Nested fields would copy the same source over and over, so the copy counts as tokens.
		p.tokensLeft -= int(span.End.Offset-span.Start.Offset) / 16
		parts.addText(span, literal{body: p.withoutComments(span, p.comments[comments:])})
	}
	if p.tok == tokBang {
		field.Conversion = p.conversion()
	}
	if p.tok == tokSpecColon {
		field.Spec = p.formatSpec(f)
	}
	if p.tok != tokRBrace {
		p.expected(`"}"`)
	}
	if showsSource && field.Conversion == 0 && field.Spec == nil {
		field.Conversion = 'r'
	}
	field.End, p.fieldLevel = p.here(), outer
	parts.addField(field)
}

func (p *Parser) withoutComments(span Span, comments []Comment) string {
	var text strings.Builder
	from := int(span.Start.Offset)
	for _, comment := range comments {
		text.WriteString(p.src[from:comment.Start.Offset])
		from = int(comment.Start.Offset) + len(comment.Text)
	}
	text.WriteString(p.src[from:span.End.Offset])
	return text.String()
}

func (p *Parser) conversion() byte {
	p.next()
	at, adjacent := p.start, p.start == p.lastEnd
	name := p.identifier()
	if !adjacent || (name != "s" && name != "r" && name != "a") {
		fail(at, "an f-string's conversion must be !s, !r or !a")
	}
	return name[0]
}

// formatSpec parses from the current tokSpecColon, and leaves the closing brace as the current token.
func (p *Parser) formatSpec(f fstring) *JoinedStr {
	start := p.start
	parts := p.newJoiner()
	f.specs++
	p.formatParts(f, &parts)
	spec := &JoinedStr{Span: Span{start, p.here()}, Values: parts.finish()}
	p.next()
	return spec
}
