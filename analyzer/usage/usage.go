// Package usage finds the lines of a repository that an upgrade breaks.
package usage

import (
	"context"
	"errors"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// Upgrade is one package's two releases, and what was found between them.
type Upgrade struct {
	// Old and New may be nil when no finding has a Target.
	Old, New *sdk.API
	Findings []report.Finding
	// Governs reports whether a file runs with this upgrade. Nil means every file.
	Governs func(path string) bool
}

// Result is what one upgrade does to the repository.
type Result struct {
	// Uses is parallel to the upgrade's Findings.
	Uses [][]report.Use
	// Problems name the files that might use the provider and could not be read.
	Problems []report.Problem
	// Projects are the folders of the Pulumi projects to preview.
	Projects []string
}

// Find returns one Result for each upgrade. The base tree may be nil: it only
// tells which suppressions are new. An error means that a tree could not be reached.
func Find(_ context.Context, _, _ tree.Tree, upgrades []Upgrade) ([]Result, error) {
	results := make([]Result, len(upgrades))
	for i, upgrade := range upgrades {
		results[i].Uses = make([][]report.Use, len(upgrade.Findings))
		for _, finding := range upgrade.Findings {
			if len(finding.Targets) > 0 {
				return nil, errors.ErrUnsupported
			}
		}
	}
	return results, nil
}
