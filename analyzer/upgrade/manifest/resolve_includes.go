package manifest

import (
	"fmt"
	"path"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/coverage"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// installation is a file that an installer could be given, with all that it includes.
type installation struct {
	root *file
	home string
	// files end with the root.
	files []*file
	// onlyConstrains is true of the files that "-c" includes and "-r" does not.
	onlyConstrains map[*file]bool
	indexes        indexes
	choices        choices
	// gaps are includes that go round in a cycle or too deep.
	gaps []coverage.Gap
}

// findInstallations makes a root of every file, except one that is only a part
// of another with the same home, as base.txt is of a prod.txt with "-r base.txt".
func (r *resolution) findInstallations() []*installation {
	isIncluded := map[string]bool{}
	for _, f := range r.files {
		for _, target := range f.includes {
			isIncluded[target.path] = true
		}
	}
	// The files that nothing includes go first, since they show which others are parts.
	names := sortedKeys(r.files)
	names = slices.Concat(
		slices.DeleteFunc(slices.Clone(names), func(name string) bool { return isIncluded[name] }),
		slices.DeleteFunc(names, func(name string) bool { return !isIncluded[name] }))

	var installations []*installation
	isPart, includersIndexes := map[*file]bool{}, map[*file]indexes{}
	for _, name := range names {
		root := r.files[name]
		installsNothing := root.format.role != declares && len(root.entries) == 0
		if isPart[root] || installsNothing || r.budget.isSpent() {
			continue
		}
		installation := r.followIncludes(root)
		installation.home = r.layout.home(name, root.format)
		r.completeIndexes(installation, includersIndexes[root])
		for _, f := range installation.files {
			if r.layout.home(f.path, f.format) == installation.home && !installation.isAlsoInstalledAlone(f) {
				isPart[f] = true
			}
			if includersIndexes[f].isEmpty() {
				includersIndexes[f] = installation.indexes
			}
		}
		installations = append(installations, installation)
	}
	return installations
}

// followIncludes gathers a root's files and their index options, in pip's order.
func (r *resolution) followIncludes(root *file) *installation {
	result := &installation{root: root, onlyConstrains: map[*file]bool{}}
	var visit func(f *file, asConstraint bool, trail []*file)
	visit = func(f *file, asConstraint bool, trail []*file) {
		// A file is visited a second time only if "-r" reaches it after "-c" did.
		wasConstraint, seen := result.onlyConstrains[f]
		if seen && (asConstraint || !wasConstraint) {
			return
		}
		if !r.budget.spend(costly*(1+len(f.includes)+len(f.entries)+len(f.unnamed)) + len(f.indexes.extra) + len(f.choices.formats)) {
			return
		}
		result.onlyConstrains[f], trail = asConstraint, append(trail, f)
		result.indexes.absorb(f.indexes)
		result.choices.absorb(f.choices)
		for _, included := range f.includes {
			switch target := r.files[included.path]; {
			case slices.Contains(trail, target):
				result.fail(f, included, "this include leads back to itself")
			case len(trail) > maxIncludeDepth:
				result.fail(f, included, fmt.Sprintf("includes are nested more than %d deep", maxIncludeDepth))
			case target != nil:
				visit(target, asConstraint || included.constraint, trail)
			}
			if f.indexes.mainLine > included.line { // the last --index-url wins
				result.indexes.main = f.indexes.main
			}
		}
		if !seen {
			result.files = append(result.files, f)
		}
	}
	visit(root, false, nil)
	return result
}

func (i *installation) fail(f *file, included include, message string) {
	i.gaps = append(i.gaps, coverage.Gap{Path: f.path, Line: included.line, Cause: message, WayOut: "remove it"})
}

// isAlsoInstalledAlone reports whether an included file is more than a part. With
// pip-tools, dev.in says "-c requirements.txt", and production still installs
// requirements.txt by itself. So it may with any file that names its own index.
func (i *installation) isAlsoInstalledAlone(f *file) bool {
	isLayer := i.onlyConstrains[f] && formatOf(f.path) != nil && !isConstraintsName(f.path)
	return isLayer || !f.indexes.isEmpty()
}

// completeIndexes adds the indexes that an installation's own files do not name:
// those of its workspace, or else of the file that it was compiled from, or else
// of a file that includes its root.
func (r *resolution) completeIndexes(installation *installation, fromIncluder indexes) {
	root := installation.root
	if top := r.files.workspaceRoot(root.folder()); top != nil && root.format == &pyproject {
		installation.indexes.absorb(top.indexes)
	}
	for _, input := range root.compiledFrom {
		if source := r.files[input]; source != nil && installation.indexes.isEmpty() {
			installation.indexes = r.followIncludes(source).indexes
		}
	}
	if installation.indexes.isEmpty() {
		installation.indexes = fromIncluder
	}
	// uv.lock holds the files of both kinds, and leaves the choice to its project.
	if project := r.files[path.Join(root.folder(), "pyproject.toml")]; project != nil && root.format == &uvLock {
		installation.choices.absorb(project.choices)
	}
	r.applyInstallerSettings(installation)
}

// applyInstallerSettings puts the nearest uv.toml or pip.conf under an installation's own options.
func (r *resolution) applyInstallerSettings(installation *installation) {
	kind := installation.root.format
	if kind.lock || kind == &pipfile || kind == &pixi {
		return // its tool reads neither, or has written down where each package came from
	}
	for folder := range tree.Ancestors(installation.home) {
		var combined indexes
		var combinedChoices choices
		for _, settings := range r.installerSettings[folder] {
			combined.absorb(settings.indexes)
			combinedChoices.absorb(settings.choices)
		}
		if len(r.installerSettings[folder]) > 0 && r.budget.spend(len(combined.extra)+len(combinedChoices.formats)) {
			combined.absorb(installation.indexes)
			combinedChoices.absorb(installation.choices)
			installation.indexes, installation.choices = combined, combinedChoices
			return
		}
	}
}
