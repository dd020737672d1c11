// Package coverage is the one account of what an analysis did not read.
//
// Whoever fails to read something records a Gap with the facts about it, and
// does not judge it. Problems then decides which gaps could hide an upgrade or a
// hit. Those make the verdict not-checked; the others fail nothing.
//
// A cookiecutter template and a helper module may both fail to parse. No program
// imports the template, so its gap is not in use. The helper's is, and becomes a
// problem as soon as an upgrade removes something or the proposal edits its callers.
package coverage

import "github.com/wheelwatch/wheelwatch/analyzer/report"

// Gap is a file or folder of the repository that was not read, or not all of it.
type Gap struct {
	Path string
	// Line counts from 1; 0 is the whole file.
	Line int
	// Cause completes a sentence that starts with the path: "does not parse".
	Cause string
	// WayOut says what the user can do about it. It may be empty.
	WayOut string

	// InUse says that an environment installs from it, or that a program can reach it.
	InUse bool
	// Edited says that the proposal changed what matters in it. In a dependency
	// file that is a line which may name a watched package. In code it is the
	// file, or one that imports tie to it.
	Edited bool
	// Breakable says, of code, that the upgrade has a change which could hit it.
	Breakable bool
}

// Matters reports whether the gap could hide an upgrade or a hit.
func (g Gap) Matters() bool { return g.InUse && (g.Edited || g.Breakable) }

// maxProblems keeps a report readable. One problem has the same effect on the
// verdict as any number of them.
const maxProblems = 200

// Problems words the gaps that matter, in their order and without repeats.
func Problems(gaps []Gap) []report.Problem { return word(gaps, Gap.Matters) }

// Notices words the gaps that are in use and still hide no upgrade or hit. They
// fail nothing, but they keep a report from saying that all code was read.
func Notices(gaps []Gap) []report.Problem {
	return word(gaps, func(gap Gap) bool { return gap.InUse && !gap.Matters() })
}

func word(gaps []Gap, isWanted func(Gap) bool) []report.Problem {
	var problems []report.Problem
	listed := map[report.Problem]bool{}
	for _, gap := range gaps {
		problem := report.Problem{Path: gap.Path, Line: gap.Line, Message: gap.Cause}
		if gap.WayOut != "" {
			problem.Message += "; " + gap.WayOut
		}
		if isWanted(gap) && !listed[problem] && len(problems) < maxProblems {
			problems, listed[problem] = append(problems, problem), true
		}
	}
	return problems
}
