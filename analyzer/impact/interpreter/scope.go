package interpreter

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

type scopeKind uint8

const (
	moduleScope scopeKind = iota
	classScope
	functionScope
	comprehensionScope
)

// scope is one of Python's namespaces.
type scope struct {
	table
	kind   scopeKind
	parent *scope
	module *module
	// class is the class in whose body the scope lies, at any depth.
	class *class
	// outer holds the names declared global or nonlocal, with their scopes.
	outer map[string]*scope
	// hints holds the annotations of variables, which also speak for later assignments.
	hints map[string]value
}

func (in *interpreter) newScope(kind scopeKind, parent *scope) *scope {
	return &scope{table: table{born: in.now()}, kind: kind, parent: parent, module: parent.module, class: parent.class}
}

// holder returns the scope in which a name is bound, as seen from s, or nil.
func (s *scope) holder(name string) *scope {
	for current := s; current != nil; current = current.parent {
		if declared := current.outer[name]; declared != nil {
			return declared
		}
		// A class's names are hidden from its methods.
		if current.kind == classScope && current != s && s.kind != comprehensionScope {
			continue
		}
		if c := current.find(name); c != nil && c.value != nil {
			return current
		}
	}
	return nil
}

// declare makes names in s stand for those of another scope.
func (s *scope) declare(names []string, home func(name string) *scope) {
	if s.outer == nil {
		s.outer = map[string]*scope{}
	}
	for _, name := range names {
		s.outer[name] = home(name)
	}
}

func (s *scope) annotate(name string, hint value) {
	if s.hints == nil {
		s.hints = map[string]value{}
	}
	s.hints[name] = hint
}

// cellOf returns the cell that a name reads from, or nil.
func (s *scope) cellOf(name string) *cell {
	if holder := s.holder(name); holder != nil {
		return holder.find(name)
	}
	return nil
}

func (in *interpreter) load(name *syntax.Name) value {
	if c := in.scope.cellOf(name.ID); c != nil && c.value != nil {
		return in.spelled(c.value, name.ID, in.at(name.Start))
	}
	if starred := in.starred(in.scope.module, name.ID); starred != nil {
		return in.mention(starred, in.at(name.Start))
	}
	return external(name.ID)
}

func (in *interpreter) bind(name string, v value) { in.bindIn(in.scope, name, v) }

func (in *interpreter) bindIn(s *scope, name string, v value) {
	if declared := s.outer[name]; declared != nil {
		s = declared
	}
	in.set(s.ensure(name, nil), v)
}

// assign stores a value in a target of any form.
func (in *interpreter) assign(target syntax.Expr, v value) {
	switch target := target.(type) {
	case *syntax.Name:
		if hint := in.scope.hints[target.ID]; hint != nil {
			v = in.hinted(v, hint)
		}
		in.bind(target.ID, v)
	case *syntax.Attribute:
		in.setAttribute(in.eval(target.Value), target.Attr, v, in.at(target.AttrPos))
	case *syntax.Subscript:
		in.setItem(in.eval(target.Value), in.eval(target.Index), v, in.at(target.Index.Pos()))
	case *syntax.Tuple:
		in.unpack(target.Elts, v, in.at(target.Start))
	case *syntax.List:
		in.unpack(target.Elts, v, in.at(target.Start))
	}
}

func (in *interpreter) unpack(targets []syntax.Expr, v value, at site) {
	parts := make([]value, len(targets))
	star := slices.IndexFunc(targets, func(target syntax.Expr) bool {
		_, starred := target.(*syntax.Starred)
		return starred
	})
	for _, alternative := range alternatives(v) {
		if alternative == none {
			continue
		}
		source := in.iterate(alternative, at)
		spare := len(source.items) - len(targets)
		exact := source.exact && (spare == 0 || star >= 0 && spare >= -1)
		for i := range targets {
			var part value
			switch {
			case i == star && exact:
				part = in.newList(slices.Clone(source.items[i:i+spare+1]), true)
			case i == star:
				part = in.newList(slices.Clone(source.items), false)
			case !exact:
				part = in.pick(source.items)
			case star >= 0 && i > star:
				part = source.items[i+spare]
			default:
				part = source.items[i]
			}
			parts[i] = in.join(parts[i], part)
		}
	}
	for i, target := range targets {
		if i == star {
			target = target.(*syntax.Starred).Value
		}
		in.assign(target, orUnknown(parts[i]))
	}
}

func (in *interpreter) delete(target syntax.Expr) {
	switch target := target.(type) {
	case *syntax.Name:
		in.bind(target.ID, unknown)
	case *syntax.Subscript:
		key := in.eval(target.Index)
		in.mutate(in.eval(target.Value), func(container value) { in.removeItem(container, key) })
	case *syntax.Attribute:
		if o, ok := in.eval(target.Value).(*object); ok {
			in.removeItem(o.attributes, &text{value: target.Attr})
		}
	case *syntax.Tuple:
		for _, element := range target.Elts {
			in.delete(element)
		}
	}
}

// mutate changes a value. Each alternative of a union may be the one changed.
func (in *interpreter) mutate(target value, change func(value)) {
	u, ok := target.(*union)
	if !ok {
		change(target)
		return
	}
	for _, member := range u.members {
		in.maybe(func() { change(member) })
	}
}
