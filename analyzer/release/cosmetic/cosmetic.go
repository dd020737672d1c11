// Package cosmetic sorts changed files into those that a reviewer must read and
// those that can be skipped. What it cannot show to be harmless is code.
//
// Much of an upgrade's diff is the generator respelling the same program:
//
//	+import builtins as _builtins
//	-def size(self) -> Optional[pulumi.Input[int]]: ...
//	+def size(self) -> pulumi.Input[Optional[_builtins.int]]: ...
//
// Such a file is judged in three steps, each dearer and rarer than the one before:
//
//  1. The two trees are walked in step (match.go), without their scaffolding: the
//     imports that only bind a name, and the MYPY guard (program.go). Known
//     respellings match, on the assumption that names mean what they seem to:
//     here that int is the builtin, and Optional is typing's.
//  2. If the trees match, each file is searched for anything that could rebind
//     those names, or read the file's own text (assumptions.go).
//  3. [Classification.Category] checks that no star import brings one of the names.
//
// A Python file is thus judged by its own text and by what its star imports bind.
// Code elsewhere that reaches into it, to patch its names or to run its
// docstrings, is not seen here.
package cosmetic

import (
	"path"

	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Side is a changed file as one release has it.
type Side struct {
	// File is nil where the release lacks it.
	File *wheel.File
	// Version is the release's.
	Version string
	Source  []byte
	// Tree is nil unless the file ends in .py and parses.
	Tree *syntax.Module
}

// Classification is the outcome of Classify. It keeps nothing of the sources or trees.
type Classification struct {
	category report.Category
	old, new starCheck
}

// starCheck is what a classification still rests on: that a star import of the
// modules brings none of the names.
type starCheck struct{ names, modules []string }

// Classify compares the two sides of a changed file.
func Classify(oldSide, newSide Side) Classification {
	if oldSide.File == nil || newSide.File == nil || oldSide.File.Executable != newSide.File.Executable {
		return Classification{category: proseOrCode(oldSide.File, newSide.File)}
	}
	switch path.Ext(newSide.File.Path) {
	case ".py":
		return classifyPython(newSide.File.Path, oldSide.Tree, newSide.Tree)
	case ".pyi":
		// A stub that does not parse has no tree, and so is code.
		oldTree, _ := syntax.Parse(oldSide.File.Path, oldSide.Source)
		newTree, _ := syntax.Parse(newSide.File.Path, newSide.Source)
		return classifyPython(newSide.File.Path, oldTree, newTree)
	}
	return Classification{category: classifyData(oldSide, newSide)}
}

// Category settles the classification. It may read the modules that the file
// star-imports, so it is cheapest once every changed file has been provided.
func (c Classification) Category(oldAPI, newAPI *sdk.API) report.Category {
	if c.old.holds(oldAPI) && c.new.holds(newAPI) {
		return c.category
	}
	return report.Code
}

func (c starCheck) holds(api *sdk.API) bool {
	for _, name := range c.names {
		for _, source := range c.modules {
			module := api.Module(source)
			if module == nil || module.Err != nil {
				return false
			}
			if _, defined := api.Lookup(source, name); defined && module.Exports(name) {
				return false
			}
		}
	}
	return true
}
