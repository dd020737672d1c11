package interpreter

import (
	"strconv"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// eval returns what is known of an expression, and never nil.
func (in *Interpreter) eval(expression syntax.Expr) value.Value {
	in.heap.Fuel.Burn(1)
	in.nesting++
	v := in.evalNode(expression)
	in.nesting--
	return v
}

// evalOr evaluates an expression that may be left out.
func (in *Interpreter) evalOr(expression syntax.Expr, missing value.Value) value.Value {
	if expression == nil {
		return missing
	}
	return in.eval(expression)
}

func (in *Interpreter) evalNode(expression syntax.Expr) value.Value {
	switch e := expression.(type) {
	case *syntax.Name:
		return in.load(e)
	case *syntax.Attribute:
		return in.evalAttribute(e)
	case *syntax.Call:
		return in.evalCall(e)
	case *syntax.Str:
		if in.inAnnotation {
			return in.annotations.evalQuoted(e)
		}
		return &value.Text{Value: e.Value(), At: in.keyAt(e)}
	case *syntax.Num:
		if n, err := strconv.Atoi(e.Text); err == nil {
			return value.Integer(n)
		}
		return value.SomeNumber
	case *syntax.Constant:
		return [...]value.Value{syntax.None: value.None, syntax.True: value.True, syntax.False: value.False, syntax.Ellipsis: value.Unknown}[e.Kind]
	case *syntax.Subscript:
		return in.subscript(e)
	case *syntax.Dict:
		return in.dictDisplay(e)
	case *syntax.List:
		return in.listDisplay(e.Elts).As("list")
	case *syntax.Tuple:
		return in.listDisplay(e.Elts).As("tuple")
	case *syntax.Set:
		return in.listDisplay(e.Elts)
	case *syntax.Lambda:
		return in.newFunction(e, e.Params)
	case *syntax.JoinedStr:
		return in.format(e)
	}
	return in.evalCompound(expression)
}

func (in *Interpreter) evalCompound(expression syntax.Expr) value.Value {
	switch e := expression.(type) {
	case *syntax.ListComp:
		return in.listComprehension(e.Elt, e.Generators).As("list")
	case *syntax.SetComp:
		return in.listComprehension(e.Elt, e.Generators)
	case *syntax.GeneratorExp:
		return in.listComprehension(e.Elt, e.Generators)
	case *syntax.DictComp:
		d := in.heap.NewDict(in.at(e))
		in.comprehend(e.Generators, func() { in.addPair(d, e.Key, e.Value) })
		return d
	case *syntax.IfExp:
		return in.conditional(e)
	case *syntax.BoolOp:
		if len(e.Values) <= value.MaxMembers { // each operand nests one branch deeper
			return in.shortCircuit(e.Op, e.Values)
		}
	case *syntax.BinOp:
		return in.evalBinary(e)
	case *syntax.UnaryOp:
		operand := in.eval(e.Operand)
		if n, ok := operand.(value.Integer); ok && e.Op == syntax.USub {
			return -n
		} else if e.Op == syntax.Not {
			return value.Not(truth(operand))
		}
		in.useAs(operand, NeedsNumber, " with a sign", in.at(e))
		return value.Unknown
	case *syntax.Compare:
		return in.comparison(e)
	case *syntax.NamedExpr:
		v, home := in.eval(e.Value), in.scope
		for home.kind == comprehensionScope {
			home = home.parent
		}
		in.bindIn(home, e.Target.ID, v)
		return v
	case *syntax.Await:
		return in.eval(e.Value)
	case *syntax.Yield:
		in.yield(e)
		return value.Unknown
	}
	return in.evalChildren(expression)
}

// evalChildren runs the parts of an expression whose own value is not modelled.
func (in *Interpreter) evalChildren(expression syntax.Expr) value.Value {
	result := value.Unknown
	syntax.InspectChildren(expression, func(child syntax.Node) bool {
		if _, isText := child.(*syntax.Str); isText {
			return false
		}
		if e, ok := child.(syntax.Expr); ok && in.eval(e) == value.ByRelease {
			result = value.ByRelease
		}
		return false
	})
	return result
}

// maxText bounds a computed string, which a loop could otherwise double without end.
const maxText = 256

// format evaluates an f-string. Programs name their resources this way, and look them up again.
func (in *Interpreter) format(e *syntax.JoinedStr) value.Value {
	formatted, isKnown := "", !e.Template
	for _, part := range e.Values {
		field, isField := part.(*syntax.FormattedValue)
		if isField && isNumberFormat(field) {
			in.useAs(in.eval(field.Value), NeedsNumberToFormat, " formatted as a number", in.at(field.Value))
			isKnown = false
			continue
		}
		if isField && field.Spec == nil && field.Conversion == 0 {
			part = field.Value
		}
		piece, isText := in.eval(part).(*value.Text)
		if isKnown = isKnown && isText && len(formatted)+len(piece.Value) <= maxText; isKnown {
			formatted += piece.Value
		}
	}
	if !isKnown {
		return value.SomeText
	}
	return &value.Text{Value: formatted, At: in.at(e)}
}

// conditional evaluates "a if test else b".
func (in *Interpreter) conditional(e *syntax.IfExp) value.Value {
	var result value.Value
	answer := truth(in.eval(e.Test))
	side := func(expression syntax.Expr, excludedBy value.Value) func() exit {
		return func() exit {
			// A dead side may run for its uses, and adds nothing to the result.
			if v := in.eval(expression); answer != excludedBy {
				result = in.heap.Join(result, v)
			}
			return fallsThrough
		}
	}
	in.chooseBy(answer, e.Test, side(e.Body, value.False), side(e.Else, value.True))
	if answer == value.ByRelease {
		return in.heap.MarkByRelease(result)
	}
	return result
}

// shortCircuit evaluates a run of "and" or of "or".
func (in *Interpreter) shortCircuit(op syntax.Operator, operands []syntax.Expr) value.Value {
	first := in.eval(operands[0])
	if len(operands) == 1 {
		return first
	}
	answer, stopsAt := truth(first), value.Bool(op == syntax.Or)
	var result value.Value
	rest := func() exit {
		result = in.shortCircuit(op, operands[1:])
		return fallsThrough
	}
	stop := func() exit { return fallsThrough }
	if op == syntax.And {
		in.chooseBy(answer, operands[0], rest, stop)
	} else {
		in.chooseBy(answer, operands[0], stop, rest)
	}
	if answer == stopsAt {
		return first
	}
	for _, alternative := range value.Alternatives(first) {
		if truth(alternative) == value.Not(stopsAt) {
			continue
		}
		// What ends an "and" is false, and holds nothing to follow.
		if op == syntax.And && alternative != value.ByRelease {
			alternative = value.None
		}
		result = in.heap.Join(result, alternative)
	}
	return value.OrUnknown(result)
}

func (in *Interpreter) yield(e *syntax.Yield) {
	v := in.evalOr(e.Value, value.None)
	if in.frame.yields == nil {
		in.frame.yields = in.heap.ListOf()
	}
	if e.From {
		in.heap.Extend(in.frame.yields, in.iterate(v, in.at(e)))
	} else {
		in.heap.Append(in.frame.yields, v)
	}
}
