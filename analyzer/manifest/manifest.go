// Package manifest finds the upgrades between two trees by reading their
// dependency files. It runs none of them.
package manifest

import (
	"context"
	"errors"
	"strings"

	"deps.dev/util/pypi"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// Result is what changed between two trees.
type Result struct {
	Changes []Change
	// Problems are unreadable files that could be hiding a change.
	Problems []report.Problem
}

// Normalize returns the spelling under which indexes list a package.
func Normalize(name string) string { return pypi.CanonPackageName(name) }

// IsProvider reports whether a package is named like a provider's SDK.
func IsProvider(name string) bool {
	name = Normalize(name)
	return strings.HasPrefix(name, "pulumi-") || strings.HasPrefix(name, "pulumiverse-") ||
		strings.Contains(name, "-pulumi-")
}

// MayMatter reports whether any of the paths could be a dependency file.
func MayMatter(changed []string) bool { return len(changed) > 0 }

// Compare finds the watched packages that differ between base and head.
// Changed lists every path that differs, with both names of a renamed file.
// Watched is given normalised names. An error means that a tree could not be
// reached.
func Compare(_ context.Context, _, _ tree.Tree, _ []string, _ func(name string) bool) (Result, error) {
	return Result{}, errors.ErrUnsupported
}
