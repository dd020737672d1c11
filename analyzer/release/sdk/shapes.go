package sdk

import "github.com/wheelwatch/wheelwatch/analyzer/python/syntax"

// These helpers match small shapes of syntax. Each accepts a nil expression.

func stringValue(expr syntax.Expr) string {
	if literal, ok := expr.(*syntax.Str); ok {
		return literal.Value()
	}
	return ""
}

func argument(expr syntax.Expr, index int) syntax.Expr {
	if call, ok := expr.(*syntax.Call); ok && index < len(call.Args) {
		return call.Args[index]
	}
	return nil
}

func firstString(call syntax.Expr) string { return stringValue(argument(call, 0)) }

func keywordArgument(expr syntax.Expr, name string) syntax.Expr {
	if call, ok := expr.(*syntax.Call); ok {
		return syntax.KeywordValue(call.Keywords, name)
	}
	return nil
}

// decorator finds a decorator by its trailing name, whether or not it is called.
func decorator(decorators []syntax.Expr, name string) syntax.Expr {
	for _, candidate := range decorators {
		if syntax.TrailingName(candidate) == name || syntax.CalledName(candidate) == name {
			return candidate
		}
	}
	return nil
}

// noneTest matches "name is None" or "name is not None", according to op.
func noneTest(expr syntax.Expr, op syntax.Operator) string {
	compare, ok := expr.(*syntax.Compare)
	if !ok || len(compare.Ops) != 1 || compare.Ops[0] != op || !syntax.IsConstant(compare.Comparators[0], syntax.None) {
		return ""
	}
	if name, ok := compare.Left.(*syntax.Name); ok {
		return name.ID
	}
	return ""
}

// findCall returns the first call of a trailing name within an expression.
func findCall(expr syntax.Expr, name string) (found syntax.Expr) {
	syntax.Inspect(expr, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.Call); ok && found == nil && syntax.TrailingName(call.Func) == name {
			found = call
		}
		return found == nil
	})
	return found
}
