package manifest

import (
	"path"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

const notARequirement = `this is not a requirement such as "name==1.0"`

// addRequirement reads a PEP 508 requirement, or the bare path or address that
// pip also takes, into an entry whose line and other context are already set.
func (f *file) addRequirement(e entry, text string) {
	text = strings.TrimSpace(text)
	name, rest := cutName(text)
	if rest = strings.TrimSpace(rest); strings.HasPrefix(rest, "[") {
		if _, afterExtras, closed := strings.Cut(rest, "]"); closed {
			rest = strings.TrimSpace(afterExtras)
		}
	}
	switch {
	case isName(name) && strings.HasPrefix(rest, "@"):
		f.addDirect(e, name, rest[1:])
	case isName(name) && !isArchive(name) && (rest == "" || strings.ContainsAny(rest[:1], "<>=!~(;")):
		f.addVersioned(e, name, rest)
	case isArchive(name) || isLocation(text):
		f.addDirect(e, "", text)
	case strings.HasPrefix(text, "${"): // only the installer's environment knows what it stands for
	default:
		f.fail(e.line, notARequirement)
	}
}

// addRequirements reads a list of requirement strings.
func (f *file) addRequirements(e entry, list *document.Value) {
	for _, item := range list.Items() {
		switch e.line = item.Line; {
		case item.Is(document.String):
			f.addRequirement(e, strings.TrimPrefix(item.Text(), "-e "))
		case item.Get("include-group") == nil: // every group is read anyway
			f.fail(item.Line, notARequirement)
		}
	}
}

func (f *file) addVersioned(e entry, name, rest string) {
	name, wanted := f.watchedName(name)
	if !wanted {
		return
	}
	versions, marker, _ := strings.Cut(rest, ";")
	if versions = strings.TrimSpace(versions); strings.HasPrefix(versions, "(") && strings.HasSuffix(versions, ")") {
		versions = versions[1 : len(versions)-1]
	}
	e.name, e.condition = name, e.condition+condition(marker)
	f.addRange(e, specifier.Parse, versions)
}

// addRange adds an entry with a pin or a range.
func (f *file) addRange(e entry, parse func(string) (specifier.Set, error), text string) {
	set, err := parse(text)
	if err != nil {
		f.fail(e.line, "the version of "+e.name+" is neither a version nor a range")
	}
	e.setRange(set)
	f.add(e)
}

func (r *Requirement) setRange(set specifier.Set) {
	if version, pinned := set.Pin(); pinned {
		r.Version, r.Range = version, ""
	} else {
		r.Range = string(set)
	}
}

// addDirect adds a path or an address. Without a name, it takes one from the target.
func (f *file) addDirect(e entry, name, text string) {
	target, marker, _ := strings.Cut(strings.TrimSpace(text), ";")
	if isAddress(text) && strings.Contains(marker, "@") { // the semicolon is in a password
		target, marker, _ = strings.Cut(strings.TrimSpace(text), " ")
	}
	if target = strings.TrimSpace(target); target == "" {
		f.fail(e.line, notARequirement)
	}
	if at := strings.LastIndex(target, "["); at > 0 && strings.HasSuffix(target, "]") {
		target = target[:at] // extras
	}
	e.Source = f.directSource(target)
	f.noteInstalledFolder(e.Source)
	isGuess := name == ""
	if isGuess {
		name = nameInTarget(target)
	}
	e.condition += condition(marker)
	// "sdks/pulumi" or "./pulumi" is a folder of the repository, and not the core.
	isFolderName := isGuess && Normalize(name) == Core && e.Source.Kind == FromPath && !isArchive(path.Base(target))
	if name, wanted := f.watchedName(name); wanted && !isFolderName {
		e.name = name
		f.add(e)
	} else if e.Source.Kind == FromPath && !tree.IsWithin(f.folder(), e.Source.Location) {
		f.unnamed = append(f.unnamed, e)
	}
}

// nameInTarget guesses the package that a bare path or address installs.
func nameInTarget(target string) string {
	if _, egg, ok := strings.Cut(target, "egg="); ok {
		name, _ := cutName(egg)
		return name
	}
	name, _, _ := strings.Cut(path.Base(strings.ReplaceAll(stripSecrets(target), `\`, "/")), "@")
	if isArchive(name) {
		for at := range len(name) - 1 {
			if name[at] == '-' && '0' <= name[at+1] && name[at+1] <= '9' {
				return name[:at]
			}
		}
		return ""
	}
	return strings.TrimSuffix(name, ".git")
}

func isArchive(name string) bool {
	return matchesAny([]string{"*.whl", "*.zip", "*.tgz", "*.tar", "*.tar.*"}, name)
}

func isLocation(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	return strings.HasPrefix(first, ".") || strings.HasPrefix(first, "file:") ||
		strings.ContainsAny(first, `/\`) && !strings.HasPrefix(first, "//")
}

// condition spells a marker so that quotes and spaces make no difference.
func condition(marker string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" \t\"';", r) {
			return -1
		}
		return r
	}, marker)
}

// addLocked adds one package of a lock.
// The rest of the entry is worked out only for a watched package.
func (f *file) addLocked(name string, line int, version string, describe func(e *entry)) {
	f.lockedPackages++
	if !isName(name) {
		f.fail(line, "a package has no valid name")
	}
	name, wanted := f.watchedName(name)
	if !wanted || f.fault != nil {
		return
	}
	e := entry{name: name, line: line}
	e.Source.Kind, e.locked = FromIndex, true
	describe(&e)
	var err error
	if e.Version, err = specifier.Version(version); err != nil && e.Source.Kind == FromIndex {
		f.fail(line, name+" is locked to no valid version")
	}
	if e.Source.Location != f.folder() { // the locked project is not its own dependency
		f.add(e)
	}
}

// addLockedTables reads the array of packages that all TOML locks have.
func (f *file) addLockedTables(packages *document.Value, source func(*document.Value) Source, describe func(*document.Value, *entry)) {
	for _, table := range packages.Items() {
		name, version := table.Get("name"), table.Get("version")
		if !name.Is(document.String) {
			f.fail(table.Line, "a package has no name")
			return
		}
		line := name.Line
		if version != nil {
			line = version.Line
		}
		origin := source(table)
		f.noteInstalledFolder(origin)
		f.noteIfDependsOnCore(name.Text(), origin, table.Get("dependencies"))
		f.addLocked(name.Text(), line, version.Text(), func(e *entry) {
			e.Source = origin
			describe(table, e)
		})
	}
}

// noteIfDependsOnCore notes a locked package that needs the core, and so is worth
// watching whatever its name. The repository's own projects need it too, and are not.
func (f *file) noteIfDependsOnCore(name string, source Source, dependencies *document.Value) {
	// Poetry has a table by name; the others have a list of tables or of requirements.
	core := dependencies.Get(Core)
	needsCore := core != nil && !core.Get("optional").IsTrue()
	for _, dependency := range dependencies.Items() {
		needed, rest := cutName(dependency.Text() + dependency.Get("name").Text())
		needsCore = needsCore || (strings.EqualFold(needed, Core) && !strings.Contains(rest, "extra"))
	}
	if needsCore && source.Kind == FromIndex && isName(name) {
		f.dependOnCore = append(f.dependOnCore, Normalize(name))
	}
}

// conditions joins the markers in a string or a list of strings.
func conditions(markers *document.Value) string {
	var joined strings.Builder
	for _, marker := range markers.Items() {
		joined.WriteString(condition(marker.Text()))
	}
	return joined.String()
}
