package syntax

// Inspect calls visit on node and, if that returns true, inspects the node's
// children in turn. It never calls visit with nil.
func Inspect(node Node, visit func(Node) bool) {
	if node != nil && visit(node) {
		InspectChildren(node, visit)
	}
}

func inspectAll[T Node](nodes []T, visit func(Node) bool) {
	for _, node := range nodes {
		Inspect(node, visit)
	}
}

// InspectChildren inspects each child of node. They come in source order, except
// that a call's positional arguments all precede its keywords.
func InspectChildren(node Node, visit func(Node) bool) {
	switch n := node.(type) {
	case *Name, *Str, *Constant: // the commonest nodes have no children
	case *Attribute:
		Inspect(n.Value, visit)
	case *Subscript:
		Inspect(n.Value, visit)
		Inspect(n.Index, visit)
	case *Slice:
		Inspect(n.Lower, visit)
		Inspect(n.Upper, visit)
		Inspect(n.Step, visit)
	case *Call:
		Inspect(n.Func, visit)
		inspectAll(n.Args, visit)
		inspectAll(n.Keywords, visit)
	case *Keyword:
		Inspect(n.Value, visit)
	case *Starred:
		Inspect(n.Value, visit)
	case *JoinedStr:
		inspectAll(n.Values, visit)
	case *FormattedValue:
		Inspect(n.Value, visit)
		if n.Spec != nil {
			Inspect(n.Spec, visit)
		}
	case *List:
		inspectAll(n.Elts, visit)
	case *Tuple:
		inspectAll(n.Elts, visit)
	case *Set:
		inspectAll(n.Elts, visit)
	case *Dict:
		for i, key := range n.Keys {
			Inspect(key, visit)
			Inspect(n.Values[i], visit)
		}
	case *ListComp:
		Inspect(n.Elt, visit)
		inspectAll(n.Generators, visit)
	case *SetComp:
		Inspect(n.Elt, visit)
		inspectAll(n.Generators, visit)
	case *GeneratorExp:
		Inspect(n.Elt, visit)
		inspectAll(n.Generators, visit)
	case *DictComp:
		Inspect(n.Key, visit)
		Inspect(n.Value, visit)
		inspectAll(n.Generators, visit)
	case *Comprehension:
		Inspect(n.Target, visit)
		Inspect(n.Iter, visit)
		inspectAll(n.Ifs, visit)
	case *BoolOp:
		inspectAll(n.Values, visit)
	case *BinOp:
		Inspect(n.Left, visit)
		Inspect(n.Right, visit)
	case *UnaryOp:
		Inspect(n.Operand, visit)
	case *Compare:
		Inspect(n.Left, visit)
		inspectAll(n.Comparators, visit)
	case *IfExp:
		Inspect(n.Body, visit)
		Inspect(n.Test, visit)
		Inspect(n.Else, visit)
	case *NamedExpr:
		Inspect(n.Target, visit)
		Inspect(n.Value, visit)
	case *Lambda:
		inspectAll(n.Params, visit)
		Inspect(n.Body, visit)
	case *Param:
		Inspect(n.Annotation, visit)
		Inspect(n.Default, visit)
	case *Await:
		Inspect(n.Value, visit)
	case *Yield:
		Inspect(n.Value, visit)
	default:
		inspectStatement(node, visit)
	}
}

func inspectStatement(node Node, visit func(Node) bool) {
	switch n := node.(type) {
	case *Module:
		inspectAll(n.Body, visit)
	case *FunctionDef:
		inspectAll(n.Decorators, visit)
		inspectAll(n.TypeParams, visit)
		inspectAll(n.Params, visit)
		Inspect(n.Returns, visit)
		inspectAll(n.Body, visit)
	case *ClassDef:
		inspectAll(n.Decorators, visit)
		inspectAll(n.TypeParams, visit)
		inspectAll(n.Bases, visit)
		inspectAll(n.Keywords, visit)
		inspectAll(n.Body, visit)
	case *TypeParam:
		Inspect(n.Bound, visit)
		Inspect(n.Default, visit)
	case *Return:
		Inspect(n.Value, visit)
	case *Delete:
		inspectAll(n.Targets, visit)
	case *Assign:
		inspectAll(n.Targets, visit)
		Inspect(n.Value, visit)
	case *TypeAlias:
		Inspect(n.Name, visit)
		inspectAll(n.TypeParams, visit)
		Inspect(n.Value, visit)
	case *AugAssign:
		Inspect(n.Target, visit)
		Inspect(n.Value, visit)
	case *AnnAssign:
		Inspect(n.Target, visit)
		Inspect(n.Annotation, visit)
		Inspect(n.Value, visit)
	case *For:
		Inspect(n.Target, visit)
		Inspect(n.Iter, visit)
		inspectAll(n.Body, visit)
		inspectAll(n.Else, visit)
	case *While:
		Inspect(n.Test, visit)
		inspectAll(n.Body, visit)
		inspectAll(n.Else, visit)
	case *If:
		Inspect(n.Test, visit)
		inspectAll(n.Body, visit)
		inspectAll(n.Else, visit)
	case *With:
		inspectAll(n.Items, visit)
		inspectAll(n.Body, visit)
	case *WithItem:
		Inspect(n.Context, visit)
		Inspect(n.Target, visit)
	case *Raise:
		Inspect(n.Exc, visit)
		Inspect(n.Cause, visit)
	case *Try:
		inspectAll(n.Body, visit)
		inspectAll(n.Handlers, visit)
		inspectAll(n.Else, visit)
		inspectAll(n.Finally, visit)
	case *ExceptHandler:
		Inspect(n.Type, visit)
		inspectAll(n.Body, visit)
	case *Assert:
		Inspect(n.Test, visit)
		Inspect(n.Msg, visit)
	case *Import:
		inspectAll(n.Names, visit)
	case *ImportFrom:
		inspectAll(n.Names, visit)
	case *ExprStmt:
		Inspect(n.Value, visit)
	default:
		inspectMatch(node, visit)
	}
}

func inspectMatch(node Node, visit func(Node) bool) {
	switch n := node.(type) {
	case *Match:
		Inspect(n.Subject, visit)
		inspectAll(n.Cases, visit)
	case *MatchCase:
		Inspect(n.Pattern, visit)
		Inspect(n.Guard, visit)
		inspectAll(n.Body, visit)
	case *MatchValue:
		Inspect(n.Value, visit)
	case *MatchSequence:
		inspectAll(n.Patterns, visit)
	case *MatchMapping:
		for i, key := range n.Keys {
			Inspect(key, visit)
			Inspect(n.Patterns[i], visit)
		}
	case *MatchClass:
		Inspect(n.Class, visit)
		inspectAll(n.Patterns, visit)
		inspectAll(n.Keywords, visit)
	case *MatchKeyword:
		Inspect(n.Pattern, visit)
	case *MatchAs:
		Inspect(n.Pattern, visit)
	case *MatchOr:
		inspectAll(n.Patterns, visit)
	}
}
