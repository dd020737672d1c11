package callscan

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// screen is the quick look that nearly every generated file passes. It must stop
// at anything that examine could report. It reads the parser's lists of nodes,
// which is several times faster than a walk.
type screen struct {
	// borrowed holds the imported names that may be of hand-written files, and
	// borrowsAll says that a star may have brought more.
	borrowed   []string
	borrowsAll bool
}

// maxBorrowed is how many such names the screen keeps before it takes any name for one.
const maxBorrowed = 64

func needsExamining(module *syntax.Module) bool {
	var s screen
	if s.stopsAtImports(module) || s.stopsAtCalls(module) || stopsAtNames(module) {
		return true
	}
	for function := range module.Functions() {
		if function.Name == codegen.DownloadURLGetter {
			return true
		}
	}
	for text := range module.Strings() {
		if namesServer(text) {
			return true
		}
	}
	return false
}

func (s *screen) stopsAtImports(module *syntax.Module) bool {
	for imported := range bind.UnorderedImports(module) {
		if imported.Name == "" {
			isRoutine := isRoutineModule(imported.Module) && isRoutineModule(imported.Binds())
			if !isRoutine && isScreened(imported.Module) {
				return true
			}
			s.noteImport(imported.Binds(), imported.Module)
			continue
		}
		if (imported.Level == 0 && isScreened(imported.Module)) || isSuspiciousName(imported.Name) {
			return true
		}
		// What is taken from _utilities is judged where it is taken.
		if imported.Binds() != codegen.UtilitiesModule {
			s.noteImport(imported.Binds(), moduleOf(imported)+"."+imported.Name)
		}
	}
	return false
}

func (s *screen) stopsAtCalls(module *syntax.Module) bool {
	for call := range module.Calls() {
		if (s.borrowsAll || len(s.borrowed) > 0) && s.isBorrowed(call.Func) {
			return true
		}
		for _, keyword := range call.Keywords {
			if keyword.Name == downloadURL || keyword.Name == downloadURLOverrides {
				return true
			}
		}
	}
	return false
}

func (s *screen) noteImport(name, dotted string) {
	switch {
	case !mayBeHandWritten(dotted):
	case name == bind.Star, len(s.borrowed) == maxBorrowed:
		s.borrowsAll = true
	default:
		s.borrowed = append(s.borrowed, name)
	}
}

func (s *screen) isBorrowed(callee syntax.Expr) bool {
	switch e := callee.(type) {
	case *syntax.Attribute:
		return s.isBorrowed(e.Value)
	case *syntax.Name:
		return (s.borrowsAll && e.ID != codegen.UtilitiesModule) || slices.Contains(s.borrowed, e.ID)
	}
	return false
}

func stopsAtNames(module *syntax.Module) bool {
	// bare counts the uses of routine modules other than to take an attribute.
	bare := 0
	for name := range module.Names() {
		if isRoutineModule(name.ID) {
			bare++
		} else if isSuspiciousName(name.ID) || name.ID == codegen.DownloadURLGetter {
			return true
		}
	}
	for attribute := range module.Attributes() {
		name := attribute.Attr
		switch owner, isName := attribute.Value.(*syntax.Name); {
		case isSuspiciousName(name):
			return true
		case isName && isRoutineModule(owner.ID):
			if bare--; name == "modules" || strings.HasSuffix(name, "path") || strings.HasPrefix(name, "__") {
				return true
			}
		case name == codegen.DownloadURLGetter && attribute.Ctx != syntax.Load,
			isName && owner.ID == codegen.UtilitiesModule && (!codegen.IsHelper(name) || name == codegen.Register):
			return true
		}
	}
	return bare > 0
}

// isRoutineModule reports whether generated files import a module under this
// name. They only ever take harmless attributes from it.
func isRoutineModule(name string) bool {
	return name == "_builtins" || name == "builtins" || name == "sys"
}

func isScreened(dotted string) bool {
	module := bind.Root(dotted)
	return isWatched(module) || module == "sys"
}

// isSuspiciousName reports whether a name calls for a closer look wherever it occurs.
func isSuspiciousName(name string) bool {
	switch name {
	case "getattr", "globals", "locals", "vars", "__import__", "__builtins__", "__globals__",
		"RegisterPackageRequest", "register_package", downloadURL:
		return true
	}
	return kindOfMethod(name) != harmless || kindInUnknownModule(name) != harmless || codegen.IsLazyImport(name) || isReexported(name)
}
