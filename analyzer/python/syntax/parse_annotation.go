package syntax

import (
	"hash/maphash"
	"slices"
	"strings"
)

// A third of the tokens in a generated SDK are annotations, and a file repeats a
// few of them hundreds of times. This file lets a parser read each only once.

// seenAnnotation is an annotation that ended on the line where it began.
type seenAnnotation struct {
	// restOfLine starts with the annotation. What follows shows where it ends:
	// "list[int]" is all of one in "list[int] = None", but not in "list[int] | None".
	restOfLine string
	expr       Expr
	// brackets were open around it. Inside any, the end of a line ends nothing.
	brackets int32
	// These are what reading it again would add up.
	length, tokens, height int32
}

const (
	// seenAnnotations is the size of the table. One that shares a slot replaces the other.
	seenAnnotations = 256
	// longestSharedLine keeps a file that is one long line from being searched over and over.
	longestSharedLine = 400
)

var annotationSeed = maphash.MakeSeed()

// annotation parses the expression after the colon of a parameter or a variable, or after "->".
func (p *Parser) annotation() Expr {
	if !p.SharesAnnotations || p.tok != tokName {
		return p.expression()
	}
	start := p.start
	ahead := p.src[start.Offset:min(len(p.src), int(start.Offset)+longestSharedLine)]
	lineLength := strings.IndexByte(ahead, '\n')
	if lineLength < 0 {
		return p.expression()
	}
	if p.seen == nil {
		p.seen = new([seenAnnotations]seenAnnotation)
	}
	restOfLine := ahead[:lineLength]
	seen := &p.seen[maphash.String(annotationSeed, restOfLine)%seenAnnotations]
	if seen.expr != nil && seen.restOfLine == restOfLine && int(seen.brackets) == p.brackets && p.depth+int(seen.height) <= maxDepth {
		p.offset = int(start.Offset + seen.length)
		p.tokensLeft -= int(seen.tokens)
		p.height = max(p.height, int(seen.height))
		p.next()
		return seen.expr
	}

	brackets, tokensLeft, comments, siblings := p.brackets, p.tokensLeft, len(p.comments), p.height
	p.height = 0
	expr := p.expression()
	if p.start.Line == start.Line && len(p.comments) == comments && isPlainType(expr) {
		*seen = seenAnnotation{
			restOfLine: restOfLine, expr: expr, brackets: int32(brackets),
			length: p.lastEnd.Offset - start.Offset, tokens: int32(tokensLeft - p.tokensLeft - 1), height: int32(p.height),
		}
	}
	p.height = max(siblings, p.height)
	return expr
}

// isPlainType reports whether an expression only names types. It then calls
// nothing, binds nothing, and is as valid in one scope as in another.
func isPlainType(expr Expr) bool {
	switch e := expr.(type) {
	case *Name, *Str, *Constant:
		return true
	case *Attribute:
		return isPlainType(e.Value)
	case *Subscript:
		return isPlainType(e.Value) && isPlainType(e.Index)
	case *Tuple:
		return !slices.ContainsFunc(e.Elts, func(element Expr) bool { return !isPlainType(element) })
	}
	return false
}
