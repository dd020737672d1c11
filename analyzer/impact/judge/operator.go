package judge

import (
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// A provider converts "80" to 80, but Python does not. When a result goes from
// int to str, size / 1024 raises whatever the size is.

// operand is as much of a type as decides which operators a value has.
type operand uint8

const (
	unknownOperand operand = iota
	textOperand
	numberOperand
	listOperand
)

func operandOfType(t *sdk.Type) operand {
	if t == nil {
		return unknownOperand
	}
	switch t.Kind {
	case sdk.Str:
		return textOperand
	case sdk.Int, sdk.Float, sdk.Bool:
		return numberOperand
	case sdk.List:
		return listOperand
	}
	return unknownOperand
}

// operandsOf returns what a value is under the old release and under the new.
func operandsOf(v value.Value) (oldOperand, newOperand operand) {
	switch v := v.(type) {
	case instance:
		if !v.isAssumed {
			return operandOfType(v.old), operandOfType(v.new)
		}
	case *value.Text:
		return textOperand, textOperand
	case value.Integer:
		return numberOperand, numberOperand
	case *value.List:
		if v.Builtin != "" {
			return listOperand, listOperand
		}
	case value.Atom:
		switch v {
		case value.SomeText:
			return textOperand, textOperand
		case value.SomeNumber:
			return numberOperand, numberOperand
		}
	}
	return unknownOperand, unknownOperand
}

// isRefused reports whether "left op right" certainly raises TypeError.
func isRefused(left operand, op syntax.Operator, right operand) bool {
	areKnown := left != unknownOperand && right != unknownOperand
	isSequence := func(o operand) bool { return o == textOperand || o == listOperand }
	switch op {
	case syntax.Add, syntax.Lt, syntax.LtE, syntax.Gt, syntax.GtE:
		return areKnown && left != right
	case syntax.Sub, syntax.Div, syntax.FloorDiv, syntax.Pow, syntax.LShift, syntax.RShift:
		// What stands on the left may know how, as in Path("keys") / name.
		return isSequence(left) || (areKnown && isSequence(right))
	case syntax.Mult:
		return isSequence(left) && isSequence(right)
	case syntax.Mod:
		return left == listOperand || (left == numberOperand && isSequence(right))
	case syntax.In, syntax.NotIn:
		return right == numberOperand || (right == textOperand && areKnown && left != textOperand)
	}
	return false
}

func (t instance) Operate(op syntax.Operator, other value.Value, isLeft bool, at value.Location) {
	refuses := func(own, other operand) bool {
		if isLeft {
			return isRefused(own, op, other)
		}
		return isRefused(other, op, own)
	}
	oldOwn, newOwn := operandOfType(t.old), operandOfType(t.new)
	oldOther, newOther := operandsOf(other)
	if o, ok := other.(instance); ok && t.retyped == nil && (o.retyped != nil || !isLeft) {
		return // it is reported for the other operand
	}
	operation := " " + op.String() + " …"
	_, isByWhole := other.(value.Integer)
	wasNumber := oldOwn == numberOperand && newOwn == textOperand && t.retyped != nil
	switch {
	case wasNumber && op == syntax.Mult && isByWhole:
		t.misuse(at, operation, silently("repeats a string, where it multiplied a number"))
	case wasNumber && op == syntax.Mod && isLeft && newOther == numberOperand: // the string is taken for a format
		t.misuse(at, operation, raisesTypeError)
	default:
		t.judgeOperation(refuses(oldOwn, oldOther), refuses(newOwn, newOther), at, operation, raisesTypeError)
	}
}

func (t instance) UseAs(need interpreter.Need, operation string, at value.Location) {
	refuses := func(o operand) bool {
		switch need {
		case interpreter.NeedsText:
			return o == numberOperand || o == listOperand
		case interpreter.NeedsItems:
			return o == numberOperand
		}
		return o == textOperand || o == listOperand
	}
	result := raisesTypeError
	if need == interpreter.NeedsNumberToFormat && operandOfType(t.new) == textOperand {
		result = raisesValueError
	}
	t.judgeOperation(refuses(operandOfType(t.old)), refuses(operandOfType(t.new)), at, operation, result)
}

// judgeOperation records an operation, given whether the value's type in each release refuses it.
func (t instance) judgeOperation(byOld, byNew bool, at value.Location, operation string, c consequence) {
	switch {
	case byOld && !byNew && operandOfType(t.new) != unknownOperand:
		t.settle() // it is written for the new type
	case byNew && !byOld && t.old != nil:
		t.misuse(at, operation, c)
	case byNew && !t.isAssumed:
		t.j.reject(rejection{t.symbol(), report.WrongShape, verdictOfOld(t.old != nil, false)}, nil, at, t.sketch()+operation, c)
	}
}
