package importcheck

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// pinned is one release of a package, with the environments that install it at the head.
type pinned struct {
	name         string
	requirement  *manifest.Requirement
	environments []manifest.EnvironmentPair
	// isInBase says that only the base installs it.
	isInBase bool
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

// conventionalRoot is the name that a package is most likely imported by. Only its release tells for sure.
func conventionalRoot(name string) string { return strings.ReplaceAll(name, "-", "_") }

// withRelease fetches a release that no comparison has, and runs a check on it. What
// cannot be fetched or read is in the result. An error ends the review.
func (c Checker) withRelease(ctx context.Context, pin pinned, purpose string, check func(release.Source) (Result, error)) (Result, error) {
	unchecked := fmt.Sprintf("%s was not fetched, %s", strings.TrimSpace(pin.name+" "+pin.requirement.Version), purpose)
	if c.Resolver.IsOutOfReach(ctx, manifest.Move{Package: pin.name, New: pin.requirement}) {
		return Result{Notices: []report.Problem{{Message: unchecked + ": no configured index has it"}}}, nil
	}
	resolved, err := c.Resolver.ResolveAlone(ctx, pin.name, pin.requirement, pin.isInBase)
	if err != nil {
		return Result{}, err
	}
	defer resolved.Close()
	if len(resolved.Pairs) == 0 {
		if len(resolved.Problems) == 0 { // it comes from git or the like
			return Result{Notices: []report.Problem{{Message: unchecked + ": " + resolved.SkipReason}}}, nil
		}
		problem := resolved.Problems[0]
		problem.Message = unchecked + ": " + problem.Message
		return Result{Problems: []report.Problem{problem}}, nil
	}
	found, err := check(resolved.Pairs[0].New.Source)
	if unreadable, ok := errors.AsType[unreadableError](err); ok && ctx.Err() == nil {
		found.Problems, err = append(found.Problems, report.Problem{Message: unreadable.Error()}), nil
	}
	return found, err
}

// unreadableError is a fault in a release's file, which leaves an upgrade not checked.
type unreadableError struct{ error }

// withAPIs opens two releases for the length of a call. The first may be absent, and its API is then nil.
func (c Checker) withAPIs(ctx context.Context, first, second release.Source, use func(first, second *sdk.API) error) error {
	giveBack, err := c.Memory.Take(ctx, release.MemoryToRead(first, second))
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
