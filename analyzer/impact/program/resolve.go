package program

import (
	"path"
	"slices"
	"strings"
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
	if parent.Stem == "." {
		return g.moduleAt(name)
	}
	return g.moduleAt(parent.Stem + "/" + name)
}

func (g *Graph) moduleAt(stem string) (Module, bool) {
	file := g.initOf(stem)
	if file == nil {
		file = g.sources[stem+".py"]
	}
	return Module{stem, file}, file != nil || g.folders[stem]
}

func (g *Graph) initOf(dir string) *File {
	if !g.folders[dir] {
		return nil
	}
	return g.sources[path.Join(dir, "__init__.py")]
}

// Resolve returns the modules that an import runs, outermost first, or nothing
// if the repository does not hold the module. Level counts leading dots.
func (g *Graph) Resolve(from *File, level int, dotted string) []Module {
	dir := path.Dir(from.Path)
	if level == 0 {
		root, known := g.roots[importFrom{dir, dotted}]
		if !known {
			root = g.findRoot(dir, dotted)
		}
		if root == "" {
			return nil
		}
		return g.descend(root, dotted)
	}
	for range level - 1 {
		dir = path.Dir(dir)
	}
	if dotted == "" {
		return []Module{{dir, g.initOf(dir)}}
	}
	return g.descend(dir, dotted)
}

// importFrom is an absolute import, as written in some file of a folder.
type importFrom struct{ dir, dotted string }

func (g *Graph) descend(root, dotted string) []Module {
	var modules []Module
	module, found := Module{Stem: root}, false
	for name := range strings.SplitSeq(dotted, ".") {
		if module, found = g.Submodule(module, name); !found {
			return nil
		}
		modules = append(modules, module)
	}
	return modules
}

// findRoot guesses which folder on sys.path answers an import: one above the
// importing file, or else the nearest that offers the module to the rest of
// the repository. Two that are equally near settle nothing.
func (g *Graph) findRoot(dir, dotted string) string {
	top, _, _ := strings.Cut(dotted, ".")
	bare := "" // a folder without __init__.py loses to a real module anywhere
	for _, root := range g.rootsAbove(dir, false) {
		if modules := g.descend(root, dotted); modules == nil {
			continue
		} else if modules[len(modules)-1].File != nil || modules[0].File != nil {
			return root
		} else if bare == "" {
			bare = root
		}
	}
	if top == "pulumi" {
		return "" // a common name for a folder of projects, which is not what is meant
	}
	offered := slices.DeleteFunc(slices.Clone(g.offering[top]), func(root string) bool {
		modules := g.descend(root, dotted)
		return modules == nil || bare != "" && modules[0].File == nil
	})
	for ancestor := range upwards(dir) {
		near := slices.DeleteFunc(slices.Clone(offered), func(root string) bool {
			return ancestor != "." && !strings.HasPrefix(root, ancestor+"/")
		})
		if len(near) == 1 {
			return near[0]
		} else if len(near) > 1 {
			break
		}
	}
	return bare
}

// rootsAbove lists the folders at or above dir that could be on sys.path, nearest first.
func (g *Graph) rootsAbove(dir string, stopAtProgram bool) []string {
	var roots []string
	for ancestor := range upwards(dir) {
		isProgram := g.isProgram(ancestor)
		if isProgram || ancestor == "." || g.initOf(ancestor) == nil {
			roots = append(roots, ancestor)
			if src := path.Join(ancestor, "src"); g.folders[src] {
				roots = append(roots, src)
			}
		}
		if isProgram && stopAtProgram {
			break
		}
	}
	return roots
}

func (g *Graph) isProgram(dir string) bool {
	return g.projectAt[dir] != nil || g.sources[path.Join(dir, "__main__.py")] != nil
}

// findOffers lists the folders from which a workspace, an editable install or a
// change to sys.path could supply each top-level name. What lies beside a program
// is that program's own.
func (g *Graph) findOffers() map[string][]string {
	offering := map[string][]string{}
	offer := func(stem string) {
		root := path.Dir(stem)
		isInstallable := g.distributions[root] && g.folders[stem]
		if isInstallable || (!g.isProgram(root) && g.initOf(root) == nil) {
			offering[path.Base(stem)] = append(offering[path.Base(stem)], root)
		}
	}
	for folder := range g.folders {
		offer(folder)
	}
	for name := range g.sources {
		if stem := strings.TrimSuffix(name, ".py"); !g.folders[stem] {
			offer(stem)
		}
	}
	return offering
}

// Shadows reports whether a module of the repository hides an installed one from a file.
func (g *Graph) Shadows(from *File, installed string) bool {
	return slices.ContainsFunc(g.rootsAbove(path.Dir(from.Path), true), func(root string) bool {
		module, _ := g.Submodule(Module{Stem: root}, installed)
		return module.File != nil && !g.aboveProject[module.Stem]
	})
}

// Module returns the module that a source file is.
func (f *File) Module() Module {
	if path.Base(f.Path) == "__init__.py" {
		return Module{path.Dir(f.Path), f}
	}
	return Module{strings.TrimSuffix(f.Path, ".py"), f}
}
