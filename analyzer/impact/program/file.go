package program

import (
	"bytes"
	"iter"
	"slices"
	"sync"
	"weak"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// File is one file of the repository.
type File struct {
	Path string
	Data []byte
	// Err says why the file could not be read or, if it is Python, parsed.
	Err error

	// outside lists the top-level names of its absolute imports.
	outside            []string
	imports, importers []*File

	mutex  sync.Mutex
	parsed weak.Pointer[syntax.Module]
}

// Syntax returns the parsed file, or nil if it has an Err. A tree is many times
// the size of its source, so it lasts only while a caller holds it.
func (f *File) Syntax() *syntax.Module {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	parsed := f.parsed.Value()
	if parsed == nil && f.Err == nil {
		parsed, _ = syntax.Parse(f.Path, f.Data) // Load has parsed it without an error
		f.parsed = weak.Make(parsed)
	}
	return parsed
}

// Names reports whether a file might itself import an installed package.
func (g *Graph) Names(file *File, installed string) bool {
	byText := file.Err != nil || bytes.Contains(file.Data, []byte("import_module"))
	named := slices.Contains(file.outside, installed) || byText && bytes.Contains(file.Data, []byte(installed))
	return named && !g.Shadows(file, installed)
}

// WithImporters returns the files, and all that import one of them at any remove.
func WithImporters(files []*File) map[*File]bool {
	return closure(files, func(file *File) []*File { return file.importers })
}

// WithImports returns the files, and all that they import at any remove.
func WithImports(files []*File) map[*File]bool {
	return closure(files, func(file *File) []*File { return file.imports })
}

func closure(files []*File, next func(*File) []*File) map[*File]bool {
	reached := map[*File]bool{}
	for queue := slices.Clone(files); len(queue) > 0; queue = queue[1:] {
		if file := queue[0]; !reached[file] {
			reached[file] = true
			queue = append(queue, next(file)...)
		}
	}
	return reached
}

// Schedule yields the programs in order, each with the files that are spent
// once it has run, because no program that is still to come imports them.
// Importers come before what they import. Files in an import cycle are never spent.
func Schedule(programs []*File) iter.Seq2[*File, []*File] {
	return func(yield func(*File, []*File) bool) {
		// A file waits for each import of it, and a program for its own turn too.
		waits := map[*File]int{}
		for file := range WithImports(programs) {
			for _, imported := range file.imports {
				waits[imported]++
			}
		}
		for _, program := range programs {
			waits[program]++
		}
		for _, program := range programs {
			var spent []*File
			for queue := []*File{program}; len(queue) > 0; queue = queue[1:] {
				if waits[queue[0]]--; waits[queue[0]] == 0 {
					spent, queue = append(spent, queue[0]), append(queue, queue[0].imports...)
				}
			}
			if !yield(program, spent) {
				return
			}
		}
	}
}
