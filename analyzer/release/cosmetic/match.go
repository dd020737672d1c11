package cosmetic

import (
	"reflect"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// matcher walks two trees in step, and stops at the first difference that matters.
// In its methods a is of the old tree and b of the new.
type matcher struct {
	old, new *program

	inLambda    bool // a lambda's parameters are not checked for shadowing
	inTypedDict bool

	typesRespelled, docsDiffer bool
}

// sameText is the fast path: statements or whole expressions with the same source are the same tree.
func (m *matcher) sameText(a, b syntax.Node) bool { return m.old.tree.Text(a) == m.new.tree.Text(b) }

// docText returns the string that is all of a statement: a docstring, of whatever precedes it or holds it.
func docText(stmt syntax.Stmt) *syntax.Str { return syntax.Docstring([]syntax.Stmt{stmt}) }

func (m *matcher) body(a, b []syntax.Stmt) bool {
	for len(a) > 0 || len(b) > 0 {
		oldDoc, newDoc := syntax.Docstring(a), syntax.Docstring(b)
		switch {
		case oldDoc != nil && newDoc != nil:
			m.docsDiffer = m.docsDiffer || (!m.sameText(oldDoc, newDoc) && oldDoc.Value() != newDoc.Value())
			a, b = a[1:], b[1:]
		case oldDoc != nil:
			m.docsDiffer, a = true, a[1:]
		case newDoc != nil:
			m.docsDiffer, b = true, b[1:]
		case len(a) == 0 || len(b) == 0 || !m.statement(a[0], b[0]):
			return false
		default:
			a, b = a[1:], b[1:]
		}
	}
	return true
}

func (m *matcher) statement(a, b syntax.Stmt) bool {
	switch a := a.(type) {
	case *syntax.FunctionDef:
		b, ok := b.(*syntax.FunctionDef)
		return ok && m.expressions(a.Decorators, b.Decorators) && (m.sameText(a, b) || m.function(a, b))
	case *syntax.ClassDef:
		b, ok := b.(*syntax.ClassDef)
		return ok && m.expressions(a.Decorators, b.Decorators) && (m.sameText(a, b) || m.class(a, b))
	case *syntax.AnnAssign:
		b, ok := b.(*syntax.AnnAssign)
		return ok && a.Simple == b.Simple && m.expression(a.Target, b.Target) &&
			m.annotation(a.Annotation, b.Annotation) && m.expression(a.Value, b.Value)
	case *syntax.If: // comparing the text of each elif's tail would be quadratic
		b, ok := b.(*syntax.If)
		return ok && m.expression(a.Test, b.Test) && m.body(a.Body, b.Body) && m.body(a.Else, b.Else)
	}
	return sameType(a, b) && (m.sameText(a, b) || m.fields(a, b))
}

func (m *matcher) function(a, b *syntax.FunctionDef) bool {
	return a.Name == b.Name && a.Async == b.Async && m.typeParams(a.TypeParams, b.TypeParams) &&
		slices.EqualFunc(a.Params, b.Params, m.param) && m.annotation(a.Returns, b.Returns) && m.body(a.Body, b.Body)
}

func (m *matcher) param(a, b *syntax.Param) bool {
	return a.Name == b.Name && a.Kind == b.Kind && m.annotation(a.Annotation, b.Annotation) && m.expression(a.Default, b.Default)
}

func (m *matcher) typeParams(a, b []*syntax.TypeParam) bool {
	return slices.EqualFunc(a, b, func(a, b *syntax.TypeParam) bool { return m.fields(a, b) })
}

func (m *matcher) class(a, b *syntax.ClassDef) bool {
	outer := m.inTypedDict
	m.inTypedDict = isTypedDict(a)
	same := a.Name == b.Name && m.typeParams(a.TypeParams, b.TypeParams) && m.expressions(a.Bases, b.Bases) &&
		slices.EqualFunc(a.Keywords, b.Keywords, m.keyword) && m.body(a.Body, b.Body)
	m.inTypedDict = outer
	return same
}

func (m *matcher) keyword(a, b *syntax.Keyword) bool {
	return a.Name == b.Name && m.expression(a.Value, b.Value)
}

func (m *matcher) expressions(a, b []syntax.Expr) bool { return slices.EqualFunc(a, b, m.expression) }

func (m *matcher) expression(a, b syntax.Expr) bool {
	switch a := a.(type) {
	case nil:
		return b == nil
	case *syntax.Name:
		if b, ok := b.(*syntax.Name); ok {
			return a.ID == b.ID
		}
		return m.sameBuiltin(a, b)
	case *syntax.Attribute:
		other, ok := b.(*syntax.Attribute)
		return (ok && a.Attr == other.Attr && m.expression(a.Value, other.Value)) || m.sameBuiltin(a, b)
	case *syntax.Subscript:
		b, ok := b.(*syntax.Subscript)
		return ok && m.expression(a.Value, b.Value) && m.expression(a.Index, b.Index)
	case *syntax.Call:
		b, ok := b.(*syntax.Call)
		return ok && m.expression(a.Func, b.Func) && m.expressions(a.Args, b.Args) && slices.EqualFunc(a.Keywords, b.Keywords, m.keyword)
	case *syntax.Constant:
		b, ok := b.(*syntax.Constant)
		return ok && a.Kind == b.Kind
	case *syntax.Str:
		b, ok := b.(*syntax.Str)
		return ok && a.Value() == b.Value()
	}
	return sameType(a, b) && m.rareExpression(a, b)
}

// rareExpression compares two expressions of the same type.
func (m *matcher) rareExpression(a, b syntax.Expr) bool {
	switch a := a.(type) {
	case *syntax.Bytes:
		return a.Value() == b.(*syntax.Bytes).Value()
	case *syntax.JoinedStr:
		if a.Template { // it hands the source of its fields to the program
			return m.sameText(a, b)
		}
	case *syntax.Lambda:
		defer func(outer bool) { m.inLambda = outer }(m.inLambda)
		m.inLambda = true
	}
	return m.fields(a, b)
}

func sameType(a, b syntax.Node) bool { return reflect.TypeOf(a) == reflect.TypeOf(b) }

// fields compares two nodes of one type field by field. It is slow, but serves
// every node that SDKs seldom change, and cannot overlook a field.
func (m *matcher) fields(a, b syntax.Node) bool {
	return m.values(reflect.ValueOf(a).Elem(), reflect.ValueOf(b).Elem())
}

func (m *matcher) values(a, b reflect.Value) bool {
	switch a.Type() {
	case reflect.TypeFor[syntax.Span](), reflect.TypeFor[syntax.Pos]():
		return true
	case reflect.TypeFor[[]syntax.Stmt]():
		return m.body(a.Interface().([]syntax.Stmt), b.Interface().([]syntax.Stmt))
	case reflect.TypeFor[syntax.Expr]():
		x, _ := a.Interface().(syntax.Expr) // either may be nil
		y, _ := b.Interface().(syntax.Expr)
		return m.expression(x, y)
	}
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		if a.IsNil() || b.IsNil() {
			return a.IsNil() == b.IsNil()
		}
		return a.Elem().Type() == b.Elem().Type() && m.values(a.Elem(), b.Elem())
	case reflect.Struct:
		return m.parts(a.NumField(), a.Field, b.Field)
	case reflect.Slice:
		return a.Len() == b.Len() && m.parts(a.Len(), a.Index, b.Index)
	default:
		return a.Equal(b)
	}
}

func (m *matcher) parts(count int, a, b func(int) reflect.Value) bool {
	for i := range count {
		if !m.values(a(i), b(i)) {
			return false
		}
	}
	return true
}
