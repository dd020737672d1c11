package program

import (
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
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
		if module, found = g.Submodule(module, name); !found {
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

// importIn is an absolute import in a file.
type importIn struct {
	file   *File
	dotted string
}

// answer is where an import is found. It has no roots for another distribution's module.
type answer struct {
	roots     []string
	certainty certainty
}

// certainty is how well an import's answer is known. The package's comment explains each.
type certainty uint8

const (
	guessed certainty = iota
	sure
	inDoubt
)

func (g *Graph) answer(from *File, imported importOf) answer {
	if imported.level > 0 {
		return answer{g.relativeRoots(from, imported.level), sure}
	}
	key := importIn{from, imported.module}
	found, known := g.answers[key]
	if !known {
		found = g.search(from, imported)
		g.answers[key] = found
	}
	return found
}

// search goes through the roots that could answer an import, the surest first.
func (g *Graph) search(from *File, imported importOf) answer {
	p, top, dir := g.program, bind.Root(imported.module), path.Dir(from.Path)
	if slices.Contains(g.environment.Packages, top) && !g.Shadows(from, top) {
		return answer{certainty: sure}
	}
	// A folder without __init__.py, in which the import finds no file, loses to a real module anywhere.
	var bare []string
	hasModule := func(root string) bool {
		modules := g.descend(root, imported.module)
		if modules == nil {
			return false
		}
		last := modules[len(modules)-1]
		named, _ := g.Submodule(last, imported.name)
		if modules[0].File != nil || last.File != nil || named.File != nil {
			return true
		}
		bare = append(bare, root)
		return false
	}
	holders := p.holders[top]

	near := slices.Concat(from.searchedFirst, p.rootsAbove(dir, true))
	if !isStandard(top) {
		near = append(near, from.searchPath...)
	}
	if i := slices.IndexFunc(near, hasModule); i >= 0 {
		return g.widened(answer{near[i : i+1], sure}, from, top, holders)
	}
	// Further off, scripts/json.py does not stand in for the standard library's.
	if isStandard(top) {
		return answer{certainty: sure}
	}

	// A library sees the modules of whichever program imports it. A program does not see another's.
	isLibrary := p.programOf(from.Path) == "" || len(g.pathsOf(from)) > 1
	isSearched := func(root string) bool {
		return g.installedRoots[root] || g.addedRoots[root] || (isLibrary && g.programRoots[root])
	}
	if roots := keep(holders, func(root string) bool { return isSearched(root) && hasModule(root) }); len(roots) > 0 {
		return g.widened(answer{roots, sure}, from, top, holders)
	}
	above := p.rootsAbove(dir, false)
	if i := slices.IndexFunc(above, hasModule); i >= 0 {
		return g.widened(answer{above[i : i+1], guessed}, from, top, holders)
	}
	if top == "pulumi" {
		return answer{certainty: sure} // a common name for a folder of projects, which is not what is meant
	}
	return g.widened(g.guess(from, imported.module, holders, bare), from, top, holders)
}

// guess finds the nearest root that offers a module to the rest of the
// repository. Two that are equally near settle nothing.
func (g *Graph) guess(from *File, dotted string, holders, bare []string) answer {
	p := g.program
	holders = keep(holders, func(root string) bool { return g.descend(root, dotted) != nil })
	offers := keep(holders, func(root string) bool { return p.offers(root, bind.Root(dotted)) })
	// For "import net", the package libs/net/src/net wins over the mere folder libs/net.
	if packages := keep(offers, func(root string) bool { return g.descend(root, dotted)[0].File != nil }); len(packages)+len(bare) > 0 {
		offers = packages
	}
	for ancestor := range upwards(path.Dir(from.Path)) {
		near := keep(offers, func(root string) bool { return ancestor == "." || strings.HasPrefix(root, ancestor+"/") })
		switch {
		case len(near) == 0:
		case len(near) == 1 && !p.isInAnotherProject(near[0], from.Path):
			return answer{near, guessed}
		case len(bare) > 0:
			return answer{bare[:1], guessed}
		default:
			return answer{near, inDoubt}
		}
	}
	switch {
	case len(bare) > 0:
		return answer{bare[:1], guessed}
	case g.hidesSearchPath:
		return answer{holders, inDoubt}
	}
	return answer{}
}

// widened adds, while a program is loaded, the roots that an environment with
// fewer files or with installed folders could choose instead.
func (g *Graph) widened(found answer, from *File, top string, holders []string) answer {
	if !g.followsEveryAnswer {
		return found
	}
	p := g.program
	isSettled := len(found.roots) == 1 && found.certainty == sure && slices.Contains(p.rootsAbove(path.Dir(from.Path), true), found.roots[0])
	if isSettled {
		return found
	}
	others := keep(holders, func(root string) bool {
		return g.hidesSearchPath || p.distributions[root] || p.offers(root, top) || isWithin(from.Path, root)
	})
	return answer{slices.Concat(found.roots, others), guessed}
}

// offers reports whether a workspace, an editable install or PYTHONPATH could
// supply a top-level name from a root. What lies beside a program is that program's own.
func (l *layout) offers(root, top string) bool {
	isInstallable := l.distributions[root] && l.folders[path.Join(root, top)]
	return isInstallable || (!l.isProgram(root) && !l.packages[root])
}

// isInAnotherProject tells that "import kubernetes" more likely means the client
// than other-project/parts/kubernetes.py.
func (l *layout) isInAnotherProject(root, importer string) bool {
	isInstallable := l.distributions[root] || (path.Base(root) == "src" && l.distributions[path.Dir(root)])
	project := l.projectOf(path.Join(root, initFile))
	return !isInstallable && project != nil && !isWithin(importer, project.Dir)
}

// rootsAbove lists the folders at or above dir that could be on sys.path, nearest first.
func (l *layout) rootsAbove(dir string, stopAtProgram bool) []string {
	var roots []string
	for ancestor := range upwards(dir) {
		isProgram := l.isProgram(ancestor)
		if isProgram || ancestor == "." || !l.packages[ancestor] {
			roots = append(roots, ancestor)
			if src := path.Join(ancestor, "src"); l.folders[src] {
				roots = append(roots, src)
			}
		}
		if isProgram && stopAtProgram {
			break
		}
	}
	return roots
}

// Shadows reports whether a module of the repository hides an installed one from a file.
func (g *Graph) Shadows(from *File, installed string) bool {
	p := g.program
	return len(p.holders[installed]) > 0 && slices.ContainsFunc(p.rootsAbove(path.Dir(from.Path), true), func(root string) bool {
		module, _ := g.Submodule(Module{Stem: root}, installed)
		if module.File == nil || p.python[module.File.Path] != ownCode || p.aboveProject[module.Stem] {
			return false
		}
		// A file that is imported as lib.net does not have lib on its search path.
		isBelowRoot := slices.ContainsFunc(from.importers, func(importer *File) bool { return !isWithin(importer.Path, root) })
		return !isBelowRoot || path.Base(root) == "src"
	})
}

// keep returns the items that pass a test, and leaves the list as it is.
func keep[T any](items []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !passes(item) })
}
