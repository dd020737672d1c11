package program

import (
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// Module is a module or a package of the repository.
type Module struct {
	// Stem is its path, without ".py" or "/__init__.py".
	Stem string
	// File is nil for a folder that has no __init__.py.
	File *File
}

// Submodule finds a module directly inside a package or a folder.
func (g *Graph) Submodule(parent Module, name string) (Module, bool) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.submodule(parent, name)
}

func (g *Graph) submodule(parent Module, name string) (Module, bool) {
	p, stem := g.program, name
	if parent.Stem != "." {
		stem = parent.Stem + "/" + name
	}
	if p.unread[stem] != nil {
		return Module{stem, g.file(stem)}, true
	}
	folder := stem
	if target, isLink := p.targets[stem]; isLink {
		folder = target
	}
	switch {
	case p.packages[folder]:
		return g.packageAt(folder), true
	case p.python[stem+".py"] != 0:
		return g.file(p.realPath(stem + ".py")).Module(), true
	}
	return Module{Stem: folder}, p.folders[folder]
}

func (g *Graph) packageAt(folder string) Module {
	if !g.program.packages[folder] {
		return Module{Stem: folder}
	}
	return Module{folder, g.file(g.program.realPath(path.Join(folder, initFile)))}
}

// Resolve returns the modules that an import runs, outermost first, or nothing
// if the repository does not hold the module or several could be meant. Level
// counts leading dots.
func (g *Graph) Resolve(from *File, level int, dotted string) []Module {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.resolve(from, level, dotted)
}

func (g *Graph) resolve(from *File, level int, dotted string) []Module {
	found := g.answer(from, importOf{level: level, module: dotted})
	if level == 0 && (len(found.roots) > 1 || found.certainty == inDoubt) {
		return nil
	}
	for _, root := range found.roots {
		if modules := g.descend(root, dotted); modules != nil && !g.isGenerated(modules[len(modules)-1]) {
			return modules
		}
	}
	return nil
}

func (g *Graph) isGenerated(module Module) bool {
	return module.File != nil && module.File.source != nil && module.File.source.isGenerated
}

// relativeRoots returns the folders that the dots of a relative import may lead to.
func (g *Graph) relativeRoots(from *File, level int) []string {
	roots := g.pathsOf(from)
	for i := range roots {
		for range level {
			roots[i] = path.Dir(roots[i])
		}
		roots[i] = g.program.realPath(roots[i])
	}
	return roots
}

// descend returns the modules on the way to a dotted name, or nil if a root lacks it.
func (g *Graph) descend(root, dotted string) []Module {
	if dotted == "" { // from . import x
		return []Module{g.packageAt(root)}
	}
	key := moduleIn{root, dotted}
	if modules, isKnown := g.descents[key]; isKnown {
		return modules
	}
	var modules []Module
	module, found := Module{Stem: root}, false
	for name := range strings.SplitSeq(dotted, ".") {
		if module, found = g.submodule(module, name); !found {
			modules = nil
			break
		}
		if modules = append(modules, module); g.program.unread[module.Stem] != nil {
			break
		}
	}
	g.descents[key] = slices.Clip(modules) // callers append to it
	return g.descents[key]
}

// moduleIn is a dotted name below a root.
type moduleIn struct{ root, dotted string }

// Shadows reports whether a module of the repository hides an installed one from a file.
func (g *Graph) Shadows(from *File, installed string) bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.shadows(from, installed)
}

func (g *Graph) shadows(from *File, installed string) bool {
	p := g.program
	return len(p.holders[installed]) > 0 && slices.ContainsFunc(g.rootsAbove(path.Dir(from.Path), true), func(root string) bool {
		module, _ := g.submodule(Module{Stem: root}, installed)
		if module.File == nil || p.python[module.File.Path] != ownCode || p.aboveProject[module.Stem] {
			return false
		}
		// A file that is imported as lib.net does not have lib on its search path.
		isBelowRoot := slices.ContainsFunc(from.importers, func(importer *File) bool { return !tree.IsWithin(importer.Path, root) })
		return !isBelowRoot || path.Base(root) == "src"
	})
}
