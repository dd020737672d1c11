package program

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
)

// Graph is the layout of a repository, and the imports between its files.
type Graph struct {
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

// newGraph sorts out the paths of a tree.
func newGraph(paths []string) *Graph {
	g := &Graph{
		sources: map[string]*File{}, folders: map[string]bool{}, distributions: map[string]bool{},
		projectAt: map[string]*Project{}, aboveProject: map[string]bool{}, roots: map[importFrom]string{},
	}
	foreign := foreignFolders(paths)
	for _, name := range paths {
		if !isInside(name, foreign) {
			g.add(name)
		}
	}
	return g
}

func (g *Graph) add(name string) {
	dir, base := path.Dir(name), path.Base(name)
	extension := path.Ext(base)
	isPulumiYAML := strings.HasPrefix(base, "Pulumi.") && (extension == ".yaml" || extension == ".yml")
	switch {
	case extension == ".py":
		file := &File{Path: name}
		g.Sources, g.sources[name] = append(g.Sources, file), file
		markUpwards(g.folders, dir)
	case isPulumiYAML && base != "Pulumi"+extension:
		g.Stacks = append(g.Stacks, &File{Path: name})
	case isPulumiYAML && g.projectAt[dir] == nil:
		project := &Project{Dir: dir, File: &File{Path: name}}
		g.Projects, g.projectAt[dir] = append(g.Projects, project), project
		markUpwards(g.aboveProject, dir)
	}
	if base == "pyproject.toml" || base == "setup.py" || base == "setup.cfg" {
		g.distributions[dir] = true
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
		case codegen.UtilitiesFile:
			dir := path.Dir(name)
			foreign[dir] = foreign[dir] || codegen.IsSDKFolder(path.Base(dir), func(file string) bool { return holds(dir, file) })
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
