package sdk

import (
	"cmp"
	"errors"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// ImportFailure says why importing a module certainly raises. Exactly one of
// Syntax and Missing is set.
type ImportFailure struct {
	// Module has the fault. It is the one that was asked about, or one that importing it runs.
	Module string
	Path   string
	Line   int
	Syntax *syntax.SyntaxError
	// Missing is what the module needs of its own release. It has no Name for a whole module.
	Missing Ref
}

// ImportFailure returns the reason that importing a module raises, or nil if the
// text shows none for certain. It reads the module, the packages around it, and
// all that those import eagerly.
//
// What a package offers through lazy_import runs only when an attribute of it is
// first read. So pulumi_aws imports well even if pulumi_aws.ec2 does not, and a
// caller asks about each module that a program reads from.
func (a *API) ImportFailure(module string) *ImportFailure {
	a.failuresMu.Lock()
	defer a.failuresMu.Unlock()
	if failure, known := a.failures[module]; known {
		return failure
	}
	var failure *ImportFailure
	var visited []string
	a.walkEagerImports(module, func(name string) bool {
		earlier, known := a.failures[name]
		if failure != nil || known {
			failure = cmp.Or(failure, earlier)
			return false
		}
		visited = append(visited, name)
		failure = a.faultOf(a.Module(name))
		return failure == nil
	})
	a.failures[module] = failure
	if failure == nil {
		// Each of these runs only a part of what has just been found sound.
		for _, name := range visited {
			a.failures[name] = nil
		}
	}
	return failure
}

// RunOnImport lists the release's modules that importing one certainly runs,
// outermost package first, and itself included.
func (a *API) RunOnImport(module string) []string {
	var modules []string
	a.walkEagerImports(module, func(name string) bool {
		modules = append(modules, name)
		return true
	})
	return modules
}

// walkEagerImports visits each module once, in the order in which Python starts
// them, and goes on to the imports of those for which visit returns true.
func (a *API) walkEagerImports(start string, visit func(module string) bool) {
	seen := map[string]bool{"": true}
	for stack := []string{start}; len(stack) > 0; {
		name := stack[len(stack)-1]
		if parent := bind.Parent(name); !seen[parent] && !seen[name] {
			stack = append(stack, parent)
			continue
		}
		stack = stack[:len(stack)-1]
		if seen[name] {
			continue
		}
		seen[name] = true
		if a.HasModule(name) && visit(name) {
			imports := a.eagerImports(a.Module(name))
			slices.Reverse(imports)
			stack = append(stack, imports...)
		}
	}
}

func (a *API) eagerImports(module *Module) []string {
	if len(module.Stars) > fewStars {
		a.Load(module.Stars)
	}
	var imports []string
	for _, need := range module.Imports {
		if need.Conditional || need.Lazy || !a.HasModule(need.Ref.Module) {
			continue
		}
		// Importing a module that its package has made lazy only hands over the lazy object.
		if need.Ref.Name != "" || need.Star || !a.isLazy(need.Ref.Module) {
			imports = append(imports, need.Ref.Module)
		}
		// "from . import outputs" runs a submodule, unless the package has something else of that name.
		if submodule := need.Ref.String(); need.Ref.Name != "" && a.HasModule(submodule) && !a.isLazy(submodule) {
			if symbol, _ := a.Lookup(need.Ref.Module, need.Ref.Name); symbol.Ref == (Ref{Module: submodule}) {
				imports = append(imports, submodule)
			}
		}
	}
	return imports
}

// isLazy reports whether a module's package binds it with lazy_import.
func (a *API) isLazy(module string) bool {
	parent := a.Module(bind.Parent(module))
	if parent == nil {
		return false
	}
	bound, _ := parent.binding(bind.LastPart(module))
	return bound.lazy
}

// faultOf returns what in a module's own text stops it from running.
func (a *API) faultOf(module *Module) *ImportFailure {
	if fault := module.SyntaxError(); fault != nil {
		return &ImportFailure{Module: module.Name, Path: module.Path, Line: fault.Line, Syntax: fault}
	}
	for _, need := range module.Imports {
		if need.Conditional {
			continue
		}
		source := a.Module(need.Ref.Module)
		if source == nil {
			need.Ref.Name = ""
		}
		if a.Lacks(need.Ref) {
			return &ImportFailure{Module: module.Name, Path: module.Path, Line: need.Line, Missing: need.Ref}
		}
		if !need.Star || source == nil {
			continue
		}
		for _, name := range source.All {
			if listed := (Ref{Module: source.Name, Name: name}); a.Lacks(listed) {
				return &ImportFailure{Module: source.Name, Path: source.Path, Missing: listed}
			}
		}
	}
	return nil
}

// Lacks reports whether a module, or a name in one, would be the release's to
// provide and is certainly not there.
func (a *API) Lacks(ref Ref) bool {
	root := bind.Root(ref.Module)
	if a.HasModule(ref.String()) || !a.Owns(root) {
		return false
	}
	// A package without an __init__.py may be shared with other distributions.
	if a.Module(root).Path == "" && (ref.Name == "" || !a.HasModule(ref.Module) || a.Module(ref.Module).Path == "") {
		return false
	}
	if ref.Name == "" {
		// A plain module can make submodules at run time, as six does.
		parent := bind.Parent(ref.Module)
		for !a.HasModule(parent) {
			parent = bind.Parent(parent)
		}
		return a.IsPackage(parent)
	}
	_, found := a.Resolve(ref)
	return !found
}

// SyntaxError returns the reason that Python would refuse the file. It is nil for
// a file that only we cannot read, for its size or its encoding.
func (m *Module) SyntaxError() *syntax.SyntaxError {
	if m == nil || errors.Is(m.Err, syntax.ErrLimit) || errors.Is(m.Err, syntax.ErrEncoding) {
		return nil
	}
	fault, _ := errors.AsType[*syntax.SyntaxError](m.Err)
	return fault
}
