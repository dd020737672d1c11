package value

import (
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// Location is a range in the repository. The zero Location, which has no File,
// belongs to what is written nowhere, such as a dict known from an annotation.
type Location struct {
	File   *program.File
	Span   syntax.Span
	Syntax Syntax
}

// Point is where a Location starts, which is enough to tell one key or attribute from another.
type Point struct {
	File   *program.File
	Offset int32
}

// Point returns where the location starts.
func (l Location) Point() Point { return Point{l.File, l.Span.Start.Offset} }

// Syntax is the kind of text at a Location. It is report.Syntax in one byte,
// since every string and key of a program carries one.
type Syntax uint8

// The kinds of text. Package report has an example of each.
const (
	ValueSyntax Syntax = iota
	KeywordSyntax
	KeySyntax
	AttributeSyntax
	NameSyntax
	ImportSyntax
	CallSyntax
)
