package interpreter

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// module is a module or a package of the repository.
type module struct {
	program.Module
	scope  *scope
	source string
	// stars are the SDK's modules that it has imported everything from.
	stars []*symbol
	// lazyHints says that it has "from __future__ import annotations".
	lazyHints bool
	started   bool

	// visited holds the calls, loops and dead branches that have run.
	visited     map[syntax.Node]bool
	definitions map[syntax.Node]*definition
	hints       map[syntax.Expr]value
	// unfinished holds the functions that may still need a run of their own.
	unfinished []*function
}

// loadModule runs a module, unless it has started to run already.
func (in *interpreter) loadModule(source program.Module) *module {
	m := in.modules[source]
	if m == nil {
		m = &module{Module: source, visited: map[syntax.Node]bool{}, definitions: map[syntax.Node]*definition{}, hints: map[syntax.Expr]value{}}
		m.scope = &scope{kind: moduleScope, module: m}
		in.modules[source] = m
	}
	if m.started {
		return m
	}
	if in.nesting >= maxNesting/2 {
		in.giveUp(tooDeep)
		return m
	}
	m.started, m.scope.born = true, in.now()
	if m.File == nil || m.File.Syntax() == nil {
		return m
	}
	outer, outerReserve := in.situation, in.reserve
	in.situation = situation{scope: m.scope, frame: &frame{}}
	in.fuel += fuelPerByte * len(m.File.Data)
	in.overdraft += fuelPerByte * len(m.File.Data)
	m.source = m.File.Syntax().Source
	in.block(m.File.Syntax().Body)
	in.situation, in.reserve = outer, outerReserve
	return m
}

func (in *interpreter) finishModule(m *module) {
	for ; len(m.unfinished) > 0; m.unfinished = m.unfinished[1:] { // a run may define more functions
		in.finish(m.unfinished[0])
	}
}

// retire finishes a file that nothing more will import, and lets go of it, so
// that memory follows the largest project and not the whole repository.
func (in *interpreter) retire(file *program.File) {
	if m := in.modules[file.Module()]; m != nil {
		in.finishModule(m)
		delete(in.modules, m.Module)
		file.DropSyntax()
	}
}

// importChain returns a module and the packages that lead to it, outermost
// first. The SDK's are symbols that have not been mentioned yet.
func (in *interpreter) importChain(level int, dotted string) []value {
	file := in.scope.module.File
	top, rest, _ := strings.Cut(dotted, ".")
	var chain []value
	isSDK := level == 0 && (in.Old.Owns(top) || in.New.Owns(top))
	isInstalled := (isSDK || level == 0 && isModelled(top)) && !in.repo.Shadows(file, top)
	if isSDK && isInstalled {
		s := in.moduleSymbol(top, top)
		chain = append(chain, s)
		for name := range strings.FieldsFuncSeq(rest, func(r rune) bool { return r == '.' }) {
			s = in.submodule(s, name)
			chain = append(chain, s)
		}
		return chain
	}
	if !isInstalled {
		for _, source := range in.repo.Resolve(file, level, dotted) {
			chain = append(chain, in.loadModule(source))
		}
	}
	if len(chain) > 0 {
		return chain
	}
	if level > 0 {
		return []value{unknown}
	}
	return []value{externalModule(top), externalModule(dotted)}
}

func (in *interpreter) importModules(s *syntax.Import) {
	for _, alias := range s.Names {
		chain := in.importChain(0, alias.Name)
		imported := in.imported(chain[len(chain)-1], in.at(alias.Start))
		if alias.AsName == "" && len(chain) > 1 {
			imported = chain[0]
		}
		in.bind(alias.Binds(), imported)
	}
}

func (in *interpreter) importFrom(s *syntax.ImportFrom) {
	chain := in.importChain(s.Level, s.Module)
	from := chain[len(chain)-1]
	sdkModule, isSDK := from.(*symbol)
	// A file that went with its resource has no finding of its own: the names say more.
	blameModule := isSDK && sdkModule.isGone() && (s.Names[0].Name == "*" || in.Causes.Removal(sdkModule.old.Ref) != nil)
	if blameModule {
		in.imported(sdkModule, in.at(s.ModulePos))
	}
	for _, alias := range s.Names {
		if alias.Name == "*" {
			in.importStar(from)
			continue
		}
		var v value
		switch from := from.(type) {
		case *symbol:
			if v = in.member(from, alias.Name); isIntrospection(alias.Name) {
				v = probe
			}
		case *module:
			v = in.moduleMember(from, alias.Name)
		default:
			in.scope.module.lazyHints = in.scope.module.lazyHints || from == external("__future__") && alias.Name == "annotations"
			v = in.attribute(from, alias.Name, in.at(alias.Start))
		}
		if member, ok := v.(*symbol); ok && (isSDK || member.importedAs == alias.Name) {
			wasMuted := in.muted
			in.muted = wasMuted || blameModule
			v = in.imported(member, in.at(alias.Start))
			in.muted = wasMuted
		}
		in.bind(alias.Binds(), v)
	}
}

func (in *interpreter) importStar(from value) {
	here := in.scope.module
	switch from := from.(type) {
	case *symbol:
		here.addStar(from)
		if !in.afford(len(here.scope.slots)) {
			return
		}
		for _, s := range here.scope.slots {
			if starred := in.exported(from, s.name); starred != nil {
				in.set(s.cell, nil) // the star import now answers for this name
			}
		}
	case *module:
		if !in.afford(len(from.scope.slots)) {
			return
		}
		names, listed := from.listedNames()
		for _, name := range names {
			in.bind(name, in.moduleMember(from, name))
		}
		if !listed {
			for _, star := range from.stars {
				here.addStar(star)
			}
		}
	}
}

func (m *module) addStar(star *symbol) {
	if !slices.Contains(m.stars, star) {
		m.stars = append(m.stars, star)
	}
}

// listedNames returns what a star import takes, and whether __all__ said so.
func (m *module) listedNames() (names []string, listed bool) {
	if c := m.scope.find("__all__"); c != nil {
		if all, ok := c.value.(*list); ok && all.exact {
			for _, item := range all.items {
				if name, ok := item.(*text); ok {
					names = append(names, name.value)
				}
			}
			return names, true
		}
	}
	for _, s := range m.scope.slots {
		if s.cell.value != nil && !strings.HasPrefix(s.name, "_") {
			names = append(names, s.name)
		}
	}
	return names, false
}

// starred finds a name among a module's star imports of the SDK, or returns nil.
func (in *interpreter) starred(m *module, name string) *symbol {
	for _, star := range slices.Backward(m.stars) {
		if found := in.exported(star, name); found != nil {
			return found
		}
	}
	return nil
}

// moduleMember finds a name in a module of the repository, without judging it.
func (in *interpreter) moduleMember(m *module, name string) value {
	if c := m.scope.find(name); c != nil && c.value != nil {
		return c.value
	}
	if starred := in.starred(m, name); starred != nil {
		return starred.boundByImport(false)
	}
	if source, found := in.repo.Submodule(m.Module, name); found {
		return in.loadModule(source)
	}
	return unknown
}

func (in *interpreter) moduleAttribute(m *module, name string, at site) value {
	return in.spelled(in.moduleMember(m, name), name, at)
}
