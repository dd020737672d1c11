package fix

import (
	"bytes"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// checkSharing asks who else sees a key that is about to change, and reports false
// if someone still wants it as it is:
//
//	shape = {"size": 1}
//	Disk("a", **shape)   # has lost size
//	legacy(**shape)      # def legacy(size)
//
// The judge lists only the SDK's calls, and would not see legacy fail. So the edit
// is safe only if the text shows that the dict goes nowhere else.
func (p *proposer) checkSharing(c *candidate, file *source, e entry, calls []report.Call) bool {
	affected := slices.DeleteFunc(slices.Clone(calls), func(call report.Call) bool { return !call.Affected })
	// The object that an Args class makes may go anywhere, and only that class sees its keywords.
	if _, isAttribute := e.node.(*syntax.Attribute); isAttribute || file.isAmong(e.holder, affected) {
		return true
	}
	for _, call := range calls {
		isSame := func(other report.Call) bool { return other.Path == call.Path && other.Bytes == call.Bytes }
		if !slices.ContainsFunc(affected, isSame) {
			return false
		}
	}
	f := flow{proposer: p, key: e.name, calls: affected, seen: map[variable]bool{}}
	if f.isAccountedFor(file, e) {
		return true
	}
	c.check(checkOtherReaders)
	if _, isKnown := p.namedElsewhere[e.name]; !isKnown {
		p.namedElsewhere[e.name] = p.isNamedElsewhere(e.name)
	}
	return !p.namedElsewhere[e.name]
}

// isAmong reports whether an expression is one of some calls.
func (s *source) isAmong(node syntax.Node, calls []report.Call) bool {
	_, isCall := node.(*syntax.Call)
	return isCall && slices.ContainsFunc(calls, func(call report.Call) bool { return call.Path == s.Path && call.Bytes == s.span(node) })
}

// destination climbs from a value through all that merely wraps it, such as lists and
// conditions. It returns the outermost wrapper, and the node that then receives it.
func (s *source) destination(value syntax.Node, calls []report.Call) (wrapper, receiver syntax.Node) {
	for {
		parent := s.parents[value]
		switch parent := parent.(type) {
		case *syntax.List, *syntax.Tuple, *syntax.Dict, *syntax.Keyword, *syntax.Starred, *syntax.IfExp,
			*syntax.BoolOp, *syntax.BinOp, *syntax.ListComp, *syntax.Lambda:
		case *syntax.Call:
			passesOn := slices.Contains([]string{"apply", "secret", "from_input", "list"}, syntax.TrailingName(parent.Func))
			if s.isAmong(parent, calls) || (!passesOn && !isArgsCall(parent)) {
				return value, parent
			}
		default:
			return value, parent
		}
		value = parent
	}
}

// reachesOnly reports whether a call or a dict is one of some calls, or is written inside one.
func (s *source) reachesOnly(holder syntax.Expr, calls []report.Call) bool {
	_, receiver := s.destination(holder, calls)
	return s.isAmong(holder, calls) || s.isAmong(receiver, calls)
}

// flow follows a dict through the variables that hold it.
type flow struct {
	*proposer
	key string
	// calls are those that reject the key.
	calls []report.Call
	seen  map[variable]bool
}

// variable is a name in a function or a module.
type variable struct {
	scope syntax.Node
	name  string
}

// isAccountedFor reports whether the dict of an entry goes to the calls that reject it, and nowhere else.
func (f flow) isAccountedFor(file *source, e entry) bool {
	call, isKeyword := e.holder.(*syntax.Call)
	switch {
	case e.holder == nil: // shape["size"] = 1, or shape.setdefault("size", 1)
		switch parent := file.parents[e.node].(type) {
		case *syntax.Subscript:
			return f.followVariable(file, parent.Value)
		case *syntax.Call:
			return f.followChange(file, parent)
		}
		return false
	case isKeyword && !isArgsCall(call):
		return f.followChange(file, call) || f.followKeywords(call)
	default:
		return f.follow(file, e.holder)
	}
}

func (f flow) follow(file *source, value syntax.Node) bool {
	wrapper, receiver := file.destination(value, f.calls)
	switch receiver := receiver.(type) {
	case *syntax.Call:
		return file.isAmong(receiver, f.calls) || f.followChange(file, receiver)
	case *syntax.Assign:
		return !slices.ContainsFunc(receiver.Targets, func(target syntax.Expr) bool { return !f.followVariable(file, target) })
	case *syntax.AnnAssign:
		return f.followVariable(file, receiver.Target)
	case *syntax.AugAssign:
		return f.followVariable(file, receiver.Target)
	case *syntax.Subscript: // shape["other"]
		key, isLiteral := receiver.Index.(*syntax.Str)
		isUse := isLiteral && len(f.uses[file.Path][file.span(key).Start]) > 0
		return wrapper == value && isLiteral && (isUse || (key.Value() != f.key && (receiver.Ctx != syntax.Load || isScalarRead(file, value, key))))
	case *syntax.Attribute:
		return slices.Contains(changingMethods, receiver.Attr)
	default:
		return false
	}
}

// isScalarRead reports whether variable[key] is a literal that the variable's dict lists, and so cannot hold another dict.
func isScalarRead(file *source, variable syntax.Node, key *syntax.Str) bool {
	name, _ := variable.(syntax.Expr)
	dict, isDict := file.onlyValueOf(name).(*syntax.Dict)
	if !isDict {
		return false
	}
	for i, other := range dict.Keys {
		if literal, ok := other.(*syntax.Str); ok && literal.Value() == key.Value() {
			switch dict.Values[i].(type) {
			case *syntax.Str, *syntax.JoinedStr, *syntax.Num, *syntax.Constant:
				return true
			}
		}
	}
	return false
}

// changingMethods add to a dict or a list.
var changingMethods = []string{"update", "append", "extend", "setdefault"}

// followChange follows what shape.update(…) is given into shape.
func (f flow) followChange(file *source, call *syntax.Call) bool {
	method, isMethod := call.Func.(*syntax.Attribute)
	return isMethod && slices.Contains(changingMethods, method.Attr) && f.followVariable(file, method.Value)
}

// followKeywords follows a keyword into the **kwargs of the function that it is given to.
func (f flow) followKeywords(given *syntax.Call) bool {
	return !slices.ContainsFunc(f.calls, func(rejecting report.Call) bool {
		file := f.source(rejecting.Path)
		call, isFound := nodeAt[*syntax.Call](file, rejecting.Bytes)
		if !isFound {
			return true
		}
		function, isInFunction := enclosing[*syntax.FunctionDef](file, call)
		if !isInFunction || len(function.Params) == 0 {
			return true
		}
		name := function.Name
		if class, isMethod := file.parents[function].(*syntax.ClassDef); isMethod && name == "__init__" {
			name = class.Name
		}
		return name != syntax.TrailingName(given.Func) || !f.followLoads(file, variable{function, function.Params[len(function.Params)-1].Name})
	})
}

func (f flow) followVariable(file *source, target syntax.Expr) bool {
	for subscript, ok := target.(*syntax.Subscript); ok; subscript, ok = target.(*syntax.Subscript) {
		target = subscript.Value
	}
	name, isName := target.(*syntax.Name)
	if !isName {
		return false
	}
	if function, isInFunction := enclosing[*syntax.FunctionDef](file, name); isInFunction && file.isLocal(name) {
		// A parameter's dict belongs to the caller.
		isParam := slices.ContainsFunc(function.Params, func(param *syntax.Param) bool { return param.Name == name.ID })
		return !isParam && f.followLoads(file, variable{function, name.ID})
	}
	for _, user := range append(f.importersNaming(file, name.ID), file) {
		isElsewhere := slices.ContainsFunc(user.attributes[name.ID], func(read *syntax.Attribute) bool { return !f.follow(user, read) })
		if isElsewhere || user.renamesAny(name.ID) || !f.followLoads(user, variable{user.tree, name.ID}) {
			return false
		}
	}
	return true
}

func (f flow) followLoads(file *source, v variable) bool {
	if f.seen[v] {
		return true
	}
	f.seen[v] = true
	_, isModule := v.scope.(*syntax.Module)
	return !slices.ContainsFunc(file.names[v.name], func(name *syntax.Name) bool {
		isInScope := isModule || contains(file.span(v.scope), file.span(name))
		return isInScope && name.Ctx == syntax.Load && !f.follow(file, name)
	})
}

// renamesAny reports whether the file imports a name under another.
func (s *source) renamesAny(name string) bool {
	for from := range s.tree.FromImports() {
		if slices.ContainsFunc(from.Names, func(alias *syntax.Alias) bool { return alias.Name == name && alias.AsName != "" }) {
			return true
		}
	}
	return false
}

// isNamedElsewhere reports whether any code has a key's name as a parameter, a field
// or a string, other than in a use.
func (p *proposer) isNamedElsewhere(key string) (found bool) {
	for _, candidate := range p.Graph.Sources {
		if found || !bytes.Contains(candidate.Data, []byte(key)) || p.source(candidate.Path) == nil {
			continue
		}
		file := p.source(candidate.Path)
		syntax.Inspect(file.tree, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.Param:
				found = found || node.Name == key
			case *syntax.AnnAssign:
				found = found || syntax.IsName(node.Target, key)
			case *syntax.Str:
				found = found || (node.Value() == key && len(p.uses[file.Path][file.span(node).Start]) == 0)
			}
			return !found
		})
	}
	return found
}
