package manifest

import (
	"context"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// settleAbsences works out the Absence of each package that is removed.
func (r *reader) settleAbsences(ctx context.Context, moves []Move, head *resolution) error {
	if !slices.ContainsFunc(moves, func(move Move) bool { return move.New == nil }) {
		return nil
	}
	scripts, err := r.readScripts(ctx)
	if err != nil {
		return err
	}
	for _, move := range moves {
		if move.New != nil {
			continue
		}
		// These folders get the package from a Dockerfile or the like.
		supplied := map[string]bool{}
		for _, script := range scripts {
			if script.repeats[move.Package] > 0 {
				supplied[r.layout.home(script.path, script.format)] = true
			}
		}
		for i := range move.Environments {
			if pair := &move.Environments[i]; !tree.HasAncestor(pair.Base.Folder, supplied) {
				pair.Absence = head.absenceOf(move.Package, pair.Base.Folder)
				pair.KeptIn = slices.DeleteFunc(sortedKeys(head.declarations[move.Package]), func(folder string) bool {
					return !tree.IsWithin(folder, pair.Base.Folder)
				})
			}
		}
	}
	return nil
}

// absenceOf returns the Absence of a package that the environment of a folder no longer declares.
func (r *resolution) absenceOf(name, folder string) Absence {
	environment := r.environments[folder]
	if environment != nil && environment.Locked {
		return Absent
	}
	suppliers := []string{folder}
	if environment != nil {
		suppliers = append(suppliers, environment.Installs...)
	}
	switch {
	case slices.ContainsFunc(suppliers, func(supplier string) bool { return r.installedAt(supplier, name) != nil }):
		return StillSupplied
	case environment == nil || slices.ContainsFunc(environment.Files, func(path string) bool { return !r.files[path].listsOnlyWatched() }):
		return LikelyAbsent
	}
	return Absent
}

// listsOnlyWatched reports whether a file certainly asks for nothing but watched packages
// from an index, whose own requirements are looked up.
func (f *file) listsOnlyWatched() bool {
	return f.format == &requirements && f.fault == nil && f.requirementLines == len(f.entries) &&
		!slices.ContainsFunc(f.entries, func(e entry) bool { return e.Source.Kind != FromIndex })
}
