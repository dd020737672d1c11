package cosmetic

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// program is one side of a Python file, with the generator's scaffolding set aside.
type program struct {
	tree *syntax.Module
	// body is the module's, without the scaffolding.
	body []syntax.Stmt
	// scaffolding is the source of what was set aside: imports that only bind a
	// name, and the MYPY guard.
	scaffolding []string
	// bindings holds the names that the leading imports and MYPY = False bind.
	bindings map[string]binding
	// leading holds the statements that made those bindings.
	leading []syntax.Stmt
	guards  int // how many "if not MYPY:" were opened up

	// assumed are names that nothing else may bind. absent are names that only
	// the other side binds, and so must not be used.
	assumed, absent []string
}

type binding struct {
	origin   string // such as "typing.Optional"; empty if there are several
	harmless bool   // bound by scaffolding alone
}

const (
	usualBindings = 24

	mypyFlag   = "MYPY"
	mypyOrigin = "False"
	// typingFallback is how the generator imports what older Pythons lack.
	typingFallback = `if sys.version_info >= (3, 11):
    from typing import NotRequired, TypedDict, TypeAlias
else:
    from typing_extensions import NotRequired, TypedDict, TypeAlias`
)

func newProgram(tree *syntax.Module) *program {
	p := &program{tree: tree, bindings: make(map[string]binding, usualBindings), body: make([]syntax.Stmt, 0, len(tree.Body))}
	rest := tree.Body
	for len(rest) > 0 && p.readLeading(rest[0]) {
		rest = rest[1:]
	}
	for _, stmt := range rest {
		if _, bound := p.bindings[mypyFlag]; !bound && tree.Text(stmt) == "MYPY = False" {
			p.addBindings(stmt, true, []importedName{{mypyFlag, mypyOrigin}})
		} else if guard := p.mypyGuard(stmt); guard != nil {
			p.guards++
			p.assume(mypyFlag)
			p.body = append(p.body, guard.Body...)
			p.scaffolding = append(p.scaffolding, tree.Source[guard.Body[len(guard.Body)-1].Extent().End.Offset:guard.End.Offset])
		} else {
			p.body = append(p.body, stmt)
		}
	}
	return p
}

type importedName struct{ name, origin string }

// readLeading takes in a statement if it can be among the imports that open a module.
func (p *program) readLeading(stmt syntax.Stmt) bool {
	var names []importedName
	harmless := true
	switch stmt.(type) {
	case *syntax.Import, *syntax.ImportFrom:
		for imported := range bind.ImportsOf(stmt) {
			names = append(names, importedName{imported.Binds(), imported.Origin()})
			// "import sys.x" binds sys, but also runs something else.
			runs := imported.Origin()
			if imported.Name == "" {
				runs = imported.Module
			}
			harmless = harmless && !imported.Lazy && isHarmlessImport(runs)
		}
	default:
		if docText(stmt) != nil {
			p.body = append(p.body, stmt)
			return true
		}
		_, afterStar := p.bindings[bind.Star]
		if p.tree.Text(stmt) != typingFallback || p.bindings["sys"].origin != "sys" || afterStar {
			return false
		}
		for _, name := range []string{"NotRequired", "TypedDict", "TypeAlias"} {
			names = append(names, importedName{name, "typing." + name})
		}
	}
	p.addBindings(stmt, harmless, names)
	return true
}

// isHarmlessImport lists the generator's imports that cannot fail and do nothing but bind a name.
func isHarmlessImport(origin string) bool {
	switch origin {
	case "builtins", "copy", "sys", "warnings",
		"typing.Any", "typing.Callable", "typing.Mapping", "typing.Optional", "typing.Sequence", "typing.Union", "typing.overload":
		return true
	}
	return false
}

func (p *program) addBindings(stmt syntax.Stmt, harmless bool, names []importedName) {
	for _, imported := range names {
		if _, again := p.bindings[imported.name]; again {
			harmless = false // now its place among the imports matters
		}
	}
	for _, imported := range names {
		if earlier, again := p.bindings[imported.name]; again && earlier.origin != imported.origin {
			imported.origin = ""
		}
		p.bindings[imported.name] = binding{imported.origin, harmless}
	}
	p.leading = append(p.leading, stmt)
	if harmless {
		p.scaffolding = append(p.scaffolding, p.tree.Text(stmt))
	} else {
		p.body = append(p.body, stmt)
	}
}

// mypyGuard recognizes "if not MYPY:", whose body always runs and whose other branches never do.
func (p *program) mypyGuard(stmt syntax.Stmt) *syntax.If {
	guard, ok := stmt.(*syntax.If)
	if !ok || p.bindings[mypyFlag].origin != mypyOrigin || p.tree.Text(guard.Test) != "not MYPY" {
		return nil
	}
	return guard
}

// means reports whether a name is bound to origin, and assumes that it stays so.
// The empty origin stands for a name that the module does not bind: a builtin.
func (p *program) means(name, origin string) bool {
	bound, ok := p.bindings[name]
	if bound.origin != origin || ok == (origin == "") {
		return false
	}
	p.assume(name)
	return true
}

func (p *program) assume(name string) {
	if !slices.Contains(p.assumed, name) {
		p.assumed = append(p.assumed, name)
	}
}

// accountForImports accounts for each name that p binds and other does not bind alike.
func (p *program) accountForImports(other *program) bool {
	// The generator adds or drops a few; more would only slow the checks down.
	const maxAbsent = 16
	for name, bound := range p.bindings {
		counterpart, ok := other.bindings[name]
		if counterpart == bound && ok {
			continue
		}
		if ok || !bound.harmless || strings.HasPrefix(name, "__") || len(other.absent) == maxAbsent {
			return false
		}
		other.absent = append(other.absent, name)
	}
	return true
}
