package sdk

import (
	"iter"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
)

// Module is one file's namespace, or a folder without an __init__.py.
type Module struct {
	Name string
	// Path is the file's installed path. A bare folder has none.
	Path string
	// Err says why the file could not be read or parsed. Its names are then unknown.
	Err error
	// Imports are what it needs from its own release, and cannot do without.
	Imports []Import
	// Stars are the modules of its star imports, in order.
	Stars []string
	// All is __all__, sorted. It is nil without one.
	All []string
	// Config is set for the module that defines a provider's config keys.
	Config *Config
	// HidesOutputDeprecations says that its generator marked deprecated inputs
	// only, as it did until mid-2023.
	HidesOutputDeprecations bool

	// bindings is sorted by name. Maps would take a third of a large model's memory.
	bindings []binding
	// hasUnseenNames says that it may hold names that its text does not show.
	hasUnseenNames bool
}

// Import is one name of an import statement, or a helper called through _utilities.
type Import struct {
	// Ref has no Name for a plain import, a star import or a lazy_import.
	Ref  Ref
	Line int
	// Conditional says that it may never run: a call, or an import in a branch,
	// a loop or a function.
	Conditional bool
	// Lazy says that the module must exist, but is not run yet.
	Lazy bool
	// Star says that it takes every name that the module exports.
	Star bool
}

// binding is a name's meaning in one module: a definition or an import.
type binding struct {
	name     string
	class    *Class
	function *Function
	variable *Field
	// source is what was imported, or the dotted name that a variable was assigned.
	source *Ref
	line   int32
	// lazy marks a module that is bound with lazy_import.
	lazy bool
	// typeCheckingOnly marks a name that annotations can use, but that does not exist at run time.
	typeCheckingOnly bool
}

func (b binding) isImport() bool { return b.source != nil && b.variable == nil }

func (m *Module) binding(name string) (binding, bool) {
	i, found := slices.BinarySearchFunc(m.bindings, name, func(b binding, name string) int { return strings.Compare(b.name, name) })
	if !found {
		return binding{}, false
	}
	return m.bindings[i], true
}

// existsAtRunTime allows for a package that imports names for type checkers, and
// serves the same ones from its __getattr__.
func (m *Module) existsAtRunTime(bound binding) bool {
	return !bound.typeCheckingOnly || m.hasUnseenNames
}

func (m *Module) symbol(bound binding) Symbol {
	return Symbol{Ref: Ref{Module: m.Name, Name: bound.name}, Class: bound.class, Function: bound.function, Variable: bound.variable}
}

// Names yields every name that the module itself binds, in order, with what it
// was imported from. That is nil for a definition.
func (m *Module) Names() iter.Seq2[string, *Ref] {
	return func(yield func(string, *Ref) bool) {
		for _, bound := range m.bindings {
			source := bound.source
			if !bound.isImport() {
				source = nil
			}
			if m.existsAtRunTime(bound) && !yield(bound.name, source) {
				return
			}
		}
	}
}

// Defined yields the classes, functions and variables that the module itself
// defines, private ones included, in order of name.
func (m *Module) Defined() iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		for _, bound := range m.bindings {
			if !bound.isImport() && !yield(m.symbol(bound)) {
				return
			}
		}
	}
}

// Definition returns a class, function or variable that the module itself defines.
func (m *Module) Definition(name string) (Symbol, bool) {
	bound, found := m.binding(name)
	return m.symbol(bound), found && !bound.isImport()
}

// Imported returns what an import statement of the module binds a name to.
func (m *Module) Imported(name string) (Ref, bool) {
	if bound, _ := m.binding(name); bound.isImport() {
		return *bound.source, true
	}
	return Ref{}, false
}

// Line returns the line that binds a name, or 0 if the module itself does not.
func (m *Module) Line(name string) int {
	bound, _ := m.binding(name)
	return int(bound.line)
}

// Exports reports whether a star import would take the name, if the module has it.
func (m *Module) Exports(name string) bool {
	if m.All == nil {
		return bind.IsPublic(name)
	}
	_, listed := slices.BinarySearch(m.All, name)
	return listed
}
