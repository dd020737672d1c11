package importcheck

import (
	"context"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// RemovesForGood reports whether a move takes a package away from some code, with
// nothing else in the repository to supply it.
func RemovesForGood(move manifest.Move) bool {
	return move.New == nil && slices.ContainsFunc(move.Environments, func(pair manifest.EnvironmentPair) bool {
		return pair.Absence != manifest.StillSupplied
	})
}

// checkRemoved finds the imports of a package that is removed. They are hits where it is
// certainly absent. Where it only seems to be, they are possible, and the check fails on the doubt.
func (c Checker) checkRemoved(ctx context.Context, removed Upgrade, all []Upgrade) (result Result, err error) {
	name := removed.Move.Package
	root := conventionalRoot(name)
	// A fork may be published under another name, and imported by the same.
	isReplaced := func(path string) bool {
		return slices.ContainsFunc(all, func(other Upgrade) bool {
			return other.New.Exists() && other.Governs(path) &&
				slices.ContainsFunc(other.Files, func(file report.File) bool { return file.Path == root+"/__init__.py" })
		})
	}
	runsElsewhere, err := c.codeOfKeptFolders(ctx, removed)
	if err != nil {
		return result, err
	}
	for _, absence := range []manifest.Absence{manifest.Absent, manifest.LikelyAbsent} {
		without := removed.scope()
		without.Governs = func(path string) bool {
			return slices.ContainsFunc(removed.Move.Environments, func(pair manifest.EnvironmentPair) bool {
				return pair.Absence == absence && pair.Governs(path)
			}) && !isReplaced(path) && !runsElsewhere(path)
		}
		if len(impact.ImportedAmong(c.Code, without, []string{root})) == 0 {
			continue
		}
		found, err := c.findImports(ctx, pinned{name: name, requirement: removed.Move.Old, isInBase: true}, without)
		if err != nil {
			return result, err
		}
		if absence == manifest.LikelyAbsent {
			found.putInDoubt(name)
		}
		result.add(found)
	}
	return result, nil
}

// codeOfKeptFolders tells what is run by the folders below that still install the package.
// When the root's pins go into infra/pyproject.toml, that may be the root's project, by
// "main: infra", or a common/network.py that infra imports. Whatever else imports such a
// file still leads the search to it.
func (c Checker) codeOfKeptFolders(ctx context.Context, removed Upgrade) (isTheirs func(path string) bool, err error) {
	var folders []string
	for _, pair := range removed.Move.Environments {
		folders = append(folders, pair.KeptIn...)
	}
	if len(folders) == 0 {
		return func(string) bool { return false }, nil
	}
	isKept := func(path string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return tree.IsWithin(path, folder) })
	}
	theirs, err := program.Load(ctx, c.Resolver.Head, program.Scope{Governs: isKept})
	if err != nil {
		return nil, err
	}
	run := map[string]bool{}
	for _, file := range theirs.Graph(program.Environment{Governs: isKept}).Sources {
		run[file.Path] = true
	}
	return func(path string) bool { return run[path] || isKept(theirs.MainOf(path)) }, nil
}

// findImports runs the program on the release that it had, which tells the imports
// that it needs from those in "try" or "if TYPE_CHECKING".
func (c Checker) findImports(ctx context.Context, old pinned, without impact.Upgrade) (Result, error) {
	wasFetched := false
	found, err := c.withRelease(ctx, old, "to see whether the code needs what it still imports of it", func(source release.Source) (found Result, err error) {
		wasFetched = true
		err = c.withAPIs(ctx, release.Source{}, source, func(_, api *sdk.API) error {
			without.Old, without.New = api, api
			found, err = c.withUses(ctx, rules.Facts{Package: old.name, UninstalledRoots: api.Roots()}, without)
			return err
		})
		found.Findings = slices.DeleteFunc(found.Findings, func(finding report.Finding) bool { return len(finding.Uses) == 0 })
		return found, err
	})
	if !wasFetched { // the code names a package that is gone, so this could hide a hit
		found.Problems, found.Notices = append(found.Problems, found.Notices...), nil
	}
	return found, err
}

// putInDoubt turns hits into possible uses, with a problem at the first.
func (r *Result) putInDoubt(name string) {
	for _, finding := range r.Findings {
		if at := slices.IndexFunc(finding.Uses, report.Use.IsHit); at >= 0 {
			r.Problems = append(r.Problems, report.Problem{
				Path: finding.Uses[at].Path, Line: finding.Uses[at].Line,
				Message: "imports " + name + ", which no file lists any more, and only a lock would show whether another package brings it; list it again, or remove the import",
			})
		}
		for i := range finding.Uses {
			finding.Uses[i].Effect = report.Possible
			finding.Uses[i].Outcome += ", unless another package requires it"
		}
	}
}
