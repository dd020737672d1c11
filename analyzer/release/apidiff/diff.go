package apidiff

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/release/compat"
	"github.com/wheelwatch/wheelwatch/analyzer/release/sdk"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Inheritance, re-exports and swapped classes have one member compared many
// times, so a crafted release could ask for work out of all proportion to its
// size. Real SDKs spend several hundred bytes on each member compared.
const (
	baseBudget     = 1 << 20
	bytesPerMember = 16
)

// Compare lists the changes between two APIs, given the installed paths of the
// files that differ. Other files are read only where a change calls for them.
// With no old API, it only looks for faults in the new one.
func Compare(oldRelease, newRelease *sdk.API, changedPaths []string) ([]*report.Change, error) {
	changed := moduleNames(changedPaths)
	var faults, changes []*report.Change
	// Each task has its own indexes, which are not safe for concurrent use.
	err := parallel.All(context.Background(),
		func() error {
			faults = checkIntegrity(indexAPI(oldRelease), indexAPI(newRelease), changed)
			return readingError(oldRelease, newRelease)
		},
		func() (err error) {
			if oldRelease != nil {
				changes, err = CompareModules(oldRelease, newRelease, changed)
			}
			return err
		})
	return append(faults, changes...), err
}

func readingError(oldRelease, newRelease *sdk.API) error {
	if oldRelease == nil {
		return newRelease.Err()
	}
	return cmp.Or(newRelease.Err(), oldRelease.Err())
}

// CompareModules is Compare for some modules, given by their sorted names. It
// does not look for faults in the new release, which would read whole packages.
func CompareModules(oldRelease, newRelease *sdk.API, changed []string) ([]*report.Change, error) {
	oldAPI, newAPI := indexAPI(oldRelease), indexAPI(newRelease)
	d := &differ{
		old: oldAPI, new: newAPI,
		types:        compat.Releases{Old: oldAPI.API, New: newAPI.API},
		byKey:        map[changeKey]*pending{},
		compared:     map[[2]sdk.Ref]bool{},
		kept:         map[sdk.Ref]bool{},
		budget:       baseBudget + (oldAPI.Size()+newAPI.Size())/bytesPerMember,
		renamed:      map[sdk.Ref]sdk.Ref{},
		removedTypes: map[sdk.Ref][]removal{},
	}
	modules := d.modulesToCompare(changed)
	for _, name := range modules {
		d.compareModule(name)
	}
	d.compareSwaps()
	d.placeReshapedOutputs()
	if d.budget < 0 {
		return nil, fmt.Errorf("the release's inheritance, re-exports or types are %w", sdk.ErrTooComplex)
	}
	d.foldRemovedTypes()
	d.findAdditions(modules)
	d.findSuccessors(modules)
	changes := d.finish()
	return changes, readingError(oldRelease, newRelease)
}

func moduleNames(paths []string) []string {
	var names []string
	for _, path := range paths {
		if name := sdk.ModuleName(path); name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// pending is a change while the comparison may still add to it.
type pending struct {
	report.Change
	// rank is that of the twin that gave the Symbol.
	rank int
	// oldOwner is the old class or function concerned.
	oldOwner sdk.Symbol
	// tokens are those of a removed package's resources.
	tokens []string
	// droppedTypes are the old types that this change may have left unused.
	droppedTypes []*sdk.Type
}

// differ is one comparison.
type differ struct {
	old, new *indexedAPI
	types    compat.Releases
	// budget is the number of names and members that may still be compared.
	budget int64

	changes []*pending
	byKey   map[changeKey]*pending
	// compared holds the pairs of old and new definitions already seen.
	compared map[[2]sdk.Ref]bool
	// kept holds the new definitions that an old name leads to.
	kept map[sdk.Ref]bool
	// added holds the new definitions that none does.
	added []sdk.Symbol

	// swaps holds the classes that took each other's place, until they are compared.
	swaps []*ownerPair
	// renamed holds the first class that each old class was swapped for.
	renamed map[sdk.Ref]sdk.Ref
	// removedTypes holds removed types by family, until it is known what took them away.
	removedTypes map[sdk.Ref][]removal

	// reshaped holds the outputs that changed shape, until their resources are found.
	reshaped []reshapedOutput

	// outputDeprecationsAreNew says that the old generator did not write them.
	outputDeprecationsAreNew bool
}

// spendBudget takes some members from the budget, and reports whether it lasted.
func (d *differ) spendBudget(members int) bool {
	d.budget -= int64(members) + 1
	return d.budget >= 0
}

// changeKey is equal for the twins of one change.
type changeKey struct {
	family sdk.Ref
	member string
	kind   report.ChangeKind
}

// record merges a change into that of its twins, and returns the result.
func (d *differ) record(cause changeKey, change pending) *pending {
	change.Kind = cause.kind
	merged := d.byKey[cause]
	if merged == nil {
		d.byKey[cause] = &change
		d.changes = append(d.changes, &change)
		return &change
	}
	if change.rank < merged.rank {
		*merged, change = change, *merged
	}
	merged.Sides |= change.Sides
	merged.Places = append(merged.Places, change.Places...)
	merged.droppedTypes = append(merged.droppedTypes, change.droppedTypes...)
	merged.Deprecation = cmp.Or(merged.Deprecation, change.Deprecation)
	if merged.Successor == nil && change.Successor != nil {
		merged.Successor, merged.OldType = change.Successor, change.OldType
	}
	return merged
}

func (d *differ) finish() []*report.Change {
	groups := newGrouping(d.old)
	changes := make([]*report.Change, len(d.changes))
	for i, change := range d.changes {
		if change.Kind != report.Introduced {
			change.Group = groups.of(change.oldOwner)
		}
		if change.Deprecation == sdk.UnexplainedDeprecation {
			change.Deprecation = ""
		}
		change.Flip = compat.FlipOf(change.OldType, change.NewType)
		if change.Successor != nil {
			change.Flip = compat.FlipOf(change.OldType, change.Successor.Type)
		}
		slices.SortFunc(change.Places, comparePlaces)
		change.Places = slices.Compact(change.Places)
		// A copy, so that the result does not keep the old release's API in memory.
		finished := change.Change
		changes[i] = &finished
	}
	// Additions come last, so that no finding's group depends on what else was added.
	for i, change := range d.changes {
		if change.Kind == report.Introduced {
			changes[i].Group = groups.of(change.oldOwner)
		}
	}
	return changes
}

func comparePlaces(a, b report.Place) int {
	return cmp.Or(cmp.Compare(a.Owner.Module, b.Owner.Module), cmp.Compare(a.Owner.Name, b.Owner.Name), cmp.Compare(a.Member, b.Member),
		cmp.Compare(a.Access, b.Access), cmp.Compare(a.Kind, b.Kind))
}

func namedPlace(ref sdk.Ref, kind report.ChangeKind) report.Place {
	return report.Place{Owner: ref, Access: report.Named, Kind: kind}
}

func configPlace(key sdk.Ref, kind report.ChangeKind) report.Place {
	return report.Place{Owner: sdk.Ref{Module: key.Module}, Member: key.Name, Access: report.Read, Kind: kind}
}

// origin points at the file that holds the new side of a change, and also at
// the old line if that is in the same file.
func (d *differ) origin(oldModule string, oldLine int, newModule string, newLine int) report.Origin {
	if newLine == 0 {
		return report.Origin{Path: d.old.path(oldModule), OldLine: oldLine}
	}
	origin := report.Origin{Path: d.new.path(newModule), NewLine: newLine}
	if origin.Path == d.old.path(oldModule) {
		origin.OldLine = oldLine
	}
	return origin
}
