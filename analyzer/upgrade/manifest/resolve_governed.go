package manifest

import (
	"maps"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// governedCode is the code that runs with one declaration of a package: all that
// is under its folders, less the subtrees that declare the package themselves.
type governedCode struct {
	// folders may also hold the path of a script that lists its own dependencies.
	folders map[string]bool
	// declaring has an entry for every folder of the tree that declares the package.
	declaring byFolder
}

func (g governedCode) contains(filename string) bool {
	for folder := range tree.Ancestors(filename) {
		if g.folders[folder] {
			return true
		}
		if slices.ContainsFunc(g.declaring[folder], func(d *Declaration) bool { return d.root.format.role == declares }) {
			return false
		}
	}
	return false
}

func (g governedCode) add(other governedCode) { maps.Copy(g.folders, other.folders) }

// governedBy returns the code that runs with a declaration which applies to a folder.
func (r *resolution) governedBy(d *Declaration, folder string, declaring byFolder) governedCode {
	folders := map[string]bool{folder: true}
	if d.root.format == &inlineScript {
		return governedCode{folders: map[string]bool{d.home: true}, declaring: declaring}
	}
	// A workspace member's own requirements.txt is for that member alone.
	if !tree.IsWithin(folder, d.home) && d.root.format != &pyproject {
		folders = map[string]bool{d.home: true}
	}
	// A project with no code of its own, such as env/poetry.lock, exists to set
	// up the code around it.
	if around := r.layout.nearestCode(folder); len(declaring[around]) == 0 {
		folders[around] = true
	}
	// A project whose Pulumi.yaml says "virtualenv: ../shared/.venv" runs with what is installed there.
	for _, project := range r.borrowers[folder] {
		folders[project] = true
	}
	// After a workflow's "pip install pulumi-aws==7.1.0", a project that allows that version keeps it.
	if d.root.format.role == supplements && d.Version != "" {
		for project, own := range r.declarations[d.name] {
			keepsIt := !slices.ContainsFunc(own, func(other *Declaration) bool { return !other.IsRange() || !other.allows(d.Version) })
			if tree.IsWithin(project, folder) && keepsIt {
				folders[project] = true
			}
		}
	}
	// A library that is installed from its folder, as by "-e ../lib", runs with
	// the installer's versions, unless it fixes its own.
	for _, library := range d.root.installedFolders {
		fixesItsOwn := slices.ContainsFunc(r.declarations[d.name][library], func(own *Declaration) bool { return own.strength > ranged })
		if tree.IsWithin(d.home, folder) && !fixesItsOwn {
			folders[library] = true
		}
	}
	return governedCode{folders: folders, declaring: declaring}
}
