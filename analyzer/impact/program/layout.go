package program

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

const (
	initFile = "__init__.py"
	mainFile = "__main__.py"
)

// layout is what the paths of a tree say about its code. Folders are paths from
// the repository's root, which is ".".
type layout struct {
	// python holds every Python file that an import could reach.
	python map[string]origin
	// own lists the repository's own Python files, and the links to Python files, sorted.
	own []string
	// offered lists the Python files and the unread folders that are not installed ones, sorted.
	offered []string
	// stacks lists the Pulumi.<stack>.yaml files.
	stacks []string
	// folders holds every folder with something to import at any depth.
	folders map[string]bool
	// packages holds the folders with an __init__.py, and mains those with a __main__.py.
	packages, mains map[string]bool
	// holders gives, for the name of a module or a package, the folders that hold one, sorted.
	holders map[string][]string
	// distributions holds the folders that pip could install.
	distributions map[string]bool

	projects []*Project
	// projectAt finds a project by its folder, or by that of its program.
	projectAt map[string]*Project
	// aboveProject holds the folders of projects, and their ancestors.
	aboveProject map[string]bool

	// targets gives the target of each link to code, and linksTo is its inverse.
	targets map[string]string
	linksTo map[string][]string
	// unread says why a folder's files, or a link's target, are not at hand.
	unread map[string]error
	// unreadNamed finds those folders by the name that their package likely has.
	unreadNamed map[string][]string
}

// origin is where a Python file seems to come from. Only the repository's own
// files are entries, but a file of any origin is followed if it is imported.
// Otherwise, adding lib/pyvenv.cfg would take lib out of the search.
type origin uint8

const (
	ownCode origin = iota + 1
	// inVirtualEnv is beside a pyvenv.cfg, or below one.
	inVirtualEnv
	// inSDKCopy is in a folder with the files that mark a generated SDK.
	inSDKCopy
	// installed is in a folder that holds other people's code wherever it is.
	installed
)

// newLayout sorts out the paths of a tree, which are sorted.
func newLayout(paths []string, links []tree.Link, sdkFolders []string) *layout {
	l := &layout{
		python: map[string]origin{}, folders: map[string]bool{}, holders: map[string][]string{}, distributions: map[string]bool{},
		packages: map[string]bool{}, mains: map[string]bool{}, projectAt: map[string]*Project{}, aboveProject: map[string]bool{},
		targets: map[string]string{}, linksTo: map[string][]string{}, unread: map[string]error{}, unreadNamed: map[string][]string{},
	}
	marked := markedFolders(paths)
	isRelease := map[string]bool{}
	for _, folder := range sdkFolders {
		isRelease[folder] = true
	}
	for _, name := range paths {
		if mayConcernCode(path.Base(name)) && !tree.HasAncestor(path.Dir(name), isRelease) {
			l.addFile(name, originOf(name, marked))
		}
	}
	for _, link := range links {
		if !tree.IsInstalled(link.Path) {
			l.addLink(link, paths)
		}
	}
	slices.Sort(l.offered)
	for name, holders := range l.holders {
		l.holders[name] = slices.Compact(slices.Sorted(slices.Values(holders)))
	}
	return l
}

func mayConcernCode(base string) bool {
	return path.Ext(base) == ".py" || isPulumiYAML(base) || marksDistribution(base)
}

func isPulumiYAML(base string) bool {
	return strings.HasPrefix(base, "Pulumi.") && (path.Ext(base) == ".yaml" || path.Ext(base) == ".yml")
}

func marksDistribution(base string) bool {
	return base == "pyproject.toml" || base == "setup.py" || base == "setup.cfg"
}

func (l *layout) addFile(name string, from origin) {
	dir, base := path.Dir(name), path.Base(name)
	if stem, isPython := strings.CutSuffix(name, ".py"); isPython {
		l.python[name] = from
		l.addImportable(stem)
		if from != installed {
			l.offered = append(l.offered, name)
		}
	}
	switch {
	case marksDistribution(base):
		l.distributions[dir] = true
	case base == initFile:
		l.packages[dir] = true
	case base == mainFile:
		l.mains[dir] = true
	}
	switch {
	case from != ownCode:
	case path.Ext(base) == ".py":
		l.own = append(l.own, name)
	case tree.IsProjectFile(base) && l.projectAt[dir] == nil:
		project := &Project{Dir: dir, Path: name}
		l.projects, l.projectAt[dir] = append(l.projects, project), project
		tree.MarkAncestors(l.aboveProject, dir)
	case isPulumiYAML(base) && !tree.IsProjectFile(base):
		l.stacks = append(l.stacks, name)
	}
}

