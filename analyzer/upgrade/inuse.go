package upgrade

import (
	"context"
	"fmt"
	"maps"
	"slices"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/solve"
)

// InUse is one version of a package, in all the environments that install it.
type InUse struct {
	Package string
	// Version is empty if Err is set, and may be for a package that no index serves.
	Version  string
	Inferred bool
	Source   manifest.Source
	// Err says why a range could not be resolved.
	Err error

	DeclaredIn   []report.Location
	Via          string
	Environments []*manifest.Environment
}

// Governs reports whether the code at a path runs with this version.
func (u *InUse) Governs(path string) bool {
	return slices.ContainsFunc(u.Environments, func(environment *manifest.Environment) bool {
		if u.Via == "" {
			return environment.Governs(u.Package, path)
		}
		// No file names the package, so it reaches as far as those that do pull it in.
		return slices.ContainsFunc(slices.Collect(maps.Keys(environment.Packages)), func(name string) bool { return environment.Governs(name, path) })
	})
}

// ListInUse works out the version of each wanted package in each environment.
func (r *Resolver) ListInUse(ctx context.Context, environments []*manifest.Environment, watches, wanted func(name string) bool) []*InUse {
	var all []*InUse
	byKey := map[string]*InUse{}
	for _, environment := range environments {
		installed := r.install(ctx, environment, nil, watches)
		add := func(name string, requirement *manifest.Requirement, via string, declaredIn []report.Location) {
			found := &InUse{Package: name, Version: requirement.Version, Source: requirement.Source, Via: via, Inferred: requirement.IsRange()}
			if found.Inferred {
				found.Version, found.Err = r.newestAllowed(ctx, name, requirement, environment.Python)
			}
			key := fmt.Sprintln(name, specifier.Key(found.Version), found.Source, via != "")
			if byKey[key] == nil {
				byKey[key] = found
				all = append(all, found)
			}
			byKey[key].DeclaredIn = append(byKey[key].DeclaredIn, declaredIn...)
			byKey[key].Environments = append(byKey[key].Environments, environment)
		}
		for _, name := range slices.Sorted(maps.Keys(environment.Packages)) {
			for _, declaration := range environment.Packages[name] {
				if wanted(name) {
					add(name, installed.effective(name, &declaration.Requirement), "", declaration.DeclaredIn)
				}
			}
		}
		for _, name := range installed.names() {
			if environment.Packages[name] == nil && wanted(name) && name != manifest.Core {
				add(name, installed.chosen(name), installed.pulledInBy(name, installed), nil)
			}
		}
	}
	for _, found := range all {
		found.DeclaredIn, found.Environments = report.SortedLocations(found.DeclaredIn), slices.Compact(found.Environments)
	}
	return all
}

func (r *Resolver) newestAllowed(ctx context.Context, name string, requirement *manifest.Requirement, python string) (string, error) {
	project, err := r.list(ctx, name, requirement.Source)
	if err != nil {
		return "", err
	}
	allowed := rangeOf(requirement).Allowed(project.Candidates(python))
	if len(allowed) == 0 {
		return "", fmt.Errorf("the index lists no release that %s%s allows", name, requirement.Range)
	}
	return allowed[len(allowed)-1], nil
}

// SkipReason says why there are no other releases to move to, or is empty.
func (r *Resolver) SkipReason(u *InUse) string {
	if u.Source.Kind == manifest.FromIndex {
		return ""
	}
	return fmt.Sprintf("it is installed from %s, not from an index", r.describe(u.Package, u.Source))
}

