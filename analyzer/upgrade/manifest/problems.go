package manifest

import (
	"maps"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// problemFinder finds what could not be read and might hide a move.
type problemFinder struct {
	base, head fileSet
	changed    map[string]bool
	found      []report.Problem
}

// blankUnreadable empties the other side of each file that one side cannot
// read, so that its packages do not seem to be added or removed.
func blankUnreadable(base, head fileSet) (blankedBase, blankedHead fileSet) {
	blankedBase, blankedHead = maps.Clone(base), maps.Clone(head)
	for name, inBase := range base {
		if inHead := head[name]; inHead != nil && (inBase.fault != nil) != (inHead.fault != nil) {
			blank := &file{path: name, format: inBase.format}
			blankedBase[name], blankedHead[name] = blank, blank
		}
	}
	return blankedBase, blankedHead
}

func (p *problemFinder) add(problem report.Problem) {
	const maxProblems = 200 // any one of them has the same effect on the verdict
	if len(p.found) < maxProblems && !slices.Contains(p.found, problem) {
		p.found = append(p.found, problem)
	}
}

func (p *problemFinder) namesWatched(name string) bool {
	return (p.base[name] != nil && p.base[name].namesWatched) || (p.head[name] != nil && p.head[name].namesWatched)
}

// addTooMuchWork reports that the budget ran out.
func (p *problemFinder) addTooMuchWork() {
	if slices.ContainsFunc(sortedKeys(p.base, p.head), p.namesWatched) {
		p.add(report.Problem{Message: "the dependency files include one another, or repeat a provider, too often to be compared"})
	}
}

// check looks at the changed files, and the installations that they are part of.
func (p *problemFinder) check(base, head *resolution) {
	names := sortedKeys(p.base, p.head)
	anyWatched := slices.ContainsFunc(names, p.namesWatched)
	// A broken file also hides what it includes, and what includes it.
	inProviderInstallation := map[string]bool{}
	for _, installation := range slices.Concat(base.installations, head.installations) {
		if slices.ContainsFunc(installation.files, func(f *file) bool { return p.namesWatched(f.path) }) {
			for _, f := range installation.files {
				inProviderInstallation[f.path] = true
			}
		}
	}
	for _, name := range names {
		inBase, inHead := p.base[name], p.head[name]
		unavailable := (inBase != nil && inBase.unavailable) || (inHead != nil && inHead.unavailable)
		if p.changed[name] && (p.namesWatched(name) || (unavailable && anyWatched) || p.includesWatched(inBase) || p.includesWatched(inHead)) {
			p.checkReadable(inBase, inHead)
		}
		if inHead != nil {
			p.checkIncludes(inBase, inHead, inProviderInstallation[name])
		}
	}
	for _, installation := range head.installations {
		if slices.ContainsFunc(installation.files, func(f *file) bool { return p.changed[f.path] && inProviderInstallation[f.path] }) {
			for _, problem := range installation.problems {
				p.add(problem)
			}
		}
	}
}

func (p *problemFinder) includesWatched(f *file) bool {
	return f != nil && slices.ContainsFunc(f.includes, func(included include) bool { return p.namesWatched(included.path) })
}

func (p *problemFinder) checkReadable(inBase, inHead *file) {
	if inHead != nil && inHead.fault != nil {
		p.add(report.Problem{Path: inHead.path, Line: inHead.fault.Line, Message: "cannot be read: " + inHead.fault.Message})
	} else if inBase != nil && inBase.fault != nil {
		p.add(report.Problem{Path: inBase.path, Line: inBase.fault.Line, Message: "could not be read before this change: " + inBase.fault.Message})
	}
}

// checkIncludes reports the includes that this change makes impossible to follow.
// One that was already so hides nothing new.
func (p *problemFinder) checkIncludes(inBase, inHead *file, nearProvider bool) {
	includedInBase := map[string]bool{}
	if inBase != nil {
		for _, included := range inBase.includes {
			includedInBase[included.path] = true
		}
	}
	for _, included := range inHead.includes {
		target := p.head[included.path]
		switch {
		case includedInBase[included.path] && (target != nil || p.base[included.path] == nil):
		case target == nil && (nearProvider || p.namesWatched(included.path)):
			p.add(report.Problem{Path: inHead.path, Line: included.line, Message: "includes a file that is not in the repository"})
		case target != nil && (target.namesWatched || (target.unavailable && nearProvider)):
			p.checkReadable(nil, target)
		}
	}
}
