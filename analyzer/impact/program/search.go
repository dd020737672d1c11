package program

import (
	"path"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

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
	if slices.Contains(g.environment.Packages, top) && !g.shadows(from, top) {
		return answer{certainty: sure}
	}
	hasModule := func(root string) bool { return g.hasModule(root, imported) }

	near := slices.Concat(from.searchedFirst, g.rootsAbove(dir, true))
	if !isStandard(top) {
		near = append(near, from.searchPath...)
	}
	if i := slices.IndexFunc(near, hasModule); i >= 0 {
		return answer{near[i : i+1], sure}
	}
	// Further off, scripts/json.py does not stand in for the standard library's.
	if isStandard(top) {
		return answer{certainty: sure}
	}

	// A library sees the modules of whichever program imports it. A program does not see another's.
	holders := g.holdersOf(imported)
	searched := holders.onSearchPath
	if g.isLibrary(from) {
		searched = holders.seenByLibraries
	}
	if len(searched) > 0 {
		return answer{searched, sure}
	}
	above := g.rootsAbove(dir, false)
	if i := slices.IndexFunc(above, hasModule); i >= 0 {
		return answer{above[i : i+1], guessed}
	}
	if top == "pulumi" {
		return answer{certainty: sure} // a common name for a folder of projects, which is not what is meant
	}

	// What is left on the search path is a folder without __init__.py, in which
	// the import finds no file. It loses to a real module anywhere.
	bare := keep(slices.Concat(near, above), func(root string) bool { return g.descend(root, imported.module) != nil })
	offers := holders.offeringModules
	if len(offers)+len(bare) == 0 {
		offers = holders.offering
	}
	switch nearest := nearestTo(dir, offers); {
	case len(nearest) == 1 && !p.isInAnotherProject(nearest[0], from.Path):
		return answer{nearest, guessed}
	case len(bare) > 0:
		return answer{bare[:1], guessed}
	case len(nearest) > 0:
		return answer{nearest, inDoubt}
	case g.hidesSearchPath:
		return answer{holders.all, inDoubt}
	}
	return answer{}
}

// hasModule reports whether an import finds a file below a root.
func (g *Graph) hasModule(root string, imported importOf) bool {
	modules := g.descend(root, imported.module)
	if modules == nil {
		return false
	}
	last := modules[len(modules)-1]
	named, _ := g.submodule(last, imported.name)
	return modules[0].File != nil || last.File != nil || named.File != nil
}

// isLibrary reports whether a file may run as a part of any program.
func (g *Graph) isLibrary(file *File) bool {
	return g.program.programOf(file.Path) == "" || len(g.pathsOf(file)) > 1
}

// holders are the roots anywhere in the repository that have some module, each
// list sorted. They are worked out once for all its importers, since a thousand
// projects may each have a utils.py.
type holders struct {
	all []string
	// onSearchPath have a file for it, and are installed or added to sys.path.
	// seenByLibraries also has the roots of the environment's programs.
	onSearchPath, seenByLibraries []string
	// offering could supply it to other folders. In offeringModules its top-level
	// name is more than a folder: libs/net/src has the package net, where libs has only net/.
	offering, offeringModules []string
	// installable are those offering, and any other that pip could install.
	installable []string
}

func (g *Graph) holdersOf(imported importOf) *holders {
	imported.line = 0
	if g.holders[imported] != nil {
		return g.holders[imported]
	}
	top, found := bind.Root(imported.module), &holders{}
	for _, root := range g.program.holders[top] {
		modules := g.descend(root, imported.module)
		if modules == nil {
			continue
		}
		addTo := func(list *[]string, belongs bool) {
			if belongs {
				*list = append(*list, root)
			}
		}
		hasModule, isOnPath := g.hasModule(root, imported), g.installedRoots[root] || g.addedRoots[root]
		isOffering := g.program.offers(root, top)
		addTo(&found.all, true)
		addTo(&found.onSearchPath, hasModule && isOnPath)
		addTo(&found.seenByLibraries, hasModule && (isOnPath || g.programRoots[root]))
		addTo(&found.offering, isOffering)
		addTo(&found.installable, isOffering || g.program.distributions[root])
		addTo(&found.offeringModules, isOffering && modules[0].File != nil)
	}
	g.holders[imported] = found
	return found
}

// nearestTo returns those of some sorted roots that share the most folders with dir.
func nearestTo(dir string, roots []string) []string {
	for ancestor := range tree.Ancestors(dir) {
		if near := below(ancestor, roots); len(near) > 0 {
			return near
		}
	}
	return nil
}

// below returns those of some sorted paths that are inside a folder.
func below(folder string, paths []string) []string {
	if folder == "." {
		return paths
	}
	first, _ := slices.BinarySearch(paths, folder+"/")
	end, _ := slices.BinarySearch(paths, folder+"0") // "0" follows "/"
	return paths[first:end]
}

// rootsToLink returns the roots that answer an import, less those that it would
// change nothing to follow once more.
func (g *Graph) rootsToLink(from *File, imported importOf, found answer) []string {
	roots := found.roots
	isFirst := func(roots []string) bool {
		key := rootsOfImport{imported.module, imported.name, roots[0], len(roots)}
		wasSeen := g.followed[key]
		g.followed[key] = true
		return !wasSeen
	}
	// Candidates in doubt are not tied to their importer.
	if len(roots) > 0 && found.certainty == inDoubt && !isFirst(roots) {
		roots = nil
	}
	if !g.followsEveryAnswer || imported.level > 0 {
		return roots
	}

	// An environment with fewer files, or with installed folders, may choose
	// otherwise, unless the module lies beside the file's own program.
	dir := path.Dir(from.Path)
	if found.certainty == sure && (len(found.roots) == 0 || slices.Contains(g.rootsAbove(dir, true), found.roots[0])) {
		return roots
	}
	roots = slices.Concat(roots, g.rootsAbove(dir, false))
	others := g.holdersOf(imported).installable
	if g.hidesSearchPath {
		others = g.holdersOf(imported).all
	}
	if len(others) > 0 && isFirst(others) {
		roots = append(roots, others...)
	}
	return roots
}

// rootsOfImport tells apart the lists of roots that one import is followed in.
type rootsOfImport struct {
	module, name, firstRoot string
	count                   int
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
	return !isInstallable && project != nil && !tree.IsWithin(importer, project.Dir)
}

// folderSearch is a question to rootsAbove.
type folderSearch struct {
	dir           string
	stopAtProgram bool
}

// rootsAbove lists the folders at or above dir that could be on sys.path, nearest first.
func (g *Graph) rootsAbove(dir string, stopAtProgram bool) []string {
	p := g.program
	roots, isKnown := g.roots[folderSearch{dir, stopAtProgram}]
	if isKnown {
		return roots
	}
	for ancestor := range tree.Ancestors(dir) {
		isProgram := p.isProgram(ancestor)
		if isProgram || ancestor == "." || !p.packages[ancestor] {
			roots = append(roots, ancestor)
			if src := path.Join(ancestor, "src"); p.folders[src] {
				roots = append(roots, src)
			}
		}
		if isProgram && stopAtProgram {
			break
		}
	}
	g.roots[folderSearch{dir, stopAtProgram}] = roots
	return roots
}

// keep returns the items that pass a test, and leaves the list as it is.
func keep[T any](items []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !passes(item) })
}
