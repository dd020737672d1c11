package bind

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// Star is the Name of a star import.
const Star = "*"

// Import is one name of an import statement.
//
//	import a.b as c         Import{Module: "a.b", As: "c"}
//	from ..a import b, c    Import{Level: 2, Module: "a", Name: "b"}, and another for c
//
// Its strings point into the tree that it came from.
type Import struct {
	// Level counts the leading dots.
	Level int
	// Module is empty in "from . import x".
	Module string
	// Name is empty in a plain import.
	Name string
	As   string
	// Lazy marks "lazy import", which runs the module only when the name is first used.
	Lazy bool
	// Pos is where the name stands. It is zero for an import that was guessed.
	Pos syntax.Pos
}

// Binds returns the name that the import binds: "a" for "import a.b", and Star for a star import.
func (i Import) Binds() string { return cmp.Or(i.As, i.Name, Root(i.Module)) }

// BoundModule returns the module that a plain import binds its name to. That is
// "a" for "import a.b", but "a.b" for "import a.b as c".
func (i Import) BoundModule() string {
	if i.As == "" {
		return Root(i.Module)
	}
	return i.Module
}

// Origin spells what the bound name stands for, with the dots of a relative
// import: "typing.Optional", "a" for "import a.b", ".x" for "from . import x".
func (i Import) Origin() string {
	if i.Name == "" {
		return i.BoundModule()
	}
	return strings.Repeat(".", i.Level) + Join(i.Module, i.Name)
}

// Absolute returns the full name of Module, as imported by a given module.
// isPackage says that the importer is an __init__.py. It returns "" if the dots
// climb past the top-level package.
func (i Import) Absolute(importer string, isPackage bool) string {
	if i.Level == 0 {
		return i.Module
	}
	base, climbs := importer, i.Level
	if isPackage {
		climbs--
	}
	for range climbs {
		base = Parent(base)
	}
	if base == "" {
		return ""
	}
	return Join(base, i.Module)
}

// ImportsOf yields the names of an import statement. Any other node has none.
func ImportsOf(node syntax.Node) iter.Seq[Import] {
	return func(yield func(Import) bool) { eachImport(node, yield) }
}

func eachImport(node syntax.Node, yield func(Import) bool) bool {
	switch n := node.(type) {
	case *syntax.Import:
		for _, alias := range n.Names {
			if !yield(Import{Module: alias.Name, As: alias.AsName, Lazy: n.Lazy, Pos: alias.Start}) {
				return false
			}
		}
	case *syntax.ImportFrom:
		for _, alias := range n.Names {
			if !yield(Import{Level: n.Level, Module: n.Module, Name: alias.Name, As: alias.AsName, Lazy: n.Lazy, Pos: alias.Start}) {
				return false
			}
		}
	}
	return true
}

// Imports lists every import of a file, at any depth, in source order. It does not walk the tree.
func Imports(module *syntax.Module) []Import {
	return slices.SortedFunc(UnorderedImports(module), func(a, b Import) int { return cmp.Compare(a.Pos.Offset, b.Pos.Offset) })
}

// UnorderedImports yields what Imports lists, without making a list.
func UnorderedImports(module *syntax.Module) iter.Seq[Import] {
	return func(yield func(Import) bool) {
		for statement := range module.Imports() {
			if !eachImport(statement, yield) {
				return
			}
		}
		for statement := range module.FromImports() {
			if !eachImport(statement, yield) {
				return
			}
		}
	}
}

var (
	importStatement = regexp.MustCompile(`(?:\bfrom\b[ \t]*(\.*)([\w.]*)[ \t]*)?\bimport\b[ \t]*(\([^)]*|(?:\\\r?\n|[^;\r\n])*)`)
	importedWord    = regexp.MustCompile(`[\w.]+|\*`)
)

// GuessImports lists what a file that does not parse may import. It errs towards
// too many: every word after "import" counts, in comments and strings too.
func GuessImports(source []byte) []Import {
	var imports []Import
	for _, match := range importStatement.FindAllStringSubmatch(string(source), -1) {
		dots, module := match[1], match[2]
		for _, word := range importedWord.FindAllString(match[3], -1) {
			switch {
			case dots != "" || module != "":
				imports = append(imports, Import{Level: len(dots), Module: module, Name: word})
			case word != Star:
				imports = append(imports, Import{Module: word})
			}
		}
	}
	return imports
}

// Root returns the first part of a dotted name.
func Root(dotted string) string {
	root, _, _ := strings.Cut(dotted, ".")
	return root
}

// Parent returns a dotted name without its last part, or "" if it has only one.
func Parent(dotted string) string { return dotted[:max(strings.LastIndexByte(dotted, '.'), 0)] }

// LastPart returns the last part of a dotted name.
func LastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

// Join puts a dot between two names, either of which may be empty.
func Join(prefix, name string) string {
	if prefix == "" || name == "" {
		return prefix + name
	}
	return prefix + "." + name
}
