// Package program finds its way around the Python source of a repository: which
// files are the repository's own, what each import names, and which Pulumi
// project a file belongs to.
package program

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// Scope says which code of a repository is wanted.
type Scope struct {
	// Governs reports whether a file lies where an environment of interest
	// applies. Nil means every file.
	Governs func(path string) bool
	// SDKFolders are the packages of generated SDKs that the repository keeps.
	// They are releases, and no part of the program.
	SDKFolders []string
}

// Program is a repository's source, read once. Nothing changes it afterwards, so
// it can be judged against any number of releases, also at the same time.
type Program struct {
	graph *Graph
	size  int64
}

// Graph returns the files and the imports between them.
func (p *Program) Graph() *Graph { return p.graph }

// Size returns about how many bytes of memory the program holds.
func (p *Program) Size() int64 { return p.size }

// Load reads every source, project and stack in one batch, and links the
// sources by their imports. An error means that the tree could not be reached.
func Load(ctx context.Context, from tree.Tree, _ Scope) (*Program, error) {
	paths, err := from.Paths(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the repository's files: %w", err)
	}
	g := newGraph(paths)
	files := slices.Concat(g.Sources, g.Stacks)
	for _, project := range g.Projects {
		files = append(files, project.File)
	}
	wanted := make([]string, len(files))
	for i, file := range files {
		wanted[i] = file.Path
	}
	contents, err := from.Read(ctx, wanted)
	if err != nil {
		return nil, fmt.Errorf("read the repository's Python source: %w", err)
	}
	loaded := &Program{graph: g}
	for i, content := range contents {
		files[i].Data, files[i].Err = content.Data, content.Err
		loaded.size += int64(len(content.Data))
	}
	for _, project := range g.Projects {
		g.readProject(project)
	}
	g.offering = g.findOffers()
	var scratch syntax.Parser
	for _, file := range g.Sources {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		g.link(file, &scratch)
	}
	return loaded, nil
}

// link records what a file imports.
func (g *Graph) link(file *File, scratch *syntax.Parser) {
	var parsed *syntax.Module
	if file.Err == nil {
		parsed, file.Err = scratch.Parse(file.Path, file.Data)
	}
	var imports []bind.Import
	if file.Err == nil {
		imports = bind.Imports(parsed)
	} else {
		imports = bind.GuessImports(file.Data)
	}
	for _, imported := range imports {
		g.linkImport(file, imported)
	}
}

func (g *Graph) linkImport(file *File, imported bind.Import) {
	dotted := strings.Clone(imported.Module) // it may point into a tree that is not kept
	if imported.Level == 0 {
		file.outside = append(file.outside, bind.Root(dotted))
		key := importFrom{path.Dir(file.Path), dotted}
		if _, known := g.roots[key]; !known {
			g.roots[key] = g.findRoot(key.dir, dotted)
		}
	}
	modules := g.Resolve(file, imported.Level, dotted)
	if len(modules) == 0 {
		return
	}
	if module, found := g.Submodule(modules[len(modules)-1], imported.Name); found && imported.Name != "" {
		modules = append(modules, module)
	}
	for _, module := range modules {
		if module.File != nil {
			file.imports = append(file.imports, module.File)
			module.File.importers = append(module.File.importers, file)
		}
	}
}
