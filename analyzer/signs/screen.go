package signs

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python"
)

// screen is the quick look that nearly every generated file passes. It must stop
// at anything that examine could report.
type screen struct {
	stopped bool
	// borrowed holds the imported names that may be of hand-written files, and
	// borrowsAll says that a star may have brought more.
	borrowed   []string
	borrowsAll bool
}

// maxBorrowed is how many such names the screen keeps before it takes any name for one.
const maxBorrowed = 64

func mayShowSigns(module *python.Module) bool {
	var s screen
	python.Inspect(module, s.visit)
	return s.stopped
}

func (s *screen) visit(node python.Node) bool {
	switch n := node.(type) {
	case *python.Name:
		s.stopped = s.stopped || isTelling(n.ID) || isReexported(n.ID) || n.ID == downloadURLGetter
		return false
	case *python.Constant:
		return false
	case *python.Str:
		s.stopped = s.stopped || namesServer(n)
		return false
	case *python.Call:
		s.stopped = s.stopped || (s.borrowsAll || len(s.borrowed) > 0) && s.isBorrowed(n.Func)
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
			s.noteImport(alias, alias.Name)
		}
	case *python.ImportFrom:
		s.stopped = s.stopped || n.Level == 0 && isScreened(n.Module)
		for _, alias := range n.Names {
			s.stopped = s.stopped || isTelling(alias.Name) || isReexported(alias.Name)
			// What is taken from _utilities is judged where it is taken.
			if alias.Binds() != utilities {
				s.noteImport(alias, importedFrom(n)+"."+alias.Name)
			}
		}
	}
	return !s.stopped
}

func (s *screen) noteImport(alias *python.Alias, dotted string) {
	switch {
	case !mayBeHandWritten(dotted):
	case alias.Name == "*", len(s.borrowed) == maxBorrowed:
		s.borrowsAll = true
	default:
		s.borrowed = append(s.borrowed, alias.Binds())
	}
}

func (s *screen) isBorrowed(callee python.Expr) bool {
	switch e := callee.(type) {
	case *python.Attribute:
		return s.isBorrowed(e.Value)
	case *python.Name:
		return s.borrowsAll && e.ID != utilities || slices.Contains(s.borrowed, e.ID)
	}
	return false
}

func (s *screen) visitAttribute(n *python.Attribute) bool {
	owner, isName := n.Value.(*python.Name)
	switch {
	case isTelling(n.Attr), isReexported(n.Attr):
		s.stopped = true
	case isName && isRoutineModule(owner.ID):
		s.stopped = s.stopped || n.Attr == "modules" || strings.HasSuffix(n.Attr, "path") || strings.HasPrefix(n.Attr, "__")
		return false
	case isName && owner.ID == utilities:
		s.stopped = s.stopped || !isGeneratorHelper(n.Attr) || n.Attr == "register" || n.Attr == downloadURLGetter && n.Ctx != python.Load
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
