package manifest

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

// This file follows the changed lines that move a package without naming it.

var (
	// versionVariable is "TLS_VERSION: 5.0.0", "export TLS=5.0.0" or "--build-arg TLS=5.0.0".
	versionVariable = regexp.MustCompile(`\b([A-Z][A-Z\d_]*)["']?[ \t]*[:?]?[=:][ \t]*["']?(\d+\.\d+\.\d+\w*)(?:[^.\d]|$)`)
	// variablePin is "pulumi-tls==${TLS}", "pulumi-tls==$TLS" or "pulumi-tls==${{ env.TLS }}".
	variablePin = regexp.MustCompile(namePattern + `(?:\[[\w, -]*\])?[ \t]*[=~<>]=[ \t]*["']?\$[{( ]*(?:\w+\.)*(\w+)`)
)

// variableValue is the version that a line gives to a variable.
type variableValue struct {
	version string
	line    int
}

// variablesForOtherFiles returns the variables that a text sets to a version and does not itself use.
func variablesForOtherFiles(filename, text string) map[string]variableValue {
	if isSource(filename) || isProse(filename) || formatOf(filename) != nil || mayBeLock(filename) {
		return nil
	}
	values := map[string]variableValue{}
	for i, line := range strings.Split(text, "\n") {
		if !threePartVersion.MatchString(line) {
			continue
		}
		for _, match := range versionVariable.FindAllStringSubmatch(stripComment(line), maxEntries) {
			values[match[1]] = variableValue{version: match[2], line: i + 1}
		}
	}
	if len(values) > 0 {
		for _, use := range variableUse.FindAllStringSubmatch(text, -1) {
			delete(values, use[1]+use[2]+use[4])
		}
	}
	return values
}

// movedVariable is a variable whose version differs between two sides of a file.
type movedVariable struct {
	path, name string
	base, head variableValue
}

func findMovedVariables(filename, baseText, headText string) []movedVariable {
	inBase := variablesForOtherFiles(filename, baseText)
	if len(inBase) == 0 {
		return nil
	}
	inHead := variablesForOtherFiles(filename, headText)
	var moved []movedVariable
	for _, name := range sortedKeys(inHead) {
		if old, wasSet := inBase[name]; wasSet && old.version != inHead[name].version {
			moved = append(moved, movedVariable{path: filename, name: name, base: old, head: inHead[name]})
		}
	}
	return moved
}

// followVariables finds the versions that one file sets and another installs:
//
//	compose.yml   TLS_VERSION: 5.0.0
//	Dockerfile    RUN pip install pulumi-tls==${TLS_VERSION}
//
// It keeps them as mentions in the first file.
func (r *reader) followVariables(ctx context.Context, changed []string) error {
	var moved []movedVariable
	for _, name := range changed {
		if raw := r.texts[name]; raw.base != nil && raw.head != nil {
			moved = append(moved, findMovedVariables(name, string(raw.base.Data), string(raw.head.Data))...)
		}
	}
	if len(moved) == 0 {
		return nil
	}
	installers, err := r.readInstallers(ctx)
	if err != nil {
		return err
	}
	pinnedBy := map[string]map[string]bool{}
	for _, raw := range installers {
		for _, match := range variablePin.FindAllStringSubmatch(string(raw.Data), maxEntries) {
			if name, variable := Normalize(match[1]), match[2]; r.watches(name) {
				if pinnedBy[variable] == nil {
					pinnedBy[variable] = map[string]bool{}
				}
				pinnedBy[variable][name] = true
			}
		}
	}
	for _, variable := range moved {
		for _, name := range sortedKeys(pinnedBy[variable.name]) {
			r.variablePins[variable.path] = append(r.variablePins[variable.path], pinByVariable{name, variable})
		}
	}
	for name := range r.variablePins {
		r.parse(name)
	}
	return nil
}

// readInstallers returns the head's scripts and requirements files, changed or not.
// Like importedAmong, it is only for rare questions.
func (r *reader) readInstallers(ctx context.Context) ([]tree.File, error) {
	if r.installers != nil {
		return r.installers, nil
	}
	paths, err := r.proposal.Head.Paths(ctx)
	if err != nil {
		return nil, err
	}
	files, err := r.proposal.Head.Read(ctx, slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		mayRunPip := isScript(name) && !isNeverRead(name) && !isProse(name) && !isIllustration(name, paths)
		return formatOf(name) != &requirements && !mayRunPip
	}))
	for _, raw := range files {
		if text := decoded(raw); text != nil {
			r.installers = append(r.installers, *text)
		}
	}
	return r.installers, err
}

// readScripts returns the head's scripts, changed or not, with what their pip commands install.
func (r *reader) readScripts(ctx context.Context) ([]*file, error) {
	installers, err := r.readInstallers(ctx)
	var scripts []*file
	for _, raw := range installers {
		if formatOf(raw.Path) == nil {
			scripts = append(scripts, readFile(raw, &otherText, r.watches))
		}
	}
	return scripts, err
}

// pinByVariable is a moved variable, and a package that another file pins with it.
type pinByVariable struct {
	name     string
	variable movedVariable
}

func (p pinByVariable) mentionOf(value variableValue) mention {
	return mention{name: p.name, version: value.version, line: value.line}
}

// keepSwitchedFiles leaves in each side's commandIncludes only the files that the
// other side does not name. A command that merely comes or goes switches nothing.
func keepSwitchedFiles(base, head *file) {
	onlyIn := func(f, other *file) []include {
		named := map[string]bool{}
		for _, included := range other.commandIncludes {
			named[included.path] = true
		}
		return slices.DeleteFunc(slices.Clone(f.commandIncludes), func(included include) bool { return named[included.path] })
	}
	base.commandIncludes, head.commandIncludes = onlyIn(base, head), onlyIn(head, base)
	if len(base.commandIncludes) == 0 || len(head.commandIncludes) == 0 {
		base.commandIncludes, head.commandIncludes = nil, nil
	}
}

// followSwitchedFiles handles a command that goes from "-r requirements-old.txt" to
// "-r requirements-new.txt", of which neither changes. Each side of the command's file
// takes the entries of the file that it names, for the packages that both have.
func (r *reader) followSwitchedFiles() {
	for name, head := range r.head {
		base := r.base[name]
		if base == nil || base == head || len(head.commandIncludes) == 0 {
			continue
		}
		olds, news := r.entriesNamedBy(base), r.entriesNamedBy(head)
		for _, name := range sortedKeys(olds) {
			if len(news[name]) > 0 {
				base.entries, head.entries = append(base.entries, olds[name]...), append(head.entries, news[name]...)
			}
		}
	}
}

// entriesNamedBy returns, by package, the entries of the unchanged files that a file's
// commands name. The folder that they run in is taken to be the nearest that has the file.
func (r *reader) entriesNamedBy(commands *file) map[string][]entry {
	entries := map[string][]entry{}
	for _, included := range commands.commandIncludes {
		for folder := range tree.Ancestors(commands.folder()) {
			named := r.head[path.Join(folder, included.path)]
			if named == nil {
				continue
			}
			for _, e := range named.entries {
				if e.line = included.line; !r.changed[named.path] && len(entries[e.name]) < maxRepeats {
					entries[e.name] = append(entries[e.name], e)
				}
			}
			break
		}
	}
	return entries
}
