package program

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// File is one file of the repository.
type File struct {
	Path string
	Data []byte
	// Err says why the file could not be read or, if it is Python, parsed.
	Err error

	syntax *syntax.Module
	// outside lists the top-level names of its absolute imports.
	outside            []string
	imports, importers []*File
}

// Syntax returns the parsed file, or nil if it has an Err.
func (f *File) Syntax() *syntax.Module {
	if f.syntax == nil && f.Err == nil {
		f.syntax, f.Err = syntax.Parse(f.Path, f.Data)
	}
	return f.syntax
}

// DropSyntax frees the tree. Syntax would parse the file again.
func (f *File) DropSyntax() { f.syntax = nil }

// Load reads every source, project and stack in one batch, and links the
// sources by their imports.
func (r *Repo) Load(ctx context.Context, from tree.Tree) error {
	files := slices.Concat(r.Sources, r.Stacks)
	for _, project := range r.Projects {
		files = append(files, project.File)
	}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	contents, err := from.Read(ctx, paths)
	if err != nil {
		return fmt.Errorf("read the repository's Python source: %w", err)
	}
	for i, content := range contents {
		files[i].Data, files[i].Err = content.Data, content.Err
	}
	for _, project := range r.Projects {
		r.readProject(project)
	}
	var scratch syntax.Parser
	for _, file := range r.Sources {
		if err := ctx.Err(); err != nil {
			return err
		}
		r.link(file, &scratch)
	}
	return nil
}

// link records what a file imports. The tree is not kept: it is many times the
// size of the source, and only a few are needed at a time.
func (r *Repo) link(file *File, scratch *syntax.Parser) {
	var parsed *syntax.Module
	if file.Err == nil {
		parsed, file.Err = scratch.Parse(file.Path, file.Data)
	}
	if file.Err != nil {
		r.linkByText(file)
		return
	}
	syntax.Inspect(parsed, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Import:
			for _, alias := range node.Names {
				r.linkImport(file, 0, alias.Name, nil)
			}
		case *syntax.ImportFrom:
			names := make([]string, len(node.Names))
			for i, alias := range node.Names {
				names[i] = alias.Name
			}
			r.linkImport(file, node.Level, node.Module, names)
		case syntax.Expr:
			return false
		}
		return true
	})
}

// linkByText guesses the imports of a file that does not parse, generously.
func (r *Repo) linkByText(file *File) {
	statement := regexp.MustCompile(`(?:\bfrom[ \t]+(\.*)([\w.]*)[ \t]+)?\bimport\b[ \t]*(\([^)]*|.*)`)
	word := regexp.MustCompile(`[\w.]+`)
	for _, match := range statement.FindAllStringSubmatch(string(file.Data), -1) {
		dots, module, names := match[1], match[2], word.FindAllString(match[3], -1)
		if dots != "" || module != "" {
			r.linkImport(file, len(dots), module, names)
			continue
		}
		for _, name := range names {
			r.linkImport(file, 0, name, nil)
		}
	}
}

func (r *Repo) linkImport(file *File, level int, dotted string, names []string) {
	dotted = strings.Clone(dotted) // it may point into a tree that is not kept
	if top, _, _ := strings.Cut(dotted, "."); level == 0 {
		file.outside = append(file.outside, top)
	}
	modules := r.Resolve(file, level, dotted)
	if len(modules) == 0 {
		return
	}
	parent := modules[len(modules)-1]
	for _, name := range names {
		if module, found := r.Submodule(parent, name); found {
			modules = append(modules, module)
		}
	}
	for _, module := range modules {
		if module.File != nil {
			file.imports = append(file.imports, module.File)
			module.File.importers = append(module.File.importers, file)
		}
	}
}

// Names reports whether a file might itself import an installed package.
func (r *Repo) Names(file *File, installed string) bool {
	byText := file.Err != nil || bytes.Contains(file.Data, []byte("import_module"))
	named := slices.Contains(file.outside, installed) || byText && bytes.Contains(file.Data, []byte(installed))
	return named && !r.Shadows(file, installed)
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
