package sdk

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

var (
	unstated = &Type{Kind: Any, Unstated: true}
	// noneType only marks an alternative of a union; annotation never returns it.
	noneType  = &Type{Kind: Any, Unstated: true, Optional: true}
	anyType   = &Type{Kind: Any}
	strType   = &Type{Kind: Str}
	intType   = &Type{Kind: Int}
	floatType = &Type{Kind: Float}
	boolType  = &Type{Kind: Bool}
	bareList  = &Type{Kind: List, Elem: unstated}
	bareMap   = &Type{Kind: Map, Elem: unstated}
)

// maxAnnotation is the length of the longest annotation that is read, since
// the members of a union are compared pairwise. A longer one says nothing.
const maxAnnotation = 8 << 10

// annotation returns the canonical form of an annotation, which may be nil.
func (e *extractor) annotation(expr syntax.Expr) *Type {
	if expr == nil {
		return unstated
	}
	text := e.tree.Text(expr)
	if len(text) > maxAnnotation {
		return unstated
	}
	if t := e.plainTypes[text]; t != nil {
		return t
	}
	if t := e.namedTypes[text]; t != nil {
		return t
	}
	t := e.canonical(expr, false)
	if t == noneType {
		t = unstated
	}
	if namesClass(t) {
		e.namedTypes[text] = t
	} else {
		e.plainTypes[strings.Clone(text)] = t
	}
	return t
}

func namesClass(t *Type) bool {
	return t.Kind == Named || (t.Elem != nil && namesClass(t.Elem)) || slices.ContainsFunc(t.Members, namesClass)
}

func (e *extractor) canonical(expr syntax.Expr, inQuotes bool) *Type {
	switch x := expr.(type) {
	case *syntax.Name, *syntax.Attribute:
		return e.namedType(syntax.DottedName(x))
	case *syntax.Str:
		return e.quotedType(x.Value(), inQuotes)
	case *syntax.Subscript:
		return e.generic(x, inQuotes)
	case *syntax.BinOp:
		if x.Op == syntax.BitOr {
			return unionOf(operands(x), func(member syntax.Expr) *Type { return e.canonical(member, inQuotes) })
		}
	case *syntax.Constant:
		if x.Kind == syntax.None {
			return noneType
		}
	}
	return unstated
}

// operands flattens "a | b | c".
func operands(expr syntax.Expr) []syntax.Expr {
	if either, ok := expr.(*syntax.BinOp); ok && either.Op == syntax.BitOr {
		return append(operands(either.Left), either.Right)
	}
	return []syntax.Expr{expr}
}

func (e *extractor) quotedType(text string, inQuotes bool) *Type {
	if !strings.ContainsAny(text, "[|( \t\r\n'\"") {
		return e.namedType(text)
	}
	if inQuotes {
		return unstated // the parser still holds the outer quotation
	}
	expr, err := e.quoted.ParseExpr(strings.TrimSpace(text))
	if err != nil {
		return unstated
	}
	return e.canonical(expr, true)
}

func (e *extractor) namedType(dotted string) *Type {
	name := dotted
	if bind.IsTypingModule(bind.Parent(dotted)) {
		name = bind.LastPart(dotted)
	}
	switch name {
	case "":
		return unstated
	case "None":
		return noneType
	case "Any", "object":
		return anyType
	case "str":
		return strType
	case "int":
		return intType
	case "float":
		return floatType
	case "bool":
		return boolType
	case "list", "List":
		return bareList
	case "dict", "Dict", "pulumi.Inputs":
		return bareMap
	}
	if codegen.IsArgsDict(dotted) {
		dotted = codegen.InputTypeOfDict(dotted)
	}
	return &Type{Kind: Named, Ref: Ref{Module: e.module.Name, Name: e.intern(dotted)}}
}

func (e *extractor) generic(x *syntax.Subscript, inQuotes bool) *Type {
	arguments := []syntax.Expr{x.Index}
	if tuple, ok := x.Index.(*syntax.Tuple); ok && len(tuple.Elts) > 0 {
		arguments = tuple.Elts
	}
	switch bind.FormOf(syntax.TrailingName(x.Value)) {
	case bind.WrapperForm:
		return e.canonical(arguments[0], inQuotes)
	case bind.OptionalForm:
		return union(e.canonical(arguments[0], inQuotes), noneType)
	case bind.OutputForm:
		lifted := *e.canonical(arguments[0], inQuotes)
		lifted.Output = true
		return &lifted
	case bind.ListForm:
		return &Type{Kind: List, Elem: e.canonical(arguments[0], inQuotes)}
	case bind.MappingForm:
		return &Type{Kind: Map, Elem: e.canonical(arguments[len(arguments)-1], inQuotes)}
	case bind.UnionForm:
		return unionOf(arguments, func(member syntax.Expr) *Type { return e.canonical(member, inQuotes) })
	case bind.LiteralForm:
		return unionOf(arguments, literalType)
	default:
		return e.canonical(x.Value, inQuotes)
	}
}

func literalType(value syntax.Expr) *Type {
	switch x := value.(type) {
	case *syntax.Str:
		return strType
	case *syntax.Num:
		if x.Kind == syntax.Int {
			return intType
		}
		return floatType
	case *syntax.Constant:
		if x.Kind == syntax.None {
			return noneType
		}
		return boolType
	default:
		return unstated
	}
}

func unionOf(exprs []syntax.Expr, typeOf func(syntax.Expr) *Type) *Type {
	alternatives := make([]*Type, len(exprs))
	for i, expr := range exprs {
		alternatives[i] = typeOf(expr)
	}
	return union(alternatives...)
}

// union flattens its alternatives, and drops those that repeat another.
func union(alternatives ...*Type) *Type {
	var members []*Type
	optional, output := false, true
	for _, alternative := range alternatives {
		optional = optional || alternative.Optional
		if alternative == noneType {
			continue
		}
		output = output && alternative.Output
		for _, member := range alternative.Alternatives() {
			if !slices.ContainsFunc(members, func(earlier *Type) bool { return repeats(member, earlier) }) {
				members = append(members, member)
			}
		}
	}
	if len(members) == 0 {
		return noneType
	}
	result := Type{Kind: Union, Members: members}
	if i := slices.IndexFunc(members, func(t *Type) bool { return t.Kind == Any }); i >= 0 {
		result = *members[i]
	} else if len(members) == 1 {
		result = *members[0]
	}
	result.Optional, result.Output = optional, output
	return &result
}

// repeats reports whether t is the same as an earlier alternative, or is its twin.
func repeats(t, earlier *Type) bool {
	switch {
	case t.Kind != earlier.Kind:
		return false
	case t.Kind == Named:
		// The newest generator lists 'outputs.Rule' beside 'RuleArgs' for an input,
		// though an output, being a dict, was always accepted.
		return t.Ref == earlier.Ref || codegen.InputTypeOfDict(t.Ref.Name) == earlier.Ref.Name ||
			codegen.IsOutputTwin(t.Ref.Name, earlier.Ref.Name)
	case t.Elem != nil:
		return repeats(t.Elem, earlier.Elem)
	default:
		return slices.EqualFunc(t.Members, earlier.Members, repeats)
	}
}
