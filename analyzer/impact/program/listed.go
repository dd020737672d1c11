package program

import (
	"slices"
	"strings"
	"unicode"

	"github.com/wheelwatch/wheelwatch/analyzer/python/bind"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
)

// listedImport is an import by which a main file only starts a module, and takes
// nothing from it. Pulumi programs are often put together so:
//
//	import network      # listed: the name is not mentioned again
//	import database
//	pulumi.export("address", database.address)
type listedImport struct {
	dotted string
	// files are those that it runs, outermost first. There is at least one.
	files []*File
}

// listedImports returns a file's listed imports, in order.
func (g *Graph) listedImports(main *File) []listedImport {
	// Through an importer, or by a computed name, a module could be reached unmentioned.
	if !main.IsMain || len(main.importers) > 0 || main.importsByComputedName() || !g.importsWholeModule(main) {
		return nil
	}
	parsed := main.Syntax()
	if parsed == nil {
		return nil
	}
	// Words in strings count too, for the sake of quoted annotations.
	otherMentions := map[string]int{}
	countWords(otherMentions, parsed.Source, 1)
	var imports []bind.Import
	for _, statement := range parsed.Body {
		if _, isPlain := statement.(*syntax.Import); isPlain {
			countWords(otherMentions, parsed.Text(statement), -1)
			imports = slices.AppendSeq(imports, bind.ImportsOf(statement))
		}
	}
	// After "import net.vpc as vpc", a mention of vpc also leads to what "import net" runs.
	isMentioned := map[string]bool{}
	for _, imported := range imports {
		top := bind.Root(imported.Module)
		isMentioned[top] = isMentioned[top] || otherMentions[top] > 0 || otherMentions[imported.Binds()] > 0
	}
	var listed []listedImport
	for _, imported := range imports {
		if top := bind.Root(imported.Module); !isMentioned[top] && g.shadows(main, top) {
			if files := g.filesRunBy(main, imported.Module); len(files) > 0 {
				listed = append(listed, listedImport{strings.Clone(imported.Module), files})
			}
		}
	}
	return listed
}

// importsWholeModule spares most main files from being parsed for listed imports.
func (g *Graph) importsWholeModule(file *File) bool {
	return slices.ContainsFunc(file.source.imports, func(imported importOf) bool {
		top := bind.Root(imported.module)
		return imported.level == 0 && imported.name == "" && g.shadows(file, top)
	})
}

// filesRunBy returns the files that "import dotted" runs, or nothing if one of them cannot be run by itself.
func (g *Graph) filesRunBy(importer *File, dotted string) (files []*File) {
	for _, module := range g.resolve(importer, 0, dotted) {
		if module.File == nil {
			continue
		}
		// An __init__.py that is a link is another module where it really lies.
		if module.File.source == nil || module.File.Module() != module {
			return nil
		}
		files = append(files, module.File)
	}
	return files
}

func countWords(counts map[string]int, text string, each int) {
	isBetweenWords := func(char rune) bool { return char != '_' && !unicode.IsLetter(char) && !unicode.IsDigit(char) }
	for word := range strings.FieldsFuncSeq(text, isBetweenWords) {
		counts[word] += each
	}
}