// addImportable notes a module or a package, and the folders that lead to it.
func (l *layout) addImportable(stem string) {
	isOffered := !tree.IsInstalled(stem)
	for at := range tree.Ancestors(stem) {
		if at != stem && l.folders[at] {
			return
		}
		if at != stem {
			l.folders[at] = true
		}
		if name := path.Base(at); isOffered && at != "." && name != "__init__" && name != "__main__" {
			l.holders[name] = append(l.holders[name], path.Dir(at))
		}
	}
}

func (l *layout) addLink(link tree.Link, paths []string) {
	_, isFile := slices.BinarySearch(paths, link.Target)
	isPython := path.Ext(link.Path) == ".py"
	switch {
	case isPython && link.Err != nil:
		l.unread[link.Path] = link.Err
	case isPython && l.python[link.Target] == 0:
		// With __main__.py → ../bin/deploy, it stays a file of its own that reads as its target.
	case isPython:
		l.addTarget(link)
	case link.Err != nil:
		l.addUnread(link.Path, link.Err)
	case !isFile && len(below(link.Target, paths)) == 0:
		l.addUnread(link.Path, fs.ErrNotExist)
	case !isFile:
		l.addTarget(link)
		l.addImportable(link.Path)
	}
}

func (l *layout) addTarget(link tree.Link) {
	l.targets[link.Path] = link.Target
	l.linksTo[link.Target] = append(l.linksTo[link.Target], link.Path)
}

func (l *layout) addUnread(folder string, cause error) {
	l.unread[folder], l.offered = cause, append(l.offered, folder)
	l.addImportable(folder)
	// The submodule vendor/net-tools likely holds the package net_tools.
	name := strings.ToLower(strings.ReplaceAll(path.Base(folder), "-", "_"))
	l.unreadNamed[name] = append(l.unreadNamed[name], folder)
}

// markedFolders finds virtual environments and copies of generated SDKs by what they hold.
func markedFolders(paths []string) map[string]origin {
	marked := map[string]origin{}
	aboveProgram := map[string]bool{".": true}
	for _, name := range paths {
		dir, base := path.Dir(name), path.Base(name)
		holds := func(file string) bool {
			_, found := slices.BinarySearch(paths, path.Join(dir, file))
			return found
		}
		switch {
		case base == "pyvenv.cfg":
			marked[dir] = inVirtualEnv
		case base == codegen.UtilitiesFile && codegen.IsSDKFolder(path.Base(dir), holds):
			marked[dir] = inSDKCopy
		case (tree.IsProjectFile(base) || base == mainFile) && !tree.IsInstalled(name):
			tree.MarkAncestors(aboveProgram, dir)
		}
	}
	// "python -m venv ." puts the marker beside the program, or above it.
	for dir := range aboveProgram {
		delete(marked, dir)
	}
	return marked
}

func originOf(name string, marked map[string]origin) origin {
	if tree.IsInstalled(name) {
		return installed
	}
	for dir := range tree.Ancestors(path.Dir(name)) {
		if marked[dir] != 0 {
			return marked[dir]
		}
	}
	return ownCode
}

// realPath follows the links in a path. It stops at a folder that is unread.
func (l *layout) realPath(name string) string {
	if len(l.targets)+len(l.unread) == 0 {
		return path.Clean(name)
	}
	// Most paths are clean, and cross no link.
	isRedirected := false
	for folder := range tree.Ancestors(name) {
		_, isLink := l.targets[folder]
		isRedirected = isRedirected || isLink || l.unread[folder] != nil
	}
	if !isRedirected && fs.ValidPath(name) {
		return name
	}
	reached := "."
	for part := range strings.SplitSeq(name, "/") {
		reached = path.Join(reached, part)
		if target, isLink := l.targets[reached]; isLink {
			reached = target
		} else if l.unread[reached] != nil {
			break
		}
	}
	return reached
}

// aliasesOf lists the other paths that one link gives a file.
func (l *layout) aliasesOf(name string) []string {
	var aliases []string
	for target := range tree.Ancestors(name) {
		// Through a link to the root, every file would have an alias.
		if target == "." {
			break
		}
		for _, link := range l.linksTo[target] {
			aliases = append(aliases, link+name[len(target):])
		}
	}
	return aliases
}

// isProgram reports whether Python can be started on a folder.
func (l *layout) isProgram(dir string) bool {
	return l.projectAt[dir] != nil || l.mains[dir]
}

// programOf returns the nearest program's folder above a file, or "".
func (l *layout) programOf(name string) string {
	for dir := range tree.Ancestors(path.Dir(name)) {
		if l.isProgram(dir) {
			return dir
		}
	}
	return ""
}
