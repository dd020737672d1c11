package callscan

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

const (
	// hidden is what an expression means when it has more than maxMeanings, or
	// lies at the end of too long a chain. It is itself reported.
	hidden      = "builtins." + unknown
	maxMeanings = 16
	// Nothing in the catalog has a name of anything like maxNameSize bytes.
	maxNameSize     = 200
	maxConstantSize = 1000
)

// resolve returns the dotted names that an expression may stand for.
func (f *file) resolve(node syntax.Node, s *scope) []string {
	if name, ok := node.(*syntax.Name); ok {
		return f.resolveName(name.ID, name.Pos(), s)
	}
	if attribute, ok := node.(*syntax.Attribute); ok {
		if _, isName := attribute.Value.(*syntax.Name); isName {
			return f.resolveAnew(node, s) // quick, and too common to keep
		}
	}
	names, known := f.resolved[node]
	if !known {
		names = f.resolveAnew(node, s)
		f.resolved[node] = names
	}
	return names
}

func (f *file) resolveAnew(node syntax.Node, s *scope) []string {
	switch e := node.(type) {
	case *syntax.Attribute:
		names := f.members(e.Value, e.Attr, s)
		for _, v := range f.variablesOf(e, s) {
			names = union(names, f.meanings(v))
		}
		return names
	case *syntax.Subscript:
		return f.entries(f.resolve(e.Value, s), e.Index, s)
	case *syntax.Call:
		return f.resolveCall(e, s)
	case *syntax.NamedExpr:
		return f.resolve(e.Value, s)
	case *syntax.Await:
		return f.resolve(e.Value, s)
	case *syntax.IfExp:
		return union(f.resolve(e.Body, s), f.resolve(e.Else, s))
	case *syntax.BoolOp:
		var names []string
		for _, value := range e.Values {
			names = union(names, f.resolve(value, s))
		}
		return names
	}
	return nil
}

func (f *file) resolveName(name string, at syntax.Pos, s *scope) (names []string) {
	variables, open := s.lookup(name, at)
	for _, v := range variables {
		names = union(names, f.meanings(v))
	}
	if codegen.IsLazyImport(name) {
		names = union(names, []string{name})
	}
	if !open {
		return names
	}
	// An unbound name is a builtin, or came with a star: perhaps the "os" of a
	// file that imports os.
	names = union(names, []string{member("builtins", name)})
	for _, module := range f.stars {
		names = union(names, []string{member(module, name)})
	}
	return names
}

func (f *file) meanings(v *variable) []string {
	if v.resolved || v.resolving {
		return v.meanings
	}
	if f.depth >= maxDepth {
		return []string{hidden}
	}
	f.depth++
	v.resolving = true
	v.meanings = union(nil, v.imports)
	for _, value := range v.values {
		v.meanings = union(v.meanings, f.resolve(value.node, value.scope))
	}
	v.resolving, v.resolved = false, true
	f.depth--
	return v.meanings
}

func (f *file) members(owner syntax.Expr, attribute string, s *scope) (names []string) {
	switch attribute {
	case "__builtins__":
		return []string{"builtins"}
	case "__globals__":
		return []string{unknown + ".__dict__"}
	}
	for _, name := range f.resolve(owner, s) {
		names = union(names, []string{member(name, attribute)})
	}
	return names
}

// member names an attribute of a module or a function.
func member(owner, attribute string) string {
	switch {
	case attribute == "__builtins__", attribute == "__self__" && strings.HasPrefix(owner, "builtins."):
		return "builtins"
	case attribute == "__call__":
		return owner
	case isReexported(attribute) && owner != "socket" && !strings.Contains(owner, "()") && strings.Trim(owner, ".") != "":
		return strings.TrimPrefix(attribute, "_")
	}
	return shortened(owner + "." + shortened(attribute))
}

func shortened(name string) string { return name[:min(len(name), maxNameSize)] }

