package sdk

import "github.com/wheelwatch/wheelwatch/analyzer/python"

// These helpers match small shapes of syntax. Each accepts a nil expression.

func isName(expr python.Expr, id string) bool {
	name, ok := expr.(*python.Name)
	return ok && name.ID == id
}

func isConstant(expr python.Expr, kind python.ConstantKind) bool {
	constant, ok := expr.(*python.Constant)
	return ok && constant.Kind == kind
}

// trailingName returns the c of a.b.c, or of a bare c. The generator has
// imported its helpers under many prefixes, so they are known by this alone.
func trailingName(expr python.Expr) string {
	switch x := expr.(type) {
	case *python.Name:
		return x.ID
	case *python.Attribute:
		return x.Attr
	default:
		return ""
	}
}

// dottedName spells a.b.c, and returns "" for any other expression.
func dottedName(expr python.Expr) string {
	suffix := ""
	for range maxHops {
		attribute, ok := expr.(*python.Attribute)
		if !ok {
			break
		}
		expr, suffix = attribute.Value, join(attribute.Attr, suffix)
	}
	if name, ok := expr.(*python.Name); ok {
		return join(name.ID, suffix)
	}
	return ""
}

// calledName returns the trailing name of what a call calls.
func calledName(expr python.Expr) string {
	if call, ok := expr.(*python.Call); ok {
		return trailingName(call.Func)
	}
	return ""
}

func stringValue(expr python.Expr) string {
	if literal, ok := expr.(*python.Str); ok {
		return literal.Value()
	}
	return ""
}

func argument(expr python.Expr, index int) python.Expr {
	if call, ok := expr.(*python.Call); ok && index < len(call.Args) {
		return call.Args[index]
	}
	return nil
}

func firstString(call python.Expr) string { return stringValue(argument(call, 0)) }

func keywordArgument(expr python.Expr, name string) python.Expr {
	if call, ok := expr.(*python.Call); ok {
		return keywordValue(call.Keywords, name)
	}
	return nil
}

func keywordValue(keywords []*python.Keyword, name string) python.Expr {
	for _, keyword := range keywords {
		if keyword.Name == name {
			return keyword.Value
		}
	}
	return nil
}

// elements returns the items of a list or tuple display.
func elements(expr python.Expr) ([]python.Expr, bool) {
	switch x := expr.(type) {
	case *python.List:
		return x.Elts, true
	case *python.Tuple:
		return x.Elts, true
	default:
		return nil, false
	}
}

// decorator finds a decorator by its trailing name, whether or not it is called.
func decorator(decorators []python.Expr, name string) python.Expr {
	for _, candidate := range decorators {
		if trailingName(candidate) == name || calledName(candidate) == name {
			return candidate
		}
	}
	return nil
}

// noneTest matches "name is None" or "name is not None", according to op.
func noneTest(expr python.Expr, op python.Operator) string {
	compare, ok := expr.(*python.Compare)
	if !ok || len(compare.Ops) != 1 || compare.Ops[0] != op || !isConstant(compare.Comparators[0], python.None) {
		return ""
	}
	if name, ok := compare.Left.(*python.Name); ok {
		return name.ID
	}
	return ""
}

// findCall returns the first call of a trailing name within an expression.
func findCall(expr python.Expr, name string) (found python.Expr) {
	python.Inspect(expr, func(node python.Node) bool {
		if call, ok := node.(*python.Call); ok && found == nil && trailingName(call.Func) == name {
			found = call
		}
		return found == nil
	})
	return found
}

func hasParam(def *python.FunctionDef, name string) bool {
	for _, param := range def.Params {
		if param.Name == name {
			return true
		}
	}
	return false
}
