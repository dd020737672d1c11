package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

const (
	// maxEntries counts only watched packages.
	maxEntries = 5000
	// maxRepeats is how often one file may declare one package.
	maxRepeats = 200
	// maxReferences bounds each list of includes, indexes, members or hashes.
	maxReferences = 2000
)

// file is what one dependency file says about the watched packages.
type file struct {
	path    string
	format  *format
	watched func(name string) bool

	entries []entry
	repeats map[string]int
	// lockedPackages counts a lock's packages, watched or not.
	lockedPackages int
	// requirementLines does the same for a requirements file.
	requirementLines int

	includes []include
	// commandIncludes are the files that its pip commands name after "-r", as they spell them.
	commandIncludes []include
	indexes         indexes
	choices         choices
	// compiledFrom are the files, best guess first, whose indexes apply when
	// this one names none.
	compiledFrom []string
	// compiled says that a resolver wrote this requirements file.
	compiled bool
	// python is the range of Python versions that the file asks for.
	python specifier.Set
	// installedFolders are the folders of the repository that this file installs.
	installedFolders []string
	workspace        workspace
	// unnamed are the entries that give only a folder. The project there has their name.
	unnamed []entry
	// ownName is that of the project that this file describes, if it is watched.
	ownName string

	// dependOnCore are the packages, watched or not, that a lock shows to need the core.
	dependOnCore []string
	// mentions are the versions of watched packages that no entry explains.
	mentions []mention
	pulumi   pulumiSettings
	// otherProviders holds versions by name, in a project file of another language.
	otherProviders map[string]string

	// fault is the first reason why the file cannot be read.
	fault *document.Error
	// namesWatched is known even for a file with a fault.
	namesWatched bool
	// keyLines is set on both sides of a changed file if either has a fault.
	keyLines string
	// unavailable says that not even the bytes could be had.
	unavailable bool
}

// entry is one declaration of a watched package.
type entry struct {
	name string
	line int
	Requirement
	// condition is the marker or group that limits the entry, if any.
	condition string
	// constraint entries limit a package's version but do not install it.
	constraint bool
	// override entries replace what other packages require.
	override bool
	overwriting
}

// overwriting says how a pip command treats a version that is installed already.
type overwriting struct {
	// overwrites says that it replaces that version, as a pin or "--upgrade" does,
	// and that no later command installs a requirements file over it.
	overwrites bool
	// after are the requirements files that earlier commands install, as they spell them, or anyProject.
	after []string
}

// anyProject stands for the files of a command that names none, such as "uv sync".
const anyProject = "*"

// include is another requirements file that a file takes in.
type include struct {
	// path is an address, or starts with "../", if the file is not in the repository.
	path       string
	line       int
	constraint bool
}

// readFile never fails: what goes wrong is kept as the file's fault.
// The file's text must have been decoded.
func readFile(raw tree.File, kind *format, watched func(string) bool) *file {
	f := &file{path: raw.Path, format: kind, watched: watched, repeats: map[string]int{}}
	if raw.Err != nil {
		f.unavailable = true
		f.fail(0, raw.Err.Error())
		return f
	}
	text := raw.Data
	if kind.maxMiB > 0 && len(text) > kind.maxMiB<<20 {
		f.fail(0, fmt.Sprintf("it is larger than %d MiB", kind.maxMiB))
	} else {
		kind.read(f, text)
	}
	if kind.lock && f.lockedPackages == 0 && f.fault == nil && f.mentionsWatched(text) {
		f.fail(0, "it lists its packages in an unknown way")
	}
	if max(len(f.includes), len(f.installedFolders), len(f.indexes.extra), len(f.indexes.bindings),
		len(f.workspace.members), len(f.workspace.excluded), len(f.choices.formats)) > maxReferences {
		f.fail(0, fmt.Sprintf("it refers to more than %d files or indexes", maxReferences))
	}
	listsGenerated := kind == &pulumiProject && bytes.Contains(text, []byte("packages:"))
	f.namesWatched = len(f.entries) > 0 || (f.fault != nil && (f.mentionsWatched(text) || listsGenerated))
	if f.fault != nil {
		*f = file{path: f.path, format: kind, watched: watched, repeats: map[string]int{}, fault: f.fault, namesWatched: f.namesWatched}
	}
	return f
}

func (f *file) folder() string { return path.Dir(f.path) }

