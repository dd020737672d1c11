package cosmetic

import (
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// assumptionsHold checks, over the whole file, what the comparison took on trust.
// A name that is bound in any scope at all counts as rebound.
func (p *program) assumptionsHold() bool {
	forbidden := newNameSet(slices.Concat(reflective, p.absent))
	assumed := newNameSet(p.assumed)
	flags := 0
	for name := range p.tree.Names() {
		switch {
		case name.Ctx != syntax.Load:
			if assumed.has(name.ID) && !p.isLeading(name) {
				return false
			}
		case name.ID == mypyFlag:
			flags++
		case forbidden.has(name.ID) && !p.isField(name):
			return false
		}
	}
	if flags > p.guards { // then it matters where the flag is set
		return false
	}
	indirect := newNameSet(reflective)
	for attribute := range p.tree.Attributes() {
		if indirect.has(attribute.Attr) || (attribute.Ctx != syntax.Load && assumed.has(attribute.Attr)) {
			return false
		}
	}
	return !p.quotesAbsentName() && (len(p.assumed) == 0 || !p.rebinds(p.tree.Body, assumed))
}

// reflective lists the ways in which a file can read its own docstrings or
// source, or use and bind names without spelling them.
var reflective = []string{
	"__doc__", "__file__", "__annotations__", "__builtins__", "__globals__", "__code__", "__loader__", "__spec__",
	"globals", "locals", "vars", "eval", "exec", "getattr", "setattr", "inspect", "linecache", "_getframe",
}

// isField reports whether a name such as "globals" is only a generated field's:
// a parameter of the function that reads it, or a property being given a setter.
func (p *program) isField(name *syntax.Name) bool {
	if strings.HasPrefix(p.tree.Source[name.End.Offset:], ".setter\n") {
		return true
	}
	var params []*syntax.Param
	for body := p.tree.Body; ; {
		switch stmt := statementAt(body, name.Start).(type) {
		case *syntax.ClassDef:
			body, params = stmt.Body, nil
		case *syntax.FunctionDef:
			body, params = stmt.Body, stmt.Params
		case *syntax.If:
			if statementAt(stmt.Body, name.Start) != nil {
				body = stmt.Body
				continue
			}
			return name.End.Offset <= stmt.Body[0].Pos().Offset && syntax.HasParam(params, name.ID)
		case *syntax.ExprStmt, *syntax.Assign, *syntax.Return, *syntax.Raise:
			return syntax.HasParam(params, name.ID)
		default:
			return false
		}
	}
}

// statementAt returns the statement that holds a position, or nil.
func statementAt(body []syntax.Stmt, pos syntax.Pos) syntax.Stmt {
	i := sort.Search(len(body), func(i int) bool { return body[i].Extent().End.Offset > pos.Offset })
	if i == len(body) || body[i].Pos().Offset > pos.Offset {
		return nil
	}
	return body[i]
}

// isLeading reports whether a node is in one of the statements that made p.bindings.
func (p *program) isLeading(node syntax.Node) bool { return statementAt(p.leading, node.Pos()) != nil }

// quotesAbsentName looks for an absent name in __all__ or in a quoted annotation.
func (p *program) quotesAbsentName() bool {
	if len(p.absent) == 0 {
		return false
	}
	for str := range p.tree.Strings() {
		if str.Start.Line != str.End.Line {
			continue // prose, which the generator always puts on several lines
		}
		for _, name := range p.absent {
			if text := str.Value(); strings.Contains(text, name) && usesName(text, name) {
				return true
			}
		}
	}
	return false
}

// usesName reports whether text is an expression that reads the name.
func usesName(text, name string) (found bool) {
	expr, _ := syntax.ParseExpr(text) // what is no expression uses no name
	syntax.Inspect(expr, func(node syntax.Node) bool {
		if n, ok := node.(*syntax.Name); ok && n.ID == name {
			found = true
		}
		return !found
	})
	return found
}

// rebinds looks for a binding that has no Name node. It need not look into
// expressions: only a lambda makes one there, and no respelling is allowed in it.
// Type parameters, which the generator does not write, are taken to rebind.
func (p *program) rebinds(body []syntax.Stmt, names *nameSet) bool {
	for _, stmt := range body {
		found := false
		switch stmt := stmt.(type) {
		case *syntax.ExprStmt, *syntax.Return, *syntax.Assign, *syntax.AnnAssign:
		case *syntax.FunctionDef:
			found = names.has(stmt.Name) || stmt.TypeParams != nil || p.rebinds(stmt.Body, names) ||
				slices.ContainsFunc(stmt.Params, func(param *syntax.Param) bool { return names.has(param.Name) })
		case *syntax.ClassDef:
			found = names.has(stmt.Name) || stmt.TypeParams != nil || p.rebinds(stmt.Body, names)
		case *syntax.If:
			found = !p.isLeading(stmt) && (p.rebinds(stmt.Body, names) || p.rebinds(stmt.Else, names))
		default:
			syntax.Inspect(stmt, func(node syntax.Node) bool {
				found = found || (bindsAny(node, names) && !p.isLeading(node))
				return !found
			})
		}
		if found {
			return true
		}
	}
	return false
}

// bindsAny reports whether a node by itself binds one of some names, in whatever scope.
func bindsAny(node syntax.Node, names *nameSet) bool {
	switch n := node.(type) {
	case *syntax.Param:
		return names.has(n.Name)
	case *syntax.TypeParam:
		return names.has(n.Name)
	}
	for bound := range bind.Node(node) {
		if names.has(bound.Name) {
			return true
		}
	}
	return false
}

// starCheck returns what remains to be checked of the modules that the file star-imports.
func (p *program) starCheck(file string) (check starCheck) {
	for _, name := range p.assumed {
		check.names = append(check.names, strings.Clone(name))
	}
	if len(check.names) == 0 {
		return check
	}
	// An __init__.py counts as a module of its package here, which gives the same answer.
	importer := strings.ReplaceAll(strings.TrimSuffix(file, path.Ext(file)), "/", ".")
	for _, imported := range bind.Imports(p.tree) {
		if imported.Name == bind.Star {
			check.modules = append(check.modules, strings.Clone(imported.Absolute(importer, false)))
		}
	}
	return check
}
