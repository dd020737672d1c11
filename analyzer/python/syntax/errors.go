package syntax

import (
	"errors"
	"fmt"
)

// The limits of the parser. Those on brackets and indentation are CPython's.
const (
	// MaxSourceSize is the size in bytes of the largest source that is parsed.
	MaxSourceSize = 64 << 20
	// maxTokens bounds the memory of a tree, which takes under 100 bytes a token.
	// The largest real file known, in pulumi-datadog, has 20 MiB and 2.8 million.
	maxTokens = 6_000_000
	// A source may have freeTokens, and one more for each bytesPerToken, so that
	// its size tells what it can cost. That file has 7 bytes a token.
	freeTokens    = 1_000_000
	bytesPerToken = 5
	// maxStatements bounds what readers of a tree keep. That file has 203,000.
	maxStatements = 450_000
	// maxDepth bounds the chains of operators, attributes, calls and elifs along
	// any path down a tree. With the two limits below, it lets a walk recurse.
	maxDepth    = 6000
	maxBrackets = 200
	maxIndents  = 99
)

func tokenLimit(src string) int { return min(freeTokens+len(src)/bytesPerToken, maxTokens) }

// ErrLimit is wrapped by the SyntaxError of a source that is too large, too deeply
// nested or written in too new a Unicode to read. Python itself might accept it.
var ErrLimit = errors.New("past the parser's limits")

// ErrEncoding is wrapped by the SyntaxError of a source that is not valid in its
// encoding, or that declares one which cannot be read here.
var ErrEncoding = errors.New("unreadable source encoding")

// SyntaxError says where and why a source could not be parsed.
type SyntaxError struct { //nolint:revive // it is named after the exception that Python raises
	Path    string
	Line    int
	Message string
	cause   error
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message) }

// Unwrap returns ErrLimit, ErrEncoding or nil.
func (e *SyntaxError) Unwrap() error { return e.cause }

// fail abandons the parse. Errors travel as panics, up to catch, so that the
// grammar's functions need not test for them after every token.
func fail(at Pos, format string, args ...any) {
	failWith(nil, at, format, args...)
}

func failWith(cause error, at Pos, format string, args ...any) {
	panic(&SyntaxError{Line: int(at.Line), Message: fmt.Sprintf(format, args...), cause: cause})
}

// catch runs parse and returns the error with which it failed, if any.
func catch(parse func()) (err *SyntaxError) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *SyntaxError:
			err = r
		default:
			panic(r)
		}
	}()
	parse()
	return nil
}

// expected fails at the current token, which is not what the grammar needs.
func (p *Parser) expected(what string) {
	if p.tok == tokEOF && p.brackets > 0 {
		opening := p.openings[p.brackets-1]
		if opening.Line > 0 {
			fail(opening, "'%c' was never closed", p.src[opening.Offset])
		}
	}
	fail(p.start, "invalid syntax: expected %s, found %s", what, p.describeToken())
}

func (p *Parser) describeToken() string {
	switch p.tok {
	case tokEOF:
		return "the end of the file"
	case tokNewline:
		return "the end of the line"
	case tokString, tokFString:
		return "a string"
	default:
		return quoted(p.text())
	}
}

// quoted quotes a piece of source for a message, cutting it short if need be.
func quoted(text string) string { return fmt.Sprintf("%.60q", text) }
