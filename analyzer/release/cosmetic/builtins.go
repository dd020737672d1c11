package cosmetic

import "github.com/wheelwatch/wheelwatch/analyzer/python/syntax"

// sameBuiltin matches str, builtins.str and _builtins.str.
func (m *matcher) sameBuiltin(a, b syntax.Expr) bool {
	name := m.old.builtin(a)
	if m.inLambda || name == "" || name != m.new.builtin(b) {
		return false
	}
	m.typesRespelled = true
	return true
}

// builtin returns the name of the builtin type that an expression reads, or "".
func (p *program) builtin(expr syntax.Expr) string {
	switch expr := expr.(type) {
	case *syntax.Name:
		if expr.Ctx == syntax.Load && isBuiltinType(expr.ID) && p.means(expr.ID, "") {
			return expr.ID
		}
	case *syntax.Attribute:
		root, ok := expr.Value.(*syntax.Name)
		if ok && expr.Ctx == syntax.Load && isBuiltinType(expr.Attr) &&
			(root.ID == "builtins" || root.ID == "_builtins") && p.means(root.ID, "builtins") {
			return expr.Attr
		}
	}
	return ""
}

func isBuiltinType(name string) bool {
	switch name {
	case "str", "int", "float", "bool", "bytes", "list", "dict", "object", "property":
		return true
	}
	return false
}
