package manifest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/coverage"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

const mendOrIgnore = "mend it, or list it under paths.ignore"

// gapFinder records what could not be read. Package coverage decides which of it matters.
type gapFinder struct {
	base, head fileSet
	changed    map[string]bool
	found      []coverage.Gap
}

// standInForUnreadable gives both trees the same file where only one can read it,
// so that its packages do not seem to be added or removed. That is the readable
// one if the lines that matter are the same, and otherwise an empty one.
func standInForUnreadable(base, head fileSet) (baseFiles, headFiles fileSet) {
	baseFiles, headFiles = maps.Clone(base), maps.Clone(head)
	for name, inBase := range base {
		inHead := head[name]
		if inHead == nil || (inBase.fault != nil) == (inHead.fault != nil) {
			continue
		}
		standIn := inBase
		if isEdited(inBase, inHead) {
			standIn = &file{path: name, format: inBase.format}
		} else if inBase.fault != nil {
			standIn = inHead
		}
		baseFiles[name], headFiles[name] = standIn, standIn
	}
	return baseFiles, headFiles
}

// isEdited reports whether the lines that may bear on a watched package differ
// between two sides of a file, of which one cannot be read. Either may be nil.
func isEdited(base, head *file) bool {
	return base == nil || head == nil || base.unavailable || head.unavailable || base.keyLines != head.keyLines
}

func (g *gapFinder) namesWatched(name string) bool {
	return (g.base[name] != nil && g.base[name].namesWatched) || (g.head[name] != nil && g.head[name].namesWatched)
}

// addTooMuchWork records that the budget ran out.
func (g *gapFinder) addTooMuchWork() {
	g.found = append(g.found, coverage.Gap{
		Cause:  "the dependency files include one another, or repeat a provider, too often to be compared",
		WayOut: "compare the releases with `wheelwatch diff`",
		InUse:  slices.ContainsFunc(sortedKeys(g.base, g.head), g.namesWatched), Edited: true,
	})
}

// checkFiles looks at the changed files, and the installations that they are part of.
func (g *gapFinder) checkFiles(base, head *resolution) {
	names := sortedKeys(g.base, g.head)
	anyWatched := slices.ContainsFunc(names, g.namesWatched)
	// A broken file also hides what it includes, and what includes it.
	installedWithWatched := map[string]bool{}
	for _, installation := range slices.Concat(base.installations, head.installations) {
		if slices.ContainsFunc(installation.files, func(f *file) bool { return g.namesWatched(f.path) }) {
			for _, f := range installation.files {
				installedWithWatched[f.path] = true
			}
		}
	}
	for _, name := range names {
		inBase, inHead := g.base[name], g.head[name]
		if g.changed[name] {
			// With no text to search, or in uv.toml, any watched package may be concerned.
			either := cmp.Or(inHead, inBase)
			concernsAll := either.unavailable || (inBase != nil && inBase.unavailable) || either.format == &uvSettings || either.format == &pipSettings
			inUse := g.namesWatched(name) || (concernsAll && anyWatched) || g.includesWatched(inBase) || g.includesWatched(inHead)
			g.checkReadable(inBase, inHead, inUse)
		}
		if inHead != nil {
			g.checkIncludes(inBase, inHead, installedWithWatched[name])
			g.checkSubmodules(inHead, anyWatched)
		}
	}
	for _, installation := range head.installations {
		for _, gap := range installation.gaps {
			gap.InUse = installedWithWatched[gap.Path]
			gap.Edited = slices.ContainsFunc(installation.files, func(f *file) bool { return g.changed[f.path] })
			g.found = append(g.found, gap)
		}
	}
}

func (g *gapFinder) includesWatched(f *file) bool {
	return f != nil && slices.ContainsFunc(f.includes, func(included include) bool { return g.namesWatched(included.path) })
}

// checkReadable records a file that either side cannot read. One of them may be nil.
func (g *gapFinder) checkReadable(inBase, inHead *file, inUse bool) {
	gap := coverage.Gap{InUse: inUse, Edited: isEdited(inBase, inHead)}
	switch {
	case inHead != nil && inHead.fault != nil:
		gap.Path, gap.Line = inHead.path, inHead.fault.Line
		gap.Cause, gap.WayOut = "cannot be read: "+inHead.fault.Message, mendOrIgnore
	case inBase != nil && inBase.fault != nil:
		gap.Path, gap.Line = inBase.path, inBase.fault.Line
		gap.Cause, gap.WayOut = "could not be read before this change: "+inBase.fault.Message, "compare the releases with `wheelwatch diff`"
		// A broken file that is deleted installed nothing, unless something takes its place.
		gap.Edited = gap.Edited && (inHead != nil || g.addsWatchedFile())
	default:
		return
	}
	g.found = append(g.found, gap)
}

