package sdk

import (
	"cmp"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// Hand-written code can do what its signatures do not show. This file finds where
// it may, so that nobody rejects a line of a program on the model's word alone.

// MayHaveUnseenMembers reports whether a hand-written class, or an instance of it,
// may have attributes that the model lacks. Every object also has Python's own,
// such as __class__.
func (a *API) MayHaveUnseenMembers(class *Class) bool {
	lineage := a.Lineage(class)
	return len(lineage.Foreign) > 0 || slices.ContainsFunc(lineage.Classes, func(ancestor *Class) bool {
		// The core gives a resource an attribute for each of its properties, from outside the class.
		isCoreResource := bind.Root(ancestor.Ref.Module) == codegen.CorePackage && codegen.IsResourceBase(ancestor.Ref.Name)
		return ancestor.Open || ancestor.setsUnseenMembers || ancestor.Kind == Resource || isCoreResource
	})
}

// hasUnknownDecorator reports whether a decorator might change what a function takes or a class has.
func hasUnknownDecorator(decorators []syntax.Expr) bool {
	return slices.ContainsFunc(decorators, func(applied syntax.Expr) bool {
		switch cmp.Or(syntax.TrailingName(applied), syntax.CalledName(applied)) {
		case "staticmethod", "classmethod", "abstractmethod", "overload", "override", "final", "no_type_check",
			"cache", "lru_cache", "contextmanager", "asynccontextmanager", "dataclass", "unique", "runtime_checkable",
			"define", "frozen", "validate_call", // of attrs and pydantic
			"deprecated", "type_token", "lift_output_func", codegen.InputTypeDecorator, codegen.OutputTypeDecorator:
			return false
		}
		return true
	})
}

// readUncertainties notes what could make a hand-written class other than it looks.
func readUncertainties(class *Class, def *syntax.ClassDef) {
	metaclass := syntax.KeywordValue(def.Keywords, "metaclass")
	isRemade := hasUnknownDecorator(def.Decorators) || (metaclass != nil && syntax.TrailingName(metaclass) != "ABCMeta")
	class.setsUnseenMembers = isRemade || setsComputedAttributes(def)

	// The constructor may be a __new__, "__init__ = Base.setup", or a decorator's work.
	isBuiltOtherwise := isRemade || findMethod(def, "__new__") != nil || class.Attributes.Named("__init__") != nil
	if isBuiltOtherwise && class.Init == nil {
		ref := Ref{Module: class.Ref.Module, Name: class.Ref.Name + ".__init__"}
		class.Init = &Function{Ref: ref, Line: class.Line, Result: unstated, MoreArgs: true, MoreKeywords: true}
	}
	if isBuiltOtherwise {
		class.Init.Opaque = true
	}
}

// setsComputedAttributes looks for setattr(self, name, value), self.__dict__.update(values) and their like.
func setsComputedAttributes(def *syntax.ClassDef) (found bool) {
	syntax.Inspect(def, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Call:
			name := syntax.CalledName(n)
			found = found || name == "setattr" || name == "__setattr__" || name == "__new__"
			if method, ok := n.Func.(*syntax.Attribute); ok && (name == "update" || name == "setdefault") {
				found = found || isAttributeTable(method.Value)
			}
		case *syntax.Subscript:
			found = found || (n.Ctx == syntax.Store && isAttributeTable(n.Value))
		case *syntax.Attribute:
			found = found || (n.Ctx == syntax.Store && isAttributeTable(n))
		case *syntax.FunctionDef:
			found = found || n.Name == "__getattribute__"
		}
		return !found
	})
	return found
}

func isAttributeTable(expr syntax.Expr) bool {
	return syntax.TrailingName(expr) == "__dict__" || syntax.CalledName(expr) == "vars"
}

// handsOutNamespace reports whether a statement of a module lets other code add
// names to it, as every module that protobuf generates does:
//
//	_builder.BuildTopDescriptorsAndMessages(DESCRIPTOR, 'pulumi.alias_pb2', globals())
func handsOutNamespace(statement syntax.Stmt) (found bool) {
	switch statement.(type) {
	case *syntax.Assign, *syntax.AnnAssign, *syntax.ExprStmt:
	default:
		return false
	}
	syntax.Inspect(statement, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Call:
			isOwnTable := syntax.IsName(n.Func, "globals") || syntax.IsName(n.Func, "locals") || syntax.IsName(n.Func, "vars")
			setsOnModule := syntax.IsName(n.Func, "setattr") && isOwnModule(argument(n, 0))
			found = found || (isOwnTable && len(n.Args) == 0) || setsOnModule || syntax.IsName(n.Func, "exec")
		case *syntax.Assign:
			// "sys.modules[__name__] = replacement", or "this = sys.modules[__name__]".
			found = isOwnModule(n.Value) || slices.ContainsFunc(n.Targets, isOwnModule)
		}
		return !found
	})
	return found
}

// isOwnModule matches sys.modules[__name__].
func isOwnModule(expr syntax.Expr) bool {
	entry, ok := expr.(*syntax.Subscript)
	return ok && syntax.IsName(entry.Index, "__name__")
}

// writesToGlobals reports whether any function of a file has "globals()[name] = value" or "globals().update(names)".
func writesToGlobals(tree *syntax.Module) (found bool) {
	if !callsGlobals(tree) {
		return false
	}
	syntax.Inspect(tree, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Subscript:
			found = found || (n.Ctx == syntax.Store && syntax.CalledName(n.Value) == "globals")
		case *syntax.Attribute:
			found = found || ((n.Attr == "update" || n.Attr == "setdefault") && syntax.CalledName(n.Value) == "globals")
		}
		return !found
	})
	return found
}

// callsGlobals spares nearly every file a walk.
func callsGlobals(tree *syntax.Module) bool {
	for call := range tree.Calls() {
		if syntax.CalledName(call) == "globals" {
			return true
		}
	}
	return false
}

// isGivenByPython reports whether a module may have a name although no statement
// that the model keeps binds it: __file__, __path__, __all__ and the like.
func isGivenByPython(name string) bool { return bind.IsDunder(name) && name != "__version__" }
