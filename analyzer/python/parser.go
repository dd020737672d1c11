package python

import (
	"errors"
	"fmt"
)

// ErrLimit is wrapped by the SyntaxError of a source that is too large or too
// deeply nested to read. Python itself might accept it.
var ErrLimit = errors.New("past the parser's limits")

// ErrEncoding is wrapped by the SyntaxError of a source that is not valid in its
// encoding, or that declares one which cannot be read here.
var ErrEncoding = errors.New("unreadable source encoding")

// SyntaxError says where and why a source could not be parsed.
type SyntaxError struct {
	Path    string
	Line    int
	Message string
	cause   error
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message) }

// Unwrap returns ErrLimit, ErrEncoding or nil.
func (e *SyntaxError) Unwrap() error { return e.cause }

// Parser parses one source after another in the same memory. Its zero value is
// ready. It is not safe for concurrent use.
type Parser struct{}

// Parse parses a file. The tree's strings point into src, which must not change
// while the tree is in use. Any error is a *SyntaxError.
func Parse(path string, src []byte) (*Module, error) { return new(Parser).Parse(path, src) }

// ParseExpr parses one expression, such as the text of a quoted annotation.
func ParseExpr(src string) (Expr, error) { return new(Parser).ParseExpr(src) }

// Parse is like the function Parse, but the tree is valid only until p's next
// call. Whoever keeps one of its strings clones it.
func (p *Parser) Parse(path string, _ []byte) (*Module, error) {
	return nil, &SyntaxError{Path: path, Line: 1, Message: "the grammar is not written yet"}
}

// ParseExpr is like the function ParseExpr, but the tree is valid only until p's next call.
func (p *Parser) ParseExpr(string) (Expr, error) {
	return nil, &SyntaxError{Line: 1, Message: "the grammar is not written yet"}
}
