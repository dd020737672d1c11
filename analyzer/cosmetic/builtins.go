package cosmetic

import "github.com/wheelwatch/wheelwatch/analyzer/python"

// sameBuiltin matches str, builtins.str and _builtins.str.
func (m *matcher) sameBuiltin(a, b python.Expr) bool {
	name := m.old.builtin(a)
	if m.inLambda || name == "" || name != m.next.builtin(b) {
		return false
	}
	m.respelled = true
	return true
}

// builtin returns the name of the builtin type that an expression reads, or "".
func (p *program) builtin(expr python.Expr) string {
	switch expr := expr.(type) {
	case *python.Name:
		if expr.Ctx == python.Load && isBuiltinType(expr.ID) && p.means(expr.ID, "") {
			return expr.ID
		}
	case *python.Attribute:
		root, ok := expr.Value.(*python.Name)
		if ok && expr.Ctx == python.Load && isBuiltinType(expr.Attr) &&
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
