package impact

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wheelwatch/wheelwatch/analyzer/impact/blame"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/judge"
	"github.com/wheelwatch/wheelwatch/analyzer/impact/program"
	"github.com/wheelwatch/wheelwatch/analyzer/python/syntax"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

// foundUse is a use on its way to the report, with where it came from.
type foundUse struct {
	report.Use
	file *program.File
	// span is the range in the parsed source. A use in a stack's file has none.
	span  syntax.Span
	calls []judge.Call
	// cause is nil if no change explains the use. There is then a rejection or a deprecation.
	cause       *blame.Cause
	deprecation *report.Change
	// rejection is empty unless the new release certainly rejects the use.
	rejection judge.Rejection
	// shifted marks a positional argument that binds to another parameter, and still runs.
	shifted bool
}

// usesByFinding puts each use under the finding that explains it, or under one of its own.
func (s *search) usesByFinding() (uses [][]report.Use, own []report.Finding) {
	uses = make([][]report.Use, len(s.Findings))
	// subject is what the uses under one finding of their own have in common.
	type subject struct {
		symbol       string
		rejection    report.Rejection
		isDeprecated bool
	}
	positions := map[subject]int{}
	for _, use := range s.found {
		use.Rejection, use.Rejected = use.rejection.Reason, use.rejection.Symbol
		if use.cause != nil {
			use.Place = use.cause.Place
			uses[use.cause.Finding] = append(uses[use.cause.Finding], use.Use)
			continue
		}
		about := subject{symbol: use.Rejected, rejection: use.Rejection}
		if use.deprecation != nil {
			about = subject{symbol: use.deprecation.Symbol, isDeprecated: true}
			if len(use.deprecation.Places) > 0 {
				use.Place = use.deprecation.Places[0]
			}
		}
		if _, isKnown := positions[about]; !isKnown {
			positions[about], own = len(own), append(own, use.ownFinding())
		}
		own[positions[about]].Uses = append(own[positions[about]].Uses, use.Use)
	}
	return uses, own
}

func (u *foundUse) ownFinding() report.Finding {
	if u.deprecation != nil {
		return rules.Run(rules.Facts{Changes: []*report.Change{u.deprecation}})[0]
	}
	return rules.Rejected(u.rejection.Symbol, u.rejection.Reason)
}

// locate gives each use, and each call that it reaches, its range in the file as stored.
func locate(uses []judge.Use) []*foundUse {
	found := make([]*foundUse, len(uses))
	points := map[*program.File][]point{}
	for i, use := range uses {
		located := &foundUse{file: use.File, span: use.Span, calls: use.Calls, cause: use.Cause, deprecation: use.Deprecation, Use: report.Use{
			Path: use.File.Path, Line: int(use.Span.Start.Line), EndLine: int(use.Span.End.Line),
			Effect: use.Effect, What: use.What, Outcome: use.Outcome, Syntax: use.Syntax, IsLookedUp: use.IsLookedUp,
		}}
		located.shifted = use.Shifted && use.Effect.Breaks()
		if use.Rejection != nil {
			located.rejection = *use.Rejection
		}
		found[i] = located
		points[use.File] = append(points[use.File],
			point{use.Span.Start, &located.Bytes.Start, &located.Column}, point{use.Span.End, &located.Bytes.End, &located.EndColumn})
		for _, call := range use.Calls {
			located.Calls = append(located.Calls, report.Call{Path: call.File.Path, Line: int(call.Span.Start.Line), Affected: call.Affected})
		}
		for j, call := range use.Calls {
			bytes := &located.Calls[j].Bytes
			points[call.File] = append(points[call.File], point{call.Span.Start, &bytes.Start, nil}, point{call.Span.End, &bytes.End, nil})
		}
	}
	// Going by file, each is parsed at most once more, and only one tree is held at a time.
	for file, points := range points {
		measure(file.Syntax(), points)
	}
	return found
}

// point is a position in parsed source, and where to put its measures. column may be nil.
type point struct {
	syntax.Pos
	storedOffset, column *int
}

// measure goes through the source once. Counting each column from the start of
// its line would take quadratic time on a generated file of one long line.
func measure(parsed *syntax.Module, points []point) {
	slices.SortFunc(points, func(a, b point) int { return cmp.Compare(a.Offset, b.Offset) })
	offset, column := int32(0), 1
	for _, point := range points {
		passed := parsed.Source[offset:point.Offset]
		if lineEnd := strings.LastIndexByte(passed, '\n'); lineEnd >= 0 {
			passed, column = passed[lineEnd+1:], 1
		}
		offset, column = point.Offset, column+utf8.RuneCountInString(passed)
		*point.storedOffset = parsed.StoredOffset(point.Pos)
		if point.column != nil {
			*point.column = column
		}
	}
}
