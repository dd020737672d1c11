package interpreter

import (
	"context"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/interpreter/value"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// module is a module or a package of the repository.
type module struct {
	value.Opaque
	program.Module
	scope *scope
	// tree is nil for a bare folder, and for a file that does not parse.
	tree       *syntax.Module
	hasStarted bool
	// stars are the SDK's modules that it has imported everything from.
	stars []Symbol
	// hasLazyAnnotations says that it has "from __future__ import annotations".
	hasLazyAnnotations bool

	// visited holds the calls, loops and dead branches that have run.
	visited     map[syntax.Node]bool
	definitions map[syntax.Node]*Definition
	hints       map[syntax.Expr]value.Value
	// unfinished holds the functions that may still need a run without a caller.
	unfinished []*function
}

// importer holds the repository's modules, as sys.modules does, and runs import statements.
type importer struct {
	in        *Interpreter
	graph     *program.Graph
	schedule  *program.Schedule
	lookahead *program.Lookahead
	modules   map[program.Module]*module
	// started holds the files of those that have ever been loaded.
	started map[*program.File]bool
	// unfinished lists the modules that have unfinished functions.
	unfinished []program.Module
	// heldSource is the size of the files whose trees are held.
	heldSource int
	isFull     bool
}

// MaxHeldSource bounds the source that one program imports, since a tree takes
// many times the memory of its text. It is about 600,000 lines.
const MaxHeldSource = 24 << 20

// runAll runs the programs, while another core parses the files that come next.
func (im *importer) runAll(ctx context.Context, schedule *program.Schedule) error {
	im.schedule, im.lookahead = schedule, schedule.Lookahead()
	whileRunning, stop := context.WithCancel(ctx)
	defer stop()
	return parallel.All(ctx,
		func() error { im.lookahead.Parse(whileRunning); return nil },
		func() error { defer stop(); return im.runTurns(ctx) })
}

func (im *importer) runTurns(ctx context.Context) error {
	for file, spent := range im.schedule.Turns() {
		if err := ctx.Err(); err != nil {
			return err
		}
		im.load(file.Module())
		for _, file := range spent {
			im.unload(file)
		}
	}
	return im.finishAll(ctx)
}

// load runs a module, unless it has started to run already.
func (im *importer) load(source program.Module) *module {
	in, m := im.in, im.modules[source]
	if m == nil {
		m = &module{
			Module: source, visited: map[syntax.Node]bool{},
			definitions: map[syntax.Node]*Definition{}, hints: map[syntax.Expr]value.Value{},
		}
		m.scope = &scope{kind: moduleScope, module: m}
		im.modules[source] = m
	}
	if m.hasStarted {
		return m
	}
	if in.nesting >= maxNesting/2 { // the other half is left for the module's own code
		in.losses.stopNesting()
		return m
	}
	m.hasStarted, m.scope.Created = true, in.heap.Now()
	if m.File == nil {
		return m
	}
	im.started[m.File] = true
	if im.heldSource+len(m.File.Data) > MaxHeldSource {
		if !im.isFull { // one problem says it for all the files that follow
			im.isFull, in.losses.overran[m.File] = true, "is imported along with too much other source"
		}
		return m
	}
	m.tree = m.File.Syntax()
	im.lookahead.Pass(m.File)
	if m.tree == nil {
		return m
	}
	im.heldSource += len(m.File.Data)
	outer, outerReserve := in.save(), in.heap.Fuel.Reserve
	in.startIn(m.scope)
	in.heap.Fuel.AddForSource(len(m.File.Data))
	in.block(m.tree.Body)
	in.restore(outer)
	in.heap.Fuel.Reserve = outerReserve
	return m
}

// unload finishes a file that nothing more will import, and lets go of it, so
// that memory follows the largest project and not the whole repository.
func (im *importer) unload(file *program.File) {
	im.lookahead.Pass(file)
	if m := im.modules[file.Module()]; m != nil {
		im.finish(m)
		delete(im.modules, m.Module)
		if m.tree != nil {
			im.heldSource -= len(file.Data)
		}
	}
}

// finishLater queues a function that has just been defined for the first time.
func (im *importer) finishLater(m *module, f *function) {
	if len(m.unfinished) == 0 {
		im.unfinished = append(im.unfinished, m.Module)
	}
	m.unfinished = append(m.unfinished, f)
}

func (im *importer) finish(m *module) {
	for ; len(m.unfinished) > 0; m.unfinished = m.unfinished[1:] { // a run may define more functions
		im.in.finishFunction(m.unfinished[0])
	}
}

// finishAll finishes the modules that were never unloaded, such as those in an import cycle.
func (im *importer) finishAll(ctx context.Context) error {
	for ; len(im.unfinished) > 0; im.unfinished = im.unfinished[1:] {
		if err := ctx.Err(); err != nil {
			return err
		}
		if m := im.modules[im.unfinished[0]]; m != nil {
			im.finish(m)
		}
	}
	return nil
}

// resolve runs what an import of a.b.c runs, and returns the modules a and a.b.c.
// Level counts leading dots. The SDK's modules are not judged yet.
func (im *importer) resolve(level int, dotted string) (outermost, innermost value.Value) {
	sdk, file, top := im.in.sdk, im.in.scope.module.File, bind.Root(dotted)
	isSDK := level == 0 && sdk.Owns(top)
	isKnown := isSDK || (level == 0 && isModelled(top))
	isInstalled := isKnown && !im.graph.Shadows(file, top)
	if isSDK && isInstalled {
		return sdk.Module(top), sdk.Module(dotted)
	}
	if !isInstalled {
		for i, source := range im.graph.Resolve(file, level, dotted) {
			if innermost = im.load(source); i == 0 {
				outermost = innermost
			}
		}
	}
	switch {
	case innermost != nil:
		return outermost, innermost
	case level > 0:
		return value.Unknown, value.Unknown
	}
	return externalModule(top), externalModule(dotted)
}

// nameAt returns the location of a dotted name in an import.
func (im *importer) nameAt(start syntax.Pos, dotted string) value.Location {
	span := syntax.Span{Start: start, End: start}
	if parts := im.in.scope.module.tree.DottedSpans(start, dotted); len(parts) > 0 {
		span.End = parts[len(parts)-1].End
	}
	return im.in.locate(span, value.ImportSyntax)
}

// importModule imports a module by its absolute name, and returns the modules a and a.b.c.
func (im *importer) importModule(dotted string, at value.Location) (outermost, innermost value.Value) {
	outermost, innermost = im.resolve(0, dotted)
	if symbol, ok := innermost.(Symbol); ok {
		innermost = symbol.Import(at)
	}
	return outermost, innermost
}

func (im *importer) runImport(s *syntax.Import) {
	for imported := range bind.ImportsOf(s) {
		if im.schedule.RunsApart(im.in.scope.module.File, imported.Module) {
			continue
		}
		outermost, bound := im.importModule(imported.Module, im.nameAt(imported.Pos, imported.Module))
		if imported.BoundModule() != imported.Module {
			bound = outermost
		}
		im.in.bind(imported.Binds(), bound)
	}
}

func (im *importer) runImportFrom(s *syntax.ImportFrom) {
	in := im.in
	_, from := im.resolve(s.Level, s.Module)
	if symbol, ok := from.(Symbol); ok {
		from = symbol.ImportFrom(s.Names[0].Name == bind.Star, im.nameAt(s.ModulePos, s.Module))
	}
	for imported := range bind.ImportsOf(s) {
		name := imported.Name
		if name == bind.Star {
			im.importStar(from)
			continue
		}
		var v value.Value
		at := im.nameAt(imported.Pos, name)
		switch from := from.(type) {
		case Symbol:
			if v = value.ByRelease; !isIntrospection(name) {
				v = from.Member(name).Import(at)
			}
		case *module:
			v = im.member(from, name)
			// The repository's module may only pass on what it imported from the SDK.
			if symbol, ok := v.(Symbol); ok && symbol.IsImportedAs(name) {
				v = symbol.Import(at)
			}
		default:
			if from == value.External("__future__") && name == "annotations" {
				in.scope.module.hasLazyAnnotations = true
			}
			v = in.attribute(from, name, at)
		}
		in.bind(imported.Binds(), v)
	}
}

func (im *importer) importStar(from value.Value) {
	in, here := im.in, im.in.scope.module
	switch from := from.(type) {
	case Symbol:
		// An SDK's module can hold thousands of names, so they are looked up only
		// when they are read. What the import would overwrite has to go now.
		here.addStar(from)
		if !in.heap.Afford(len(here.scope.Slots)) {
			return
		}
		for _, s := range here.scope.Slots {
			if from.Starred(s.Name) != nil {
				in.heap.Set(s.Cell, nil)
			}
		}
	case *module:
		if !in.heap.Afford(len(from.scope.Slots)) {
			return
		}
		names, areListed := from.exportedNames()
		for _, name := range names {
			in.bind(name, im.member(from, name))
		}
		if !areListed {
			for _, star := range from.stars {
				here.addStar(star)
			}
		}
	}
}

// member finds a name in a module of the repository, without judging it.
func (im *importer) member(m *module, name string) value.Value {
	if c := m.scope.Find(name); c != nil && c.Value != nil {
		return c.Value
	}
	if starred := m.starred(name); starred != nil {
		return starred.AsImported()
	}
	if source, found := im.graph.Submodule(m.Module, name); found {
		return im.load(source)
	}
	return value.Unknown
}

func (m *module) addStar(star Symbol) {
	if !slices.Contains(m.stars, star) {
		m.stars = append(m.stars, star)
	}
}

// starred finds a name among a module's star imports of the SDK, or returns nil.
func (m *module) starred(name string) Symbol {
	for _, star := range slices.Backward(m.stars) {
		if found := star.Starred(name); found != nil {
			return found
		}
	}
	return nil
}

// exportedNames returns what a star import takes, and whether __all__ lists them.
func (m *module) exportedNames() (names []string, areListed bool) {
	if c := m.scope.Find(bind.AllVariable); c != nil {
		if all, ok := c.Value.(*value.List); ok && all.IsExact {
			for _, item := range all.Items {
				if name, ok := item.(*value.Text); ok {
					names = append(names, name.Value)
				}
			}
			return names, true
		}
	}
	for _, s := range m.scope.Slots {
		if s.Cell.Value != nil && bind.IsPublic(s.Name) {
			names = append(names, s.Name)
		}
	}
	return names, false
}
