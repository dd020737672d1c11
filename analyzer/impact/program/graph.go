package program

import (
	"bytes"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// Environment is what a set of dependency files says about the repository's code.
type Environment struct {
	// Governs reports whether a file lies where the environment applies. It must
	// stay within the program's Scope. Nil means every file.
	Governs func(path string) bool
	// Installs are the repository's folders that it installs.
	Installs []string
	// Packages are top-level names that it is known to install from elsewhere.
	Packages []string
}

// Graph is the files that one environment governs, linked by their imports.
// Resolve, Submodule, Shadows and Users are safe for concurrent use, and its other methods are not.
type Graph struct {
	// Sources are the Python files, and the unread folders that are imported, sorted by path.
	Sources []*File
	// Stacks are the files that hold config: those of stacks, and of their projects.
	Stacks []*File

	// mutex guards the files and the answers that those methods add.
	mutex sync.Mutex

	program     *Program
	environment Environment
	files       map[string]*File
	// stackProjects finds the project of a stack's file that lies outside its folder.
	stackProjects map[string]*Project

	// The environment's search path has three parts: the folders that it installs,
	// those that any of its files adds to sys.path, and those of its programs.
	installedRoots, addedRoots, programRoots map[string]bool
	// hidesSearchPath says that a file adds a root which its text does not show.
	hidesSearchPath bool
	answers         map[importIn]answer
	holders         map[importOf]*holders
	descents        map[moduleIn][]Module
	roots           map[folderSearch][]string
	users           map[*File]bool

	// The rest serves only while the graph is built.

	// followsEveryAnswer widens the graph to what any environment within it may import.
	followsEveryAnswer bool
	// added holds the files that have joined the graph, and queue those not read yet.
	added map[*File]bool
	queue []*File
	edges map[edge]bool
	// unsure holds the files with an import that a longer search path may yet answer.
	unsure map[*File]bool
	// doubted holds the candidates of imports in doubt, which join last.
	doubted map[*File]*Doubt

	// These keep work that is the same for many files from being done for each.
	followed                              map[rootsOfImport]bool
	doubtedFolders, locatedInPrograms     map[string]bool
	unreadAreInDoubt, searchPathIsInDoubt bool
}

// edge is an import of one file by another.
type edge struct{ importer, imported *File }

// Graph returns the files that an environment governs.
func (p *Program) Graph(environment Environment) *Graph {
	g := newGraph(p, environment)
	_ = g.build(func([]string) error { return nil }) // only reading can fail, and all has been read
	return g
}

func newGraph(p *Program, environment Environment) *Graph {
	if environment.Governs == nil {
		environment.Governs = func(string) bool { return true }
	}
	return &Graph{
		program: p, environment: environment, files: map[string]*File{}, stackProjects: map[string]*Project{},
		installedRoots: map[string]bool{}, addedRoots: map[string]bool{}, programRoots: map[string]bool{},
		answers: map[importIn]answer{}, descents: map[moduleIn][]Module{}, roots: map[folderSearch][]string{},
		added: map[*File]bool{}, edges: map[edge]bool{}, unsure: map[*File]bool{},
		doubted: map[*File]*Doubt{}, doubtedFolders: map[string]bool{},
		holders: map[importOf]*holders{}, followed: map[rootsOfImport]bool{}, locatedInPrograms: map[string]bool{},
	}
}

// build follows imports from the entries, one batch of files at a time.
func (g *Graph) build(read func(paths []string) error) error {
	g.addEntries()
	g.addStacks()
	for len(g.queue) > 0 {
		batch := g.queue
		g.queue = nil
		paths := make([]string, len(batch))
		for i, file := range batch {
			paths[i] = file.Path
		}
		if err := read(paths); err != nil {
			return err
		}
		g.linkBatch(batch)
		// A file is in doubt only if nothing else leads to it, so these wait until the end.
		if len(g.queue) == 0 {
			for _, file := range slices.SortedFunc(maps.Keys(g.doubted), byPath) {
				g.add(file, g.doubted[file])
			}
			clear(g.doubted)
		}
	}
	slices.SortFunc(g.Sources, byPath)
	return nil
}

func byPath(a, b *File) int { return strings.Compare(a.Path, b.Path) }

func (g *Graph) addEntries() {
	p := g.program
	addEntry := func(name string, isMain bool) {
		file := g.file(p.realPath(name))
		file.IsEntry, file.IsMain = true, file.IsMain || isMain
		g.add(file, nil)
		if dir := p.programOf(name); dir != "" {
			g.programRoots[dir], g.programRoots[path.Join(dir, "src")] = true, true
		}
	}
	for _, name := range p.own {
		if g.environment.Governs(name) {
			addEntry(name, path.Base(name) == mainFile)
		}
	}
	for _, project := range p.projects {
		// With "main: ../src", the program lies outside the folder of its dependency files.
		exists := p.python[project.main] != 0 || p.unread[project.main] != nil
		if exists && g.environment.Governs(project.Path) {
			addEntry(project.main, true)
		}
	}
	for _, folder := range g.environment.Installs {
		if folder = p.realPath(folder); p.unread[folder] != nil {
			addEntry(folder, true)
		}
		g.installedRoots[folder], g.installedRoots[path.Join(folder, "src")] = true, true
	}
}

func (g *Graph) addStacks() {
	add := func(name string) {
		g.Stacks = append(g.Stacks, g.file(name))
		g.add(g.file(name), nil)
	}
	for _, project := range g.program.projects {
		// The dependency files may lie beside the program, and not beside Pulumi.yaml.
		if !project.OtherRuntime && (g.environment.Governs(project.Path) || g.environment.Governs(project.main)) {
			g.stackProjects[project.stackDir] = project
			add(project.Path)
		}
	}
	for _, name := range g.program.stacks {
		above := g.program.projectOf(name)
		isStray := g.environment.Governs(name) && (above == nil || !above.OtherRuntime)
		if isStray || g.stackProjects[path.Dir(name)] != nil {
			add(name)
		}
	}
}

// file returns the one File of a path, which need not be part of the graph.
func (g *Graph) file(name string) *File {
	if g.files[name] == nil {
		g.files[name] = &File{Path: name, Err: g.program.unread[name]}
	}
	return g.files[name]
}

func (g *Graph) add(file *File, doubt *Doubt) {
	if !g.added[file] {
		g.added[file], file.Doubt = true, doubt
		g.queue = append(g.queue, file)
	}
}

// ProjectOf returns the project that a file belongs to by its place, or nil.
func (g *Graph) ProjectOf(file *File) *Project {
	if project := g.stackProjects[path.Dir(file.Path)]; project != nil && !file.IsPython() {
		return project
	}
	return g.program.projectOf(file.Path)
}

// ProjectsStartingIn returns the environment's projects whose program starts in one of the files.
func (g *Graph) ProjectsStartingIn(files map[*File]bool) []*Project {
	return slices.DeleteFunc(slices.Clone(g.program.projects), func(project *Project) bool {
		return project.main == "" || !g.environment.Governs(project.Path) || !files[g.files[g.program.realPath(project.main)]]
	})
}

// Names reports whether a file might itself import an installed package.
func (g *Graph) Names(file *File, installed string) bool {
	isImported := slices.ContainsFunc(file.source.imports, func(imported importOf) bool {
		return imported.level == 0 && bind.Root(imported.module) == installed
	})
	mayBeComputed := file.importsByComputedName() && bytes.Contains(file.Data, []byte(installed))
	return (isImported || mayBeComputed) && !g.shadows(file, installed)
}

// Users returns the files that import one of the environment's Packages, at any remove.
func (g *Graph) Users() map[*File]bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.users == nil {
		g.users = WithImporters(keep(g.Sources, func(file *File) bool {
			return slices.ContainsFunc(g.environment.Packages, func(name string) bool { return g.Names(file, name) })
		}))
	}
	return g.users
}

