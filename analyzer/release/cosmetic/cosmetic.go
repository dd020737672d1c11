// Package cosmetic sorts changed files into those that a reviewer must read and
// those that can be skipped. What it cannot show to be harmless is code.
//
// A Python file is judged by its own text and by what its star imports bind.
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

// Judgement is the outcome of Classify. It keeps nothing of the sources or trees.
type Judgement struct {
	category  report.Category
	old, next proviso
}

// proviso says that none of the names may come from a star import of the modules.
type proviso struct{ names, modules []string }

// Classify compares the two sides of a changed file.
func Classify(old, next Side) Judgement {
	if old.File == nil || next.File == nil || old.File.Executable != next.File.Executable {
		return Judgement{category: proseOrCode(old.File, next.File)}
	}
	switch path.Ext(next.File.Path) {
	case ".py":
		return classifyPython(next.File.Path, old.Tree, next.Tree)
	case ".pyi":
		// A stub that does not parse has no tree, and so is code.
		oldTree, _ := syntax.Parse(old.File.Path, old.Source)
		newTree, _ := syntax.Parse(next.File.Path, next.Source)
		return classifyPython(next.File.Path, oldTree, newTree)
	}
	return Judgement{category: classifyData(old, next)}
}

// Category settles the judgement. It may read the modules that the file
// star-imports, so it is cheapest once every changed file has been provided.
func (j Judgement) Category(old, next *sdk.API) report.Category {
	if j.old.holds(old) && j.next.holds(next) {
		return j.category
	}
	return report.Code
}

func (p proviso) holds(api *sdk.API) bool {
	for _, name := range p.names {
		for _, source := range p.modules {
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
