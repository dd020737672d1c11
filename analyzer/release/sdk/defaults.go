package sdk

import (
	"strconv"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// setDefault records a value in one spelling, whatever its quotes and spacing.
func (e *extractor) setDefault(field *Field, value syntax.Expr) {
	if value == nil || syntax.IsConstant(value, syntax.None) {
		return
	}
	var spelling speller
	spelling.value(value)
	if field.Computed = spelling.computed; field.Computed {
		field.Default = e.intern(e.sourceOf(value))
	} else {
		field.Default = e.intern(spelling.String())
	}
}

// sourceOf gives the start of an expression, which is enough to show it.
func (e *extractor) sourceOf(value syntax.Expr) string {
	const longest = 80
	text := e.tree.Text(value)
	if text == "" || len(text) > longest {
		return "…"
	}
	return text
}

// speller writes literals, and the generator's lookups of environment variables.
type speller struct {
	strings.Builder
	computed bool
}

func (s *speller) value(expr syntax.Expr) {
	switch x := expr.(type) {
	case *syntax.Str:
		s.WriteString(strconv.Quote(x.Value()))
	case *syntax.Num:
		s.WriteString(number(x))
	case *syntax.Constant:
		s.WriteString(x.Kind.String())
	case *syntax.UnaryOp:
		s.computed = s.computed || x.Op != syntax.USub
		s.WriteString("-")
		s.value(x.Operand)
	case *syntax.BoolOp:
		s.list("", x.Values, " "+x.Op.String()+" ", "")
	case *syntax.List:
		s.list("[", x.Elts, ", ", "]")
	case *syntax.Tuple:
		s.list("(", x.Elts, ", ", ")")
	case *syntax.Call:
		name := syntax.TrailingName(x.Func)
		s.computed = s.computed || !codegen.IsEnvGetter(name)
		s.list(name+"(", x.Args, ", ", ")")
	default:
		s.computed = true
	}
}

func (s *speller) list(open string, items []syntax.Expr, separator, closing string) {
	s.WriteString(open)
	for i, item := range items {
		if i > 0 {
			s.WriteString(separator)
		}
		s.value(item)
	}
	s.WriteString(closing)
}

func number(x *syntax.Num) string {
	if value, err := strconv.ParseInt(x.Text, 0, 64); err == nil {
		return strconv.FormatInt(value, 10)
	}
	if value, err := strconv.ParseFloat(x.Text, 64); err == nil && x.Kind == syntax.Float {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return x.Text
}
