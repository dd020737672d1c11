package analyzer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/plan"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/settings"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// providersAtOnce lets one provider wait for the index while another is compared.
const providersAtOnce = 3

// PlanOptions say what to plan, and who is told of the progress.
type PlanOptions struct {
	// Packages are those to plan. None means every watched package but the core.
	Packages []string
	// Looking is told of each release before it is read. It may be nil, and is called concurrently.
	Looking func(name, version string)
}

// Plan works out how far each provider of a repository can go. It fails if the
// tree cannot be read, if it lacks a package that was asked for, or when ctx ends.
func (a *Analyzer) Plan(ctx context.Context, from tree.Tree, options PlanOptions) (report.Plan, error) {
	repository := &tree.Digesting{Tree: from}

	// 1. Find the version of each provider in each environment.
	chosen, mistakes, err := settings.Read(ctx, repository)
	if err != nil {
		return report.Plan{}, err
	}
	asked := make([]string, len(options.Packages))
	for i, name := range options.Packages {
		asked[i] = manifest.Normalize(name)
	}
	watchlist := alsoWatching{Settings: chosen, names: asked}
	wanted := func(name string) bool {
		return slices.Contains(asked, name) || (len(asked) == 0 && name != manifest.Core)
	}
	environments, problems, err := manifest.Environments(ctx, repository, watchlist)
	if err != nil {
		return report.Plan{}, err
	}
	environments = slices.DeleteFunc(environments, func(e *manifest.Environment) bool {
		return !slices.ContainsFunc(e.Files, func(path string) bool { return !chosen.IgnoresPath(path) })
	})
	problems = slices.DeleteFunc(problems, func(problem report.Problem) bool { return chosen.IgnoresPath(problem.Path) })
	resolver := &upgrade.Resolver{Indexes: a.indexes}
	providers := resolver.ListInUse(ctx, environments, watchlist.Watches, wanted)
	for _, name := range asked {
		if !slices.ContainsFunc(providers, func(u *upgrade.InUse) bool { return u.Package == name }) {
			return report.Plan{}, fmt.Errorf("no dependency file of this repository installs %s", name)
		}
	}

	// 2. Load the program once.
	drafts := make([]*draft, len(providers))
	for i, inUse := range providers {
		drafts[i] = &draft{governs: inUse.Governs}
	}
	head, err := loadProgram(ctx, repository, drafts)
	if err != nil {
		return report.Plan{}, err
	}

	// 3. Judge it on each provider's later releases.
	codeDigest := repository.Digest()
	result := report.Plan{Providers: make([]report.ProviderPlan, len(providers)), Problems: slices.Concat(mistakes, problems)}
	err = parallel.Each(ctx, len(providers), providersAtOnce, func(_, i int) error {
		releases := &laterReleases{
			analyzer: a, resolver: resolver, inUse: providers[i], governs: providers[i].Governs,
			repository: repository, code: impact.Code{Head: head}, codeDigest: codeDigest, settings: chosen, looking: options.Looking,
		}
		defer releases.close()
		result.Providers[i] = planProvider(ctx, releases, watchlist.Watches)
		return ctx.Err()
	})
	slices.SortStableFunc(result.Providers, func(a, b report.ProviderPlan) int { return cmp.Compare(a.Package, b.Package) })
	return result, err
}

// alsoWatching adds the packages that the user named to those of the settings.
type alsoWatching struct {
	settings.Settings
	names []string
}

// Watches implements manifest.Watchlist.
func (w alsoWatching) Watches(name string) bool {
	return slices.Contains(w.names, name) || w.Settings.Watches(name)
}

func planProvider(ctx context.Context, releases *laterReleases, watches func(string) bool) report.ProviderPlan {
	inUse, resolver := releases.inUse, releases.resolver
	planned := report.ProviderPlan{
		Package: inUse.Package, DeclaredIn: append([]report.Location{}, inUse.DeclaredIn...), Via: inUse.Via,
		Current: inUse.Version, Inferred: inUse.Inferred, SkipReason: resolver.SkipReason(inUse),
		Breaks: []report.Cause{}, Deprecated: []report.Cause{}, AlreadyBroken: []report.Cause{},
	}
	stop := func(cause error) report.ProviderPlan {
		planned.Problems = append(planned.Problems, report.Problem{Message: cause.Error()})
		return planned
	}
	if planned.SkipReason != "" {
		return planned
	}
	if inUse.Err != nil {
		return stop(inUse.Err)
	}
	later, err := resolver.Later(ctx, inUse)
	if err != nil {
		return stop(err)
	}
	planned.Newest = cmp.Or(append(slices.Clip(later), inUse.Version)...)

	today, err := releases.Examine(ctx, inUse.Version)
	if err != nil {
		return stop(fmt.Errorf("the release in use could not be read: %w", err))
	}
	planned.Deprecated = causes(today.Findings, func(use report.Use) bool { return use.Effect == report.Deprecated }, nil)
	planned.AlreadyBroken = causes(today.Findings, func(use report.Use) bool { return use.Effect == report.AlreadyBroken }, nil)
	if len(later) == 0 {
		planned.NewestUnaffected = inUse.Version
		return planned
	}

	releases.mendedVersion = planned.Newest
	newest, err := releases.Examine(ctx, planned.Newest)
	if err != nil {
		return stop(fmt.Errorf("%s could not be judged: %w", planned.Newest, err))
	}
	outcome := plan.Search(ctx, releases, newest, later[1:])
	planned.Breaks = causes(newest.Findings, report.Use.IsHit, outcome.Since)
	planned.BrokenReleases = outcome.Broken
	planned.HeldBack = resolver.HeldBack(ctx, inUse, planned.Newest, watches)
	switch {
	case outcome.Gap != nil:
		return stop(outcome.Gap)
	case outcome.Unaffected != nil:
		planned.NewestUnaffected, planned.NeedsInspection = outcome.Unaffected.New, outcome.Unaffected.Earns(report.NeedsInspection)
		planned.NeedsCore = resolver.NeedsCore(ctx, inUse.Package, planned.NewestUnaffected, inUse.Source, inUse.Environments...)
	default:
		planned.NewestUnaffected = inUse.Version
	}
	if len(planned.Breaks) > 0 {
		// Code that was not read may hide more of them.
		planned.Problems = append(planned.Problems, newest.Problems...)
	}
	return planned
}

// causes lists the findings that have a use of some kind, each with those uses alone.
func causes(findings []report.Finding, isWanted func(report.Use) bool, since map[report.FindingID]string) []report.Cause {
	listed := []report.Cause{}
	for _, finding := range findings {
		uses := slices.DeleteFunc(slices.Clone(finding.Uses), func(use report.Use) bool { return !isWanted(use) || use.Suppression != "" })
		if len(uses) > 0 {
			listed = append(listed, report.Cause{
				Symbol: finding.Symbol, Rule: finding.Rule, Message: finding.Message, Action: finding.Action, Since: since[finding.ID], Uses: uses,
			})
		}
	}
	return listed
}
