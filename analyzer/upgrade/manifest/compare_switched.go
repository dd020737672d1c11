package manifest

import (
	"path"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// This file finds the code that goes to another environment, though no dependency file changes.

// compareVirtualenvs finds the moves of the Pulumi projects that go from one virtual
// environment to another, as from "virtualenv: ../a/venv" to "../b/venv".
func compareVirtualenvs(base, head *resolution, budget *budget) []Move {
	var moves []Move
	for _, filename := range sortedKeys(head.files) {
		inBase, inHead := base.files[filename], head.files[filename]
		if inBase == nil || inHead.pulumi.isOtherLanguage || inBase.lender() == inHead.lender() {
			continue
		}
		line := report.Location{Path: filename, Line: max(inHead.pulumi.virtualenvLine, 1)}
		for _, name := range sortedKeys(head.declarations) {
			for _, p := range differingVersions(base.installedFor(inBase, name), head.installedFor(inHead, name), budget) {
				move := head.switchOf(p, inHead.folder(), line)
				move.Environments[0].Base = p.old.environment
				moves = append(moves, move)
			}
		}
	}
	return moves
}

// compareRelocations finds the moves of the files that go to a folder with other
// versions. It leaves out what the known moves cover, as they do for a whole project that is renamed.
func compareRelocations(relocations []relocation, known []Move, base, head *resolution, budget *budget) []Move {
	byPackage := map[string][]Move{}
	for _, moved := range relocations {
		for _, name := range moved.packages {
			for _, p := range differingVersions(base.installedAt(moved.from, name), head.installedAt(moved.to, name), budget) {
				move := head.switchOf(p, moved.to, p.new.DeclaredIn[0])
				keepOnlyVersions(&move)
				covers := func(other Move) bool {
					return other.Package == name && other.Old.key() == p.old.key() && other.New.key() == p.new.key() && other.Governs(moved.to)
				}
				if move.Old.key() != move.New.key() && budget.spend(len(known)) && !slices.ContainsFunc(known, covers) {
					byPackage[name] = append(byPackage[name], move)
				}
			}
		}
	}
	var moves []Move
	for _, name := range sortedKeys(byPackage) {
		moves = append(moves, mergeRepeats(byPackage[name])...)
	}
	return moves
}

// keepOnlyVersions is for a move that installs nothing new in any environment. That the two
// use other indexes or hashes, or that one range has a higher floor, is then no news.
func keepOnlyVersions(move *Move) {
	if move.Old.Source.Kind == FromIndex && move.New.Source.Kind == FromIndex {
		move.Old = &Requirement{Version: move.Old.Version, Range: move.Old.Range, Source: move.New.Source}
		move.New = &Requirement{Version: move.New.Version, Range: move.New.Range, Source: move.New.Source, locked: true}
	}
}

// differingVersions pairs what two environments install of a package, where that is not the same.
func differingVersions(olds, news []*Declaration, budget *budget) []pair {
	if len(olds) == 0 || len(news) == 0 || !budget.spend(len(olds)+len(news)) {
		return nil
	}
	return slices.DeleteFunc(match(strongest(olds), strongest(news)), func(p pair) bool { return p.old.key() == p.new.key() })
}

// switchOf returns the move of the code at a path, a file's or a folder's, from one environment's declaration to another's.
func (r *resolution) switchOf(p pair, code string, declaredIn report.Location) Move {
	return Move{
		Package: p.new.name, Old: new(p.old.Requirement), New: new(p.new.Requirement), DeclaredIn: []report.Location{declaredIn}, FormatChanged: true,
		Environments: []EnvironmentPair{{
			Head: p.new.environment, declaredIn: []report.Location{declaredIn},
			governed: governedCode{folders: map[string]bool{code: true}, declaring: r.declarations[p.new.name]},
		}},
	}
}

// lender returns the folder whose virtual environment a Pulumi.yaml names, unless that
// is the project's own or one above it. Otherwise it returns "".
func (f *file) lender() string {
	if owner := path.Dir(f.pulumi.virtualenv); f.pulumi.virtualenv != "" && !tree.IsWithin(f.folder(), owner) {
		return owner
	}
	return ""
}

// installedFor returns the declarations of a package that a Pulumi project runs with.
func (r *resolution) installedFor(project *file, name string) []*Declaration {
	if lent := r.declarations[name][project.lender()]; len(lent) > 0 {
		return lent
	}
	return r.installedAt(project.folder(), name)
}

// installedAt returns the declarations of a package that are nearest to a path, at or above it.
func (r *resolution) installedAt(at, name string) []*Declaration {
	for folder := range tree.Ancestors(at) {
		if declarations := r.declarations[name][folder]; len(declarations) > 0 {
			return declarations
		}
	}
	return nil
}
