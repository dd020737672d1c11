// Package plan finds the newest release of a provider that breaks no line of a program.
//
// Breaks come and go, so no release can be passed over, and bisection is wrong.
// But a provider has hundreds of releases, and to download, compare and judge each
// would take minutes. So the search walks down from the newest, and looks at most
// releases only to see that a break it already knows is still there.
//
// Say that a program on pulumi-aws 6.57.0 passes vpc= to ec2.Eip:
//
//	7.41.0  is examined in full: it has a hit, since ec2.Eip.vpc is gone
//	7.40.0  is probed: only ec2/eip.py is read, and vpc is gone there too
//	  …     likewise; most of these have the same ec2/eip.py, which is not read again
//	7.0.0   likewise
//	6.83.2  is probed, and has vpc. No known break is left, so it is examined in full.
//	        It has no hit, and is the answer. The break dates from 7.0.0.
//
// Where a probe shows a change that is only like the known one, the few files that
// the break hits are judged on that release, still by byte range.
//
// Had 6.83.2 broken another line, the walk would go on with that break. So the
// release that is named has always been downloaded whole, checked against its hash
// and judged as `wheelwatch diff --code` would. A probe only ever rules a release out.
package plan

import (
	"context"
	"fmt"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/parallel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// probesAtOnce is how many releases are read side by side.
const probesAtOnce = 4

// Releases are those of one provider, each set against the release in use.
type Releases interface {
	// Examine compares a release in full, and judges the program on it.
	Examine(ctx context.Context, version string) (report.Upgrade, error)
	// Probe lists the changes in some modules of a release. It is called concurrently.
	Probe(ctx context.Context, version string, modules []string) ([]*report.Change, error)
	// JudgePart judges the files at some paths, knowing the changes in some modules.
	// It returns the findings that have a hit.
	JudgePart(ctx context.Context, version string, modules, paths []string) ([]report.Finding, error)
}

// Outcome is what a search found.
type Outcome struct {
	// Unaffected is the newest release with no hit that is not broken in itself.
	// It is nil if none of the versions is, or if there is a Gap.
	Unaffected *report.Upgrade
	// Since gives, for each break of the newest release, the first release of the
	// unbroken run that has it. It lacks those whose run reaches a Gap.
	Since map[report.FindingID]string
	// Broken lists the releases that were seen to be broken in themselves.
	Broken []string
	// Gap says why the search stopped short.
	Gap error
}

// Search walks down from a release that has been examined, through the versions
// below it, newest first.
func Search(ctx context.Context, releases Releases, newest report.Upgrade, below []string) Outcome {
	s := &search{releases: releases, outcome: Outcome{Since: map[report.FindingID]string{}}}
	for _, finding := range newest.Hits() {
		s.runs = append(s.runs, &run{of: finding.ID, evidence: &evidence{key: keyOf(finding)}})
	}
	isDone := s.takeExamined(ctx, newest)
	for i := 0; i < len(below) && !isDone; i++ {
		isDone = s.step(ctx, below[i:])
	}
	for _, run := range s.runs {
		if run.hasEnded || s.outcome.Gap == nil {
			s.outcome.Since[run.of] = run.since
		}
	}
	return s.outcome
}

type search struct {
	releases Releases
	outcome  Outcome
	// runs follow the breaks of the newest release.
	runs []*run
	// known is the evidence of every break of the release last examined.
	known []*evidence
	// probed holds the changes of the next few releases, in the modules of known.
	probed map[string]probe
}

// run is the stretch of releases, down from the newest, that all have one break.
type run struct {
	of       report.FindingID
	since    string
	evidence *evidence
	hasEnded bool
}

type probe struct {
	changes []*report.Change
	err     error
}

// step looks at the first of the versions, and reports whether the search is over.
func (s *search) step(ctx context.Context, versions []string) (isDone bool) {
	version := versions[0]
	if s.isRuledOut(ctx, versions) {
		return false
	}
	examined, err := s.releases.Examine(ctx, version)
	if err != nil {
		s.outcome.Gap = fmt.Errorf("%s could not be judged: %w", version, err)
		return true
	}
	return s.takeExamined(ctx, examined)
}

// isRuledOut reports whether a probe shows a known break in the first of the
// versions, and leaves no doubt about any run. It then extends or ends each run.
func (s *search) isRuledOut(ctx context.Context, versions []string) bool {
	version := versions[0]
	if _, wasProbed := s.probed[version]; !wasProbed {
		s.probeAhead(ctx, versions[:min(len(versions), probesAtOnce)])
	}
	// After any failure, such as an index without ranges, the whole file may still be had.
	found := s.probed[version]
	if found.err != nil {
		return false
	}
	shown := indexChanges(found.changes)
	presences := map[*evidence]presence{}
	presenceOf := func(e *evidence) presence {
		if _, isKnown := presences[e]; !isKnown {
			presences[e] = s.lookFor(ctx, e, version, shown)
		}
		return presences[e]
	}
	isHit := slices.ContainsFunc(s.known, func(e *evidence) bool { return e.in(shown) == present }) ||
		slices.ContainsFunc(s.known, func(e *evidence) bool { return presenceOf(e) == present })
	if !isHit || slices.ContainsFunc(s.runs, func(r *run) bool { return !r.hasEnded && presenceOf(r.evidence) == unclear }) {
		return false
	}
	for _, run := range s.runs {
		if run.hasEnded = run.hasEnded || presenceOf(run.evidence) == absent; !run.hasEnded {
			run.since = version
		}
	}
	return true
}

func (s *search) probeAhead(ctx context.Context, versions []string) {
	var modules []string
	for _, known := range s.known {
		if known.showsInProbe {
			modules = append(modules, known.modules...)
		}
	}
	slices.Sort(modules)
	modules = slices.Compact(modules)
	probes := make([]probe, len(versions))
	if len(modules) > 0 {
		_ = parallel.Each(ctx, len(versions), len(versions), func(_, i int) error { // a probe that never ran shows no break
			probes[i].changes, probes[i].err = s.releases.Probe(ctx, versions[i], modules)
			return nil
		})
	}
	s.probed = map[string]probe{}
	for i, version := range versions {
		s.probed[version] = probes[i]
	}
}

// takeExamined learns from a release that was judged in full, and reports whether it is the answer.
func (s *search) takeExamined(ctx context.Context, examined report.Upgrade) (isAnswer bool) {
	hits := examined.Hits()
	if examined.IsBrokenInItself() {
		// What it cannot import may hide any break, so it neither ends a run nor extends one.
		s.outcome.Broken = append(s.outcome.Broken, examined.New)
		if len(s.known) > 0 {
			return false
		}
	}
	s.known, s.probed = nil, nil
	byBreak := map[breakKey]*evidence{}
	for _, finding := range hits {
		byBreak[keyOf(finding)] = s.newEvidence(ctx, examined.New, finding)
		s.known = append(s.known, byBreak[keyOf(finding)])
	}
	for _, run := range s.runs {
		again := byBreak[run.evidence.key]
		if run.hasEnded = run.hasEnded || again == nil; !run.hasEnded {
			run.since, run.evidence = examined.New, again
		}
	}
	if len(hits) > 0 || examined.IsBrokenInItself() {
		return false
	}
	if len(examined.Problems) > 0 {
		s.outcome.Gap = fmt.Errorf("%s shows no hit, but not all was read: %s", examined.New, examined.Problems[0].Describe())
	} else {
		s.outcome.Unaffected = &examined
	}
	return true
}
