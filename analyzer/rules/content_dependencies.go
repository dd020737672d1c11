package rules

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"deps.dev/util/pypi"
	"deps.dev/util/semver"

	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

var (
	foreignDependency = Rule{
		ID: "foreign-dependency", Level: report.Critical,
		Explanation: "A provider gains a dependency that is neither a provider nor one that Pulumi's generator adds, or a dependency comes straight from a URL. It is installed with the release, and its code is not checked here.",
		Advice:      "Find out why it is needed, and review that package before installing.",
	}
	dependencyAdded = Rule{
		ID: "dependency-added", Level: report.Warning,
		Explanation: "The release depends on a package that the old one did not, or a newly added provider brings one that providers seldom need.",
		Advice:      "Check that it is expected, and that it fits your other requirements.",
	}
	dependencyMajor = Rule{
		ID: "dependency-major", Level: report.Warning,
		Explanation: "The release needs another major version of a dependency, so that package's breaking changes come with it.",
		Advice:      "Review that upgrade too.",
	}
	minimumRaised = Rule{
		ID: "minimum-raised", Level: report.Note,
		Explanation: "The release needs a newer version of Python or of a dependency.",
		Advice:      "Check that every place where the program runs has it.",
	}
)

// generatorDependencies are those that Pulumi's generator has written into SDKs.
var generatorDependencies = []string{"pulumi", "parver", "packaging", "semver", "typing-extensions", "importlib-metadata"}

// requirement is all that a release asks of one package, under any marker.
type requirement struct {
	file *wheel.File
	// ranges and urls are as written.
	ranges, urls []string
	// needed is false if only an extra asks for the package.
	needed bool
}

func (c *contents) checkDependencies() {
	before, after := c.requirements(c.old), c.requirements(c.next)
	for _, name := range slices.Sorted(maps.Keys(after)) {
		next, old := after[name], before[name]
		origin, symbol := report.Origin{Path: next.file.Path}, clipped(name)
		isNew := old == nil || next.needed && !old.needed
		isForeign := manifest.IsProvider(c.name()) && !manifest.IsProvider(name) && !slices.Contains(generatorDependencies, name)
		switch url := next.newURL(old); {
		case url != "":
			c.add(foreignDependency, symbol, "is installed straight from "+clipped(url), origin)
		case isNew && next.needed && isForeign:
			rule := foreignDependency
			if c.old == nil {
				rule = dependencyAdded // it may have had it all along, as Kubernetes' SDK has requests
			}
			c.add(rule, symbol, "is a new dependency that is neither a provider nor one that the generator adds", origin)
		case c.old == nil:
		case isNew && next.needed:
			c.add(dependencyAdded, symbol, "is a new dependency", origin)
		case isNew:
			c.add(dependencyAdded, symbol, "is a new dependency of an extra", origin)
		case next.needed:
			c.compareRanges(symbol, old.ranges, next.ranges, origin)
		}
	}
	if c.old != nil {
		old, next := []string{c.old.Metadata.RequiresPython}, []string{c.next.Metadata.RequiresPython}
		if lowestAllowed(next).Compare(lowestAllowed(old)) > 0 {
			c.add(minimumRaised, "python", describeRanges(old, next), report.Origin{Path: c.next.Info("METADATA").Path})
		}
	}
}

func (c *contents) compareRanges(symbol string, old, next []string, origin report.Origin) {
	before, after := lowestAllowed(old), lowestAllowed(next)
	oldMajor, _ := before.Major()
	major, _ := after.Major()
	// Where there was no minimum, there is no major version to leave. A lowered
	// one forces nothing while the old minimum is still allowed.
	crosses := major > oldMajor && before.Compare(lowestAllowed(nil)) > 0 || major < oldMajor && !anyRangeAllows(next, before)
	switch {
	case crosses:
		c.add(dependencyMajor, symbol, describeRanges(old, next)+", another major version", origin)
	case after.Compare(before) > 0:
		c.add(minimumRaised, symbol, describeRanges(old, next), origin)
	}
}

func describeRanges(old, next []string) string {
	describe := func(ranges []string) string {
		return cmp.Or(clipped(strings.Trim(strings.Join(ranges, " or "), " ")), "any version")
	}
	return fmt.Sprintf("goes from %s to %s", describe(old), describe(next))
}

// lowestAllowed returns the lowest version that any of the ranges starts at.
func lowestAllowed(ranges []string) *semver.Version {
	zero, _ := semver.PyPI.Parse("0")
	var lowest *semver.Version
	for _, text := range ranges {
		floor := zero
		for clause := range strings.SplitSeq(text, ",") {
			// Clauses with < or != keep their operator, and do not parse.
			bound := strings.TrimSuffix(strings.Trim(clause, "~>= \t"), ".*")
			if version, err := semver.PyPI.Parse(bound); err == nil && version.Compare(floor) > 0 {
				floor = version
			}
		}
		if lowest == nil || floor.Compare(lowest) < 0 {
			lowest = floor
		}
	}
	return cmp.Or(lowest, zero)
}

func anyRangeAllows(ranges []string, version *semver.Version) bool {
	return slices.ContainsFunc(ranges, func(text string) bool {
		constraint, err := semver.PyPI.ParseConstraint(clipped(text))
		return err != nil || constraint.MatchVersionPrerelease(version)
	})
}

func (c *contents) requirements(release *wheel.Release) map[string]*requirement {
	if release == nil {
		return nil
	}
	var declared []declaration
	declare(&declared, release.Info("METADATA"), release.Metadata.Requires...)
	requirements := readRequirements(declared)
	for name, built := range readRequirements(c.buildSettings(release).requires) {
		if listed := requirements[name]; listed == nil || len(built.urls) > 0 || built.needed && !listed.needed {
			requirements[name] = built
		}
	}
	return requirements
}

func readRequirements(declared []declaration) map[string]*requirement {
	requirements := map[string]*requirement{}
	for _, d := range declared {
		text, marker, _ := strings.Cut(d.text, ";")
		text, url, isDirect := strings.Cut(text, "@")
		dependency, err := pypi.ParseDependency(strings.TrimSpace(text))
		if err != nil {
			dependency.Name = d.text // still a dependency to tell of
		}
		r := requirements[dependency.Name]
		if r == nil {
			r = &requirement{file: d.file}
			requirements[dependency.Name] = r
		}
		if isDirect {
			r.urls = append(r.urls, strings.TrimSpace(url))
		}
		needed := !needsExtra(marker)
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
	return regexp.MustCompile(`^\s*(?:` + condition + `\s*and\s*)*extra\s*==\s*(?:"[\w.-]+"|'[\w.-]+')(?:\s*and\s*` + condition + `)*\s*$`)
})

func needsExtra(marker string) bool {
	return strings.Contains(marker, "extra") && extraMarker().MatchString(marker)
}

// newURL returns a URL that r comes from and old, which may be nil, does not.
func (r *requirement) newURL(old *requirement) string {
	known := map[string]bool{}
	if old != nil {
		for _, url := range old.urls {
			known[url] = true
		}
	}
	for _, url := range r.urls {
		if !known[url] {
			return url
		}
	}
	return ""
}
