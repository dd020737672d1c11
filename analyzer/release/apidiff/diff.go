package apidiff

import (
	"cmp"
	"fmt"
	"slices"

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
func Compare(oldAPI, newAPI *sdk.API, changedPaths []string) ([]*report.Change, error) {
	old, next := newSide(oldAPI), newSide(newAPI)
	changed := moduleNames(changedPaths)
	changes := checkIntegrity(old, next, changed)
	if old == nil {
		return changes, next.Err()
	}

	d := &differ{
		old: old, next: next,
		types:    compat.Releases{Old: oldAPI, New: newAPI},
		byKey:    map[key]*draft{},
		compared: map[[2]sdk.Ref]bool{},
		kept:     map[sdk.Ref]bool{},
		budget:   baseBudget + (old.Size()+next.Size())/bytesPerMember,
		renamed:  map[sdk.Ref]sdk.Ref{},
		lost:     map[sdk.Ref][]removal{},
	}
	modules := d.modulesToCompare(changed)
	for _, name := range modules {
		d.compareModule(name)
	}
	d.compareSwaps()
	if d.budget < 0 {
		return nil, fmt.Errorf("the release's inheritance, re-exports or types are %w", sdk.ErrTooComplex)
	}
	d.foldLostTypes()
	d.findAdditions(modules)
	d.findSuccessors(modules)
	changes = append(changes, d.finish()...)
	return changes, cmp.Or(next.Err(), old.Err())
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

// differ is one comparison.
type differ struct {
	old, next *side
	types     compat.Releases
	// budget is the number of names and members that may still be compared.
	budget int64

	changes []*draft
	byKey   map[key]*draft
	// compared holds the pairs of old and new definitions already seen.
	compared map[[2]sdk.Ref]bool
	// kept holds the new definitions that an old name leads to.
	kept map[sdk.Ref]bool
	// added holds the new definitions that none does.
	added []sdk.Symbol

	// swaps holds the classes that took each other's place, until they are compared.
	swaps []*owner
	// renamed holds the first class that each old class was swapped for.
	renamed map[sdk.Ref]sdk.Ref
	// lost holds removed types by family, until it is known what took them away.
	lost map[sdk.Ref][]removal

	// outputDeprecationsAreNew says that the old generator did not write them.
	outputDeprecationsAreNew bool
}

// spend takes some members from the budget, and reports whether it lasted.
func (d *differ) spend(members int) bool {
	d.budget -= int64(members) + 1
	return d.budget >= 0
}

// key identifies a cause. Twins share it.
type key struct {
	family sdk.Ref
	member string
	kind   report.ChangeKind
}

// record merges a change into that of its twins, and returns the result.
func (d *differ) record(cause key, change draft) *draft {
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
	merged.dropped = append(merged.dropped, change.dropped...)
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
			change.Group = groups.of(change.about)
		}
		change.Flip = compat.FlipOf(change.OldType, change.NewType)
		if change.Successor != nil {
			change.Flip = compat.FlipOf(change.OldType, change.Successor.Type)
		}
		slices.SortFunc(change.Places, comparePlaces)
		change.Places = slices.Compact(change.Places)
		// A copy, so that the result does not keep the old release's API in memory.
		changes[i] = new(change.Change)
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
	origin := report.Origin{Path: d.next.path(newModule), NewLine: newLine}
	if origin.Path == d.old.path(oldModule) {
		origin.OldLine = oldLine
	}
	return origin
}
