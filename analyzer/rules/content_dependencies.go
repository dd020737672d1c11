package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// These rules concern the other packages that a release has installed with it.

const isForeign = "is a new dependency that is neither a provider nor one that the generator adds"

var foreignDependency = Rule{
	ID: "foreign-dependency", Level: report.Critical,
	Explanation: "A provider gains a dependency that is neither a provider nor one that Pulumi's generator adds, or a dependency comes straight from a URL. It is installed with the release, and its code is not checked here.",
	Advice:      "Find out why it is needed, and review that package before installing.",
	Check: func(p *Pass) {
		for _, dependency := range p.Contents.Dependencies {
			switch {
			case dependency.Difference == FromURL:
				reportDependency(p, dependency, "is installed straight from "+clipped(dependency.URL))
			case dependency.Difference == NewlyNeeded && dependency.Role == Foreign && p.Contents.HasOldRelease && !p.Contents.IsLibrary:
				reportDependency(p, dependency, isForeign)
			}
		}
	},
}

var dependencyAdded = Rule{
	ID: "dependency-added", Level: report.Warning,
	Explanation: "The release brings another provider, or one of its extras gains a package, or a newly added provider brings a package that providers seldom need. What the generator adds for its own helpers is not reported.",
	Advice:      "Check that it is expected, and that it fits your other requirements.",
	Check: func(p *Pass) {
		for _, dependency := range p.Contents.Dependencies {
			switch {
			case isRoutine(p, dependency), dependency.Role == Core:
			case !p.Contents.HasOldRelease:
				// An added provider may have had it all along, as Kubernetes' SDK
				// has requests, so this is not for foreign-dependency.
				if dependency.Difference == NewlyNeeded && dependency.Role == Foreign {
					reportDependency(p, dependency, isForeign)
				}
			case dependency.Difference == NewlyNeeded && dependency.Role == Provider:
				reportDependency(p, dependency, "is a new dependency")
			case dependency.Difference == NewlyNeededByExtra:
				reportDependency(p, dependency, "is a new dependency of an extra")
			}
		}
	},
}

var dependencyMajor = Rule{
	ID: "dependency-major", Level: report.Warning,
	Explanation: "The release needs another major version of the core, of a provider, or of a package that a provider brings, so that package's breaking changes come with it.",
	Advice:      "Review that upgrade too.",
	Check: func(p *Pass) {
		for _, dependency := range p.Contents.Dependencies {
			if dependency.Difference == OtherMajor && !isRoutine(p, dependency) {
				reportDependency(p, dependency, describeRanges(dependency)+", another major version")
			}
		}
	},
}

var minimumRaised = Rule{
	ID: "minimum-raised", Level: report.Note,
	Explanation: "The release needs a newer version of Python or of a dependency.",
	Advice:      "Check that every place where the program runs has it.",
	Check: func(p *Pass) {
		for _, dependency := range p.Contents.Dependencies {
			if dependency.Difference == HigherMinimum || (dependency.Difference == OtherMajor && isRoutine(p, dependency)) {
				reportDependency(p, dependency, describeRanges(dependency))
			}
		}
	},
}

// isRoutine reports whether a dependency is its package's own business, which no
// program meets: the generator's typing-extensions, or the core's protobuf.
func isRoutine(p *Pass, dependency Dependency) bool {
	return dependency.Role == GeneratorHelper || (p.Contents.IsLibrary && dependency.Role == Foreign)
}

func reportDependency(p *Pass, dependency Dependency, message string) {
	p.report(found{
		symbol: clipped(dependency.Name), message: message, origin: report.Origin{Path: dependency.Path},
		identity: slices.Concat([]string{dependency.Name, string(dependency.Difference), dependency.URL}, dependency.OldRanges, []string{"→"}, dependency.NewRanges),
	})
}

func describeRanges(dependency Dependency) string {
	describe := func(ranges []string) string {
		return cmp.Or(clipped(strings.Trim(strings.Join(ranges, " or "), " ")), "any version")
	}
	return fmt.Sprintf("goes from %s to %s", describe(dependency.OldRanges), describe(dependency.NewRanges))
}
