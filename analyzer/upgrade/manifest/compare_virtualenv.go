package manifest

import (
	"path"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// compareVirtualenvs finds the moves of the Pulumi projects that go from one virtual
// environment to another, as from "virtualenv: ../a/venv" to "../b/venv".
func compareVirtualenvs(base, head *resolution, budget *budget) []Move {
	var moves []Move
	for _, filename := range sortedKeys(head.files) {
		inBase, inHead := base.files[filename], head.files[filename]
		if inBase == nil || inHead.pulumi.isOtherLanguage || inBase.lender() == inHead.lender() {
			continue
		}
		declaredIn := []report.Location{{Path: filename, Line: max(inHead.pulumi.virtualenvLine, 1)}}
		for _, name := range sortedKeys(head.declarations) {
			olds, news := base.installedFor(inBase, name), head.installedFor(inHead, name)
			if len(olds) == 0 || len(news) == 0 || !budget.spend(len(olds)+len(news)) {
				continue
			}
			for _, p := range match(strongest(olds), strongest(news)) {
				if p.old.key() == p.new.key() {
					continue
				}
				moves = append(moves, Move{
					Package: name, Old: new(p.old.Requirement), New: new(p.new.Requirement), DeclaredIn: declaredIn, FormatChanged: true,
					Environments: []EnvironmentPair{{
						Base: p.old.environment, Head: p.new.environment, declaredIn: declaredIn,
						governed: governedCode{folders: map[string]bool{inHead.folder(): true}, declaring: head.declarations[name]},
					}},
				})
			}
		}
	}
	return moves
}

// lender returns the folder whose virtual environment a Pulumi.yaml names, unless that
// is the project's own or one above it. Otherwise it returns "".
func (f *file) lender() string {
	if owner := path.Dir(f.pulumi.virtualenv); f.pulumi.virtualenv != "" && !isWithin(f.folder(), owner) {
		return owner
	}
	return ""
}

// installedFor returns the declarations of a package that a Pulumi project runs with.
func (r *resolution) installedFor(project *file, name string) []*Declaration {
	if lent := r.declarations[name][project.lender()]; len(lent) > 0 {
		return lent
	}
	for folder := range ancestors(project.folder()) {
		if declarations := r.declarations[name][folder]; len(declarations) > 0 {
			return declarations
		}
	}
	return nil
}
