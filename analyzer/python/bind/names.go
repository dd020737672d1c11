package bind

import (
	"iter"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// Kind says how a name is bound.
type Kind uint8

// The ways to bind a name.
const (
	// Assigned gives the name the whole of Value: x = v, x: T = v, (x := v), type x = v.
	Assigned Kind = iota
	// Derived gives the name something made from Value: x, *y = v; x += v;
	// for x in v; with v as x.
	Derived
	// Captured is a name in the pattern of a case.
	Captured
	// Caught is "except E as x". Python deletes the name when the handler ends.
	Caught
	// Defined is a def or a class statement.
	Defined
	// Imported is one name of an import statement. A star import has no Binding.
	Imported
	// Declared is "x: T", which makes the name local but gives it no value.
	Declared
	// Deleted is "del x", which also makes the name local.
	Deleted
)

// Binding is one place that binds a name.
type Binding struct {
	Name string
	Kind Kind
	// Node is the smallest node that holds the name: a Name, an Alias, a
	// FunctionDef, a ClassDef, an ExceptHandler or a pattern.
	Node syntax.Node
	// Value is set for Assigned and Derived, and Annotation where the source has one.
	Value, Annotation syntax.Expr
}

// Targets yields the names, attributes and subscripts in an assignment's target:
// a, b.c and d[0] for "a, [b.c, *d[0]]".
func Targets(target syntax.Expr) iter.Seq[syntax.Expr] {
	return func(yield func(syntax.Expr) bool) { eachTarget(target, yield) }
}

func eachTarget(target syntax.Expr, yield func(syntax.Expr) bool) bool {
	if starred, ok := target.(*syntax.Starred); ok {
		target = starred.Value
	}
	elements, unpacks := syntax.Elements(target)
	if !unpacks {
		return target == nil || yield(target)
	}
	for _, element := range elements {
		if !eachTarget(element, yield) {
			return false
		}
	}
	return true
}

// Store is one target that a node writes, declares or deletes.
type Store struct {
	// Target is a Name, an Attribute or a Subscript.
	Target syntax.Expr
	// Kind is Assigned, Derived, Declared or Deleted.
	Kind              Kind
	Value, Annotation syntax.Expr
}

// Stores yields the targets of a node: an assignment of any form, a del, a loop,
// a WithItem, a Comprehension or a NamedExpr. It does not look at the node's
// children, so it suits a caller that visits every node.
func Stores(node syntax.Node) iter.Seq[Store] {
	return func(yield func(Store) bool) { eachStore(node, yield) }
}

func eachStore(node syntax.Node, yield func(Store) bool) bool {
	var targets []syntax.Expr
	var store Store
	switch n := node.(type) {
	case *syntax.Assign:
		targets, store = n.Targets, Store{Kind: Assigned, Value: n.Value}
	case *syntax.AnnAssign:
		if n.Value == nil {
			// "(x): int" declares nothing.
			return !n.Simple || yield(Store{Target: n.Target, Kind: Declared, Annotation: n.Annotation})
		}
		return yield(Store{Target: n.Target, Kind: Assigned, Value: n.Value, Annotation: n.Annotation})
	case *syntax.NamedExpr:
		return yield(Store{Target: n.Target, Kind: Assigned, Value: n.Value})
	case *syntax.TypeAlias:
		return yield(Store{Target: n.Name, Kind: Assigned, Value: n.Value})
	case *syntax.AugAssign:
		return yield(Store{Target: n.Target, Kind: Derived, Value: n.Value})
	case *syntax.For:
		targets, store = []syntax.Expr{n.Target}, Store{Kind: Derived, Value: n.Iter}
	case *syntax.Comprehension:
		targets, store = []syntax.Expr{n.Target}, Store{Kind: Derived, Value: n.Iter}
	case *syntax.WithItem:
		targets, store = []syntax.Expr{n.Target}, Store{Kind: Derived, Value: n.Context}
	case *syntax.Delete:
		targets, store = n.Targets, Store{Kind: Deleted}
	}
	for _, target := range targets {
		more := eachTarget(target, func(leaf syntax.Expr) bool {
			part := store
			part.Target = leaf
			if leaf != target && part.Kind == Assigned {
				part.Kind = Derived
			}
			return yield(part)
		})
		if !more {
			return false
		}
	}
	return true
}

// Node yields the names that one node binds by itself. Like Stores, it does not
// look at the node's children. The names of a Comprehension belong to the
// comprehension's own scope.
func Node(node syntax.Node) iter.Seq[Binding] {
	return func(yield func(Binding) bool) { eachBinding(node, yield) }
}

func eachBinding(node syntax.Node, yield func(Binding) bool) bool {
	var name string
	var kind Kind
	switch n := node.(type) {
	case *syntax.FunctionDef:
		name, kind = n.Name, Defined
	case *syntax.ClassDef:
		name, kind = n.Name, Defined
	case *syntax.Alias:
		name, kind = n.Binds(), Imported
	case *syntax.ExceptHandler:
		name, kind = n.Name, Caught
	case *syntax.MatchAs:
		name, kind = n.Name, Captured
	case *syntax.MatchStar:
		name, kind = n.Name, Captured
	case *syntax.MatchMapping:
		name, kind = n.Rest, Captured
	default:
		return eachStore(node, func(store Store) bool {
			target, isName := store.Target.(*syntax.Name)
			return !isName || yield(Binding{target.ID, store.Kind, target, store.Value, store.Annotation})
		})
	}
	return name == "" || name == Star || yield(Binding{Name: name, Kind: kind, Node: node})
}

// Statement yields the names that a statement binds in the scope where it stands,
// apart from those that the statements nested in it bind. They include the
// targets of a with, the captures of each case, the names of except clauses, and
// a walrus anywhere in its expressions.
func Statement(statement syntax.Stmt) iter.Seq[Binding] {
	return func(yield func(Binding) bool) { eachInHeader(statement, yield) }
}

// Expression yields the names that an expression binds with a walrus, or that a pattern captures.
func Expression(node syntax.Node) iter.Seq[Binding] {
	return func(yield func(Binding) bool) { eachInHeader(node, yield) }
}

func eachInHeader(root syntax.Node, yield func(Binding) bool) {
	more := true
	var visit func(syntax.Node) bool
	visit = func(node syntax.Node) bool {
		if !more {
			return false
		}
		switch n := node.(type) {
		case *syntax.Name, *syntax.Str, *syntax.Constant:
			return false
		case *syntax.FunctionDef, *syntax.ClassDef, *syntax.Lambda:
			if _, isStatement := n.(syntax.Stmt); isStatement && node != root {
				return false
			}
			for _, expr := range Header(n) {
				syntax.Inspect(expr, visit)
			}
			more = more && eachBinding(n, yield)
			return false
		case *syntax.Comprehension:
			// Its target is its own, but a walrus in it binds outside: [y := x for x in xs].
			return true
		case syntax.Stmt:
			if node != root {
				return false
			}
		}
		more = eachBinding(node, yield)
		return more
	}
	syntax.Inspect(root, visit)
}

// Header returns the parts of a def, a lambda or a class statement that run in
// the scope around it: decorators, defaults, bases and class keywords.
// Annotations are left out, since they may never be evaluated and cannot bind.
func Header(definition syntax.Node) []syntax.Expr {
	var header []syntax.Expr
	switch n := definition.(type) {
	case *syntax.FunctionDef:
		header = append(header, n.Decorators...)
	case *syntax.ClassDef:
		header = append(append(header, n.Decorators...), n.Bases...)
		for _, keyword := range n.Keywords {
			header = append(header, keyword.Value)
		}
	}
	for _, param := range Params(definition) {
		if param.Default != nil {
			header = append(header, param.Default)
		}
	}
	return header
}
