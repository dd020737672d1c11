package program

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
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
		g.searchPathIsInDoubt = false
		clear(g.holders)
		clear(g.followed)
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
		own, ofPrograms := g.locate(file, entry)
		file.searchPath = append(file.searchPath, own...)
		if entry.goesFirst {
			file.searchedFirst = slices.Concat(own, file.searchedFirst)
		}
		for _, root := range slices.Concat(own, ofPrograms) {
			g.addedRoots[root] = true
			// Which imports an unread folder would answer cannot be told, but it was added to answer some.
			if g.program.unread[root] != nil {
				g.link(file, g.file(root), sure, 0)
			}
		}
	}
}

// locate returns the places that a computed path may mean.
//
// Pulumi starts a program in its folder, so to a library ".." may also start
// from that of any program. Those places are returned apart, and only the first time.
func (g *Graph) locate(file *File, entry pathEntry) (own, ofPrograms []string) {
	from := func(starts ...string) (places []string) {
		for _, start := range starts {
			if place := path.Join(start, entry.relative); !tree.IsWithin(place, "..") {
				places = append(places, g.program.realPath(place))
			}
		}
		return places
	}
	dir := cmp.Or(g.program.programOf(file.Path), path.Dir(file.Path))
	switch {
	case entry.fromFile:
		return from(g.pathsOf(file)...), nil
	case !g.isLibrary(file):
		return from(dir), nil
	case !g.locatedInPrograms[entry.relative]:
		g.locatedInPrograms[entry.relative] = true
		ofPrograms = from(keep(slices.Sorted(maps.Keys(g.programRoots)), g.program.isProgram)...)
	}
	return from(dir, "."), ofPrograms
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
	for _, root := range g.rootsToLink(file, imported, found) {
		modules := g.descend(root, imported.module)
		if len(modules) > 0 && imported.name != "" {
			if module, isModule := g.submodule(modules[len(modules)-1], imported.name); isModule {
				modules = append(modules, module)
			}
		}
		// "import lib.net" binds lib, and "from lib import net" binds net.
		if len(modules) > 0 && (modules[len(modules)-1].File == nil || (imported.name == "" && modules[0].File == nil)) {
			file.importsBareFolder = true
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
		for _, name := range slices.Concat(g.locate(file, entry)) {
			if g.program.python[name] != 0 || g.program.unread[name] != nil {
				g.link(file, g.file(name), sure, 0)
			}
		}
	}
	if file.source.hidesSearchPath && !g.unreadAreInDoubt {
		g.unreadAreInDoubt = true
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

// anyName stands for the part of an import that is computed.
const anyName = "?"

// computedFolders returns the folders whose modules a computed import may name.
func (g *Graph) computedFolders(file *File, imported importOf) []string {
	var folders []string
	if imported.level > 0 || imported.module != "" {
		for _, root := range g.rootsToLink(file, importOf{imported.level, imported.module, anyName, 0}, g.answer(file, imported)) {
			if modules := g.descend(root, imported.module); modules != nil {
				folders = append(folders, modules[len(modules)-1].Stem)
			}
		}
		return folders
	}
	// Any module could be meant. Those beside the program are entries already.
	if g.searchPathIsInDoubt {
		return nil
	}
	g.searchPathIsInDoubt = true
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
	project := g.program.projectOf(path.Join(folder, initFile))
	for _, name := range below(folder, g.program.offered) {
		if g.followsEveryAnswer || g.program.projectOf(name) == project {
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
	if !g.edges[edge{importer, imported}] {
		g.edges[edge{importer, imported}] = true
		importer.imports, imported.importers = append(importer.imports, imported), append(imported.importers, importer)
	}
}
