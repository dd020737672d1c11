// Package importcheck finds the providers that a program imports, and that can no
// longer be imported because of what is installed with them.
//
// Comparing two releases of one package cannot show that. It takes the environment:
//
//	pulumi==3.137.0, pulumi-aws 6 → 7    aws 7 evaluates a name that this core lacks
//	pulumi 3.2 → 3.4, pulumi-aws==6.0    the same, where it is the core that moves
//	pulumi-aws is taken out of the lock  and the code still says "import pulumi_aws"
//
// Each needs a release that no comparison has fetched. That is fetched only when the
// answer depends on it, and never while memory is held.
package importcheck

import (
	"context"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/budget"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/release/coreuse"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// Checker checks the upgrades of one proposal.
type Checker struct {
	Resolver *upgrade.Resolver
	Memory   *budget.Budget
	Code     impact.Code
}

// Upgrade is a move whose own releases have been compared and judged.
type Upgrade struct {
	Move manifest.Move
	// Old and New are zero where there is no such release.
	Old, New release.Source
	// Files are those in which New differs from Old: all of them, for a package that is added.
	Files []report.File
	// CoreNeeds come from NewCoreNeeds.
	CoreNeeds coreuse.Needs
	// Governs, Ignores and Installs are as in impact.Upgrade.
	Governs, Ignores func(path string) bool
	Installs         []string
}

func (u Upgrade) scope() impact.Upgrade {
	return impact.Upgrade{Governs: u.Governs, Ignores: u.Ignores, Installs: u.Installs}
}

// Result is what to add to one upgrade.
type Result struct {
	Findings          []report.Finding
	Problems, Notices []report.Problem
}

// Check returns a Result for each upgrade. An error means that a tree could not be reached, or that ctx ended.
func (c Checker) Check(ctx context.Context, upgrades []Upgrade) (results []Result, err error) {
	results = make([]Result, len(upgrades))
	// Providers come first, so that what their moves explain is not laid on the core's too.
	explained := map[report.FindingID]bool{}
	for i, u := range upgrades {
		if RemovesForGood(u.Move) {
			results[i], err = c.checkRemoved(ctx, u, upgrades)
		} else {
			results[i], err = c.checkMovedProvider(ctx, u)
		}
		if err != nil {
			return nil, err
		}
		for _, finding := range results[i].Findings {
			explained[finding.ID] = true
		}
	}
	for i, u := range upgrades {
		if u.Move.Package == manifest.Core && u.New.Exists() {
			found, err := c.checkMovedCore(ctx, u, explained)
			if err != nil {
				return nil, err
			}
			results[i].add(found)
		}
	}
	return results, nil
}

func (r *Result) add(other Result) {
	r.Problems, r.Notices = append(r.Problems, other.Problems...), append(r.Notices, other.Notices...)
	for _, finding := range other.Findings {
		// Another environment may have given the same finding, for other lines.
		if i := slices.IndexFunc(r.Findings, func(known report.Finding) bool { return known.ID == finding.ID }); i >= 0 {
			r.Findings[i].Uses = append(r.Findings[i].Uses, finding.Uses...)
		} else {
			r.Findings = append(r.Findings, finding)
		}
	}
}

// withUses words some facts, and finds the lines of the program that they break.
func (c Checker) withUses(ctx context.Context, facts rules.Facts, on impact.Upgrade) (Result, error) {
	on.Findings = rules.Run(facts)
	judged, err := impact.Judge(ctx, c.Code, on)
	for i, uses := range judged.Uses {
		on.Findings[i].Uses = uses
	}
	return Result{Findings: on.Findings, Problems: judged.Problems, Notices: judged.Notices}, err
}
