package audit

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

// findRunnableFiles looks for files that run without an import of the package, or that
// are not Python source.
func (a *auditor) findRunnableFiles() {
	for _, file := range a.changed {
		if file.New != nil {
			a.addIfRunnable(file.Pair)
		}
	}
	for _, pair := range a.unchanged {
		// The old sdist held the file without installing it.
		if pair.Old.Area == wheel.Source && pair.New.Area != wheel.Source {
			a.addIfRunnable(pair)
		}
	}
}

func (a *auditor) addIfRunnable(pair wheel.Pair) {
	if kind := a.runnableKind(pair.New); kind != "" {
		a.found.RunnableFiles = append(a.found.RunnableFiles, rules.RunnableFile{
			Kind: kind, Path: pair.New.Path, IsNew: pair.Old == nil, Content: a.digest(pair.New),
		})
	}
}

// runnableKind returns "" for a file that is data, or Python that runs only when it is imported.
func (a *auditor) runnableKind(file *wheel.File) rules.RunnableKind {
	switch {
	case isStartupHook(file):
		return rules.StartupFile
	case file.Area == wheel.Data && isCommandFolder(path.Dir(strings.ToLower(file.InData()))):
		return rules.Command
	case file.Area == wheel.Data && strings.HasSuffix(file.Path, ".py") && strings.HasPrefix(strings.ToLower(file.InData()), "data/lib"):
		return rules.DataModule
	case file.Area == wheel.Source:
		return "" // it is not installed
	default:
		return a.executableKind(file)
	}
}

func isStartupHook(file *wheel.File) bool {
	name := strings.ToLower(file.Path)
	switch file.Area {
	case wheel.Info:
		return false
	case wheel.Data:
		// These are installed from the environment's root, and can reach site-packages.
		_, name, _ = strings.Cut(name, "-packages/")
	case wheel.Source:
		// A build can install these from anywhere, and src/ is the usual place.
		name = strings.TrimPrefix(name, "src/")
	}
	if module := topLevelName(name); module == "sitecustomize" || module == "usercustomize" {
		return true
	}
	return !strings.Contains(name, "/") && hasHookExtension(name)
}

func hasHookExtension(name string) bool {
	return path.Ext(name) == ".pth" || path.Ext(name) == ".start"
}

func isCommandFolder(folder string) bool {
	return slices.Contains([]string{"scripts", "data/bin", "data/scripts"}, folder) || strings.HasPrefix(folder, "scripts/")
}

// executableKind says in what way a file can be run, if any.
func (a *auditor) executableKind(file *wheel.File) rules.RunnableKind {
	extension := strings.ToLower(path.Ext(file.Path))
	switch extension {
	case ".pyc", ".pyo":
		return rules.CompiledPython
	case ".so", ".pyd", ".dll", ".dylib", ".exe":
		return rules.NativeCode
	case ".sh", ".bat", ".cmd", ".ps1", ".pyz", ".egg", ".whl":
		return rules.OtherExecutable
	}
	// A library's version may follow its extension, as in libdemo.so.1.2.
	if strings.Contains(path.Base(file.Path), ".so.") && strings.Trim(extension, ".0123456789") == "" {
		return rules.NativeCode
	}
	if extension == ".py" && !file.Executable {
		return ""
	}
	if file.Area == wheel.Info && path.Base(file.Path) == "RECORD" {
		return ""
	}
	content := a.read(file)
	if isNativeCode(content) {
		return rules.NativeCode
	}
	// Some file systems mark every file executable, so the mark alone is not
	// held against source and data.
	textExtensions := []string{".py", ".pyi", ".typed", ".json", ".md", ".rst", ".txt", ".yaml", ".yml", ".toml"}
	isSourceOrData := slices.Contains(textExtensions, extension) || file.Area == wheel.Info || len(content) == 0
	if file.Executable && (bytes.HasPrefix(content, []byte("#!")) || !isSourceOrData) {
		return rules.OtherExecutable
	}
	return ""
}

// isNativeCode knows ELF, Mach-O (thin and fat) and Windows programs.
func isNativeCode(content []byte) bool {
	switch string(content[:min(len(content), 4)]) {
	case "\x7fELF", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe":
		return true
	}
	return bytes.HasPrefix(content, []byte("MZ")) && bytes.Contains(content, []byte("PE\x00\x00"))
}

func (a *auditor) findEntryPoints() {
	// Formats differ in their spacing: "a=b:c" is "a = b:c".
	withoutSpaces := func(entry rules.Declaration) string { return strings.Join(strings.Fields(entry.Text), "") }
	known := map[string]bool{}
	for _, entry := range a.entryPoints(a.old) {
		known[withoutSpaces(entry)] = true
	}
	for _, entry := range a.entryPoints(a.new) {
		if !known[withoutSpaces(entry)] {
			known[withoutSpaces(entry)] = true
			a.found.EntryPoints = append(a.found.EntryPoints, entry)
		}
	}
}

func (a *auditor) entryPoints(release *wheel.Release) []rules.Declaration {
	if release == nil {
		return nil
	}
	var listed []rules.Declaration
	if file := release.Info("entry_points.txt"); file != nil {
		listed = declarations(file.Path, sectionLines(a.readSmall(file))...)
	}
	return append(listed, a.buildSettings(release).entryPoints...)
}

func (a *auditor) findTopLevelNames() {
	oldNames, newNames := topLevelFiles(a.old), topLevelFiles(a.new)
	// A package need not be named after its project.
	if a.old == nil && len(newNames) == 1 && newNames["pulumi"] == nil {
		return
	}
	own := strings.ReplaceAll(a.packageName(), "-", "_")
	for _, name := range slices.Sorted(maps.Keys(newNames)) {
		if file := newNames[name]; oldNames[name] == nil && !strings.EqualFold(name, own) && !isStartupHook(file) {
			a.found.TopLevelNames = append(a.found.TopLevelNames, rules.Declaration{Text: name, Path: file.Path})
		}
	}
}

// topLevelFiles returns a file of each name that the release makes importable.
func topLevelFiles(release *wheel.Release) map[string]*wheel.File {
	if release == nil {
		return nil
	}
	files := map[string]*wheel.File{}
	for _, file := range release.Files {
		// Compiled modules have a rule of their own.
		if name := topLevelName(file.Path); file.Area == wheel.Library && path.Ext(file.Path) == ".py" && name != "" {
			files[name] = cmp.Or(files[name], file)
		}
	}
	return files
}

// topLevelName returns the "a" of "a/b.py" or "a.py".
func topLevelName(file string) string {
	if folder, _, nested := strings.Cut(file, "/"); nested {
		return strings.TrimLeft(folder, ".")
	}
	name, _, _ := strings.Cut(file, ".")
	return name
}
