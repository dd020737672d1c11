package sdk

import (
	"maps"
	"slices"
	"strings"
	"sync"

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
	namedTypes map[string]*Type
	// dicts wait for the module's end, by when their Args twins are known.
	dicts       []pendingDict
	deprecation string
	needs       []Import
	// helpers holds the names of _utilities that are among the needs.
	helpers map[string]bool
}

var extractors = sync.Pool{New: func() any {
	return &extractor{
		strings: map[string]string{}, plainTypes: map[string]*Type{}, sources: map[Ref]*Ref{},
		bindings: map[string]binding{}, namedTypes: map[string]*Type{}, helpers: map[string]bool{},
	}
}}

func (a *API) newModule(name, path string, tree *syntax.Module, err error) *Module {
	if err != nil {
		return &Module{Name: name, Path: path, Err: err, open: true}
	}
	module := &Module{Name: name, Path: path}
	e := extractors.Get().(*extractor)
	e.api, e.tree, e.module = a, tree, module
	e.statements(tree.Body, certain)
	e.linkTwins()
	e.findNeeds(tree.Body, false)
	module.Imports = slices.Clone(e.needs)

	module.bindings = slices.AppendSeq(make([]binding, 0, len(e.bindings)), maps.Values(e.bindings))
	slices.SortFunc(module.bindings, func(a, b binding) int { return strings.Compare(a.name, b.name) })
	slices.Sort(module.All)
	e.forgetModule()
	extractors.Put(e)
	return module
}

func (e *extractor) forgetModule() {
	e.api, e.tree, e.module, e.dicts, e.deprecation = nil, nil, nil, nil, ""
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
		kept = &Ref{e.intern(ref.Module), e.intern(ref.Name)}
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

// reach says how sure a statement is to run when its module is imported.
type reach uint8

const (
	certain reach = iota
	conditional
	// fallback is an else or an except. Its names yield to those of the main branch.
	fallback
)

func (e *extractor) statements(body []syntax.Stmt, when reach) {
	for _, statement := range body {
		e.statement(statement, when)
	}
}

func (e *extractor) statement(statement syntax.Stmt, when reach) {
	switch s := statement.(type) {
	case *syntax.Import:
		e.importModules(s, when)
	case *syntax.ImportFrom:
		e.importNames(s, when)
	case *syntax.ClassDef:
		e.defineClass(s, when)
	case *syntax.FunctionDef:
		e.defineFunction(s, when)
	case *syntax.Assign:
		for _, target := range s.Targets {
			e.assign(target, nil, s.Value, when)
		}
	case *syntax.AnnAssign:
		e.assign(s.Target, s.Annotation, s.Value, when)
	case *syntax.AugAssign:
		if isName(s.Target, "__all__") {
			e.extendAll(s.Value)
		}
	case *syntax.TypeAlias:
		e.assign(s.Name, nil, s.Value, when)
	case *syntax.Delete:
		e.unbind(s, when)
	case *syntax.ExprStmt:
		e.moduleCall(s)
	case *syntax.If:
		e.branch(s, when)
	case *syntax.Try:
		e.attempt(s, when)
	case *syntax.With:
		e.statements(s.Body, max(when, conditional))
	case *syntax.For:
		e.statements(s.Body, max(when, conditional))
	}
}

func (e *extractor) branch(s *syntax.If, when reach) {
	switch {
	case isConstant(s.Test, syntax.False) || isMainGuard(s.Test):
		e.statements(s.Else, when)
	case trailingName(s.Test) == "TYPE_CHECKING":
		// These names never exist at run time, but annotations refer to them.
		e.statements(s.Body, max(when, conditional))
		e.statements(s.Else, when)
	default:
		e.statements(s.Body, max(when, conditional))
		e.statements(s.Else, fallback)
	}
}

func isMainGuard(test syntax.Expr) bool {
	compare, ok := test.(*syntax.Compare)
	return ok && isName(compare.Left, "__name__") && compare.Ops[0] == syntax.Eq
}

func (e *extractor) attempt(s *syntax.Try, when reach) {
	e.statements(s.Body, max(when, conditional))
	e.statements(s.Else, max(when, conditional))
	for _, handler := range s.Handlers {
		e.statements(handler.Body, fallback)
	}
	e.statements(s.Finally, when)
}

func (e *extractor) bind(name string, bound binding, when reach) {
	if when == fallback && e.bindings[name].name != "" {
		return
	}
	bound.name = e.intern(name)
	e.bindings[bound.name] = bound
}

func (e *extractor) unbind(s *syntax.Delete, when reach) {
	for _, target := range s.Targets {
		if name, ok := target.(*syntax.Name); ok && when == certain {
			delete(e.bindings, name.ID)
		}
	}
}

func (e *extractor) defineFunction(def *syntax.FunctionDef, when reach) {
	if def.Name == "__getattr__" {
		e.module.open = true
		return
	}
	function := e.function(def, "", false)
	e.bind(def.Name, binding{function: function, line: def.Start.Line}, when)
}

func (e *extractor) defineClass(def *syntax.ClassDef, when reach) {
	switch {
	case def.Name == configClass:
		e.configProperties(def)
		e.bind(def.Name, binding{variable: &Field{Name: configClass, Type: unstated}, line: def.Start.Line}, when)
	case isStateClass(def):
		// Its fields are the parameters of its resource's get.
	default:
		e.bind(def.Name, binding{class: e.class(def, ""), line: def.Start.Line}, when)
	}
}

func (e *extractor) assign(target, annotation, value syntax.Expr, when reach) {
	switch t := target.(type) {
	case *syntax.Name:
		e.assignName(t, annotation, value, when)
	case *syntax.Tuple:
		for _, element := range t.Elts {
			e.assign(element, nil, nil, when)
		}
	case *syntax.Attribute:
		if t.Attr == "__class__" {
			e.adoptModuleClass(value)
		}
	case *syntax.Subscript:
		// sys.modules[__name__] = … and globals()[name] = … make names unseen.
		e.module.open = e.module.open || isName(t.Index, "__name__") || calledName(t.Value) == "globals"
	}
}

func (e *extractor) assignName(name *syntax.Name, annotation, value syntax.Expr, when reach) {
	line := name.Start.Line
	switch {
	case name.ID == "__all__":
		e.module.All = []string{}
		e.extendAll(value)
	case name.ID == "__getattr__":
		e.module.open = true
	case name.ID == configVariable:
		e.startConfig(value)
	case calledName(value) == "lazy_import" && firstString(value) != "":
		source := e.source(Ref{Module: firstString(value)})
		e.bind(name.ID, binding{source: source, line: line}, when)
	case isName(value, name.ID) && e.bindings[name.ID].name != "":
		// Assigning a name to itself keeps its meaning.
	default:
		variable := &Field{Name: e.intern(name.ID), Type: e.annotation(annotation), Line: line}
		e.addConfigKey(variable, value)
		bound := binding{variable: variable, line: line}
		if alias := dottedName(value); alias != "" {
			bound.source = e.source(Ref{e.module.Name, alias})
		}
		e.bind(name.ID, bound, when)
	}
}

func (e *extractor) moduleCall(s *syntax.ExprStmt) {
	call, ok := s.Value.(*syntax.Call)
	if !ok {
		return
	}
	if text := e.warning(s); text != "" {
		e.deprecation = text
	}
	method, ok := call.Func.(*syntax.Attribute)
	switch {
	case !ok || len(call.Args) != 1:
	case isName(method.Value, "__all__") && (method.Attr == "append" || method.Attr == "extend"):
		e.extendAll(call.Args[0])
	case calledName(method.Value) == "globals":
		e.module.open = true
	}
}
