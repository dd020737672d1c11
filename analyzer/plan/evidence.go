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
	// modules hold the change's places, and paths the lines that it hits.
	modules, paths []string
	// showsInProbe and showsInPart say which ways of looking found the break in the
	// release that is known to have it. Only those can tell that another lacks it.
	showsInProbe, showsInPart bool
}

func (s *search) newEvidence(ctx context.Context, version string, finding report.Finding) *evidence {
	e := &evidence{key: keyOf(finding), change: finding.Change}
	for _, use := range finding.Uses {
		if !use.IsHit() {
			continue
		}
		e.paths = append(e.paths, use.Path)
		for _, call := range use.Calls {
			e.paths = append(e.paths, call.Path)
		}
	}
	e.paths = slices.Compact(slices.Sorted(slices.Values(e.paths)))
	if finding.HasPlaces() {
		for _, place := range finding.Change.Places {
			e.modules = append(e.modules, place.Owner.Module)
		}
		e.modules = slices.Compact(slices.Sorted(slices.Values(e.modules)))
		changes, err := s.releases.Probe(ctx, version, e.modules)
		e.showsInProbe = err == nil && e.compareWith(indexChanges(changes)) == present
	}
	// A part's judgement costs more. What is gone is seldom only partly gone in another release.
	if !e.showsInProbe || finding.Change.Kind != report.Gone {
		e.showsInPart = s.judgePart(ctx, e, version) == present
	}
	return e
}

// lookFor tells whether a release has a break: from what its probe showed, or else
// by judging the lines that the break hits.
func (s *search) lookFor(ctx context.Context, e *evidence, version string, shown changesByPlace) presence {
	if probed := e.in(shown); probed != unclear || !e.showsInPart {
		return probed
	}
	return s.judgePart(ctx, e, version)
}

func (s *search) judgePart(ctx context.Context, e *evidence, version string) presence {
	hits, err := s.releases.JudgePart(ctx, version, e.modules, e.paths)
	switch {
	case err != nil:
		return unclear
	case slices.ContainsFunc(hits, func(hit report.Finding) bool { return keyOf(hit) == e.key }):
		return present
	default:
		return absent
	}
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
	if !e.showsInProbe {
		return unclear
	}
	return e.compareWith(shown)
}

func (e *evidence) compareWith(shown changesByPlace) presence {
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
