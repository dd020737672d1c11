package program

import (
	"errors"
	"path"
	"strings"
	"sync/atomic"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/reach"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// File is one file of a Graph. A folder whose files are not at hand, such as a
// submodule that is not checked out, is a File with an Err.
type File struct {
	Path string
	Data []byte
	// Err says why the file could not be read.
	Err error
	// IsEntry says that the environment governs the file by its place, and not
	// only because it is imported.
	IsEntry bool
	// IsMain says that a program starts in the file.
	IsMain bool
	// IsSurelyImported says that some import names the file with no guess.
	IsSurelyImported bool
	// Doubt is set if only an import in doubt leads to the file.
	Doubt *Doubt

	// source is nil unless the file is part of its graph.
	source *source
	// wasMissed says that its syntax was wanted, although it is no part of its graph.
	wasMissed atomic.Bool
	// importsBareFolder says that it imports a folder without an __init__.py, and so
	// can read from it any module that others have imported.
	importsBareFolder bool
	// searchPath holds the folders that it adds to sys.path, and searchedFirst those that go first.
	searchPath, searchedFirst []string
	imports, importers        []*File
}

// Doubt is an import that may or may not name a file.
type Doubt struct {
	Importer *File
	Line     int
}

// errNotLoaded is a fault of the caller, and must still not end in a pass.
var errNotLoaded = errors.New("it is outside the scope that the program was loaded for")

// Syntax returns the parsed file, or nil if it cannot be read or parsed. The
// tree may be shared, and lasts only while a caller holds it.
func (f *File) Syntax() *syntax.Module {
	if f.source == nil {
		f.wasMissed.Store(true)
		return nil
	}
	return f.source.syntax()
}

// SyntaxError says why a Python file that was read does not parse, or returns nil.
func (f *File) SyntaxError() *syntax.SyntaxError { return f.source.syntaxError() }

func (f *File) importsByComputedName() bool { return len(f.source.computed) > 0 }

// IsPython tells source from the files of stacks and projects.
func (f *File) IsPython() bool { return path.Ext(f.Path) == ".py" }

// Module returns the module that a source file is.
func (f *File) Module() Module {
	if path.Base(f.Path) == initFile {
		return Module{path.Dir(f.Path), f}
	}
	return Module{strings.TrimSuffix(f.Path, ".py"), f}
}

// WithImporters returns the files, and all that import one of them at any remove.
func WithImporters(files []*File) map[*File]bool {
	return reach.From(files, func(file *File) []*File { return file.importers })
}

// WithImports returns the files, and all that they import at any remove.
func WithImports(files []*File) map[*File]bool {
	return reach.From(files, func(file *File) []*File { return file.imports })
}
