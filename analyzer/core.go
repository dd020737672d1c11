package analyzer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/impact"
	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/release/coreuse"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// coreCheck finds the providers that do not work with the core beside them,
// whichever of the two moves. It fetches the one that does not move only when the
// answer depends on it, and never while it holds memory.
type coreCheck struct {
	*Analyzer
	resolver *upgrade.Resolver
	code     impact.Code
}

// run adds to the drafts, once their own uses have been found.
func (c coreCheck) run(ctx context.Context, drafts []*draft) error {
	// Providers come first, so that what their moves explain is not laid on the core's too.
	explained := map[report.FindingID]bool{}
	for _, d := range drafts {
		if err := c.checkMovedProvider(ctx, d); err != nil {
			return err
		}
		for _, finding := range d.Findings {
			explained[finding.ID] = true
		}
	}
	for _, d := range drafts {
		if d.Package == manifest.Core && d.newSource.Exists() {
			if err := c.checkMovedCore(ctx, d, explained); err != nil {
				return err
			}
		}
	}
	return nil
}

// noteCoreNeeds keeps what the new release needs of the core and the old did not,
// in the modules that the program uses. For a package that is added, oldAPI is newAPI.
func (d *draft) noteCoreNeeds(oldAPI, newAPI *sdk.API, modules []string) {
	if len(modules) == 0 || len(pinsIn(d.move.Environments, manifest.Core)) == 0 {
		return
	}
	if oldAPI == newAPI {
		d.coreNeeds = coreuse.Find(newAPI, modules)
	} else {
		d.coreNeeds = coreuse.FindNew(oldAPI, newAPI, modules)
	}
}

func (c coreCheck) checkMovedProvider(ctx context.Context, d *draft) error {
	if d.coreNeeds.AreBasic() {
		return nil
	}
	for _, core := range pinsIn(d.move.Environments, manifest.Core) {
		found, err := c.withRelease(ctx, core, func(coreSource release.Source) (found coreFindings, err error) {
			err = c.withAPIs(ctx, coreSource, d.newSource, func(coreAPI, provider *sdk.API) error {
				found.findings, err = c.withUses(ctx, d.coreNeeds.Unmet(coreAPI), core.sharedCode(d, provider))
				return err
			})
			return found, err
		})
		if err != nil {
			return err
		}
		d.addCoreFindings(found)
	}
	return nil
}

func (c coreCheck) checkMovedCore(ctx context.Context, d *draft, explained map[report.FindingID]bool) error {
	providers := c.importedProviders(d)
	if len(providers) == 0 {
		return nil
	}
	mayFail := true
	err := c.withAPIs(ctx, d.oldSource, d.newSource, func(oldCore, newCore *sdk.API) error {
		mayFail = oldCore == nil || coreuse.MayFailNewly(oldCore, newCore)
		return nil
	})
	if unreadable, ok := errors.AsType[unreadableError](err); ok && ctx.Err() == nil {
		d.addError(unreadable)
		return nil
	}
	if err != nil || !mayFail {
		return err
	}

	found := make([]coreFindings, len(providers))
	err = parallel.Each(ctx, len(providers), downloadsAtOnce, func(_, i int) (err error) {
		found[i], err = c.withRelease(ctx, providers[i], func(source release.Source) (coreFindings, error) {
			return c.judgeBesideCore(ctx, d, providers[i], source)
		})
		return err
	})
	for _, one := range found {
		one.findings = slices.DeleteFunc(one.findings, func(finding report.Finding) bool { return explained[finding.ID] })
		for i := range one.findings {
			one.findings[i].Origin = report.Origin{} // it is in the provider, and the page shows the core
		}
		d.addCoreFindings(one)
	}
	return err
}

// judgeBesideCore finds what the core's move does to one provider, in the modules that the program uses.
func (c coreCheck) judgeBesideCore(ctx context.Context, core *draft, provider pinned, source release.Source) (found coreFindings, err error) {
	var needs coreuse.Needs
	err = c.withAPIs(ctx, release.Source{}, source, func(_, api *sdk.API) error {
		// Only the modules are wanted, so the base is left out.
		judged, err := impact.Judge(ctx, impact.Code{Head: c.code.Head}, provider.sharedCode(core, api))
		if len(judged.Modules) > 0 {
			needs = coreuse.Find(api, judged.Modules)
		}
		return err
	})
	if err != nil || len(needs) == 0 {
		return found, err
	}
	var unmet []*report.Change
	err = c.withAPIs(ctx, core.oldSource, core.newSource, func(oldCore, newCore *sdk.API) error {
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
		found.findings, err = c.withUses(ctx, unmet, provider.sharedCode(core, api))
		return err
	})
	return found, err
}

// withUses words some changes, and finds the lines of the program that they break.
func (c coreCheck) withUses(ctx context.Context, unmet []*report.Change, beside impact.Upgrade) ([]report.Finding, error) {
	if len(unmet) == 0 {
		return nil, nil
	}
	beside.Findings = rules.Run(rules.Facts{Changes: unmet})
	judged, err := impact.Judge(ctx, c.code, beside)
	for i, uses := range judged.Uses {
		beside.Findings[i].Uses = uses
	}
	return beside.Findings, err
}

// pinned is one release of a package, with the environments that install it at the head.
type pinned struct {
	name         string
	requirement  *manifest.Requirement
	environments []manifest.EnvironmentPair
}

