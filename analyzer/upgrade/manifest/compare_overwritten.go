package manifest

import (
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// compareOverwritten finds the new pip commands that install the package over
// that of a project below their own folder, as a workflow does with
//
//	pip install -r infra/requirements.txt
//	pip install --upgrade pulumi-aws
func (c *comparison) compareOverwritten() {
	for _, folder := range sortedKeys(c.news) {
		for _, command := range c.news[folder] {
			if !command.overwrites || !c.budget.spend(len(c.olds[folder])) || !c.isNewOverwrite(folder, command) {
				continue
			}
			for _, project := range sortedKeys(c.olds) {
				isBelow := project != folder && tree.IsWithin(project, folder) && len(c.news[project]) > 0
				if c.budget.spend(1+len(command.after)) && isBelow && command.installsOver(c.head.environments[project]) {
					c.record(project, pair{nearestBelow(byVersion(strongest(c.olds[project])), command), command}, nil)
					if len(c.news[folder]) == 1 {
						c.pairedElsewhere[command] = true // so it is not reported as added too
					}
				}
			}
		}
	}
}

// isNewOverwrite reports whether a command's file overwrote nothing in the base. If it
// did, the old version is the one that it gave, and not the project's.
func (c *comparison) isNewOverwrite(folder string, command *Declaration) bool {
	return !slices.ContainsFunc(c.olds[folder], func(old *Declaration) bool {
		mayBeSameFile := old.file.path == command.file.path || c.head.files[old.file.path] == nil
		return old.overwrites && mayBeSameFile
	})
}

// installsOver reports whether a command may run where a project's files have been installed.
// The folder that it runs in is not known, so "-r requirements.txt" may be any project's.
func (d *Declaration) installsOver(project *Environment) bool {
	return slices.ContainsFunc(d.after, func(spelled string) bool {
		return spelled == anyProject || slices.ContainsFunc(project.Files, func(filename string) bool { return mayName(spelled, filename) })
	})
}

// mayName reports whether a path in a command may be a file of the repository, from some folder.
func mayName(spelled, filename string) bool {
	return strings.HasSuffix("/"+filename, path.Clean("/"+spelled))
}
