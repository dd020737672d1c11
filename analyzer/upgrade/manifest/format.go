package manifest

import (
	"path"
	"slices"
	"strings"
)

// format is one kind of dependency file. Each is defined in a format_*.go file.
type format struct {
	// names are patterns for the file's name, in lower case.
	names []string
	// read records in the file what the text declares.
	read func(f *file, text []byte)
	// maxMiB is set for a format whose reader needs a limit below the tree's own.
	maxMiB int
	// lock marks a resolver's output, which beats what it was resolved from.
	lock bool
	// anchored files mark the root of a project. Others may be kept aside.
	anchored bool
}

var formats = []*format{
	&uvLock, &poetryLock, &pdmLock, &pylock, &pipfileLock,
	&pyproject, &pipfile, &setupCfg, &setupPy, &conda, &requirements,
}

// Folders of installed packages, whose files declare nothing for the repository.
var packageFolders = []string{
	"site-packages", "dist-packages", "node_modules", "__pypackages__", ".venv", ".tox", ".nox", ".eggs", ".git",
	"*.egg-info", "*.dist-info",
}

// Folders that exist to hold dependency files away from the code.
var asideFolders = []string{
	"requirements", "requirements[._\\-]*", ".requirements", "constraints", "reqs", ".hatch", "3rdparty", "third?party",
}

// formatOf returns the format that a file's name promises, or nil.
func formatOf(filename string) *format {
	folder, name := path.Split(strings.ToLower(filename))
	var kind *format
	if at := slices.IndexFunc(formats, func(f *format) bool { return matchesAny(f.names, name) }); at >= 0 {
		kind = formats[at]
	} else if isPlainText(name) && matchesAny(asideFolders, path.Base(folder)) {
		kind = &requirements
	}
	if kind == nil || inFolder(folder, packageFolders) {
		return nil
	}
	return kind
}

// mayBeRequirements reports whether only a file's content can tell: pip reads
// requirements under any name.
func mayBeRequirements(filename string) bool {
	folder, name := path.Split(strings.ToLower(filename))
	return (isPlainText(name) || isOddlyNamed(path.Base(filename))) && !inFolder(folder, packageFolders) &&
		!inFolder(folder, []string{"doc", "docs", "testdata", "fixtures", "static", "licenses", "changelog.d"})
}

// isPlainText reports whether a name has the extension of a requirements file,
// and no better known use.
func isPlainText(name string) bool {
	return matchesAny([]string{"*.txt", "*.in", "*.pip"}, name) && !matchesAny([]string{
		"licen[cs]e*", "copying*", "notice*", "readme*", "change*", "history*", "authors*", "contribut*", "notes*", "todo*",
		"cmakelists.txt", "robots.txt", "llms*.txt", "manifest.in", "makefile.in", "configure.in", "*.[ch].in",
	}, name)
}

// isOddlyNamed reports whether a name is of the rarer kinds that lists of pins
// are given. Without an extension, a capital marks a Dockerfile and its like.
func isOddlyNamed(name string) bool {
	lower := strings.ToLower(name)
	if path.Ext(name) == "" {
		return name == lower
	}
	return matchesAny([]string{
		"*.list", "*.lst", "*.req", "*.reqs", "*.deps", "*.pins", "*.freeze", "*.frozen", "*.requirements", "*.constraints",
		"*.lock", "requirements.*", "constraints.*",
	}, lower) && !matchesAny([]string{
		"*.md", "*.rst", "*.py", "*.y*ml", "*.json", "*.toml", "*.html",
		"yarn.lock", "bun.lock", "deno.lock", "cargo.lock", "gemfile.lock", "composer.lock", "flake.lock", "chart.lock",
	}, lower)
}

func inFolder(folder string, patterns []string) bool {
	for name := range strings.SplitSeq(folder, "/") {
		if matchesAny(patterns, name) {
			return true
		}
	}
	return false
}
