package manifest

import (
	"path"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// What a file's name and folder say about it.
var (
	// asideFolders exist to hold dependency files away from the code.
	asideFolders = []string{
		"requirements", "requirements[._\\-]*", ".requirements", "constraints", "reqs", ".hatch", "3rdparty", "third?party",
	}
	// toolingFolders hold what builds and runs the code around them.
	toolingFolders = []string{".*", "docker", "containers", "scripts", "script", "bin", "ci", "build", "tools", "hack"}
	// proseFolders hold only documents and fixtures.
	proseFolders = []string{"licenses", "changelog.d", "testdata", "fixtures", "snapshots", "__snapshots__", "cassettes", ".pulumi"}
	// siteFolders mostly hold documents, but may hold the program that deploys them (read_illustrations.go).
	siteFolders = []string{"doc", "docs", "static"}
)

// mayBeRequirements reports whether only a file's content can tell: pip reads
// requirements under any name.
func mayBeRequirements(filename string) bool {
	folder, name := path.Split(strings.ToLower(filename))
	return (isPlainText(name) || isOddlyNamed(path.Base(filename))) && !declaresNothing(folder) && !isProse(filename)
}

// isPlainText reports whether a name has the extension of a requirements file,
// and no better known use.
func isPlainText(name string) bool {
	return matchesAny([]string{"*.txt", "*.in", "*.pip"}, name) && !matchesAny(proseNames, name) &&
		!matchesAny([]string{"cmakelists.txt", "manifest.in", "makefile.in", "configure.in", "*.[ch].in"}, name)
}

var proseNames = []string{
	"licen[cs]e*", "copying*", "notice*", "readme*", "change*", "history*", "authors*", "contribut*", "notes*", "todo*", "robots.txt", "llms*.txt",
}

// isProse reports whether a file is for people to read or for tests to compare
// with, so that a version in it installs nothing.
func isProse(filename string) bool {
	folder, name := path.Split(strings.ToLower(filename))
	isDocument := matchesAny([]string{"*.md", "*.mdx", "*.rst", "*.adoc", "*.html", "*.log", "*.patch", "*.diff"}, name) ||
		(matchesAny(proseNames, name) && (path.Ext(name) == "" || path.Ext(name) == ".txt"))
	isFixture := matchesAny([]string{"test_*.py", "*_test.*", "*.test.*", "*.spec.*", "*.golden", "*.snap", "*.txtar"}, name)
	// A bill of materials describes what other files install.
	isInventory := matchesAny([]string{"*sbom*", "bom.*", "*.spdx*", "*.cdx.*", "*third?party*licen[cs]es*"}, name)
	return isDocument || isFixture || isInventory || inFolder(folder, proseFolders)
}

// isNeverRead reports whether a file cannot hold a Python package's version, or
// holds only what other files decide.
func isNeverRead(filename string) bool {
	folder, name := path.Split(strings.ToLower(filename))
	return name == "" || declaresNothing(folder) || isStackSettings(name) || matchesAny(otherLanguagesLocks, name) ||
		matchesAny([]string{
			"*.png", "*.jpg", "*.jpeg", "*.gif", "*.ico", "*.svg", "*.webp", "*.pdf", "*.woff*", "*.ttf", "*.mp[34]",
			"*.zip", "*.gz", "*.tgz", "*.bz2", "*.xz", "*.tar", "*.whl", "*.jar", "*.pyc", "*.so", "*.exe", "*.min.js", "*.map",
		}, name)
}

var otherLanguagesLocks = []string{
	"yarn.lock", "bun.lock*", "deno.lock", "cargo.lock", "gemfile.lock", "composer.lock", "flake.lock", "chart.lock",
	"package-lock.json", "pnpm-lock.yaml", "packages.lock.json", "gradle.lockfile", "go.sum", "go.work.sum", ".terraform.lock.hcl",
}

func isStackSettings(name string) bool { return matchesAny([]string{"pulumi.*.y*ml"}, name) }

// mayBeLock reports whether a name suits a lock that only its content tells, as that of Pants.
func mayBeLock(filename string) bool {
	name := strings.ToLower(path.Base(filename))
	return matchesAny([]string{"*.lock", "*.lockfile", "*[._\\-]lock.json", "*[._\\-]lock.txt", "lock.json", "lockfile*"}, name) &&
		!isNeverRead(filename) && !isProse(filename)
}

// isScript reports whether a file is of a kind that runs shell commands.
func isScript(filename string) bool {
	name := strings.ToLower(path.Base(filename))
	isPipeline := isYAML(name) && (strings.Contains(filename, ".github/") || inFolder(path.Dir(filename), []string{".circleci", ".buildkite", "ci"}) ||
		matchesAny([]string{"*-ci.*", "*pipeline*", "buildspec*", "cloudbuild*", "taskfile*", "action.*"}, name))
	return isPipeline || matchesAny([]string{
		"*dockerfile*", "*containerfile*", "*.sh", "*.bash", "*.ps1", "makefile", "*.mk", "justfile", "jenkinsfile", "earthfile",
	}, name)
}

// isSource reports whether a file is a program's, in which "a > 3" is a comparison.
func isSource(filename string) bool {
	switch strings.ToLower(path.Ext(filename)) {
	case ".py", ".pyi", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".go", ".rs", ".rb", ".java", ".kt", ".cs", ".c", ".cpp", ".sql":
		return true
	}
	return false
}

func isYAML(filename string) bool {
	return matchesAny([]string{"*.yml", "*.yaml"}, strings.ToLower(path.Base(filename)))
}

// isSDKMarker reports whether a name is that of a file which Pulumi's generator writes into every SDK.
func isSDKMarker(name string) bool {
	return name == codegen.PluginFile || name == codegen.UtilitiesFile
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
	}, lower) && !matchesAny(otherLanguagesLocks, lower)
}

func inFolder(folder string, patterns []string) bool {
	for name := range strings.SplitSeq(folder, "/") {
		if matchesAny(patterns, name) {
			return true
		}
	}
	return false
}

// declaresNothing reports whether a folder holds installed packages, or what tools generate about them.
func declaresNothing(folder string) bool {
	return tree.IsInstalled(folder) || inFolder(folder, []string{".git", "*.egg-info", "*.dist-info"})
}
