package program

import (
	"bytes"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// runtimeImports is what a file imports other than by import statements, and
// where it tells Python to look.
type runtimeImports struct {
	// searchPath holds the folders that it adds to sys.path.
	searchPath []pathEntry
	// hidesSearchPath says that it also adds one which its text does not show.
	hidesSearchPath bool
	// byName holds the modules that it names in strings: import_module("a.b").
	byName []importOf
	// computed holds the packages that it imports some module of, such as plugins
	// for import_module(f"plugins.{name}"). The module is empty if it could be any.
	computed []importOf
	// byPath holds the files that it loads by their paths: runpy.run_path("a.py").
	byPath []pathEntry
}

// pathEntry is a path that a file computes.
type pathEntry struct {
	// relative starts from the file itself if fromFile is set, so that ".." is
	// the file's folder. Otherwise it starts from the working folder.
	relative string
	fromFile bool
	// goesFirst says that it is put before the rest of sys.path.
	goesFirst bool
}

// mayImportAtRuntime reports whether a file is worth a search for runtimeImports.
func mayImportAtRuntime(name string, data []byte, imports []bind.Import) bool {
	// A search is several times faster from a rare letter, so "sys.path" and "exec(" lose their first.
	mentions := func(text string) bool { return bytes.Contains(data, []byte(text)) }
	hasMeans := slices.ContainsFunc(imports, func(imported bind.Import) bool {
		top := bind.Root(imported.Module)
		return top == "importlib" || top == "runpy" || top == "site" || (top == "sys" && mentions("path"))
	})
	return hasMeans || mentions("ys.path") || mentions("xec(") || mentions("__import__") ||
		(path.Base(name) == initFile && mentions(bind.AllVariable))
}

// Marks stand, in a computed string, for the parts that are not plain text. With
// them, os.path.dirname(__file__) + "/lib" is fileMark + "/../lib".
const (
	fileMark    = "\x00"
	packageMark = "\x01"
	unknownMark = "\x02"
)

// These bound an expression's possible values. Past them it is unknown.
const (
	maxValues      = 32
	maxValueLength = 4096
)

var unknownValue = []string{unknownMark}

// pathReader works out the strings and paths that a file computes. It reads the
// file from top to bottom, and takes no notice of scopes or branches.
type pathReader struct {
	runtimeImports
	isPackage bool
	// origins gives the full name of each imported name, such as "os.path.join".
	origins map[string]string
	// variables holds each one's possible values. A list stands for its items.
	variables map[string][]string
}

func findRuntimeImports(name string, parsed *syntax.Module) runtimeImports {
	r := &pathReader{isPackage: path.Base(name) == initFile, origins: map[string]string{}, variables: map[string][]string{}}
	for _, imported := range bind.Imports(parsed) {
		r.origins[imported.Binds()] = imported.Origin()
	}
	syntax.Inspect(parsed, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Call:
			r.readCall(node)
		case *syntax.For:
			r.assign(node.Target, node.Iter)
		case *syntax.Assign:
			for _, target := range node.Targets {
				r.assign(target, node.Value)
			}
		case *syntax.AnnAssign:
			r.assign(node.Target, node.Value)
		case *syntax.WithItem:
			r.assign(node.Target, node.Context)
		case *syntax.AugAssign:
			if r.isSearchPath(node.Target) {
				r.extendSearchPath(node.Value, false)
			} else {
				r.assign(node.Target, &syntax.BinOp{Left: node.Target, Op: node.Op, Right: node.Value})
			}
		}
		return true
	})
	if r.isPackage {
		// "from package import *" imports each module that __all__ names.
		var all bind.All
		for _, statement := range parsed.Body {
			all.Read(statement, bind.Certain)
		}
		for _, name := range all.Names {
			r.byName = append(r.byName, importOf{level: 1, name: strings.Clone(name)})
		}
	}
	return r.runtimeImports
}

func (r *pathReader) assign(target, value syntax.Expr) {
	if slice, ok := target.(*syntax.Subscript); ok && r.isSearchPath(slice.Value) {
		r.extendSearchPath(value, true) // sys.path[:0] = […]
	} else if r.isSearchPath(target) {
		r.extendSearchPath(value, false)
	} else if variable, ok := target.(*syntax.Name); ok && value != nil {
		r.variables[variable.ID] = r.values(value)
	}
}

// fullName spells a.b with the name that a was imported by.
func (r *pathReader) fullName(expr syntax.Expr) string {
	first, rest, _ := strings.Cut(syntax.DottedName(expr), ".")
	if origin := r.origins[first]; origin != "" {
		first = origin
	}
	return bind.Join(first, rest)
}

func (r *pathReader) isSearchPath(expr syntax.Expr) bool {
	name := r.fullName(expr)
	return name == "sys.path" || name == "os.sys.path"
}

func (r *pathReader) readCall(call *syntax.Call) {
	if len(call.Args) == 0 {
		return
	}
	first, last := call.Args[0], call.Args[len(call.Args)-1]
	switch strings.TrimPrefix(r.fullName(call.Func), "os.") {
	case "sys.path.append", "sys.path.extend", "site.addsitedir":
		r.extendSearchPath(first, false)
	case "sys.path.insert":
		position, isNumber := first.(*syntax.Num)
		r.extendSearchPath(last, isNumber && position.Text == "0")
	case "importlib.import_module", "__import__", "runpy.run_module":
		for _, name := range r.values(first) {
			r.importByName(name, int(call.Start.Line))
		}
	case "runpy.run_path", "exec":
		r.byPath = append(r.byPath, r.paths(first)...)
	case "importlib.util.spec_from_file_location", "importlib.machinery.SourceFileLoader":
		r.byPath = append(r.byPath, r.paths(last)...)
	}
}

func (r *pathReader) extendSearchPath(added syntax.Expr, goesFirst bool) {
	if r.isSearchPath(added) {
		return
	}
	// In sys.path = [lib] + sys.path, the sum joins lists and not strings.
	if sum, ok := added.(*syntax.BinOp); ok && (r.isSearchPath(sum.Left) || r.isSearchPath(sum.Right)) {
		r.extendSearchPath(sum.Left, true)
		r.extendSearchPath(sum.Right, false)
		return
	}
	entries := r.paths(added)
	r.hidesSearchPath = r.hidesSearchPath || len(entries) < len(r.values(added))
	for _, entry := range entries {
		entry.goesFirst = goesFirst
		r.searchPath = append(r.searchPath, entry)
	}
}

