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
func (r *Repo) Submodule(parent Module, name string) (Module, bool) {
	if parent.Stem == "." {
		return r.moduleAt(name)
	}
	return r.moduleAt(parent.Stem + "/" + name)
}

func (r *Repo) moduleAt(stem string) (Module, bool) {
	file := r.initOf(stem)
	if file == nil {
		file = r.sources[stem+".py"]
	}
	return Module{stem, file}, file != nil || r.folders[stem]
}

func (r *Repo) initOf(dir string) *File {
	if !r.folders[dir] {
		return nil
	}
	return r.sources[path.Join(dir, "__init__.py")]
}

// Resolve returns the modules that an import runs, outermost first, or nothing
// if the repository does not hold the module. Level counts leading dots.
func (r *Repo) Resolve(from *File, level int, dotted string) []Module {
	dir := path.Dir(from.Path)
	if level == 0 {
		key := importFrom{dir, dotted}
		root, known := r.roots[key]
		if !known {
			root = r.findRoot(dir, dotted)
			r.roots[key] = root
		}
		if root == "" {
			return nil
		}
		return r.descend(root, dotted)
	}
	for range level - 1 {
		dir = path.Dir(dir)
	}
	if dotted == "" {
		return []Module{{dir, r.initOf(dir)}}
	}
	return r.descend(dir, dotted)
}

// importFrom is an absolute import, as written in some file of a folder.
type importFrom struct{ dir, dotted string }

func (r *Repo) descend(root, dotted string) []Module {
	var modules []Module
	module, found := Module{Stem: root}, false
	for name := range strings.SplitSeq(dotted, ".") {
		if module, found = r.Submodule(module, name); !found {
			return nil
		}
		modules = append(modules, module)
	}
	return modules
}

// findRoot guesses which folder on sys.path answers an import: one above the
// importing file, or else the nearest that offers the module to the rest of
// the repository. Two that are equally near settle nothing.
func (r *Repo) findRoot(dir, dotted string) string {
	top, _, _ := strings.Cut(dotted, ".")
	bare := "" // a folder without __init__.py loses to a real module anywhere
	for _, root := range r.rootsAbove(dir, false) {
		if modules := r.descend(root, dotted); modules == nil {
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
	offered := slices.DeleteFunc(slices.Clone(r.offers(top)), func(root string) bool {
		modules := r.descend(root, dotted)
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
func (r *Repo) rootsAbove(dir string, stopAtProgram bool) []string {
	var roots []string
	for ancestor := range upwards(dir) {
		isProgram := r.isProgram(ancestor)
		if isProgram || ancestor == "." || r.initOf(ancestor) == nil {
			roots = append(roots, ancestor)
			if src := path.Join(ancestor, "src"); r.folders[src] {
				roots = append(roots, src)
			}
		}
		if isProgram && stopAtProgram {
			break
		}
	}
	return roots
}

func (r *Repo) isProgram(dir string) bool {
	return r.projectAt[dir] != nil || r.sources[path.Join(dir, "__main__.py")] != nil
}

// offers lists the folders from which a workspace, an editable install or a
// change to sys.path could supply a top-level name. What lies beside a program
// is that program's own.
func (r *Repo) offers(top string) []string {
	if r.offering == nil {
		r.offering = map[string][]string{}
		offer := func(stem string) {
			root := path.Dir(stem)
			if r.distributions[root] && r.folders[stem] || !r.isProgram(root) && r.initOf(root) == nil {
				r.offering[path.Base(stem)] = append(r.offering[path.Base(stem)], root)
			}
		}
		for folder := range r.folders {
			offer(folder)
		}
		for name := range r.sources {
			if stem := strings.TrimSuffix(name, ".py"); !r.folders[stem] {
				offer(stem)
			}
		}
	}
	return r.offering[top]
}

// Shadows reports whether a module of the repository hides an installed one from a file.
func (r *Repo) Shadows(from *File, installed string) bool {
	return slices.ContainsFunc(r.rootsAbove(path.Dir(from.Path), true), func(root string) bool {
		module, _ := r.Submodule(Module{Stem: root}, installed)
		return module.File != nil && !r.aboveProject[module.Stem]
	})
}

// Module returns the module that a source file is.
func (f *File) Module() Module {
	if path.Base(f.Path) == "__init__.py" {
		return Module{path.Dir(f.Path), f}
	}
	return Module{strings.TrimSuffix(f.Path, ".py"), f}
}
