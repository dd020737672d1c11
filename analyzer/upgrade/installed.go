package upgrade

import (
	"context"
	"maps"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/solve"
)

// installation is what one environment of one tree installs. With a lock, or
// with no environment, its Solution is empty: the files say it all.
type installation struct {
	solve.Solution
	environment *manifest.Environment
	// requirements are those of the environment's own files.
	requirements map[string]*manifest.Requirement
	catalog      *catalog
}

// install works out an environment's versions. moved gives the requirement of
// each package that the proposal moves, which may be one of several in the files.
func (r *Resolver) install(ctx context.Context, environment *manifest.Environment, moved map[string]*manifest.Requirement, watches func(string) bool) *installation {
	installed := &installation{environment: environment, requirements: map[string]*manifest.Requirement{}}
	if environment == nil || environment.Locked {
		return installed
	}
	installed.catalog = &catalog{ctx: ctx, resolver: r, watches: watches, python: environment.Python, sources: map[string]manifest.Source{}}
	declared := map[string]solve.Declared{}
	for name, declarations := range environment.Packages {
		requirement := moved[name]
		if requirement == nil {
			requirement = environment.Requirement(name)
		}
		if requirement == nil || requirement.Source.Kind != manifest.FromIndex {
			// Its files disagree, or no index serves it. Nobody's demand can decide its version.
			declared[name] = solve.Declared{Override: true, Constraint: true}
			continue
		}
		installed.requirements[name], installed.catalog.sources[name] = requirement, requirement.Source
		declared[name] = solve.Declared{
			Range:      rangeOf(requirement),
			Constraint: !slices.ContainsFunc(declarations, func(d *manifest.Declaration) bool { return !d.Constraint }),
			Override:   slices.ContainsFunc(declarations, func(d *manifest.Declaration) bool { return d.Override }),
		}
	}
	installed.catalog.askAhead(declared)
	installed.Solution = solve.Solve(installed.catalog, declared)
	return installed
}

func rangeOf(requirement *manifest.Requirement) specifier.Set {
	if requirement.Version != "" {
		return specifier.Set("==" + requirement.Version)
	}
	return specifier.Set(requirement.Range)
}

// effective returns what is really asked of a package, given what the files ask,
// which may be nothing. Other packages may pull it in, or hold its range back.
func (i *installation) effective(name string, declared *manifest.Requirement) *manifest.Requirement {
	choice, isInstalled := i.Choices[name]
	switch {
	case !isInstalled || name == manifest.Core:
		return declared
	case declared == nil:
		return i.chosen(name)
	case !declared.IsRange() || choice.Version == "":
		return declared
	}
	if allowed, _ := i.catalog.Allowed(name, rangeOf(declared)); len(allowed) == 0 || allowed[len(allowed)-1] == choice.Version {
		return declared
	}
	heldBack := *declared
	heldBack.Range = string(specifier.Intersect(rangeOf(declared), specifier.Set("<="+choice.Version)))
	return &heldBack
}

// chosen is a requirement for the version that a package gets. It is spelled as
// a range, since no file pins it. Where no version could be chosen it is the range
// asked for, and resolving that will say why.
func (i *installation) chosen(name string) *manifest.Requirement {
	choice := i.Choices[name]
	within := choice.Range()
	if choice.Version != "" {
		within = specifier.Set("==" + choice.Version)
	}
	return &manifest.Requirement{Range: string(within), Source: i.catalog.sources[name]}
}

// pulledInBy names a package whose demand on another is not what it was at the base.
func (i *installation) pulledInBy(name string, base *installation) string {
	via := ""
	for _, demand := range i.Choices[name].Demands {
		wasAsked := slices.ContainsFunc(base.Choices[name].Demands, func(old solve.Demand) bool {
			return old.By == demand.By && old.Range == demand.Range
		})
		if demand.By != "" && !wasAsked {
			return demand.By
		}
		if i.requirements[name] == nil && via == "" {
			via = demand.By
		}
	}
	return via
}

// declarations returns those behind the environment's requirement for a package.
func (i *installation) declarations(name string) []*manifest.Declaration {
	requirement := i.requirements[name]
	if requirement == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(i.environment.Packages[name]), func(d *manifest.Declaration) bool {
		return rangeOf(&d.Requirement) != rangeOf(requirement)
	})
}

func (i *installation) declaredIn(name string) []report.Location {
	var places []report.Location
	for _, declaration := range i.declarations(name) {
		places = append(places, declaration.DeclaredIn...)
	}
	return report.SortedLocations(places)
}

// conflicts lists the demands that certainly cannot be installed together, under
// the moved package that has a part in each. One between packages that the
// proposal leaves alone is not its doing.
func (i *installation) conflicts(moved map[string]*manifest.Requirement) map[string][]rules.Conflict {
	byMoved := map[string][]rules.Conflict{}
	for _, conflict := range i.Conflicts {
		first, second := asker(conflict.Package, conflict.First), asker(conflict.Package, conflict.Second)
		// requirements-eks.txt and requirements-aws.txt may never meet in one install.
		areTogether := slices.ContainsFunc(i.declarations(first), func(d *manifest.Declaration) bool {
			return slices.ContainsFunc(i.declarations(second), d.InstalledWith)
		})
		name := first
		// A range of the core is reported only where nothing else moves.
		if moved[second] != nil && (moved[first] == nil || (first == manifest.Core && moved[first].IsRange())) {
			name = second
		}
		if !areTogether || moved[name] == nil {
			continue
		}
		byMoved[name] = append(byMoved[name], rules.Conflict{
			Package: conflict.Package, First: i.describe(first, conflict.First), Second: i.describe(second, conflict.Second),
		})
	}
	for name, requirement := range moved {
		if conflict, found := i.contradiction(name); found && requirement != nil {
			byMoved[name] = append(byMoved[name], conflict)
		}
	}
	return byMoved
}

// contradiction finds two of the repository's own lines that allow no version of a package in common.
func (i *installation) contradiction(name string) (rules.Conflict, bool) {
	if i.environment == nil || i.environment.Locked {
		return rules.Conflict{}, false
	}
	demandOf := func(d *manifest.Declaration) rules.Demand {
		return rules.Demand{Range: string(rangeOf(&d.Requirement)), DeclaredIn: d.DeclaredIn}
	}
	for _, pin := range i.environment.Packages[name] {
		if other := pin.ContradictedBy(); other != nil {
			return rules.Conflict{Package: name, First: demandOf(pin), Second: demandOf(other)}, true
		}
	}
	return rules.Conflict{}, false
}

// asker names the package whose line in a dependency file brings a demand on another.
func asker(on string, demand solve.Demand) string {
	if demand.By == "" {
		return on
	}
	return demand.By
}

func (i *installation) describe(asker string, demand solve.Demand) rules.Demand {
	return rules.Demand{By: demand.By, ByVersion: demand.ByVersion, Range: string(demand.Range), DeclaredIn: i.declaredIn(asker)}
}

func (i *installation) names() []string { return slices.Sorted(maps.Keys(i.Choices)) }
