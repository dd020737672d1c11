package program

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
)

// linkBatch takes in files that have just been read.
func (g *Graph) linkBatch(batch []*File) {
	knownRoots, wasHidden := len(g.addedRoots), g.hidesSearchPath
	for _, file := range batch {
		file.source = g.program.sources[file.Path]
		if file.source == nil {
			file.source = &source{path: file.Path, readErr: cmp.Or(file.Err, errNotLoaded)}
		}
		file.Data, file.Err = file.source.data, file.source.readErr
		if !isPulumiYAML(path.Base(file.Path)) && !file.source.isGenerated {
			g.Sources = append(g.Sources, file)
		}
		g.extendSearchPath(file)
	}
	if len(g.addedRoots) > knownRoots || g.hidesSearchPath != wasHidden {
		maps.DeleteFunc(g.answers, func(_ importIn, known answer) bool { return known.certainty != sure })
		batch = slices.Concat(batch, slices.SortedFunc(maps.Keys(g.unsure), byPath))
		clear(g.unsure)
	}
	for _, file := range batch {
		for _, imported := range file.source.imports {
			g.linkImport(file, imported)
		}
		g.linkRuntimeImports(file)
	}
}

func (g *Graph) extendSearchPath(file *File) {
	g.hidesSearchPath = g.hidesSearchPath || file.source.hidesSearchPath
	for _, entry := range file.source.searchPath {
		for _, root := range g.locate(file, entry) {
			g.addedRoots[root], file.searchPath = true, append(file.searchPath, root)
			if entry.goesFirst {
				file.searchedFirst = slices.Insert(file.searchedFirst, 0, root)
			}
			// Which imports an unread folder would answer cannot be told, but it was added to answer some.
			if g.program.unread[root] != nil {
				g.link(file, g.file(root), sure, 0)
			}
		}
	}
}

// locate returns the places that a computed path may mean.
func (g *Graph) locate(file *File, entry pathEntry) []string {
	starts := g.pathsOf(file)
	if !entry.fromFile {
		// Pulumi starts a program in its folder. Any other file may run in that of any program.
		dir := g.program.programOf(file.Path)
		isLibrary := dir == "" || len(starts) > 1
		starts = []string{cmp.Or(dir, path.Dir(file.Path))}
		if isLibrary {
			starts = slices.Concat(starts, []string{"."}, keep(slices.Sorted(maps.Keys(g.programRoots)), g.program.isProgram))
		}
	}
	var places []string
	for _, start := range starts {
		if place := path.Join(start, entry.relative); !isWithin(place, "..") {
			places = append(places, g.program.realPath(place))
		}
	}
	return places
}

// pathsOf returns a file's real path, and then those that links in the environment's folders give it.
func (g *Graph) pathsOf(file *File) []string {
	aliases := slices.DeleteFunc(g.program.aliasesOf(file.Path), func(alias string) bool { return !g.environment.Governs(alias) })
	return slices.Insert(aliases, 0, file.Path)
}

func (g *Graph) linkImport(file *File, imported importOf) {
	if imported.level == 0 && !g.program.mayHold(bind.Root(imported.module)) {
		return
	}
	found := g.answer(file, imported)
	if found.certainty != sure {
		g.unsure[file] = true
	}
	for _, root := range found.roots {
		modules := g.descend(root, imported.module)
		if len(modules) > 0 && imported.name != "" {
			if module, isModule := g.Submodule(modules[len(modules)-1], imported.name); isModule {
				modules = append(modules, module)
			}
		}
		for _, module := range modules {
			g.link(file, module.File, found.certainty, imported.line)
		}
	}
	if top := bind.Root(imported.module); len(found.roots) == 0 && !isStandard(top) && !slices.Contains(g.environment.Packages, top) {
		for _, folder := range g.program.unreadNamed[top] {
			g.link(file, g.file(folder), guessed, imported.line)
		}
	}
}

func (g *Graph) linkRuntimeImports(file *File) {
	for _, entry := range file.source.byPath {
		for _, name := range g.locate(file, entry) {
			if g.program.python[name] != 0 || g.program.unread[name] != nil {
				g.link(file, g.file(name), sure, 0)
			}
		}
	}
	if file.source.hidesSearchPath {
		for folder := range g.program.unread {
			g.doubt(g.file(folder), &Doubt{Importer: file})
		}
	}
	for _, imported := range file.source.computed {
		for _, folder := range g.computedFolders(file, imported) {
			g.doubtFolder(folder, &Doubt{file, imported.line})
		}
	}
}

// computedFolders returns the folders whose modules a computed import may name.
func (g *Graph) computedFolders(file *File, imported importOf) []string {
	var folders []string
	if imported.level > 0 || imported.module != "" {
		for _, root := range g.answer(file, imported).roots {
			if modules := g.descend(root, imported.module); modules != nil {
				folders = append(folders, modules[len(modules)-1].Stem)
			}
		}
		return folders
	}
	// Any module could be meant. Those beside the program are entries already.
	folders = slices.Sorted(maps.Keys(g.addedRoots))
	for _, link := range slices.Sorted(maps.Keys(g.program.targets)) {
		if g.environment.Governs(link) {
			folders = append(folders, g.program.targets[link])
		}
	}
	return folders
}

// doubtFolder puts the modules below a folder in doubt, except those of the projects inside it.
func (g *Graph) doubtFolder(folder string, doubt *Doubt) {
	if g.doubtedFolders[folder] {
		return
	}
	g.doubtedFolders[folder] = true
	prefix := strings.TrimPrefix(folder+"/", "./")
	first, _ := slices.BinarySearch(g.program.offered, prefix)
	for _, name := range g.program.offered[first:] {
		if !strings.HasPrefix(name, prefix) {
			break
		}
		if g.followsEveryAnswer || g.program.projectOf(name) == g.program.projectOf(prefix+initFile) {
			g.doubt(g.file(g.program.realPath(name)), doubt)
		}
	}
}

func (g *Graph) doubt(file *File, doubt *Doubt) {
	if !g.added[file] && g.doubted[file] == nil {
		g.doubted[file] = doubt
	}
}

// link records that one file imports another, which may be nil.
func (g *Graph) link(importer, imported *File, how certainty, line int) {
	if imported == nil || imported == importer {
		return
	}
	if how == inDoubt {
		g.doubt(imported, &Doubt{importer, line})
		return
	}
	imported.IsSurelyImported = imported.IsSurelyImported || how == sure
	g.add(imported, importer.Doubt)
	if edge := [2]*File{importer, imported}; !g.edges[edge] {
		g.edges[edge] = true
		importer.imports, imported.importers = append(importer.imports, imported), append(imported.importers, importer)
	}
}
