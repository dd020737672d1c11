package audit

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// isLibrary reports whether the package is written by hand, as the core is. A
// library starts processes and gains dependencies as a matter of course.
//
// Being one switches rules off, so the new release cannot make it so by itself:
// not by dropping its plugin, nor by arriving without one.
func (a *auditor) isLibrary() bool {
	switch name := a.packageName(); {
	case manifest.IsLibrary(name):
		return true
	case asksForPlugin(a.old) || asksForPlugin(a.new):
		return false
	case a.new.Format == wheel.Folder:
		return true // the repository's own code, which is reviewed with the rest of it
	default:
		return a.old != nil && !manifest.IsProvider(name)
	}
}

// asksForPlugin reports whether a release, which may be nil, has the files in which the generator names a plugin.
func asksForPlugin(release *wheel.Release) bool {
	return release != nil && slices.ContainsFunc(release.Files, func(file *wheel.File) bool {
		return file.Area == wheel.Library && namesPlugin(file)
	})
}
