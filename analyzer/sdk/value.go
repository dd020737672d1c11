package sdk

import (
	"strconv"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python"
)

// setDefault records a value in one spelling, whatever its quotes and spacing.
func (e *extractor) setDefault(field *Field, value python.Expr) {
	if value == nil || isConstant(value, python.None) {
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
func (e *extractor) sourceOf(value python.Expr) string {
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

func (s *speller) value(expr python.Expr) {
	switch x := expr.(type) {
	case *python.Str:
		s.WriteString(strconv.Quote(x.Value()))
	case *python.Num:
		s.WriteString(number(x))
	case *python.Constant:
		s.WriteString(x.Kind.String())
	case *python.UnaryOp:
		s.computed = s.computed || x.Op != python.USub
		s.WriteString("-")
		s.value(x.Operand)
	case *python.BoolOp:
		s.list("", x.Values, " "+x.Op.String()+" ", "")
	case *python.List:
		s.list("[", x.Elts, ", ", "]")
	case *python.Tuple:
		s.list("(", x.Elts, ", ", ")")
	case *python.Call:
		name := trailingName(x.Func)
		s.computed = s.computed || !strings.HasPrefix(name, "get_env")
		s.list(name+"(", x.Args, ", ", ")")
	default:
		s.computed = true
	}
}

func (s *speller) list(open string, items []python.Expr, separator, closing string) {
	s.WriteString(open)
	for i, item := range items {
		if i > 0 {
			s.WriteString(separator)
		}
		s.value(item)
	}
	s.WriteString(closing)
}

func number(x *python.Num) string {
	if value, err := strconv.ParseInt(x.Text, 0, 64); err == nil {
		return strconv.FormatInt(value, 10)
	}
	if value, err := strconv.ParseFloat(x.Text, 64); err == nil && x.Kind == python.Float {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return x.Text
}
