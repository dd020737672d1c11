package manifest

import (
	"errors"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

var setupPy = format{names: []string{"setup.py"}, read: readSetupPy, maxMiB: 1, anchored: true}

// setupReader follows literals, and the variables that hold them, into the
// arguments of setup(). It evaluates nothing.
type setupReader struct {
	file   *file
	module *syntax.Module
	// variables holds everything that is assigned or added to each name.
	variables map[string][]syntax.Expr
}

func readSetupPy(f *file, text []byte) {
	module, err := syntax.Parse(f.path, text)
	if fault, failed := errors.AsType[*syntax.SyntaxError](err); failed {
		f.fail(fault.Line, "it is not valid Python")
		return
	}
	reader := setupReader{file: f, module: module, variables: map[string][]syntax.Expr{}}
	syntax.Inspect(module, reader.record)
	// Any call may have a name, as plugin(name="pulumi-aws") does. Reading it before
	// the requirements keeps it from dropping one of them as the project's own.
	for _, value := range reader.variables["=name"] {
		if name, ok := value.(*syntax.Str); ok && f.ownName == "" {
			f.setOwnName(name.Value())
		}
	}
	for _, value := range reader.variables["=python_requires"] {
		if versions, ok := value.(*syntax.Str); ok {
			f.requirePython(versions.Value())
		}
	}
	for _, argument := range []string{"install_requires", "extras_require", "tests_require"} {
		e := entry{}
		if argument != "install_requires" {
			e.condition = argument
		}
		reader.follow(e, "="+argument)
	}
}

// record notes what a node stores. A keyword argument, install_requires=[…], and
// a string key, {"install_requires": […]}, count as the variable "=install_requires".
func (r *setupReader) record(node syntax.Node) bool {
	for store := range bind.Stores(node) {
		if store.Value != nil {
			r.assign(store.Target, store.Value)
		}
	}
	switch node := node.(type) {
	case *syntax.Call:
		if method, ok := node.Func.(*syntax.Attribute); ok && slices.Contains([]string{"append", "extend", "insert", "add", "update"}, method.Attr) {
			r.assign(method.Value, node.Args...)
		}
	case *syntax.Keyword:
		r.variables["="+node.Name] = append(r.variables["="+node.Name], node.Value)
	case *syntax.Dict:
		for i, key := range node.Keys {
			r.assign(key, node.Values[i])
		}
	}
	return true
}

func (r *setupReader) assign(target syntax.Expr, values ...syntax.Expr) {
	switch target := target.(type) {
	case *syntax.Name:
		r.variables[target.ID] = append(r.variables[target.ID], values...)
	case *syntax.Str:
		r.variables["="+target.Value()] = append(r.variables["="+target.Value()], values...)
	case *syntax.Subscript:
		r.assign(target.Value, values...)
		if key, ok := target.Index.(*syntax.Str); ok {
			r.assign(key, values...)
		}
	}
}

// follow reads a variable's values, once, so that a cycle ends.
func (r *setupReader) follow(e entry, variable string) {
	values := r.variables[variable]
	delete(r.variables, variable)
	for _, value := range values {
		r.read(e, value)
	}
}

func (r *setupReader) read(e entry, value syntax.Expr) {
	var parts []syntax.Expr
	switch value := value.(type) {
	case nil:
	case *syntax.Str:
		r.addLiteral(e, value)
	case *syntax.Name:
		r.follow(e, value.ID)
	case *syntax.List:
		parts = value.Elts
	case *syntax.Tuple:
		parts = value.Elts
	case *syntax.Set:
		parts = value.Elts
	case *syntax.Starred:
		parts = []syntax.Expr{value.Value}
	case *syntax.IfExp:
		e.condition = "if"
		parts = []syntax.Expr{value.Body, value.Else}
	case *syntax.Dict:
		for i, key := range value.Keys {
			extra := e
			if name, ok := key.(*syntax.Str); ok {
				extra.condition = name.Value()
			}
			r.read(extra, value.Values[i])
		}
	case *syntax.BinOp:
		if isText(value.Left) || isText(value.Right) {
			r.refuseComputed(value)
		} else {
			parts = []syntax.Expr{value.Left, value.Right}
		}
	case *syntax.Call:
		parts = r.convertedArguments(value)
	default:
		r.refuseComputed(value)
	}
	for _, part := range parts {
		r.read(e, part)
	}
}

// convertedArguments sees through the calls that only repackage literals.
func (r *setupReader) convertedArguments(call *syntax.Call) []syntax.Expr {
	switch callee := call.Func.(type) {
	case *syntax.Name:
		if slices.Contains([]string{"dict", "list", "tuple", "set", "sorted"}, callee.ID) {
			parts := slices.Clone(call.Args)
			for _, keyword := range call.Keywords {
				parts = append(parts, keyword.Value)
			}
			return parts
		}
	case *syntax.Attribute:
		if slices.Contains([]string{"split", "splitlines", "strip", "copy"}, callee.Attr) {
			return []syntax.Expr{callee.Value}
		}
	}
	r.refuseComputed(call)
	return nil
}

func (r *setupReader) addLiteral(e entry, literal *syntax.Str) {
	for offset, line := range logicalLines(literal.Value()) {
		e.line = min(int(literal.Start.Line)+offset-1, int(literal.End.Line))
		r.file.addRequirement(e, line)
	}
}

// refuseComputed fails the file for an expression that names a watched package, as
// f"pulumi-aws=={VERSION}" does. Any other, such as reading requirements.txt, is let be.
func (r *setupReader) refuseComputed(value syntax.Expr) {
	if r.file.mentionsWatched([]byte(r.module.Text(value))) {
		r.file.fail(int(value.Pos().Line), "a provider's requirement is computed, and only literals can be read")
	}
}

func isText(value syntax.Expr) bool {
	switch value.(type) {
	case *syntax.Str, *syntax.JoinedStr:
		return true
	}
	return false
}
