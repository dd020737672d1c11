// Package syntax parses Python source, through version 3.15, without running it.
//
// The tree is shaped like that of CPython's ast module, with these differences:
// async, except* and yield from are flags on the ordinary nodes, constants have
// a node for each kind, and a function's parameters are one list. So
//
//	db = aws.rds.Instance("db", size=1)
//
// is an [Assign] whose Value is a [Call], with an [Attribute] as its Func, a [Str]
// in its Args and one [Keyword].
//
// Every node has a [Span] in [Module.Source], which is the file in UTF-8 with line
// feeds. [Module.StoredOffset] maps a position back to the file as it is stored.
//
// A file goes through three stages: it is decoded (encoding.go), read in one pass by
// a recursive-descent parser that pulls its tokens (lexer*.go, parse*.go), and
// checked for what CPython's compiler refuses later (check*.go). An SDK is hundreds
// of megabytes of source, so nodes come from slabs that a [Parser] reuses
// (arena.go), and strings point into the source.
package syntax

import (
	"iter"
	"strings"
	"sync"
	"unicode/utf8"
)

// Pos is a place in Module.Source.
type Pos struct {
	Line   int32 // from 1
	Offset int32 // in bytes from the start of the source
}

// Span is a stretch of source. End is just past its last byte.
type Span struct{ Start, End Pos }

// Pos returns where the span starts.
func (s *Span) Pos() Pos { return s.Start }

// Extent returns the span of the node that embeds it.
func (s *Span) Extent() Span { return *s }

// Node is a pointer to any of this package's node types.
type Node interface {
	Pos() Pos
	Extent() Span
}

// Module is a parsed file.
type Module struct {
	Span
	Body     []Stmt
	Comments []Comment
	// Source is the text that positions refer to: the file in UTF-8, without a
	// byte order mark, and with each line ending in a line feed.
	Source string
	// Encoding is the file's declared encoding in lower case, or empty for UTF-8.
	Encoding string
	// Statements counts those at every depth.
	Statements int
	// HasGlobal says that there is a global statement, at any depth.
	HasGlobal bool

	nodes *arena
	// stored is the file as it was given, and shifts map Source onto it.
	stored     string
	shifts     []shift
	shiftsOnce sync.Once
}

// Names yields every Name in the tree, many times faster than a walk would.
func (m *Module) Names() iter.Seq[*Name] { return m.nodes.names.all }

// Attributes yields every Attribute in the tree, as Names does.
func (m *Module) Attributes() iter.Seq[*Attribute] { return m.nodes.attributes.all }

// Strings yields every Str in the tree, as Names does.
func (m *Module) Strings() iter.Seq[*Str] { return m.nodes.strs.all }

// Calls yields every Call in the tree, as Names does. It may also yield one that
// the parser tried and went back on.
func (m *Module) Calls() iter.Seq[*Call] { return m.nodes.calls.all }

// Functions yields every FunctionDef in the tree, as Names does.
func (m *Module) Functions() iter.Seq[*FunctionDef] { return m.nodes.functions.all }

// Imports yields every Import in the tree, as Names does.
func (m *Module) Imports() iter.Seq[*Import] { return m.nodes.imports.all }

// FromImports yields every ImportFrom in the tree, as Names does.
func (m *Module) FromImports() iter.Seq[*ImportFrom] { return m.nodes.froms.all }

// Comment is a comment, from its # to the end of its line.
type Comment struct {
	Start Pos
	Text  string
}

// Text returns a node's source, without any parentheses around it.
func (m *Module) Text(n Node) string {
	span := n.Extent()
	return m.Source[span.Start.Offset:span.End.Offset]
}

// Column returns the column of a position in characters, from 1.
func (m *Module) Column(pos Pos) int {
	before := m.Source[:pos.Offset]
	return utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
}

// Docstring returns the docstring of a module's, class's or function's body, or nil.
func Docstring(body []Stmt) *Str {
	if len(body) == 0 {
		return nil
	}
	first, ok := body[0].(*ExprStmt)
	if !ok {
		return nil
	}
	doc, _ := first.Value.(*Str)
	return doc
}