// pinsIn lists the releases of a package that a pin, a lock or a folder gives to
// some environments. A range stands for the newest release, which is not judged.
func pinsIn(environments []manifest.EnvironmentPair, name string) []pinned {
	var pins []pinned
	for _, pair := range environments {
		requirement := pair.Head.Requirement(name)
		if requirement == nil || (requirement.Version == "" && requirement.Folder() == "") {
			continue
		}
		i := slices.IndexFunc(pins, func(pin pinned) bool {
			source, other := requirement.Source, pin.requirement.Source
			return pin.requirement.Version == requirement.Version && source.Index == other.Index && source.Location == other.Location
		})
		if i < 0 {
			i, pins = len(pins), append(pins, pinned{name: name, requirement: requirement})
		}
		pins[i].environments = append(pins[i].environments, pair)
	}
	return pins
}

// sharedCode describes the code that runs with both this release and a draft's.
func (p pinned) sharedCode(d *draft, provider *sdk.API) impact.Upgrade {
	governs := func(path string) bool {
		return slices.ContainsFunc(p.environments, func(pair manifest.EnvironmentPair) bool {
			return pair.Governs(path) && pair.Head.Governs(p.name, path)
		})
	}
	return impact.Upgrade{Old: provider, New: provider, Governs: governs, Ignores: d.ignores, Installs: d.installs}
}

// importedProviders lists the packages that the program may import beside a core that is pinned.
func (c coreCheck) importedProviders(core *draft) []pinned {
	var environments []manifest.EnvironmentPair
	for _, pin := range pinsIn(core.move.Environments, manifest.Core) {
		environments = append(environments, pin.environments...)
	}
	// Until a release is fetched, its root package is known only by convention.
	byRoot := map[string]string{}
	for _, pair := range environments {
		for name := range pair.Head.Packages {
			byRoot[strings.ReplaceAll(name, "-", "_")] = name
		}
	}
	delete(byRoot, manifest.Core)
	if len(byRoot) == 0 {
		return nil
	}
	roots := slices.Sorted(maps.Keys(byRoot))
	imported := impact.ImportedAmong(c.code, impact.Upgrade{Governs: core.governs, Ignores: core.ignores, Installs: core.installs}, roots)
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

// coreFindings is the outcome of checking one provider beside one core.
type coreFindings struct {
	findings          []report.Finding
	problems, notices []report.Problem
}

func (d *draft) addCoreFindings(found coreFindings) {
	d.addProblems(found.problems...)
	d.Notices = append(d.Notices, found.notices...)
	for _, finding := range found.findings {
		// Another environment may have given the same finding, for other lines.
		if i := slices.IndexFunc(d.Findings, func(known report.Finding) bool { return known.ID == finding.ID }); i >= 0 {
			d.Findings[i].Uses = append(d.Findings[i].Uses, finding.Uses...)
		} else {
			d.addFindings(finding)
		}
	}
}

// withRelease fetches a release that does not move, and runs a check on it. What
// cannot be fetched or read is in the result. An error ends the review.
func (c coreCheck) withRelease(ctx context.Context, pin pinned, check func(release.Source) (coreFindings, error)) (coreFindings, error) {
	unchecked := fmt.Sprintf("%s was not fetched, to see whether the providers and the core work together", strings.TrimSpace(pin.name+" "+pin.requirement.Version))
	move := manifest.Move{Package: pin.name, New: pin.requirement}
	if c.resolver.IsOutOfReach(ctx, move) {
		return coreFindings{notices: []report.Problem{{Message: unchecked + ": no configured index has it"}}}, nil
	}
	resolved := c.resolver.Resolve(ctx, move)
	defer resolved.Close()
	if err := cmp.Or(ctx.Err(), resolved.TreeErr); err != nil {
		return coreFindings{}, err
	}
	if len(resolved.Pairs) == 0 {
		if len(resolved.Problems) == 0 { // it comes from git or the like
			return coreFindings{notices: []report.Problem{{Message: unchecked + ": " + resolved.SkipReason}}}, nil
		}
		problem := resolved.Problems[0]
		problem.Message = unchecked + ": " + problem.Message
		return coreFindings{problems: []report.Problem{problem}}, nil
	}
	found, err := check(resolved.Pairs[0].New.Source)
	if unreadable, ok := errors.AsType[unreadableError](err); ok && ctx.Err() == nil {
		found.problems, err = append(found.problems, report.Problem{Message: unreadable.Error()}), nil
	}
	return found, err
}

// unreadableError is a fault in a release's file, which leaves an upgrade not checked.
type unreadableError struct{ error }

// withAPIs opens two releases for the length of a call. The first may be absent, and its API is then nil.
func (c coreCheck) withAPIs(ctx context.Context, first, second release.Source, use func(first, second *sdk.API) error) error {
	giveBack, err := c.memory.Take(ctx, release.MemoryToRead(first, second))
	if err != nil {
		return err
	}
	defer giveBack()
	pair, err := release.OpenPair(ctx, first, second)
	if err != nil {
		return unreadableError{err}
	}
	defer pair.Close()
	var firstAPI *sdk.API
	if pair.Old != nil {
		firstAPI = sdk.Open(pair.Old)
	}
	secondAPI := sdk.Open(pair.New)
	if err := use(firstAPI, secondAPI); err != nil {
		return err
	}
	for _, api := range []*sdk.API{firstAPI, secondAPI} {
		if api != nil && api.Err() != nil {
			return unreadableError{api.Err()}
		}
	}
	return nil
}
