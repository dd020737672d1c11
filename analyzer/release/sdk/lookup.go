package sdk

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
)

const (
	// maxHops bounds a chain of re-exports, and the ancestors of one class.
	maxHops = 64
	// maxSteps bounds the modules that one lookup tries.
	maxSteps = 4096
)

// ErrTooComplex is wrapped by Err once a lookup has passed its limits.
var ErrTooComplex = errors.New("too complex to check")

// Lookup finds an attribute of a module as Python would at run time: through
// re-exports, star imports, lazy_import and submodules. It reports false only
// when the name is certainly missing.
func (a *API) Lookup(module, name string) (Symbol, bool) {
	return (&search{api: a}).attribute(module, name, 0)
}

// Resolve follows a reference whose Name may be dotted, such as "outputs.Rule"
// or "Cluster.get_kubeconfig". A foreign name gives a Symbol with no pointer.
// As an annotation does, it also sees the names under "if TYPE_CHECKING:".
func (a *API) Resolve(ref Ref) (Symbol, bool) {
	return a.walk(ref, a.classMember)
}

// base resolves a base class. It sees no inherited members on its way, since
// "class A(A.B)" would then need its own lineage to find its lineage.
func (a *API) base(ref Ref) Symbol {
	symbol, found := a.walk(ref, (*Class).member)
	if !found {
		return Symbol{Ref: Ref{Module: "builtins", Name: ref.Name}}
	}
	return symbol
}

func (a *API) walk(ref Ref, classMember func(*Class, string) (Symbol, bool)) (Symbol, bool) {
	symbol, found := a.moduleSymbol(ref.Module)
	for rest := ref.Name; found && rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, ".")
		switch {
		case symbol.Module != nil:
			symbol, found = (&search{api: a, asTypeChecker: true}).attribute(symbol.Module.Name, name, 0)
		case symbol.Class != nil:
			symbol, found = classMember(symbol.Class, name)
		default:
			symbol = Symbol{Ref: Ref{Module: symbol.Ref.Module, Name: bind.Join(symbol.Ref.Name, name)}, Unsure: symbol.Unsure}
		}
	}
	return symbol, found
}

// ClassOf returns the class of a Named type, or nil if it is not the release's own.
func (a *API) ClassOf(t *Type) *Class {
	if t.Kind != Named {
		return nil
	}
	symbol, _ := a.Resolve(t.Ref)
	return symbol.Class
}

func (a *API) moduleSymbol(name string) (Symbol, bool) {
	module := a.Module(name)
	return Symbol{Ref: Ref{Module: name}, Module: module}, module != nil || !a.Owns(name)
}

// search is one lookup, which remembers its way so that import cycles end.
type search struct {
	api   *API
	seen  map[Ref]bool
	steps int
	// asTypeChecker says that names count which do not exist at run time.
	asTypeChecker bool
}

func (s *search) attribute(moduleName, name string, hops int) (Symbol, bool) {
	ref := Ref{Module: moduleName, Name: name}
	module := s.api.Module(moduleName)
	if module == nil {
		return Symbol{Ref: ref}, !s.api.Owns(moduleName)
	}
	bound, isBound := module.binding(name)
	isBound = isBound && (s.asTypeChecker || module.existsAtRunTime(bound))
	if isBound && !bound.isImport() {
		if aliased := s.aliased(ref, bound.source, hops); aliased.Class != nil || aliased.Function != nil {
			return aliased, true
		}
		return module.symbol(bound), true
	}
	if s.isOverLimit(ref, hops) {
		return Symbol{Ref: ref, Unsure: true}, true
	}

	if !s.firstVisit(ref, hops) {
		return Symbol{}, false
	}

	var symbol Symbol
	var found bool
	if isBound {
		symbol, found = s.follow(*bound.source, ref, hops)
	} else {
		symbol, found = s.starred(module, name, hops)
	}
	switch {
	case found && !symbol.Unsure:
		return symbol, true
	case s.api.HasModule(ref.String()):
		return s.api.moduleSymbol(ref.String())
	default:
		return Symbol{Ref: ref, Unsure: true}, found || module.hasUnseenNames || isGivenByPython(name)
	}
}

// aliased follows an assignment such as "OldName = inner.NewName".
func (s *search) aliased(variable Ref, alias *Ref, hops int) Symbol {
	if alias == nil || s.isOverLimit(variable, hops) || !s.firstVisit(variable, hops) {
		return Symbol{}
	}
	symbol, _ := s.api.moduleSymbol(variable.Module)
	for name := range strings.SplitSeq(alias.Name, ".") {
		if symbol.Module == nil {
			return Symbol{}
		}
		symbol, _ = s.attribute(symbol.Module.Name, name, hops+1)
	}
	return symbol
}

// isOverLimit counts a step, and fails the API once there have been too many.
func (s *search) isOverLimit(ref Ref, hops int) bool {
	s.steps++
	if hops <= maxHops && s.steps <= maxSteps {
		return false
	}
	s.api.fail(fmt.Errorf("the imports behind %s in %s are %w", ref, s.api.release.Filename, ErrTooComplex))
	return true
}

// firstVisit starts to remember only after a few hops, which spares nearly
// every lookup the map.
func (s *search) firstVisit(ref Ref, hops int) bool {
	if hops < 2 {
		return true
	}
	if s.seen == nil {
		s.seen = map[Ref]bool{}
	}
	first := !s.seen[ref]
	s.seen[ref] = true
	return first
}

func (s *search) follow(imported, from Ref, hops int) (Symbol, bool) {
	switch {
	case imported.Name == "":
		return s.api.moduleSymbol(imported.Module)
	case imported == from:
		return Symbol{}, false // "from . import x" in a package names its submodule
	default:
		return s.attribute(imported.Module, imported.Name, hops+1)
	}
}

// starred looks through a module's star imports, of which the last one wins.
func (s *search) starred(module *Module, name string, hops int) (Symbol, bool) {
	unsure := false
	for _, star := range slices.Backward(s.api.starsFor(module, name)) {
		if s.isOverLimit(Ref{Module: module.Name, Name: name}, hops) {
			return Symbol{Unsure: true}, true
		}
		source := s.api.Module(star)
		if source == nil {
			unsure = unsure || !s.api.Owns(star)
			continue
		}
		if !source.Exports(name) {
			continue
		}
		symbol, found := s.attribute(star, name, hops+1)
		if found && !symbol.Unsure {
			return symbol, true
		}
		unsure = unsure || found
	}
	return Symbol{Unsure: true}, unsure
}
