package interpreter

import (
	"regexp"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

func (in *Interpreter) binary(left value.Value, op syntax.Operator, right value.Value, at value.Location) value.Value {
	eitherMayBe := func(builtin string) bool {
		for _, operand := range [...]value.Value{left, right} {
			for _, alternative := range value.Alternatives(operand) {
				if value.BuiltinType(alternative) == builtin || (builtin == "str" && alternative == value.SomeText) {
					return true
				}
			}
		}
		return false
	}
	start := in.sdk.Mark()
	in.judgeOperator(left, op, right, at)
	switch {
	case in.sdk.HarmSince(start) != Harmless:
		return value.Blameless
	case op == syntax.BitOr && eitherMayBe("dict"):
		merged := in.heap.NewDict(at)
		in.heap.Update(merged, left)
		in.heap.Update(merged, right)
		return merged
	case op == syntax.BitOr && !eitherMayBe("list"): // a type, such as Queue | None
		return &generic{name: "Union", arguments: []value.Value{left, right}}
	case op == syntax.Add && eitherMayBe("list"):
		sum := in.heap.Tuple()
		in.heap.Extend(sum, in.iterate(left, at))
		in.heap.Extend(sum, in.iterate(right, at))
		if l, ok := left.(*value.List); ok {
			sum.Builtin = l.Builtin
		}
		return sum
	case (op == syntax.Add || op == syntax.Mod) && eitherMayBe("str"):
		return value.SomeText
	}
	return value.Unmodelled(left, right)
}

// comparison evaluates a comparison. Of a chain such as 0 < size <= 10, the answer is not worked out.
func (in *Interpreter) comparison(e *syntax.Compare) value.Value {
	left, answer := in.eval(e.Left), value.Value(value.Unknown)
	for i, op := range e.Ops {
		right := in.eval(e.Comparators[i])
		in.judgeOperator(left, op, right, in.at(e))
		if op == syntax.In || op == syntax.NotIn {
			for _, container := range value.Alternatives(right) {
				if d, ok := container.(*value.Dict); ok {
					in.heap.NoteLookUp(d, left)
				}
			}
		}
		if one := compare(left, op, right); len(e.Ops) == 1 || one == value.ByRelease {
			answer = one
		}
		left = right
	}
	return answer
}

// judgeOperator lets each of the SDK's values among two operands judge the operator.
func (in *Interpreter) judgeOperator(left value.Value, op syntax.Operator, right value.Value, at value.Location) {
	in.withInstances(left, func(operand Instance) { operand.Operate(op, right, true, at) })
	in.withInstances(right, func(operand Instance) { operand.Operate(op, left, false, at) })
}

// useAs judges an operation that only some types can do, if the value is the SDK's.
func (in *Interpreter) useAs(v value.Value, need Need, operation string, at value.Location) {
	in.withInstances(v, func(operand Instance) { operand.UseAs(need, operation, at) })
}

// withInstances runs a judgement on a value if it is an Instance, or on those among its alternatives.
func (in *Interpreter) withInstances(v value.Value, judge func(Instance)) {
	switch v := v.(type) {
	case Instance:
		judge(v)
	case *value.Union:
		in.eachMember(v, func(member value.Value) value.Value {
			in.withInstances(member, judge)
			return value.Unknown
		})
	}
}

// isNumberFormat reports whether a field of an f-string takes only numbers, as {size:.1f} does.
func isNumberFormat(field *syntax.FormattedValue) bool {
	if field.Spec == nil || field.Conversion != 0 || len(field.Spec.Values) != 1 {
		return false
	}
	literal, ok := field.Spec.Values[0].(*syntax.Str)
	if !ok || literal.Value() == "" {
		return false
	}
	spec := literal.Value()
	return strings.ContainsAny(spec[len(spec)-1:], "bdeEfFgGnoxX%,_")
}

// useItemsAs is useAs for each item of an argument, such as that of ",".join.
func (in *Interpreter) useItemsAs(container value.Argument, need Need, operation string) {
	items := in.iterate(container.Value, container.At).Items
	for _, item := range items[:min(len(items), value.MaxMembers)] {
		in.useAs(item, need, operation, container.At)
	}
}

// numberTemplate matches a template whose only field takes a number, as in "%d items".
var numberTemplate = regexp.MustCompile(`^[^%]*%[-+ 0-9.]*[defgix][^%]*$`)

// evalBinary judges what only the literal in an operation shows, and then the operation.
func (in *Interpreter) evalBinary(e *syntax.BinOp) value.Value {
	left, right, at := in.eval(e.Left), in.eval(e.Right), in.at(e)
	isFloat := func(operand syntax.Expr) bool {
		number, ok := operand.(*syntax.Num)
		return ok && number.Kind == syntax.Float
	}
	template, isText := left.(*value.Text)
	switch {
	case e.Op == syntax.Mult && isFloat(e.Right): // only a whole number repeats a string
		in.useAs(left, NeedsNumber, " * …", at)
	case e.Op == syntax.Mult && isFloat(e.Left):
		in.useAs(right, NeedsNumber, " * …", at)
	case e.Op == syntax.Mod && isText && numberTemplate.MatchString(template.Value):
		in.useAs(right, NeedsNumber, " formatted as a number", at)
	}
	return in.binary(left, e.Op, right, at)
}
