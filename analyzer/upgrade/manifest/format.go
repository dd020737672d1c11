package manifest

import (
	"path"
	"slices"
	"strings"
)

// format is one kind of dependency file. Each is defined in a format_*.go file.
type format struct {
	// names are patterns for the file's name, in lower case. A format with none
	// is told by a file's content.
	names []string
	// read records in the file what the text declares.
	read func(f *file, text []byte)
	role role
	// maxMiB is set for a format whose reader needs a limit below the tree's own.
	maxMiB int
	// lock marks a resolver's output, which beats what it was resolved from.
	lock bool
	// anchored files mark the root of a project. Others may be kept aside.
	anchored bool
}

// role is the part that a format's files play in an environment.
type role int

const (
	// declares is the role of a dependency file proper.
	declares role = iota
	// supplements is that of a file which installs packages among other things,
	// as a Dockerfile does. It is read only when it changes, so it must not
	// override a dependency file, or take code away from one.
	supplements
	// configures is that of a file which installs nothing.
	configures
)

// namedFormats are those that a file's name tells.
var namedFormats = []*format{
	&uvLock, &poetryLock, &pdmLock, &pylock, &pipfileLock, &pixiLock,
	&pyproject, &pipfile, &pixi, &setupCfg, &setupPy, &conda, &requirements,
	&pulumiProject, &uvSettings, &pipSettings,
}

// formatOf returns the format that a file's name promises, or nil.
func formatOf(filename string) *format {
	folder, name := path.Split(strings.ToLower(filename))
	var kind *format
	if at := slices.IndexFunc(namedFormats, func(f *format) bool { return matchesAny(f.names, name) }); at >= 0 {
		kind = namedFormats[at]
	} else if isPlainText(name) && matchesAny(asideFolders, path.Base(folder)) {
		kind = &requirements
	}
	// Pulumi.env.yaml holds a stack's configuration, whatever the stack is called.
	if kind == nil || declaresNothing(folder) || isStackSettings(name) {
		return nil
	}
	return kind
}

// formatByContent returns the one format for all sides of a file. isReferenced says
// that a dependency file includes it. isRequirements tries reading it as such.
func formatByContent(filename string, texts [][]byte, isReferenced bool, isRequirements func(text []byte) bool) *format {
	anySide := func(test func([]byte) bool) bool { return slices.ContainsFunc(texts, test) }
	named := formatOf(filename)
	switch {
	case named == &conda && !anySide(isCondaFile):
		return &otherText // other tools' files are called environment.yml too
	case named != nil && named != &requirements:
		return named
	case !isSource(filename) && !isProse(filename) && anySide(isPexLock):
		return &pexLock
	case named != nil, isReferenced, isProse(filename):
		// Prose is kept only if it turns out to be included.
		return &requirements
	case otherLanguageOf(filename) != nil:
		return &otherLanguage
	case isYAML(filename) && anySide(isCondaFile):
		return &conda
	case slices.Contains([]string{".py", ""}, path.Ext(filename)) && anySide(hasInlineMetadata):
		return &inlineScript
	case mayBeRequirements(filename) && anySide(isRequirements):
		return &requirements
	}
	return &otherText
}
