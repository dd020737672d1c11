package tree

import (
	"slices"
	"strings"
)

// ProjectFiles are the names of the file that makes its folder a Pulumi project.
var ProjectFiles = []string{"Pulumi.yaml", "Pulumi.yml"}

// IsProjectFile reports whether a file's name, without its folder, is one of ProjectFiles.
func IsProjectFile(name string) bool { return slices.Contains(ProjectFiles, name) }

// installedFolders hold the packages that an installer puts there.
var installedFolders = []string{"site-packages", "dist-packages", "__pypackages__", "node_modules", ".venv", ".pixi", ".tox", ".nox", ".eggs"}

// IsInstalled reports whether a path lies among installed packages, and so is not the repository's own.
func IsInstalled(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if slices.Contains(installedFolders, part) {
			return true
		}
	}
	return false
}
