package manifest

import (
	"maps"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// auditor finds what could not be read and might hide a change.
type auditor struct {
	base, head snapshot
	changed    map[string]bool
	problems   []report.Problem
}

// blankUnreadable empties the other side of each file that one side cannot
// read, so that its packages do not seem to be added or removed.
func blankUnreadable(base, head snapshot) (blankedBase, blankedHead snapshot) {
	blankedBase, blankedHead = maps.Clone(base), maps.Clone(head)
	for name, old := range base {
		if current := head[name]; current != nil && (old.mistake != nil) != (current.mistake != nil) {
			blank := &file{path: name, format: old.format}
			blankedBase[name], blankedHead[name] = blank, blank
		}
	}
	return blankedBase, blankedHead
}

func (a *auditor) add(problem report.Problem) {
	const maxProblems = 200 // any one of them has the same effect on the verdict
	if len(a.problems) < maxProblems && !slices.Contains(a.problems, problem) {
		a.problems = append(a.problems, problem)
	}
}

func (a *auditor) namesWatched(name string) bool {
	return a.base[name] != nil && a.base[name].namesWatched || a.head[name] != nil && a.head[name].namesWatched
}

// audit checks the changed files, and the installations that they are part of.
func (a *auditor) audit(base, head *side) {
	names := sortedKeys(a.base, a.head)
	anyWatched := slices.ContainsFunc(names, a.namesWatched)
	// A broken file also hides what it includes, and what includes it.
	inProviderInstallation := map[string]bool{}
	for _, whole := range slices.Concat(base.installations, head.installations) {
		if slices.ContainsFunc(whole.files, func(f *file) bool { return a.namesWatched(f.path) }) {
			for _, f := range whole.files {
				inProviderInstallation[f.path] = true
			}
		}
	}
	for _, name := range names {
		old, current := a.base[name], a.head[name]
		opaque := old != nil && old.opaque || current != nil && current.opaque
		if a.changed[name] && (a.namesWatched(name) || opaque && anyWatched || a.includesWatched(old) || a.includesWatched(current)) {
			a.checkReadable(old, current)
		}
		if current != nil {
			a.checkIncludes(old, current, inProviderInstallation[name])
		}
	}
	for _, whole := range head.installations {
		if slices.ContainsFunc(whole.files, func(f *file) bool { return a.changed[f.path] && inProviderInstallation[f.path] }) {
			for _, mistake := range whole.mistakes {
				a.add(mistake)
			}
		}
	}
}

func (a *auditor) includesWatched(f *file) bool {
	return f != nil && slices.ContainsFunc(f.includes, func(included include) bool { return a.namesWatched(included.path) })
}

func (a *auditor) checkReadable(old, current *file) {
	if current != nil && current.mistake != nil {
		a.add(report.Problem{Path: current.path, Line: current.mistake.Line, Message: "cannot be read: " + current.mistake.Message})
	} else if old != nil && old.mistake != nil {
		a.add(report.Problem{Path: old.path, Line: old.mistake.Line, Message: "could not be read before this change: " + old.mistake.Message})
	}
}

// checkIncludes reports the includes that this change makes impossible to follow.
// One that was already so hides nothing new.
func (a *auditor) checkIncludes(old, current *file, nearProvider bool) {
	before := map[string]bool{}
	if old != nil {
		for _, included := range old.includes {
			before[included.path] = true
		}
	}
	for _, included := range current.includes {
		target := a.head[included.path]
		switch {
		case before[included.path] && (target != nil || a.base[included.path] == nil):
		case target == nil && (nearProvider || a.namesWatched(included.path)):
			a.add(report.Problem{Path: current.path, Line: included.line, Message: "includes a file that is not in the repository"})
		case target != nil && (target.namesWatched || target.opaque && nearProvider):
			a.checkReadable(nil, target)
		}
	}
}