// isIrrelevant reports whether the file can have no bearing on any watched package.
func (f *file) isIrrelevant() bool {
	if f == nil {
		return true
	}
	leadsToOthers := len(f.includes)+len(f.commandIncludes)+len(f.unnamed)+len(f.workspace.members) > 0
	mayHoldVersions := f.namesWatched || f.unavailable || len(f.mentions)+len(f.pulumi.packages) > 0
	isBrokenSettings := f.fault != nil && (f.format == &uvSettings || f.format == &pipSettings)
	return !mayHoldVersions && !leadsToOthers && !isBrokenSettings && f.indexes.isEmpty() && f.choices.isEmpty()
}

func (f *file) fail(line int, message string) {
	if f.fault == nil {
		f.fault = &document.Error{Line: line, Message: message}
	}
}

// parse returns nil, which reads as an empty document, after a fault.
func (f *file) parse(parser func([]byte) (*document.Value, error), text []byte) *document.Value {
	root, err := parser(text)
	if mistake, ok := errors.AsType[*document.Error](err); ok {
		f.fail(mistake.Line, mistake.Message)
		return nil
	}
	return root
}

func (f *file) parseINI(text []byte) []document.Option {
	options, err := document.INI(text)
	if mistake, ok := errors.AsType[*document.Error](err); ok {
		f.fail(mistake.Line, mistake.Message)
	}
	return options
}

// members returns the members of what must be a table, if it is there at all.
func (f *file) members(table *document.Value) []*document.Value {
	if table != nil && !table.Is(document.Table) {
		f.fail(table.Line, "a table is expected here")
	}
	return table.Members()
}

// watchedName returns a name in its normal spelling, and whether it is watched.
func (f *file) watchedName(name string) (string, bool) {
	if !isName(name) {
		return "", false
	}
	name = Normalize(name)
	return name, f.watched(name)
}

func (f *file) add(e entry) {
	if f.repeats[e.name]++; f.repeats[e.name] > maxRepeats || len(f.entries) == maxEntries {
		f.fail(e.line, "it declares too many providers, or one too often")
		return
	}
	if len(e.Hashes)+len(e.Unhashed) > maxReferences {
		f.fail(e.line, fmt.Sprintf("%s has more than %d hashes", e.name, maxReferences))
		return
	}
	if e.Source.Kind == "" {
		e.Source.Kind = FromIndex
	}
	e.Hashes, e.Unhashed = sortedHashes(e.Hashes), sortedFiles(e.Unhashed)
	f.entries = append(f.entries, e)
}

// pathTo returns the path from the repository's root of a path in the file.
func (f *file) pathTo(relative string) string {
	relative = strings.ReplaceAll(relative, `\`, "/")
	if strings.Contains(relative, ":") || path.IsAbs(relative) {
		return stripSecrets(relative)
	}
	return path.Join(f.folder(), relative)
}

// noteInstalledFolder notes that a source is a folder of the repository.
func (f *file) noteInstalledFolder(source Source) {
	if source.Kind == FromPath || source.Kind == FromWorkspace {
		f.installedFolders = append(f.installedFolders, source.Location)
	}
}

// setOwnName notes the name of the file's own project. That is no dependency of
// itself, though it may look like one: all = ["pulumi-acme[docs,test]"].
func (f *file) setOwnName(project string) {
	if name, wanted := f.watchedName(project); wanted {
		f.ownName = strings.Clone(name)
		f.entries = slices.DeleteFunc(f.entries, func(e entry) bool { return e.name == name })
	}
}

// requirePython notes the Python versions that the file asks for, in PEP 440's
// spelling or Poetry's. A range that cannot be read is left to the installer to refuse.
func (f *file) requirePython(text string) {
	if set, err := specifier.ParsePoetry(text); err == nil && f.python == "" {
		f.python = set
	}
}

// requirePythonSeries notes a version such as "3.12", which stands for all its patches.
func (f *file) requirePythonSeries(version string) {
	if version != "" {
		f.requirePython(strings.TrimSuffix(version, ".*") + ".*")
	}
}

// mentionsWatched looks for a watched name in text that could not be parsed.
func (f *file) mentionsWatched(text []byte) bool {
	text = bytes.ReplaceAll(text, []byte{0}, nil) // UTF-16 that lacks its byte order mark
	for line := range bytes.Lines(text) {
		if at := bytes.IndexAny(line, "=:"); at > 0 && !f.format.lock && string(bytes.TrimSpace(line[:at])) == "name" {
			continue // the project's own name may well look like a provider's
		}
		for word := range bytes.FieldsFuncSeq(line, func(r rune) bool { return !isNameRune(r) }) {
			if !bytes.ContainsFunc(word, unicode.IsLetter) {
				continue // most words of a large lock are numbers
			}
			if _, ok := f.watchedName(string(bytes.Trim(word, "._-"))); ok {
				return true
			}
		}
	}
	return false
}
