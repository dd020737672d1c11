package cosmetic

import (
	"reflect"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python"
)

// matcher walks two trees in step, and stops at the first difference that matters.
// In its methods a is of the old tree and b of the new.
type matcher struct {
	old, next *program

	inLambda    bool // a lambda's parameters are not checked for shadowing
	inTypedDict bool

	respelled, docsDiffer bool
}

// sameText is the fast path: statements or whole expressions with the same source are the same tree.
func (m *matcher) sameText(a, b python.Node) bool { return m.old.tree.Text(a) == m.next.tree.Text(b) }

// docText returns the string that is all of a statement: a docstring, of whatever precedes it or holds it.
func docText(stmt python.Stmt) *python.Str { return python.Docstring([]python.Stmt{stmt}) }

func (m *matcher) body(a, b []python.Stmt) bool {
	for len(a) > 0 || len(b) > 0 {
		oldDoc, newDoc := python.Docstring(a), python.Docstring(b)
		switch {
		case oldDoc != nil && newDoc != nil:
			m.docsDiffer = m.docsDiffer || !m.sameText(oldDoc, newDoc) && oldDoc.Value() != newDoc.Value()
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

func (m *matcher) statement(a, b python.Stmt) bool {
	switch a := a.(type) {
	case *python.FunctionDef:
		b, ok := b.(*python.FunctionDef)
		return ok && m.expressions(a.Decorators, b.Decorators) && (m.sameText(a, b) || m.function(a, b))
	case *python.ClassDef:
		b, ok := b.(*python.ClassDef)
		return ok && m.expressions(a.Decorators, b.Decorators) && (m.sameText(a, b) || m.class(a, b))
	case *python.AnnAssign:
		b, ok := b.(*python.AnnAssign)
		return ok && a.Simple == b.Simple && m.expression(a.Target, b.Target) &&
			m.annotation(a.Annotation, b.Annotation) && m.expression(a.Value, b.Value)
	case *python.If: // comparing the text of each elif's tail would be quadratic
		b, ok := b.(*python.If)
		return ok && m.expression(a.Test, b.Test) && m.body(a.Body, b.Body) && m.body(a.Else, b.Else)
	}
	return sameType(a, b) && (m.sameText(a, b) || m.fields(a, b))
}

func (m *matcher) function(a, b *python.FunctionDef) bool {
	return a.Name == b.Name && a.Async == b.Async && m.typeParams(a.TypeParams, b.TypeParams) &&
		slices.EqualFunc(a.Params, b.Params, m.param) && m.annotation(a.Returns, b.Returns) && m.body(a.Body, b.Body)
}

func (m *matcher) param(a, b *python.Param) bool {
	return a.Name == b.Name && a.Kind == b.Kind && m.annotation(a.Annotation, b.Annotation) && m.expression(a.Default, b.Default)
}

func (m *matcher) typeParams(a, b []*python.TypeParam) bool {
	return slices.EqualFunc(a, b, func(a, b *python.TypeParam) bool { return m.fields(a, b) })
}

func (m *matcher) class(a, b *python.ClassDef) bool {
	outer := m.inTypedDict
	m.inTypedDict = isTypedDict(a)
	same := a.Name == b.Name && m.typeParams(a.TypeParams, b.TypeParams) && m.expressions(a.Bases, b.Bases) &&
		slices.EqualFunc(a.Keywords, b.Keywords, m.keyword) && m.body(a.Body, b.Body)
	m.inTypedDict = outer
	return same
}

func (m *matcher) keyword(a, b *python.Keyword) bool {
	return a.Name == b.Name && m.expression(a.Value, b.Value)
}

func (m *matcher) expressions(a, b []python.Expr) bool { return slices.EqualFunc(a, b, m.expression) }

func (m *matcher) expression(a, b python.Expr) bool {
	switch a := a.(type) {
	case nil:
		return b == nil
	case *python.Name:
		if b, ok := b.(*python.Name); ok {
			return a.ID == b.ID
		}
		return m.sameBuiltin(a, b)
	case *python.Attribute:
		other, ok := b.(*python.Attribute)
		return ok && a.Attr == other.Attr && m.expression(a.Value, other.Value) || m.sameBuiltin(a, b)
	case *python.Subscript:
		b, ok := b.(*python.Subscript)
		return ok && m.expression(a.Value, b.Value) && m.expression(a.Index, b.Index)
	case *python.Call:
		b, ok := b.(*python.Call)
		return ok && m.expression(a.Func, b.Func) && m.expressions(a.Args, b.Args) && slices.EqualFunc(a.Keywords, b.Keywords, m.keyword)
	case *python.Constant:
		b, ok := b.(*python.Constant)
		return ok && a.Kind == b.Kind
	case *python.Str:
		b, ok := b.(*python.Str)
		return ok && a.Value() == b.Value()
	}
	return sameType(a, b) && m.rareExpression(a, b)
}

// rareExpression compares two expressions of the same type.
func (m *matcher) rareExpression(a, b python.Expr) bool {
	switch a := a.(type) {
	case *python.Bytes:
		return a.Value() == b.(*python.Bytes).Value()
	case *python.JoinedStr:
		if a.Template { // it hands the source of its fields to the program
			return m.sameText(a, b)
		}
	case *python.Lambda:
		defer func(outer bool) { m.inLambda = outer }(m.inLambda)
		m.inLambda = true
	}
	return m.fields(a, b)
}

func sameType(a, b python.Node) bool { return reflect.TypeOf(a) == reflect.TypeOf(b) }

// fields compares two nodes of one type field by field. It is slow, but serves
// every node that SDKs seldom change, and cannot overlook a field.
func (m *matcher) fields(a, b python.Node) bool {
	return m.values(reflect.ValueOf(a).Elem(), reflect.ValueOf(b).Elem())
}

func (m *matcher) values(a, b reflect.Value) bool {
	switch a.Type() {
	case reflect.TypeFor[python.Span](), reflect.TypeFor[python.Pos]():
		return true
	case reflect.TypeFor[[]python.Stmt]():
		return m.body(a.Interface().([]python.Stmt), b.Interface().([]python.Stmt))
	case reflect.TypeFor[python.Expr]():
		x, _ := a.Interface().(python.Expr) // either may be nil
		y, _ := b.Interface().(python.Expr)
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
