package bind

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// AllVariable lists the names that a star import takes from its module.
const AllVariable = "__all__"

// IsPublic reports whether a star import takes a name from a module that has no __all__.
func IsPublic(name string) bool { return !strings.HasPrefix(name, "_") }

// All is a module's __all__. Its zero value stands for a module without one.
type All struct {
	// Names is nil unless the whole list is written in literals.
	Names []string
	// Computed says that there is an __all__ whose names the text does not show.
	Computed bool
}

// Read takes in one statement of the module, and reports whether it was about
// __all__: an assignment, +=, or a call of append or extend.
func (a *All) Read(statement syntax.Stmt, reach Reach) bool {
	if s, ok := statement.(*syntax.ExprStmt); ok {
		return a.readCall(s.Value)
	}
	found := false
	for store := range Stores(statement) {
		if !syntax.IsName(store.Target, AllVariable) || store.Kind == Declared {
			continue
		}
		found = true
		augmented, isAugmented := statement.(*syntax.AugAssign)
		switch {
		case isAugmented && augmented.Op == syntax.Add:
			a.add(store.Value)
		case store.Kind != Assigned:
			*a = All{Computed: true}
		default:
			// Either branch of an if may be the one that sets the list, so both count.
			if reach == Certain || (a.Names == nil && !a.Computed) {
				*a = All{Names: []string{}}
			}
			a.add(store.Value)
		}
	}
	return found
}

func (a *All) readCall(expr syntax.Expr) bool {
	call, ok := expr.(*syntax.Call)
	if !ok || len(call.Args) != 1 {
		return false
	}
	method, ok := call.Func.(*syntax.Attribute)
	if !ok || !syntax.IsName(method.Value, AllVariable) || (method.Attr != "append" && method.Attr != "extend") {
		return false
	}
	a.add(call.Args[0])
	return true
}

func (a *All) add(value syntax.Expr) {
	if a.Names == nil {
		a.Computed = true // it was imported, or is already computed
		return
	}
	if name, ok := value.(*syntax.Str); ok {
		a.Names = append(a.Names, name.Value())
		return
	}
	parts, isLiteral := syntax.Elements(value)
	if sum, ok := value.(*syntax.BinOp); ok && sum.Op == syntax.Add {
		parts, isLiteral = []syntax.Expr{sum.Left, sum.Right}, true
	}
	if !isLiteral {
		*a = All{Computed: true}
	}
	for _, part := range parts {
		a.add(part)
	}
}

// IsDunder reports whether a name is like __init__, one of those that Python gives a meaning.
func IsDunder(name string) bool {
	return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}
