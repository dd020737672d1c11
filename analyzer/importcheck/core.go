package importcheck

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/release/coreuse"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// providersAtOnce bounds the downloads for one move of the core.
const providersAtOnce = 4

// NewCoreNeeds returns what a provider's new release needs of the core and the old did
// not, in some modules. It is for whoever has both releases open, and is nil unless the
// core is pinned. For a package that is added, oldAPI is newAPI.
func NewCoreNeeds(move manifest.Move, oldAPI, newAPI *sdk.API, modules []string) coreuse.Needs {
	switch {
	case len(modules) == 0 || len(pinsIn(move.Environments, manifest.Core)) == 0:
		return nil
	case oldAPI == newAPI:
		return coreuse.Find(newAPI, modules)
	}
	return coreuse.FindNew(oldAPI, newAPI, modules)
}

// checkMovedProvider sets a provider's new needs against each pinned core.
func (c Checker) checkMovedProvider(ctx context.Context, u Upgrade) (all Result, err error) {
	if u.CoreNeeds.AreBasic() {
		return all, nil
	}
	for _, core := range pinsIn(u.Move.Environments, manifest.Core) {
		found, err := c.withRelease(ctx, core, forCore, func(coreSource release.Source) (found Result, err error) {
			required := c.Resolver.NeedsCore(ctx, u.Move.Package, u.Move.New.Version, u.Move.New.Source, core.environments[0].Head)
			err = c.withAPIs(ctx, coreSource, u.New, func(coreAPI, provider *sdk.API) error {
				unmet := u.CoreNeeds.Unmet(coreAPI)
				for _, change := range unmet {
					change.OldValue = required
				}
				found.Findings, err = c.unmetNeeds(ctx, unmet, core.sharedCode(u, provider))
				return err
			})
			return found, err
		})
		if err != nil {
			return all, err
		}
		all.add(found)
	}
	return all, nil
}

const forCore = "to see whether the providers and the core work together"

// checkMovedCore sets the new core against each provider that the program imports.
// It leaves out the findings that a provider's own move has explained.
func (c Checker) checkMovedCore(ctx context.Context, core Upgrade, explained map[report.FindingID]bool) (all Result, err error) {
	providers := c.importedProviders(core)
	if len(providers) == 0 {
		return all, nil
	}
	mayFail := true
	err = c.withAPIs(ctx, core.Old, core.New, func(oldCore, newCore *sdk.API) error {
		mayFail = oldCore == nil || coreuse.MayFailNewly(oldCore, newCore)
		return nil
	})
	if unreadable, ok := errors.AsType[unreadableError](err); ok && ctx.Err() == nil {
		return Result{Problems: []report.Problem{{Message: unreadable.Error()}}}, nil
	}
	if err != nil || !mayFail {
		return all, err
	}

	found := make([]Result, len(providers))
	err = parallel.Each(ctx, len(providers), providersAtOnce, func(_, i int) (err error) {
		found[i], err = c.withRelease(ctx, providers[i], forCore, func(source release.Source) (Result, error) {
			return c.checkBesideCore(ctx, core, providers[i], source)
		})
		return err
	})
	for _, one := range found {
		one.Findings = slices.DeleteFunc(one.Findings, func(finding report.Finding) bool { return explained[finding.ID] })
		for i := range one.Findings {
			one.Findings[i].Origin = report.Origin{} // it is in the provider, and the page shows the core
		}
		all.add(one)
	}
	return all, err
}

// checkBesideCore finds what the core's move does to one provider, in the modules that the program uses.
func (c Checker) checkBesideCore(ctx context.Context, core Upgrade, provider pinned, source release.Source) (found Result, err error) {
	var needs coreuse.Needs
	err = c.withAPIs(ctx, release.Source{}, source, func(_, api *sdk.API) error {
		// Only the modules are wanted, so the base is left out.
		judged, err := impact.Judge(ctx, impact.Code{Head: c.Code.Head}, provider.sharedCode(core, api))
		if len(judged.Modules) > 0 {
			needs = coreuse.Find(api, judged.Modules)
		}
		return err
	})
	if err != nil || len(needs) == 0 {
		return found, err
	}
	var unmet []*report.Change
	err = c.withAPIs(ctx, core.Old, core.New, func(oldCore, newCore *sdk.API) error {
		if oldCore == nil { // the proposal is the first to pin it
			unmet = needs.Unmet(newCore)
		} else {
			unmet = needs.NewlyUnmet(oldCore, newCore)
		}
		return nil
	})
	if err != nil || len(unmet) == 0 {
		return found, err
	}
	err = c.withAPIs(ctx, release.Source{}, source, func(_, api *sdk.API) (err error) {
		found.Findings, err = c.unmetNeeds(ctx, unmet, provider.sharedCode(core, api))
		return err
	})
	return found, err
}

// sharedCode describes the code that runs with both this release and an upgrade's.
func (p pinned) sharedCode(u Upgrade, provider *sdk.API) impact.Upgrade {
	governs := func(path string) bool {
		return slices.ContainsFunc(p.environments, func(pair manifest.EnvironmentPair) bool {
			return pair.Governs(path) && pair.Head.Governs(p.name, path)
		})
	}
	return impact.Upgrade{Old: provider, New: provider, Governs: governs, Ignores: u.Ignores, Installs: u.Installs}
}

// importedProviders lists the packages that the program may import beside a core that is pinned.
func (c Checker) importedProviders(core Upgrade) []pinned {
	var environments []manifest.EnvironmentPair
	for _, pin := range pinsIn(core.Move.Environments, manifest.Core) {
		environments = append(environments, pin.environments...)
	}
	byRoot := map[string]string{}
	for _, pair := range environments {
		for name := range pair.Head.Packages {
			byRoot[conventionalRoot(name)] = name
		}
	}
	delete(byRoot, manifest.Core)
	if len(byRoot) == 0 {
		return nil
	}
	roots := slices.Sorted(maps.Keys(byRoot))
	imported := impact.ImportedAmong(c.Code, core.scope(), roots)
	var providers []pinned
	for _, root := range roots {
		for _, pin := range pinsIn(environments, byRoot[root]) {
			if slices.Contains(imported, root) || pin.requirement.Folder() != "" {
				providers = append(providers, pin)
			}
		}
	}
	return providers
}

// unmetNeeds words what the core lacks, and finds the lines of the program that it breaks.
func (c Checker) unmetNeeds(ctx context.Context, unmet []*report.Change, beside impact.Upgrade) ([]report.Finding, error) {
	if len(unmet) == 0 {
		return nil, nil
	}
	found, err := c.withUses(ctx, rules.Facts{Changes: unmet}, beside)
	// What was not read is accounted for by the upgrade's own judgement.
	return found.Findings, err
}