// entries resolves table[key], where a table is sys.modules or a namespace.
func (f *file) entries(tables []string, key syntax.Expr, s *scope) (names []string) {
	for _, table := range tables {
		owner, isNamespace := strings.CutSuffix(table, ".__dict__")
		switch name := f.nameIn(key, s); {
		case table == "sys.modules":
			names = union(names, []string{name})
		case table == ownNamespace && name == unknown:
			names = union(names, []string{unknown})
		case table == ownNamespace:
			names = union(names, f.resolveName(name, key.Pos(), s))
		case isNamespace, table == "builtins": // __builtins__ may be a dict
			names = union(names, []string{member(owner, name)})
		}
	}
	return names
}

// ownNamespace is what globals() returns.
const ownNamespace = "builtins.globals()"

func (f *file) resolveCall(call *syntax.Call, s *scope) (names []string) {
	args := call.Args
	_, isMethod := call.Func.(*syntax.Attribute)
	for _, callee := range f.resolve(call.Func, s) {
		table, isGet := strings.CutSuffix(callee, ".get")
		switch {
		case importsByName(callee):
			names = union(names, f.importedBy(call, callee, s))
		case callee == "builtins.getattr" && len(args) >= 2:
			names = union(names, f.members(args[0], f.nameIn(args[1], s), s))
		case callee == "builtins.vars" && len(args) == 1:
			names = union(names, f.members(args[0], "__dict__", s))
		case oneOf(callee, "builtins.globals builtins.locals builtins.vars"):
			names = union(names, []string{ownNamespace})
		case makesClient(callee):
			names = union(names, []string{callee + "()"})
		case isGet && len(args) > 0 && isMethod:
			names = union(names, f.entries([]string{table}, args[0], s))
		}
	}
	return names
}

func (f *file) importedBy(call *syntax.Call, importer string, s *scope) []string {
	module := f.nameIn(argument(call, 0, "name"), s)
	if top := bind.Root(module); strings.HasSuffix(importer, "__import__") {
		// Which of the two it returns depends on its fromlist.
		return []string{top, module}
	}
	return []string{strings.Replace(module, ":", ".", 1)}
}

// nameIn returns the name that an expression spells, or unknown.
func (f *file) nameIn(e syntax.Expr, s *scope) string {
	if text, ok := f.constant(e, s); ok && len(text) <= maxNameSize {
		return text
	}
	return unknown
}

// constant returns the value of a string, or of a variable that is only ever one string.
func (f *file) constant(e syntax.Node, s *scope) (string, bool) {
	if name, ok := e.(*syntax.Name); ok {
		variables := f.variablesOf(name, s)
		if len(variables) != 1 {
			return "", false
		}
		v := variables[0]
		if len(v.values) != 1 || len(v.inputs)+len(v.imports) > 0 || v.parameter != nil {
			return "", false
		}
		e = v.values[0].node
		// Each use would decode and copy it again.
		if len(f.module.Text(e)) > maxConstantSize {
			return "", false
		}
	}
	if text, ok := e.(*syntax.Str); ok {
		return text.Value(), true
	}
	return "", false
}

// argument returns a call's argument by position or keyword, or nil.
func argument(call *syntax.Call, position int, keyword string) syntax.Expr {
	if position < len(call.Args) {
		return call.Args[position]
	}
	return syntax.KeywordValue(call.Keywords, keyword)
}

// union adds names to a set without changing the slice that holds it.
func union(set, names []string) []string {
	if len(set) == 0 && len(names) <= maxMeanings+1 {
		return names
	}
	for _, name := range names {
		if len(set) >= maxMeanings {
			name = overflow(name)
		}
		if name != "" && !slices.Contains(set, name) {
			set = append(slices.Clip(set), name)
		}
	}
	return set
}

// overflow is what a name counts as once a set is full.
func overflow(name string) string {
	if isScreened(name) {
		return hidden
	}
	return ""
}