// Later lists the releases that a package could move up to, newest first: those
// that are final, not yanked, and fit the Python of each of its environments.
func (r *Resolver) Later(ctx context.Context, u *InUse) ([]string, error) {
	project, err := r.list(ctx, u.Package, u.Source)
	if err != nil {
		return nil, err
	}
	if project.Quarantined {
		return nil, fmt.Errorf("the index has quarantined %s", u.Package)
	}
	pythons := map[string]bool{}
	for _, environment := range u.Environments {
		pythons[environment.Python] = true
	}
	later := slices.DeleteFunc(project.Candidates(""), func(text string) bool {
		version, err := pep440.Parse(text)
		return err != nil || version.IsPreRelease() || (u.Version != "" && specifier.Compare(text, u.Version) <= 0)
	})
	for python := range pythons {
		fitting := project.Candidates(python)
		later = slices.DeleteFunc(later, func(version string) bool { return !slices.Contains(fitting, version) })
	}
	slices.SortFunc(later, func(a, b string) int { return specifier.Compare(b, a) })
	return later, nil
}

// HeldBack says which other packages of its environments keep a package from a
// later version, or returns nil.
func (r *Resolver) HeldBack(ctx context.Context, u *InUse, version string, watches func(name string) bool) *report.HeldBack {
	var held report.HeldBack
	for _, environment := range u.Environments {
		// The package's own line is the one to be changed, so only the others count.
		solveWith := func(within string) solve.Solution {
			unlocked := *environment
			unlocked.Locked, unlocked.Packages = false, maps.Clone(environment.Packages)
			unlocked.Packages[u.Package] = []*manifest.Declaration{{}}
			if environment.Locked {
				delete(unlocked.Packages, manifest.Core) // a resolver raises it as needed
			}
			moved := map[string]*manifest.Requirement{u.Package: {Range: within, Source: u.Source}}
			return r.install(ctx, &unlocked, moved, watches).Solution
		}
		var holders []string
		for _, conflict := range solveWith("==" + version).Conflicts {
			askers := []string{asker(conflict.Package, conflict.First), asker(conflict.Package, conflict.Second)}
			if at := slices.Index(askers, u.Package); at >= 0 {
				holders = append(holders, askers[1-at])
			}
		}
		if len(holders) == 0 {
			continue
		}
		highest := solveWith(">=" + u.Version + ",<" + version).Choices[u.Package].Version
		if len(held.By) == 0 || specifier.Compare(highest, held.Highest) < 0 {
			held.Highest = highest
		}
		held.By = append(held.By, holders...)
	}
	if len(held.By) == 0 {
		return nil
	}
	slices.Sort(held.By)
	held.By = slices.Compact(held.By)
	return &held
}

// NeedsCore returns the range of the core that a version of a package requires, if one
// of the environments has a core outside it. Otherwise, or if that is not known, it returns "".
func (r *Resolver) NeedsCore(ctx context.Context, name, version string, source manifest.Source, environments ...*manifest.Environment) string {
	for _, environment := range environments {
		core := environment.Requirement(manifest.Core)
		if core == nil || core.Version == "" || version == "" || source.Kind != manifest.FromIndex {
			continue
		}
		isCore := func(name string) bool { return name == manifest.Core }
		releases := catalog{ctx: ctx, resolver: r, watches: isCore, sources: map[string]manifest.Source{name: source}}
		required, _ := releases.Requires(name, version) // unread, it requires nothing
		if within := required[manifest.Core]; len(within.AllowedWithPreReleases([]string{core.Version})) == 0 {
			return string(within)
		}
	}
	return ""
}

// ResolveLater downloads the version in use and another, which may be the same.
func (r *Resolver) ResolveLater(ctx context.Context, u *InUse, version string) *Resolved {
	move := manifest.Move{
		Package: u.Package,
		Old:     &manifest.Requirement{Version: u.Version, Source: u.Source},
		New:     &manifest.Requirement{Version: version, Source: u.Source},
	}
	return (&resolution{resolver: r, move: move, comparesSameVersion: true}).run(ctx)
}

// PreferredFile returns the file of a version that most installers take, without fetching it.
func (r *Resolver) PreferredFile(ctx context.Context, u *InUse, version string) (index.File, error) {
	project, err := r.list(ctx, u.Package, u.Source)
	if err != nil {
		return index.File{}, err
	}
	files, err := project.Release(version)
	if err != nil {
		return index.File{}, err
	}
	return files[0], nil
}
