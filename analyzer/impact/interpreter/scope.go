package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

type scopeKind uint8

const (
	moduleScope scopeKind = iota
	classScope
	functionScope
	comprehensionScope
)

// scope is one of Python's namespaces, as it is at this point of the run.
type scope struct {
	value.Table
	kind   scopeKind
	parent *scope
	module *module
	// class is the class in whose body the scope lies, at any depth.
	class *class
	// homes holds the names declared global or nonlocal, with the scopes that they live in.
	homes map[string]*scope
	// hints holds the annotations of variables, which also speak for later assignments.
	hints map[string]value.Value
}

func (in *Interpreter) newScope(kind scopeKind, parent *scope) *scope {
	return &scope{Table: value.Table{Created: in.heap.Now()}, kind: kind, parent: parent, module: parent.module, class: parent.class}
}

// holder returns the scope in which a name is bound, as seen from s, or nil.
func (s *scope) holder(name string) *scope {
	for current := s; current != nil; current = current.parent {
		if home := current.homes[name]; home != nil {
			return home
		}
		// A class's names are hidden from its methods.
		if current.kind == classScope && current != s && s.kind != comprehensionScope {
			continue
		}
		if c := current.Find(name); c != nil && c.Value != nil {
			return current
		}
	}
	return nil
}

// declare runs a global or nonlocal statement.
func (s *scope) declare(statement syntax.Stmt) {
	if s.homes == nil {
		s.homes = map[string]*scope{}
	}
	names, home := bind.Declaration(statement)
	for _, name := range names {
		if home == bind.Global {
			s.homes[name] = s.module.scope
		} else {
			s.homes[name] = s.parent.holder(name)
		}
	}
}

func (s *scope) annotate(name string, hint value.Value) {
	if s.hints == nil {
		s.hints = map[string]value.Value{}
	}
	s.hints[name] = hint
}

// cellOf returns the cell that a name reads from, or nil.
func (s *scope) cellOf(name string) *value.Cell {
	if holder := s.holder(name); holder != nil {
		return holder.Find(name)
	}
	return nil
}

func (in *Interpreter) load(name *syntax.Name) value.Value {
	at := in.locate(name.Span, value.NameSyntax)
	if c := in.scope.cellOf(name.ID); c != nil && c.Value != nil {
		return mention(c.Value, name.ID, at)
	}
	if starred := in.scope.module.starred(name.ID); starred != nil {
		return starred.Mention(at)
	}
	return value.External(name.ID)
}

// mention lets the SDK judge a name that an import bound to one of its symbols.
func mention(v value.Value, name string, at value.Location) value.Value {
	if symbol, ok := v.(Symbol); ok && symbol.IsImportedAs(name) {
		return symbol.Mention(at)
	}
	return v
}

func (in *Interpreter) bind(name string, v value.Value) { in.bindIn(in.scope, name, v) }

func (in *Interpreter) bindIn(s *scope, name string, v value.Value) {
	if home := s.homes[name]; home != nil {
		s = home
	}
	in.heap.Set(s.Ensure(name, nil), v)
}

// assign stores a value in a target of any form.
func (in *Interpreter) assign(target syntax.Expr, v value.Value) {
	switch target := target.(type) {
	case *syntax.Name:
		if hint := in.scope.hints[target.ID]; hint != nil {
			v = in.annotations.refineByHint(v, hint)
		}
		in.bind(target.ID, v)
	case *syntax.Attribute:
		in.setAttribute(in.eval(target.Value), target.Attr, v, in.attributeAt(target))
	case *syntax.Subscript:
		container, key := in.eval(target.Value), in.eval(target.Index)
		in.heap.Mutate(container, func(container value.Value) { in.heap.SetItem(container, key, v, in.keyAt(target.Index)) })
	case *syntax.Tuple:
		in.unpack(target.Elts, v, in.at(target))
	case *syntax.List:
		in.unpack(target.Elts, v, in.at(target))
	}
}

// unpack does "first, *rest, last = v".
func (in *Interpreter) unpack(targets []syntax.Expr, v value.Value, at value.Location) {
	parts := make([]value.Value, len(targets))
	star := slices.IndexFunc(targets, func(target syntax.Expr) bool {
		_, isStarred := target.(*syntax.Starred)
		return isStarred
	})
	for _, alternative := range value.Alternatives(v) {
		if alternative == value.None {
			continue
		}
		source := in.iterate(alternative, at)
		spare := len(source.Items) - len(targets)
		fits := spare == 0 || (star >= 0 && spare >= -1)
		isExact := source.IsExact && fits
		for i := range targets {
			var part value.Value
			switch {
			case i == star && isExact:
				part = in.heap.NewList(slices.Clone(source.Items[i:i+spare+1]), true)
			case i == star:
				part = in.heap.NewList(slices.Clone(source.Items), false)
			case !isExact:
				part = in.heap.Pick(source.Items)
			case star >= 0 && i > star:
				part = source.Items[i+spare]
			default:
				part = source.Items[i]
			}
			parts[i] = in.heap.Join(parts[i], part)
		}
	}
	for i, target := range targets {
		if i == star {
			target = target.(*syntax.Starred).Value
		}
		in.assign(target, value.OrUnknown(parts[i]))
	}
}

func (in *Interpreter) delete(statement *syntax.Delete) {
	for store := range bind.Stores(statement) {
		switch target := store.Target.(type) {
		case *syntax.Name:
			in.bind(target.ID, value.Unknown)
		case *syntax.Subscript:
			key := in.eval(target.Index)
			in.heap.Mutate(in.eval(target.Value), func(container value.Value) { in.heap.RemoveItem(container, key) })
		case *syntax.Attribute:
			if o, ok := in.eval(target.Value).(*object); ok {
				in.heap.RemoveKey(o.attributes, &value.Text{Value: target.Attr})
			}
		}
	}
}
