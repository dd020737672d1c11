// Package program finds its way around the Python source of a repository: which
// files are the repository's own, what each import names, and which Pulumi
// project a file belongs to.
package program

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// Repo is the layout of a repository. New knows it from paths alone; Load adds
// the content.
type Repo struct {
	// Sources are the repository's own Python files, sorted by path.
	Sources []*File
	// Projects are the Pulumi projects, sorted by path.
	Projects []*Project
	// Stacks are the Pulumi.<stack>.yaml files.
	Stacks []*File

	sources map[string]*File
	// folders holds every folder with Python source at any depth.
	folders map[string]bool
	// distributions holds the folders that pip could install.
	distributions map[string]bool
	// projectAt finds a project by its folder, or by that of its program.
	projectAt map[string]*Project
	// aboveProject holds the folders of projects, and their ancestors.
	aboveProject map[string]bool
	// offering lists the folders that offer a top-level name to other folders.
	offering map[string][]string
	roots    map[importFrom]string
}

// New sorts out the paths of a tree.
func New(paths []string) *Repo {
	r := &Repo{
		sources: map[string]*File{}, folders: map[string]bool{}, distributions: map[string]bool{},
		projectAt: map[string]*Project{}, aboveProject: map[string]bool{}, roots: map[importFrom]string{},
	}
	foreign := foreignFolders(paths)
	for _, name := range paths {
		if !isInside(name, foreign) {
			r.add(name)
		}
	}
	return r
}

func (r *Repo) add(name string) {
	dir, base := path.Dir(name), path.Base(name)
	extension := path.Ext(base)
	isPulumiYAML := strings.HasPrefix(base, "Pulumi.") && (extension == ".yaml" || extension == ".yml")
	switch {
	case extension == ".py":
		file := &File{Path: name}
		r.Sources, r.sources[name] = append(r.Sources, file), file
		markUpwards(r.folders, dir)
	case isPulumiYAML && base != "Pulumi"+extension:
		r.Stacks = append(r.Stacks, &File{Path: name})
	case isPulumiYAML && r.projectAt[dir] == nil:
		project := &Project{Dir: dir, File: &File{Path: name}}
		r.Projects, r.projectAt[dir] = append(r.Projects, project), project
		markUpwards(r.aboveProject, dir)
	}
	if base == "pyproject.toml" || base == "setup.py" || base == "setup.cfg" {
		r.distributions[dir] = true
	}
}

func markUpwards(marked map[string]bool, dir string) {
	for folder := range upwards(dir) {
		if marked[folder] {
			return
		}
		marked[folder] = true
	}
}

// upwards yields a folder and then each of its ancestors, ending with ".".
func upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != "." {
			if slash := strings.LastIndexByte(dir, '/'); slash > 0 {
				dir = dir[:slash]
			} else {
				dir = "."
			}
		}
	}
}

// installedFolders hold other people's code wherever they are.
var installedFolders = []string{"site-packages", "dist-packages", "__pypackages__", "node_modules", ".venv", ".tox", ".nox"}

// foreignFolders finds virtual environments and copies of generated SDKs by what they hold.
func foreignFolders(paths []string) map[string]bool {
	foreign := map[string]bool{}
	holds := func(dir, name string) bool {
		_, found := slices.BinarySearch(paths, dir+"/"+name)
		return found
	}
	for _, name := range paths {
		switch path.Base(name) {
		case "pyvenv.cfg":
			foreign[path.Dir(name)] = true
		case "_utilities.py":
			dir := path.Dir(name)
			foreign[dir] = foreign[dir] || holds(dir, "pulumi-plugin.json") ||
				strings.HasPrefix(path.Base(dir), "pulumi") && holds(dir, "provider.py") && holds(dir, "py.typed")
		}
	}
	// A virtual environment made in place shares its folder with the program.
	for dir := range foreign {
		if dir == "." || holds(dir, "Pulumi.yaml") || holds(dir, "__main__.py") {
			delete(foreign, dir)
		}
	}
	return foreign
}

func isInside(name string, foreign map[string]bool) bool {
	for dir := range upwards(path.Dir(name)) {
		if foreign[dir] || slices.Contains(installedFolders, path.Base(dir)) {
			return true
		}
	}
	return false
}
