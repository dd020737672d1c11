package sdk

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// maxRemembered bounds an extractor's tables, which outlive any one release.
const maxRemembered = 1 << 16

// extractor turns one syntax tree after another into a Module. Every string
// that it keeps goes through intern, because the tree's memory is reused.
type extractor struct {
	strings map[string]string
	// plainTypes holds annotations that name no class, by their source text.
	plainTypes map[string]*Type
	// sources holds what has been imported, which is much the same in every file.
	sources map[Ref]*Ref
	quoted  syntax.Parser

	// The rest describes the module at hand.
	api        *API
	tree       *syntax.Module
	bindings   map[string]binding
	module     *Module
	all        bind.All
	namedTypes map[string]*Type
	// dicts wait for the module's end, by when their Args twins are known.
	dicts       []pendingDict
	deprecation string
	needs       []Import
	// helpers holds the names of _utilities that are among the needs, and whether only conditionally.
	helpers map[string]bool
	// configureMethods holds the _configure of each Args class that has one.
	configureMethods map[string]*syntax.FunctionDef
}

var extractors = sync.Pool{New: func() any {
	return &extractor{
		strings: map[string]string{}, plainTypes: map[string]*Type{}, sources: map[Ref]*Ref{},
		bindings: map[string]binding{}, namedTypes: map[string]*Type{}, helpers: map[string]bool{},
		configureMethods: map[string]*syntax.FunctionDef{},
	}
}}

func (a *API) newModule(name, path string, tree *syntax.Module, err error) *Module {
	if err != nil {
		return &Module{Name: name, Path: path, Err: err, hasUnseenNames: true}
	}
	module := &Module{Name: name, Path: path}
	e := extractors.Get().(*extractor)
	e.api, e.tree, e.module = a, tree, module
	e.statements(tree.Body, bind.Certain)
	e.bindGlobals()
	module.hasUnseenNames = module.hasUnseenNames || writesToGlobals(tree)
	e.linkTwins()
	e.findNeeds(tree.Body, false)
	module.Imports = slices.Clone(e.needs)

	module.bindings = slices.AppendSeq(make([]binding, 0, len(e.bindings)), maps.Values(e.bindings))
	slices.SortFunc(module.bindings, func(a, b binding) int { return strings.Compare(a.name, b.name) })
	if module.All = e.all.Names; module.All != nil {
		for i, name := range module.All {
			module.All[i] = e.intern(name)
		}
		slices.Sort(module.All)
	}
	e.forgetModule()
	extractors.Put(e)
	return module
}

func (e *extractor) forgetModule() {
	e.api, e.tree, e.module, e.dicts, e.deprecation = nil, nil, nil, nil, ""
	e.all, e.configureMethods = bind.All{}, emptied(e.configureMethods)
	e.bindings, e.namedTypes = emptied(e.bindings), emptied(e.namedTypes)
	e.needs, e.helpers = e.needs[:0], emptied(e.helpers)
	if len(e.strings)+len(e.plainTypes)+len(e.sources) > maxRemembered {
		clear(e.strings)
		clear(e.plainTypes)
		clear(e.sources)
	}
}

// emptied reuses a map, unless it grew so large that every clearing would be slow.
func emptied[V any](table map[string]V) map[string]V {
	if len(table) > 128 {
		return map[string]V{}
	}
	clear(table)
	return table
}

func (e *extractor) source(ref Ref) *Ref {
	kept := e.sources[ref]
	if kept == nil {
		kept = &Ref{Module: e.intern(ref.Module), Name: e.intern(ref.Name)}
		e.sources[*kept] = kept
	}
	return kept
}

func (e *extractor) intern(text string) string {
	kept, known := e.strings[text]
	if !known {
		kept = strings.Clone(text)
		e.strings[kept] = kept
	}
	return kept
}
