package sdk

import (
	"maps"
	"slices"
	"strings"
)

// Module is one file's namespace, or a folder without an __init__.py.
type Module struct {
	Name string
	// Path is the file's installed path. A bare folder has none.
	Path string
	// Err says why the file could not be read or parsed. Its names are then unknown.
	Err error
	// Imports are those that importing the module is certain to run.
	Imports []Import
	// Stars are the modules of its star imports, in order.
	Stars []string
	// Config is set for the module that defines a provider's config keys.
	Config *Config
	// HidesOutputDeprecations says that its generator marked deprecated inputs
	// only, as it did until mid-2023.
	HidesOutputDeprecations bool

	bindings map[string]binding
	// all holds __all__, and is nil without one.
	all map[string]bool
	// open says that it may hold names that its text does not show.
	open bool
}

// Import is one name of an import statement.
type Import struct {
	// Ref has no Name for a plain import, a star import or a lazy_import.
	Ref  Ref
	Line int
}

// binding is a name's meaning in one module: a definition or an import.
type binding struct {
	class    *Class
	function *Function
	variable *Field
	imported Ref
	// alias is the dotted name that a variable was assigned, if any.
	alias string
	line  int32
}

func (b binding) isImport() bool { return b.imported.Module != "" }

// Line returns the line that binds a name, or 0 if the module itself does not.
func (m *Module) Line(name string) int { return int(m.bindings[name].line) }

// Defined lists the classes, functions and variables that the module itself
// defines, private ones included, sorted by name.
func (m *Module) Defined() []Symbol {
	symbols := make([]Symbol, 0, len(m.bindings))
	for name, bound := range m.bindings {
		if !bound.isImport() {
			symbols = append(symbols, m.symbol(name, bound))
		}
	}
	slices.SortFunc(symbols, func(a, b Symbol) int { return strings.Compare(a.Ref.Name, b.Ref.Name) })
	return symbols
}

func (m *Module) symbol(name string, bound binding) Symbol {
	return Symbol{Ref: Ref{m.Name, name}, Class: bound.class, Function: bound.function, Variable: bound.variable}
}

// Exports reports whether a star import would take the name, if the module has it.
func (m *Module) Exports(name string) bool {
	if m.all != nil {
		return m.all[name]
	}
	return !strings.HasPrefix(name, "_")
}

// All lists the names in __all__, sorted.
func (m *Module) All() []string { return slices.Sorted(maps.Keys(m.all)) }

// Names lists every name that the module itself binds, sorted.
func (m *Module) Names() []string { return slices.Sorted(maps.Keys(m.bindings)) }

// Imported returns what an import statement of the module binds a name to.
func (m *Module) Imported(name string) (Ref, bool) {
	bound := m.bindings[name]
	return bound.imported, bound.isImport()
}

// Definition returns a class, function or variable that the module itself defines.
func (m *Module) Definition(name string) (Symbol, bool) {
	bound, found := m.bindings[name]
	return m.symbol(name, bound), found && !bound.isImport()
}

// HasAll reports whether the module lists its public names in __all__.
func (m *Module) HasAll() bool { return m.all != nil }