// paths returns those values of an expression that are known, and may lie in the repository.
func (r *pathReader) paths(expr syntax.Expr) []pathEntry {
	var entries []pathEntry
	for _, value := range r.values(expr) {
		relative, fromFile := strings.CutPrefix(strings.ReplaceAll(value, `\`, "/"), fileMark)
		if !strings.ContainsAny(relative, fileMark+packageMark+unknownMark) && (fromFile || !path.IsAbs(relative)) {
			entries = append(entries, pathEntry{relative: path.Clean("./" + relative), fromFile: fromFile})
		}
	}
	return entries
}

func (r *pathReader) importByName(name string, line int) {
	name = strings.TrimPrefix(name, packageMark) // f"{__package__}.a" is ".a"
	dotted := strings.TrimLeft(name, ".")
	imported := importOf{level: len(name) - len(dotted), module: strings.Clone(dotted), line: line}
	if unknown := strings.IndexAny(dotted, fileMark+packageMark+unknownMark); unknown >= 0 {
		imported.module = bind.Parent(imported.module[:unknown])
		r.computed = append(r.computed, imported)
	}
	if imported.module != "" {
		r.byName = append(r.byName, imported)
	}
}

// values returns the strings that an expression may be, with marks.
func (r *pathReader) values(expr syntax.Expr) []string {
	switch expr := expr.(type) {
	case *syntax.Str:
		return []string{expr.Value()}
	case *syntax.Name:
		return r.valuesOfName(expr)
	case *syntax.Attribute:
		if expr.Attr == "parent" {
			return concat(r.values(expr.Value), []string{"/.."})
		}
		return r.valuesOfName(expr)
	case *syntax.Subscript:
		return r.valuesOfItem(expr)
	case *syntax.Call:
		return r.valuesOfCall(expr)
	case *syntax.BinOp:
		switch expr.Op {
		case syntax.Add:
			return concat(r.values(expr.Left), r.values(expr.Right))
		case syntax.Div:
			return r.joined(r.values(expr.Left), expr.Right)
		}
	case *syntax.FormattedValue:
		return r.values(expr.Value)
	case *syntax.JoinedStr:
		whole := []string{""}
		for _, part := range expr.Values {
			whole = concat(whole, r.values(part))
		}
		return whole
	case *syntax.IfExp:
		return r.anyOf(expr.Body, expr.Else)
	}
	if items, isList := syntax.Elements(expr); isList {
		return r.anyOf(items...)
	}
	return unknownValue
}

func (r *pathReader) valuesOfName(expr syntax.Expr) []string {
	if values, isVariable := r.variables[syntax.DottedName(expr)]; isVariable {
		return values
	}
	switch name := r.fullName(expr); {
	case name == "__file__":
		return []string{fileMark}
	case name == "__package__", name == "__name__" && r.isPackage:
		return []string{packageMark}
	case name == "os.pardir", name == "os.path.pardir":
		return []string{".."}
	case name == "os.curdir", name == "os.path.curdir":
		return []string{"."}
	case name == "os.sep", name == "os.path.sep":
		return []string{"/"}
	}
	return unknownValue
}

func (r *pathReader) valuesOfItem(item *syntax.Subscript) []string {
	number, isNumber := item.Index.(*syntax.Num)
	if !isNumber {
		return unknownValue
	}
	index, err := strconv.Atoi(number.Text)
	if parents, ok := item.Value.(*syntax.Attribute); ok && parents.Attr == "parents" && err == nil && index < maxValues {
		return concat(r.values(parents.Value), []string{strings.Repeat("/..", index+1)})
	}
	if r.isSearchPath(item.Value) && number.Text == "0" {
		return []string{"."} // the program's folder, where Pulumi starts it
	}
	return unknownValue
}

func (r *pathReader) valuesOfCall(call *syntax.Call) []string {
	name := r.fullName(call.Func)
	switch name {
	case "os.getcwd", "pathlib.Path.cwd":
		return []string{"."}
	case "os.path.join", "pathlib.Path", "pathlib.PurePath":
		return r.joined([]string{"."}, call.Args...)
	}
	if len(call.Args) > 0 {
		switch name {
		case "os.path.dirname":
			return concat(r.values(call.Args[0]), []string{"/.."})
		// A file that is opened and read stands for its path, as in exec(open("a.py").read()).
		case "str", "os.fspath", "os.path.abspath", "os.path.realpath", "os.path.normpath", "open", "compile":
			return r.values(call.Args[0])
		}
	}
	if method, ok := call.Func.(*syntax.Attribute); ok {
		switch method.Attr {
		case "resolve", "absolute", "as_posix", "read", "read_text":
			return r.values(method.Value)
		case "joinpath":
			return r.joined(r.values(method.Value), call.Args...)
		}
	}
	return unknownValue
}

// joined does what os.path.join does: a part that is absolute starts afresh.
func (r *pathReader) joined(starts []string, parts ...syntax.Expr) []string {
	for _, part := range parts {
		starts = combine(starts, r.values(part), func(start, part string) string {
			if strings.HasPrefix(part, fileMark) || path.IsAbs(part) {
				return part
			}
			return start + "/" + part
		})
	}
	return starts
}

func (r *pathReader) anyOf(exprs ...syntax.Expr) []string {
	var values []string
	for _, expr := range exprs {
		if values = append(values, r.values(expr)...); len(values) > maxValues {
			return unknownValue
		}
	}
	return values
}

func concat(starts, ends []string) []string {
	return combine(starts, ends, func(start, end string) string { return start + end })
}

func combine(starts, ends []string, join func(start, end string) string) []string {
	if len(starts)*len(ends) > maxValues {
		return unknownValue
	}
	var values []string
	for _, start := range starts {
		for _, end := range ends {
			if len(start)+len(end) > maxValueLength {
				return unknownValue
			}
			values = append(values, join(start, end))
		}
	}
	return values
}