// MayRun returns the files whose run may include one of some paths: those
// themselves, and their importers at any remove. An import by a computed name may be of any.
func (g *Graph) MayRun(paths map[string]bool) map[*File]bool {
	return WithImporters(keep(g.Sources, func(file *File) bool { return paths[file.Path] || file.importsByComputedName() }))
}

// StraySubmodules returns the unread submodules that no import is known to lead to, if a
// file imports a module that is found nowhere. That is most likely a package from an
// index, but a PYTHONPATH that is set outside the code could lead into any of them.
func (g *Graph) StraySubmodules() []*File {
	var stray []*File
	for _, folder := range slices.Sorted(maps.Keys(g.program.unread)) {
		if _, isLink := g.program.targets[folder]; !isLink && errors.Is(g.program.unread[folder], tree.ErrSubmodule) && !g.added[g.file(folder)] {
			stray = append(stray, g.file(folder))
		}
	}
	if len(stray) == 0 || !slices.ContainsFunc(g.Sources, g.importsUnknownModule) {
		return nil
	}
	return stray
}

func (g *Graph) importsUnknownModule(file *File) bool {
	return slices.ContainsFunc(file.source.imports, func(imported importOf) bool {
		top := bind.Root(imported.module)
		isInstalled := isStandard(top) || strings.HasPrefix(top, "pulumi") || slices.Contains(g.environment.Packages, top)
		return imported.level == 0 && !isInstalled && len(g.answer(file, imported).roots) == 0
	})
}

// Missed lists the files whose syntax was wanted although no import in the graph
// leads to them, as when a module's name is computed in another file.
func (g *Graph) Missed() []*File {
	var missed []*File
	for _, file := range g.files {
		if file.wasMissed.Load() && g.program.python[file.Path] == ownCode {
			missed = append(missed, file)
		}
	}
	slices.SortFunc(missed, byPath)
	return missed
}
