package impact

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/judge"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// usesOfUnmetNeeds returns the lines that fail because the core lacks what the
// provider needs of it: the imports of the modules that need it or, where the
// need arises on registering, each declaration. So does each import of a provider that is removed.
func (s *search) usesOfUnmetNeeds(judged judge.Result) []judge.Use {
	var uses []judge.Use
	for i, finding := range s.Findings {
		if !finding.HasPlaces() || !finding.Change.Kind.IsOfEnvironment() {
			continue
		}
		outcome := "raises with the pinned pulumi"
		if finding.Change.Kind == report.Uninstalled {
			outcome = "raises ModuleNotFoundError"
		}
		for _, place := range finding.Change.Places {
			use := judge.Use{
				Cause:  &blame.Cause{Place: place, Change: finding.Change, Finding: i, Level: finding.Level},
				Effect: report.Fails,
			}
			if place.Access == report.Declared {
				for _, declared := range judged.Declarations {
					use.File, use.Span, use.Syntax = declared.File, declared.Span, report.CallSyntax
					use.What, use.Outcome = declared.Symbol+"(…)", "raises when it is registered"
					uses = append(uses, use)
				}
				continue
			}
			for _, imported := range judged.Imports {
				// "import pulumi_aws.s3" runs pulumi_aws first. A read of aws.s3 is never reached if that has failed.
				runsItFirst := imported.Syntax == report.ImportSyntax && strings.HasPrefix(imported.Module, place.Owner.Module+".")
				if imported.Module == place.Owner.Module || runsItFirst {
					use.File, use.Span, use.Syntax = imported.File, imported.Span, imported.Syntax
					use.What, use.Outcome = "import "+imported.Module, outcome
					uses = append(uses, use)
				}
			}
		}
	}
	return uses
}

func modulesOf(imports []judge.Import) []string {
	modules := make([]string, len(imports))
	for i, imported := range imports {
		modules[i] = imported.Module
	}
	slices.Sort(modules)
	return slices.Compact(modules)
}

// ImportedAmong returns those of some top-level packages that the code which an
// upgrade governs may import. It reads no release, so the upgrade needs no APIs.
func ImportedAmong(code Code, upgrade Upgrade, packages []string) []string {
	graph := code.Head.Graph(program.Environment{Governs: upgrade.governs, Installs: upgrade.Installs, Packages: packages})
	return slices.DeleteFunc(slices.Clone(packages), func(name string) bool {
		return !slices.ContainsFunc(graph.Sources, func(file *program.File) bool { return graph.Names(file, name) })
	})
}
