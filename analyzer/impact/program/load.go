package program

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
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
	*layout
	sdkFolders []string
	// sources holds the files that were read, by path.
	sources map[string]*source
}

// Load reads the files in scope and all that they may import, and no others.
// An error means that the tree could not be reached.
func Load(ctx context.Context, from tree.Tree, scope Scope) (*Program, error) {
	paths, err := from.Paths(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the repository's files: %w", err)
	}
	links, err := from.Links(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the repository's links: %w", err)
	}
	p := &Program{layout: newLayout(paths, links, scope.SDKFolders), sdkFolders: scope.SDKFolders, sources: map[string]*source{}}
	read := func(paths []string) error { return p.read(ctx, from, paths) }

	// A project's file says where its program is, so all are read first.
	projectFiles := make([]string, len(p.projects))
	for i, project := range p.projects {
		projectFiles[i] = project.Path
	}
	if err := read(projectFiles); err != nil {
		return nil, err
	}
	for _, project := range p.projects {
		p.readProject(project, p.sources[project.Path].data)
	}

	widest := newGraph(p, Environment{Governs: scope.Governs})
	widest.followsEveryAnswer = true
	if err := widest.build(read); err != nil {
		return nil, err
	}
	return p, nil
}

// read adds the files that have not been read yet, in one batch.
func (p *Program) read(ctx context.Context, from tree.Tree, paths []string) error {
	paths = slices.DeleteFunc(paths, func(path string) bool { return p.sources[path] != nil || p.unread[path] != nil })
	if len(paths) == 0 {
		return nil
	}
	files, err := from.Read(ctx, paths)
	if err != nil {
		return fmt.Errorf("read the repository's Python source: %w", err)
	}
	sources := make([]*source, len(files))
	for i, file := range files {
		sources[i] = &source{path: file.Path, data: file.Data, readErr: file.Err}
		p.sources[file.Path] = sources[i]
	}
	parsers := make([]syntax.Parser, parallel.Cores)
	return parallel.Each(ctx, len(sources), len(parsers), func(worker, i int) error {
		sources[i].scan(p.layout, &parsers[worker])
		return nil
	})
}

// WithEdits returns the program with other content for some of its files. It
// reads nothing, so the edits may not import more of the repository or move a project.
func (p *Program) WithEdits(edited map[string][]byte) *Program {
	revised := &Program{layout: p.layout, sdkFolders: p.sdkFolders, sources: maps.Clone(p.sources)}
	var scratch syntax.Parser
	for path, data := range edited {
		revised.sources[path] = &source{path: path, data: data}
		revised.sources[path].scan(p.layout, &scratch)
	}
	return revised
}

// LoadBase loads the files that governs accepts from the tree that a proposal
// starts from. It asks that tree only for those that changed or that p lacks.
func (p *Program) LoadBase(ctx context.Context, base tree.Tree, changed map[string]bool, governs func(path string) bool) (*Program, error) {
	withHead := tree.Overlay(base, func(path string) (tree.File, bool) {
		same := p.sources[path]
		if same == nil || changed[path] {
			return tree.File{}, false
		}
		return tree.File{Path: path, Data: same.data, Err: same.readErr}, true
	})
	return Load(ctx, withHead, Scope{Governs: governs, SDKFolders: p.sdkFolders})
}

// Has reports whether the tree has a Python file, a link to code, or the file of a project or a stack at a path.
func (p *Program) Has(name string) bool {
	_, isStack := slices.BinarySearch(p.stacks, name)
	isProject := tree.IsProjectFile(path.Base(name)) && p.sources[name] != nil
	return isStack || isProject || p.python[name] != 0 || p.targets[name] != ""
}

// ShapesCode reports whether a change to a path can change what Python runs. A
// submodule's path ends in a slash.
func (p *Program) ShapesCode(name string) bool {
	return path.Ext(name) == ".py" || tree.IsProjectFile(path.Base(name)) || p.targets[name] != "" || strings.HasSuffix(name, "/")
}

// HoldsSettings reports whether a path is that of a stack's file or of a project's.
func HoldsSettings(name string) bool { return isPulumiYAML(path.Base(name)) }

// What a program takes besides the text of its files and of their paths.
const (
	bytesPerPath   = 200
	bytesPerSource = 350
	bytesPerImport = 100
)

// Size returns about how many bytes of memory the program holds. Syntax trees
// are not among them: those belong to the judgement that asks for them.
func (p *Program) Size() int64 {
	size := bytesPerPath * (len(p.folders) + len(p.stacks) + len(p.targets))
	for path := range p.python {
		size += bytesPerPath + len(path)
	}
	for _, source := range p.sources {
		size += bytesPerSource + len(source.data) + bytesPerImport*len(source.imports)
	}
	return int64(size)
}
