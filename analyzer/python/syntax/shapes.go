package syntax

import (
	"slices"
	"strings"
)

// The functions of this file match small shapes of syntax. Each accepts a nil expression.

// IsName reports whether an expression is the given bare name.
func IsName(expr Expr, id string) bool {
	name, ok := expr.(*Name)
	return ok && name.ID == id
}

// IsConstant reports whether an expression is the given one of None, True, False and the ellipsis.
func IsConstant(expr Expr, kind ConstantKind) bool {
	constant, ok := expr.(*Constant)
	return ok && constant.Kind == kind
}

// TrailingName returns the c of a.b.c, of f().c or of a bare c, and "" for any other expression.
func TrailingName(expr Expr) string {
	switch x := expr.(type) {
	case *Name:
		return x.ID
	case *Attribute:
		return x.Attr
	default:
		return ""
	}
}

// DottedName spells a.b.c, and returns "" for any other expression.
func DottedName(expr Expr) string {
	var room [8]string
	parts := room[:0]
	for {
		switch x := expr.(type) {
		case *Attribute:
			parts, expr = append(parts, x.Attr), x.Value
		case *Name:
			parts = append(parts, x.ID)
			slices.Reverse(parts)
			return strings.Join(parts, ".")
		default:
			return ""
		}
	}
}

// CalledName returns the f of f() or x.f(), and "" for any other expression.
func CalledName(expr Expr) string {
	if call, ok := expr.(*Call); ok {
		return TrailingName(call.Func)
	}
	return ""
}

// Elements returns the items of a list or tuple display, and whether the node is one.
func Elements(node Node) ([]Expr, bool) {
	switch x := node.(type) {
	case *List:
		return x.Elts, true
	case *Tuple:
		return x.Elts, true
	default:
		return nil, false
	}
}

// KeywordValue returns what a call or a class gives for a keyword, or nil.
func KeywordValue(keywords []*Keyword, name string) Expr {
	for _, keyword := range keywords {
		if keyword.Name == name {
			return keyword.Value
		}
	}
	return nil
}

// HasParam reports whether one of the parameters has a name.
func HasParam(params []*Param, name string) bool {
	return slices.ContainsFunc(params, func(param *Param) bool { return param.Name == name })
}
