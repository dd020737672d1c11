package plan

import (
	"context"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// breakKey is the same for one break in two releases, even where its details
// differ: an input that 7.0 drops, and whose output 7.2 drops too.
type breakKey struct {
	rule   report.RuleID
	symbol string
}

func keyOf(finding report.Finding) breakKey { return breakKey{finding.Rule, finding.Symbol} }

// evidence is how to recognise a break in another release without judging the
// program again: the same change, at the same places of the release in use, breaks
// the same lines.
type evidence struct {
	key    breakKey
	change *report.Change
	// modules are those to read. There are none for a break that no probe can show.
	modules []string
}

// newEvidence tries the probe on the release that is known to have the break.
// Only if it shows there does its absence from another release mean anything.
func (s *search) newEvidence(ctx context.Context, version string, finding report.Finding) *evidence {
	e := &evidence{key: keyOf(finding), change: finding.Change}
	if !finding.HasPlaces() {
		return e
	}
	for _, place := range finding.Change.Places {
		e.modules = append(e.modules, place.Owner.Module)
	}
	slices.Sort(e.modules)
	e.modules = slices.Compact(e.modules)
	if changes, err := s.releases.Probe(ctx, version, e.modules); err != nil || e.in(indexChanges(changes)) != present {
		e.modules = nil
	}
	return e
}

// changesByPlace is what a probe showed.
type changesByPlace map[report.Place]*report.Change

func indexChanges(changes []*report.Change) changesByPlace {
	index := changesByPlace{}
	for _, change := range changes {
		for _, place := range change.Places {
			index[place] = change
		}
	}
	return index
}

// presence says whether a release has a break.
type presence int

const (
	absent presence = iota
	// unclear is a change that is like the known one, and not the same.
	unclear
	present
)

func (e *evidence) in(shown changesByPlace) presence {
	if len(e.modules) == 0 {
		return unclear
	}
	same, found := 0, 0
	for _, place := range e.change.Places {
		other := shown[place]
		if other == nil {
			continue
		}
		found++
		// What is gone is gone, whichever change accounts for it. For the rest the
		// details decide: a string that became a number may suit a line that a list does not.
		if place.Kind == report.Gone || other.IsSameAs(e.change) {
			same++
		}
	}
	switch {
	case same == len(e.change.Places):
		return present
	case found == 0:
		return absent
	default:
		return unclear
	}
}
