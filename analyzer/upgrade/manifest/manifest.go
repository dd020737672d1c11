// Package manifest finds the upgrades between two trees by reading their
// dependency files. It runs none of them.
package manifest

import (
	"context"
	"slices"

	"deps.dev/util/pypi"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// Result is what changed between two trees.
type Result struct {
	Moves []Move
	// Problems are unreadable files that could be hiding a change.
	Problems []report.Problem
}

// Normalize returns the spelling under which indexes list a package.
func Normalize(name string) string { return pypi.CanonPackageName(name) }

// IsProvider reports whether a package is named like a provider's SDK.
func IsProvider(name string) bool {
	name = Normalize(name)
	return matchesAny([]string{"pulumi-*", "pulumiverse-*", "*-pulumi-*"}, name) && !matchesAny(lookalikes, name)
}

// lookalikes are libraries and API clients. New dependencies and network calls,
// which are alarming in a generated SDK, are routine in them.
var lookalikes = []string{"pulumi-policy", "pulumi-esc-sdk", "pulumi-cloud-sdk"}

// MayMatter reports whether any of the paths could be a dependency file.
func MayMatter(changed []string) bool {
	return slices.ContainsFunc(changed, func(name string) bool { return formatOf(name) != nil || mayBeRequirements(name) })
}

// Compare finds the watched packages that differ between base and head.
// Changed lists every path that differs, with both names of a renamed file.
// Watched is given normalised names. An error means that a tree could not be
// reached.
func Compare(ctx context.Context, base, head tree.Tree, changed []string, watched func(name string) bool) (Result, error) {
	files := newLoader(base, head, changed, watched)
	if matters, err := files.load(ctx); err != nil || !matters {
		return Result{}, err
	}
	files.dropStrangers()
	baseFiles, headFiles := blankUnreadable(files.base, files.head)
	work := new(budget)
	before, after := newSide(baseFiles, files.layout, work), newSide(headFiles, files.layout, work)
	var changes []Move
	for _, name := range sortedKeys(before.claims, after.claims) {
		changes = append(changes, mergeRepeats(diffPackage(name, before, after))...)
	}

	audit := auditor{base: files.base, head: files.head, changed: files.changed}
	if !work.isSpent() {
		audit.audit(before, after)
		return Result{Moves: changes, Problems: audit.problems}, nil
	}
	if slices.ContainsFunc(sortedKeys(files.base, files.head), audit.namesWatched) {
		audit.add(report.Problem{Message: "the dependency files include one another, or repeat a provider, too often to be compared"})
	}
	return Result{Problems: audit.problems}, nil
}
