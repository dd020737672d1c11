package signs

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python"
)

// screen is the quick look that nearly every generated file passes. It must stop
// at anything that examine could report, and allocates nothing on the way.
type screen struct {
	stopped bool
}

func mayShowSigns(module *python.Module) bool {
	var s screen
	python.Inspect(module, s.visit)
	return s.stopped
}

func (s *screen) visit(node python.Node) bool {
	switch n := node.(type) {
	case *python.Name:
		s.stopped = s.stopped || isTelling(n.ID) || isReexported(n.ID)
		return false
	case *python.Str, *python.Constant:
		return false
	case *python.Attribute:
		return s.visitAttribute(n)
	case *python.Keyword:
		s.stopped = s.stopped || n.Name == downloadURL
	case *python.FunctionDef:
		s.stopped = s.stopped || n.Name == downloadURLGetter
	case *python.Import:
		for _, alias := range n.Names {
			usual := isRoutineModule(alias.Name) && isRoutineModule(alias.Binds())
			s.stopped = s.stopped || !usual && isScreened(alias.Name)
		}
	case *python.ImportFrom:
		s.stopped = s.stopped || n.Level == 0 && isScreened(n.Module)
		for _, alias := range n.Names {
			s.stopped = s.stopped || isTelling(alias.Name) || isReexported(alias.Name)
		}
	}
	return !s.stopped
}

func (s *screen) visitAttribute(n *python.Attribute) bool {
	owner, isName := n.Value.(*python.Name)
	switch {
	case isTelling(n.Attr), isReexported(n.Attr):
		s.stopped = true
	case isName && isRoutineModule(owner.ID):
		s.stopped = s.stopped || n.Attr == "modules" || strings.HasPrefix(n.Attr, "__")
		return false
	}
	return !s.stopped
}

// isRoutineModule reports whether generated files import a module under this
// name. They only ever take harmless attributes from it.
func isRoutineModule(name string) bool {
	return name == "_builtins" || name == "builtins" || name == "sys"
}

func isScreened(dotted string) bool {
	module, _, _ := strings.Cut(dotted, ".")
	return isWatched(module) || module == "sys"
}

// isTelling reports whether a name calls for a closer look wherever it occurs.
func isTelling(name string) bool {
	switch name {
	case "getattr", "globals", "locals", "vars", "__import__", "__builtins__", "__globals__",
		"RegisterPackageRequest", "register_package", downloadURL:
		return true
	}
	return kindOfMethod(name) != harmless || kindInUnknownModule(name) != harmless || isLazyImporter(name)
}
