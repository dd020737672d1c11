package manifest

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// MayMatter reports whether Compare could find anything, whatever its watchlist,
// without reading a tree. It is true of any text file that comes with no patch.
func MayMatter(changed []string, patches map[string]string) bool {
	return slices.ContainsFunc(changed, func(name string) bool {
		patch, hasPatch := patches[name]
		return pathMayMatter(name, IsWatched) || isWorthReading(name, patch, hasPatch, func(string) bool { return true })
	})
}

// IsDependencyFile reports whether a path has a name that dependency files are given.
func IsDependencyFile(name string) bool { return formatOf(name) != nil || mayBeRequirements(name) }

// pathMayMatter reports whether the mere change of a path may be a move: it is a
// submodule, a release file such as wheels/pulumi_aws-7.1.0-py3-none-any.whl, or
// part of an SDK that is kept in the repository.
func pathMayMatter(name string, watched func(string) bool) bool {
	if _, isRelease := mentionInPath(name, watched); isRelease || strings.HasSuffix(name, "/") {
		return true
	}
	folders := path.Dir(name)
	if inFolder(folders, packageFolders) {
		return false
	}
	for folder := range strings.SplitSeq(folders, "/") {
		// pulumi_acme is a module, where pulumi-acme or pulumi is somebody's project.
		isModule := !strings.ContainsAny(folder, "-.") && folder != Core && watched(Normalize(folder))
		if isModule || folder == "sdks" {
			return true
		}
	}
	return isSDKMarker(path.Base(name))
}

var (
	// optionLine is "-r base.txt" or "--hash=…", and not any command's option in a README.
	optionLine = regexp.MustCompile(`^\s*(-[rceif]|--(requirement|constraint|editable|index|extra|find|hash|no-index|no-binary|only-binary|pre\b))`)
	// commandDetail is a line that may feed a pip command: "ARG AWS=6.83.0".
	commandDetail = regexp.MustCompile(`(?i)\d\.\d|pip|index|find-links|version`)
	// pulumiPackageDetail is a line of Pulumi.yaml that may be part of "packages".
	pulumiPackageDetail = regexp.MustCompile(`\d|@|/|packages|source|parameters`)
)

// isWorthReading reports whether a changed file could hold a move. Most pull
// requests change only code, and for that its patch spares every request.
func isWorthReading(name, patch string, hasPatch bool, watched func(string) bool) bool {
	kind := formatOf(name)
	switch {
	case kind != nil && kind != &pulumiProject:
		return true
	case kind == nil && isNeverRead(name):
		return false
	case !hasPatch, mayBeLock(name):
		// In a lock, the version or hash that changed may be far from its package's name.
		return true
	}

	baseText, headText, changedLines := splitPatch(patch)
	anyChanged := func(pattern *regexp.Regexp) bool { return slices.ContainsFunc(changedLines, pattern.MatchString) }
	switch {
	case kind == &pulumiProject:
		return anyChanged(pulumiPackageDetail)
	case otherLanguageOf(name) != nil:
		return slices.ContainsFunc(changedLines, hasDigit) && strings.Contains(strings.ToLower(patch), Core)
	case isScript(name) && !isProse(name) && anyChanged(commandDetail):
		return true
	case !isSource(name) && anyChanged(optionLine):
		return true
	case slices.ContainsFunc(changedLines, func(line string) bool { return listsPackage(name, line) }):
		return true
	}
	mentions := slices.Concat(findMentions(name, baseText, headText, watched), findMentions(name, headText, baseText, watched))
	// With any name watched, "retries>3" would be a mention.
	return slices.ContainsFunc(mentions, func(m mention) bool { return IsWatched(m.name) || threePartVersion.MatchString(m.version) })
}

// listsPackage reports whether a line may ask for a package without giving a
// version: `- pulumi-aws`, `pulumi-aws @ git+…`, or `#   "pulumi-aws",` in a script.
func listsPackage(filename, line string) bool {
	line = strings.TrimSpace(line)
	if isSource(filename) {
		return strings.HasPrefix(line, "#") && strings.ContainsAny(line, `"'`) && strings.Contains(strings.ToLower(line), Core)
	}
	name, rest := cutName(strings.TrimLeft(line, `-"' `))
	rest = strings.TrimLeft(rest, `"' `)
	return isName(name) && IsWatched(name) && (rest == "" || strings.ContainsAny(rest[:1], "@[;"))
}

// splitPatch returns the parts of the two files that a patch shows, and its
// removed and added lines.
func splitPatch(patch string) (baseText, headText string, changedLines []string) {
	var base, head strings.Builder
	for line := range strings.Lines(patch) {
		switch sign, text := line[0], line[1:]; sign {
		case '-':
			base.WriteString(text)
			changedLines = append(changedLines, text)
		case '+':
			head.WriteString(text)
			changedLines = append(changedLines, text)
		case ' ':
			base.WriteString(text)
			head.WriteString(text)
		}
	}
	return base.String(), head.String(), changedLines
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }
