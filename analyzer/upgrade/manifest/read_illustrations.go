package manifest

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// isIllustration reports whether a file lies in a folder such as docs/, and no Pulumi
// project in that folder is beside or above it. headPaths is sorted.
func isIllustration(filename string, headPaths []string) bool {
	isInSite := func(folder string) bool { return inFolder(strings.ToLower(folder), siteFolders) }
	if !isInSite(path.Dir(filename)) {
		return false
	}
	for folder := range tree.Ancestors(path.Dir(filename)) {
		for _, name := range tree.ProjectFiles {
			if _, isProject := slices.BinarySearch(headPaths, path.Join(folder, name)); isProject && isInSite(folder) {
				return false
			}
		}
	}
	return true
}

// dropIllustrations forgets the files in folders such as docs/ that only show how
// something is installed. One that has a dependency file's name, that such a file
// includes, or that a script gives to pip, is real.
func (r *reader) dropIllustrations(ctx context.Context, headPaths []string) error {
	for _, name := range sortedKeys(r.base, r.head) {
		if formatOf(name) != nil || r.referenced[name] || !isIllustration(name, headPaths) {
			continue
		}
		if f := r.head[name]; f != nil && f.format == &requirements && len(f.entries) > 0 {
			script, err := r.scriptThatInstalls(ctx, name)
			if err != nil {
				return err
			}
			if script != "" {
				r.layout.installedBy[name] = script
				continue
			}
		}
		delete(r.base, name)
		delete(r.head, name)
	}
	return nil
}

// scriptThatInstalls returns the path of a script that has "-r docs/pins.txt" for that file, or "".
func (r *reader) scriptThatInstalls(ctx context.Context, filename string) (string, error) {
	scripts, err := r.readScripts(ctx)
	for _, script := range scripts {
		// A bare "-r requirements.txt" is more likely the one beside the script.
		namesIt := func(named include) bool { return path.Dir(named.path) != "." && mayName(named.path, filename) }
		if slices.ContainsFunc(script.commandIncludes, namesIt) {
			return script.path, nil
		}
	}
	return "", err
}
