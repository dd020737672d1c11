package manifest

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// layout knows where a repository keeps its code. Folders are paths from the
// root, which is ".".
type layout struct {
	// code holds the folders with code in or under them, on either side.
	code map[string]bool
	// unchangedFolders holds those where some of it is the same on both sides.
	unchangedFolders map[string]bool
	// changedFolders holds the folders with any changed file in or under them.
	changedFolders map[string]bool
	// projects holds the folders of Pulumi projects and of Python projects.
	projects map[string]bool
	// generatedSDKs holds the projects that Pulumi's generator wrote, and sdkNames their packages.
	generatedSDKs map[string]bool
	sdkNames      []string
	// sdkPackages holds the folders of those packages, such as sdks/acme/pulumi_acme.
	sdkPackages map[string]bool
	// installedBy holds, for a requirements file among documents, the script that installs it.
	installedBy map[string]string
}

func newLayout(headPaths []string, changed map[string]bool) *layout {
	l := &layout{
		code: map[string]bool{}, unchangedFolders: map[string]bool{}, changedFolders: map[string]bool{},
		projects: map[string]bool{}, generatedSDKs: map[string]bool{}, sdkPackages: map[string]bool{}, installedBy: map[string]string{},
	}
	exists := func(name string) bool {
		_, isInHead := slices.BinarySearch(headPaths, name)
		return isInHead || changed[name]
	}
	for _, name := range headPaths {
		l.add(name, changed[name], exists)
	}
	for name := range changed {
		l.add(name, true, exists)
	}
	return l
}

// add takes in one file. exists reports whether either tree has another.
func (l *layout) add(filename string, changed bool, exists func(string) bool) {
	folder, name := path.Dir(filename), path.Base(filename)
	isProgram := tree.IsProjectFile(name)
	if isProgram || name == "pyproject.toml" || name == "setup.py" {
		l.projects[folder] = true
	}
	if isSDKMarker(name) && !declaresNothing(folder) {
		// sdks/acme/pulumi_acme, or sdks/acme/src/pulumi_acme, is installed from sdks/acme.
		project := strings.TrimSuffix(path.Dir(folder), "/src")
		// Anybody's package may have a _utilities.py.
		holds := func(other string) bool { return exists(path.Join(folder, other)) }
		if name == codegen.PluginFile || codegen.IsSDKFolder(path.Base(folder), holds) {
			l.generatedSDKs[project], l.sdkPackages[folder] = true, true
			l.sdkNames = append(l.sdkNames, Normalize(path.Base(folder)))
		}
	}
	isCode := isProgram || path.Ext(name) == ".py"
	if isCode {
		tree.MarkAncestors(l.code, folder)
	}
	// Any file of an SDK counts, as pulumi-plugin.json says which binary it runs.
	if changed {
		tree.MarkAncestors(l.changedFolders, folder)
	} else if isCode {
		tree.MarkAncestors(l.unchangedFolders, folder)
	}
}

// home returns the folder whose code a dependency file is for. That of
// infra/requirements/prod.txt is infra.
func (l *layout) home(filename string, kind *format) string {
	folder := path.Dir(filename)
	switch {
	case kind == &inlineScript:
		return filename
	case l.installedBy[filename] != "":
		return l.home(l.installedBy[filename], &otherText)
	case kind.anchored:
		return folder
	case kind.role != declares:
		// scripts/setup.sh is for the code around it, even with a scripts/helper.py beside it.
		for ancestor := range tree.Ancestors(folder) {
			if l.projects[ancestor] {
				break
			}
			if matchesAny(toolingFolders, strings.ToLower(path.Base(ancestor))) {
				folder = path.Dir(ancestor)
			}
		}
	}
	for ancestor := range tree.Ancestors(folder) {
		if l.projects[ancestor] {
			return ancestor
		}
		// A script among the requirements files does not make their folder a project.
		if matchesAny(asideFolders, strings.ToLower(path.Base(ancestor))) {
			folder = path.Dir(ancestor)
			break
		}
		if l.code[ancestor] && !matchesAny(asideFolders, strings.ToLower(path.Base(path.Dir(ancestor)))) {
			break
		}
	}
	return l.nearestCode(folder)
}

// nearestCode returns the folder itself if there is no code above it either.
func (l *layout) nearestCode(folder string) string {
	for ancestor := range tree.Ancestors(folder) {
		if l.code[ancestor] {
			return ancestor
		}
	}
	return folder
}

// workspace holds the patterns, from the repository's root, of a uv workspace.
type workspace struct{ members, excluded []string }

func (w workspace) has(folder string) bool {
	matches := func(pattern string) bool {
		// uv's patterns have no alternatives, which could take exponential time.
		return !strings.Contains(pattern, "{") && doublestar.MatchUnvalidated(pattern, folder)
	}
	return slices.ContainsFunc(w.members, matches) && !slices.ContainsFunc(w.excluded, matches)
}

// workspaceRoot returns the project file of the workspace that a folder is a member of.
func (s fileSet) workspaceRoot(folder string) *file {
	if s[path.Join(folder, "pyproject.toml")] == nil || folder == "." {
		return nil
	}
	for ancestor := range tree.Ancestors(path.Dir(folder)) {
		if root := s[path.Join(ancestor, "pyproject.toml")]; root != nil && root.workspace.has(folder) {
			return root
		}
	}
	return nil
}
