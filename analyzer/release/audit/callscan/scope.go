package callscan

import (
	"math"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// scope is a module, a class body or a function.
type scope struct {
	parent *scope
	// name is qualified, such as "Chart.render", and empty for the module.
	name string
	// function is nil unless the scope is a def's.
	function *syntax.FunctionDef
	isClass  bool
	// place is the innermost def, whose call runs this scope. It is nil for code
	// that runs on import.
	place     *scope
	variables map[string]*variable
	// outer holds the names declared global or nonlocal.
	outer map[string]bool
}

// variable is all that a name is ever bound to. Order is ignored, so that no
// branch or loop can hide a binding.
type variable struct {
	// imports are the dotted names that it is imported as.
	imports []string
	// values are what it is assigned.
	values []scopedNode
	// inputs shape its value in other ways: a loop's iterable, an append's argument.
	inputs    []scopedNode
	parameter *parameter
	// certainFrom is the offset after which the name surely hides a builtin.
	certainFrom int32

	meanings  []string
	resolving bool
	resolved  bool
	trace     *trace
}

// parameter says how calls give a variable its value.
type parameter struct {
	*syntax.Param
	// calledAs is the name that its callers use: the class's, for __init__. It is
	// empty for a lambda.
	calledAs string
	// position is its place among a call's arguments, which leave out self.
	position int
}

// scopedNode is a node with the scope that its names are looked up in.
type scopedNode struct {
	node  syntax.Node
	scope *scope
}

func (s *scope) child(name string) *scope {
	if s.name != "" {
		name = s.name + "." + name
	}
	return &scope{parent: s, name: shortened(name), place: s.place}
}

// isLocal reports whether the scope's names never fall back on outer ones.
func (s *scope) isLocal() bool { return s.parent != nil && !s.isClass }

func (s *scope) declare(name string) *variable {
	if s.outer[name] && s.parent != nil {
		for s = s.parent; s.parent != nil && (s.isClass || s.variables[name] == nil); {
			s = s.parent
		}
	}
	v := s.variables[name]
	if v == nil {
		v = &variable{certainFrom: math.MaxInt32}
		if s.variables == nil {
			s.variables = map[string]*variable{}
		}
		s.variables[name] = v
	}
	return v
}

// lookup returns the variables that a name may mean, innermost first, and whether
// it may also mean a builtin or come from a star import.
func (s *scope) lookup(name string, at syntax.Pos) (variables []*variable, open bool) {
	for current := s; current != nil; current = current.parent {
		v := current.variables[name]
		if v == nil || (current.isClass && current != s) {
			continue
		}
		variables = append(variables, v)
		runsLater := s.place != current.place && v.certainFrom != math.MaxInt32
		if current.isLocal() || runsLater || at.Offset >= v.certainFrom {
			return variables, false
		}
	}
	return variables, true
}
