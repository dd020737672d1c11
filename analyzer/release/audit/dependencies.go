package audit

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"deps.dev/util/pypi"

	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// generatorDependencies are those that Pulumi's generator has written into SDKs, besides the core.
var generatorDependencies = []string{"parver", "packaging", "semver", "typing-extensions", "importlib-metadata"}

// requirement is all that a release asks of one package, under any marker.
type requirement struct {
	// path is that of the file that declares it.
	path string
	// ranges and urls are as written.
	ranges, urls []string
	// needed is false if only an extra asks for the package.
	needed bool
	// extras are those that ask for it.
	extras []string
}

func (a *auditor) compareDependencies() {
	oldRequirements, newRequirements := a.requirements(a.old), a.requirements(a.new)
	oldExtras := map[string]bool{}
	for _, requirement := range oldRequirements {
		for _, extra := range requirement.extras {
			oldExtras[extra] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(newRequirements)) {
		dependency := compareRequirements(oldRequirements[name], newRequirements[name], oldExtras)
		if dependency.Difference == "" {
			continue
		}
		dependency.Name, dependency.Path, dependency.Role = name, newRequirements[name].path, roleOf(name)
		a.found.Dependencies = append(a.found.Dependencies, dependency)
	}
	if a.old == nil {
		return
	}
	oldRanges, newRanges := []string{a.old.Metadata.RequiresPython}, []string{a.new.Metadata.RequiresPython}
	if lowestAllowed(newRanges).GreaterThan(lowestAllowed(oldRanges)) {
		a.found.Dependencies = append(a.found.Dependencies, rules.Dependency{
			Name: "python", Path: a.new.Metadata.Path,
			Difference: rules.HigherMinimum, OldRanges: oldRanges, NewRanges: newRanges,
		})
	}
}

func roleOf(name string) rules.DependencyRole {
	switch {
	case name == manifest.Core:
		return rules.Core
	case manifest.IsProvider(name):
		return rules.Provider
	case slices.Contains(generatorDependencies, name):
		return rules.GeneratorHelper
	default:
		return rules.Foreign
	}
}

// compareRequirements leaves the Difference empty if nothing more is asked of
// the package. oldRequirement is nil if the old release did not name it.
func compareRequirements(oldRequirement, newRequirement *requirement, oldExtras map[string]bool) rules.Dependency {
	switch url := addedURL(oldRequirement, newRequirement); {
	case url != "":
		return rules.Dependency{Difference: rules.FromURL, URL: url}
	case newRequirement.needed && (oldRequirement == nil || !oldRequirement.needed):
		return rules.Dependency{Difference: rules.NewlyNeeded}
	// Nobody can be asking yet for an extra that is new itself.
	case oldRequirement == nil && slices.ContainsFunc(newRequirement.extras, func(extra string) bool { return oldExtras[extra] }):
		return rules.Dependency{Difference: rules.NewlyNeededByExtra}
	case !newRequirement.needed:
		return rules.Dependency{}
	}
	oldRanges, newRanges := oldRequirement.ranges, newRequirement.ranges
	return rules.Dependency{Difference: compareRanges(oldRanges, newRanges), OldRanges: oldRanges, NewRanges: newRanges}
}

func (a *auditor) requirements(release *wheel.Release) map[string]*requirement {
	if release == nil {
		return nil
	}
	requirements := readRequirements(declarations(release.Metadata.Path, release.Metadata.Requires...))
	// An sdist's build files can ask for more than its PKG-INFO admits.
	for name, built := range readRequirements(a.buildSettings(release).requires) {
		if listed := requirements[name]; listed == nil || len(built.urls) > 0 || (built.needed && !listed.needed) {
			requirements[name] = built
		}
	}
	return requirements
}

func readRequirements(declared []rules.Declaration) map[string]*requirement {
	requirements := map[string]*requirement{}
	for _, d := range declared {
		text, marker, _ := strings.Cut(d.Text, ";")
		text, url, isDirect := strings.Cut(text, "@")
		dependency, err := pypi.ParseDependency(strings.TrimSpace(text))
		if err != nil {
			dependency.Name = d.Text // still a dependency to tell of
		}
		r := requirements[dependency.Name]
		if r == nil {
			r = &requirement{path: d.Path}
			requirements[dependency.Name] = r
		}
		if isDirect {
			r.urls = append(r.urls, strings.TrimSpace(url))
		}
		extra := extraOf(marker)
		needed := extra == ""
		if !needed {
			r.extras = append(r.extras, extra)
		}
		if needed && !r.needed {
			r.needed, r.ranges = true, nil
		}
		if needed == r.needed {
			r.ranges = append(r.ranges, dependency.Constraint)
		}
	}
	return requirements
}

// extraMarker matches a marker that is false unless an extra is asked for:
// `extra == "x"`, alone or joined by "and" to conditions with no open "or".
var extraMarker = sync.OnceValue(func() *regexp.Regexp {
	const condition = `(?:\([^()]*\)|\w+\s*[<>=!~]+\s*(?:"[^"]*"|'[^']*'))`
	return regexp.MustCompile(`^\s*(?:` + condition + `\s*and\s*)*extra\s*==\s*(?:"([\w.-]+)"|'([\w.-]+)')(?:\s*and\s*` + condition + `)*\s*$`)
})

// extraOf returns the extra without which a marker is false, or "" if there is none.
func extraOf(marker string) string {
	if !strings.Contains(marker, "extra") {
		return ""
	}
	match := extraMarker().FindStringSubmatch(marker)
	if match == nil {
		return ""
	}
	return pypi.CanonPackageName(match[1] + match[2])
}

// addedURL returns a URL that only the new requirement comes from. The old one may be nil.
func addedURL(oldRequirement, newRequirement *requirement) string {
	known := map[string]bool{}
	if oldRequirement != nil {
		for _, url := range oldRequirement.urls {
			known[url] = true
		}
	}
	for _, url := range newRequirement.urls {
		if !known[url] {
			return url
		}
	}
	return ""
}