// addsWatchedFile reports whether any changed file of the head names a watched package.
func (g *gapFinder) addsWatchedFile() bool {
	for name, f := range g.head {
		if g.changed[name] && f.namesWatched {
			return true
		}
	}
	return false
}

// checkIncludes records the includes that cannot be followed. One that was already
// so in the base hides nothing new.
func (g *gapFinder) checkIncludes(inBase, inHead *file, installedWithWatched bool) {
	includedInBase := map[string]bool{}
	if inBase != nil {
		for _, included := range inBase.includes {
			includedInBase[included.path] = true
		}
	}
	for _, included := range inHead.includes {
		isNew := !includedInBase[included.path]
		if target := g.head[included.path]; target == nil {
			g.found = append(g.found, coverage.Gap{
				Path: inHead.path, Line: included.line, Cause: "includes a file that is not in the repository", WayOut: "commit that file",
				InUse:  installedWithWatched || g.namesWatched(included.path),
				Edited: isNew || g.base[included.path] != nil,
			})
		} else if isNew {
			g.checkReadable(nil, target, target.namesWatched || (target.unavailable && installedWithWatched))
		}
	}
}

// checkSubmodules records a file that includes or installs something from a
// submodule which moved, and whose files are not at hand.
func (g *gapFinder) checkSubmodules(f *file, anyWatched bool) {
	targets := slices.Clone(f.installedFolders)
	for _, included := range f.includes {
		targets = append(targets, included.path)
	}
	for _, target := range targets {
		for folder := range tree.Ancestors(target) {
			if g.changed[folder+"/"] {
				g.found = append(g.found, coverage.Gap{
					Path: f.path, Cause: "installs from the submodule " + folder + ", which moved and could not be read",
					WayOut: "check it out, or let the App read its repository", InUse: anyWatched, Edited: true,
				})
			}
		}
	}
}

// checkMentions is the safety net: it records each version of a watched package
// that changes in a file or in a file's name, and that no move accounts for.
func (g *gapFinder) checkMentions(moves []Move, watched func(string) bool) {
	// versions holds a package's versions in one file of the base. The files that
	// the proposal deletes count as one, named "", since they may have been renamed.
	type place struct{ path, name string }
	versions := map[place]map[string]bool{}
	note := func(path string, m mention) {
		at := place{path, m.name}
		if versions[at] == nil {
			versions[at] = map[string]bool{}
		}
		versions[at][m.version] = true
	}
	for name, f := range g.base {
		if g.head[name] == nil {
			name = ""
		}
		for _, m := range f.mentions {
			note(name, m)
		}
	}
	movesOf := map[string][]Move{}
	for _, move := range moves {
		movesOf[move.Package] = append(movesOf[move.Package], move)
	}
	add := func(path string, m mention, edited bool) {
		isExplained := slices.ContainsFunc(movesOf[m.name], func(move Move) bool { return move.New.gives(m) || move.Old.gives(m) })
		g.found = append(g.found, coverage.Gap{
			Path: path, Line: m.line, InUse: true, Edited: edited && !isExplained,
			Cause:  "moves " + m.name + " in a way that is not read",
			WayOut: "pin it in a dependency file too, or list this path under paths.ignore",
		})
	}

	for _, name := range sortedKeys(g.head) {
		basePath := name
		if g.base[name] == nil {
			basePath = ""
		}
		for _, m := range g.head[name].mentions {
			inBase := versions[place{basePath, m.name}]
			// A package that seems to be removed may only have gone where no reader looks.
			seemsRemoved := slices.ContainsFunc(movesOf[m.name], func(move Move) bool { return move.New == nil })
			add(name, m, (len(inBase) > 0 || seemsRemoved) && !inBase[m.version])
		}
	}

	// Changed holds the old name and the new one, so two versions there are a move.
	firstVersion, reported := map[string]string{}, map[string]bool{}
	for _, name := range sortedKeys(g.changed) {
		if m, ok := mentionInPath(strings.TrimSuffix(name, "/"), watched); ok && !reported[m.name] {
			firstVersion[m.name] = cmp.Or(firstVersion[m.name], m.version)
			reported[m.name] = firstVersion[m.name] != m.version
			add(name, m, reported[m.name])
		}
	}
}
