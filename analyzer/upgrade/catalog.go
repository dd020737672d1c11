package upgrade

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/solve"
)

// catalog answers package solve's questions about one environment from the indexes.
type catalog struct {
	ctx      context.Context
	resolver *Resolver
	watches  func(name string) bool
	// python is the range of Python versions that the environment asks for.
	python string
	// sources says where each package comes from. One that is only pulled in is
	// looked for where the package that requires it was found.
	sources map[string]manifest.Source
}

// Allowed implements solve.Catalog. A range of the core stands for its newest
// release, which holds no provider back, so nothing is fetched for it.
func (c *catalog) Allowed(name string, within specifier.Set) ([]string, error) {
	if name == manifest.Core {
		return nil, nil
	}
	source := c.sources[name]
	return c.resolver.allowed.get(fmt.Sprintln(name, within, c.python, source), func() ([]string, error) {
		project, err := c.resolver.list(c.ctx, name, source)
		return within.Allowed(project.Candidates(c.python)), err
	})
}

// Requires implements solve.Catalog. It leaves out what is required only with an
// extra or on some platform.
func (c *catalog) Requires(name, version string) (map[string]specifier.Set, error) {
	if name == manifest.Core {
		return nil, nil
	}
	source := c.sources[name]
	dependencies, err := c.dependencies(name, version)
	ranges := map[string]specifier.Set{}
	for _, dependency := range dependencies {
		within, invalid := specifier.Parse(dependency.Range)
		if invalid != nil || dependency.Conditional || !c.watches(dependency.Name) {
			continue
		}
		ranges[dependency.Name] = specifier.Intersect(ranges[dependency.Name], within)
		if _, isKnown := c.sources[dependency.Name]; !isKnown {
			c.sources[dependency.Name] = source
		}
	}
	return ranges, err
}

func (c *catalog) dependencies(name, version string) ([]index.Dependency, error) {
	source := c.sources[name]
	return c.resolver.required.get(fmt.Sprintln(name, version, source), func() ([]index.Dependency, error) {
		project, err := c.resolver.list(c.ctx, name, source)
		if err != nil {
			return nil, err
		}
		files, err := project.Release(version)
		if err != nil {
			return nil, err
		}
		requires, err := c.resolver.Downloader.Requires(c.ctx, files[0])
		return requires.Dist, err
	})
}

// packagesAtOnce bounds the requests that askAhead has under way.
const packagesAtOnce = 8

// askAhead asks, side by side, what the solver's first round is going to ask one
// package at a time. The resolver remembers the answers, and the errors too.
func (c *catalog) askAhead(declared map[string]solve.Declared) {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(declared)), func(name string) bool {
		return name == manifest.Core || declared[name].Constraint
	})
	_ = parallel.Each(c.ctx, len(names), packagesAtOnce, func(_, i int) error {
		name, within := names[i], declared[names[i]].Range
		if pinned, isPinned := within.Pin(); isPinned {
			_, _ = c.dependencies(name, pinned)
		} else if allowed, _ := c.Allowed(name, within); len(allowed) > 0 {
			_, _ = c.dependencies(name, allowed[len(allowed)-1])
		}
		return nil
	})
}
