package rules

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

var (
	startupHook = Rule{
		ID: "startup-hook", Level: report.Critical,
		Explanation: "A .pth, .start, sitecustomize or usercustomize file is new or changed. Python runs these whenever it starts, even if nothing imports the package.",
		Advice:      "Read the file before installing. A provider's SDK has no need for one.",
	}
	scriptInstalled = Rule{
		ID: "script-installed", Level: report.Critical,
		Explanation: "A script or an entry point is new or changed. A script can take the place of a command on the PATH, and other tools load entry points by themselves.",
		Advice:      "Check what it is called and what it runs.",
	}
	executableFile = Rule{
		ID: "executable-file", Level: report.Critical,
		Explanation: "A native library, a program or compiled Python is new or changed. It cannot be checked as Python source can, and Python may load it in place of the source.",
		Advice:      "Ask the publisher why it is there. A provider's SDK is plain Python, and Pulumi fetches its plugin separately.",
	}
	topLevelPackage = Rule{
		ID: "top-level-package", Level: report.Critical,
		Explanation: "The release installs another top-level package or module. It can overwrite or stand in for one that your program or Pulumi imports.",
		Advice:      "Check what it holds, and that no other dependency uses its name.",
	}
)

// checkFiles looks for files that run without an import of the package, or that
// are not Python source.
func (c *contents) checkFiles() {
	for _, file := range c.changed {
		if file.New != nil {
			c.checkFile(file.Pair)
		}
	}
	for _, pair := range c.unchanged {
		// The old sdist held the file without installing it.
		if pair.Old.Area == wheel.Source && pair.New.Area != wheel.Source {
			c.checkFile(pair)
		}
	}
}

func (c *contents) checkFile(pair wheel.Pair) {
	file, is := pair.New, "is a changed "
	if pair.Old == nil {
		is = "is a new "
	}
	switch {
	case isStartupHook(file):
		c.addForFile(startupHook, file, is+"file that runs whenever Python starts")
	case file.Area == wheel.Data && isCommandFolder(path.Dir(strings.ToLower(file.InData()))):
		c.addForFile(scriptInstalled, file, is+"script, installed on the PATH")
	case file.Area == wheel.Data && strings.HasSuffix(file.Path, ".py") && strings.HasPrefix(strings.ToLower(file.InData()), "data/lib"):
		c.addForFile(topLevelPackage, file, is+"module, installed among the environment's libraries as data")
	case file.Area != wheel.Source:
		if kind := c.executableKind(file); kind != "" {
			c.addForFile(executableFile, file, is+kind)
		}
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
func (c *contents) executableKind(file *wheel.File) string {
	const native, script = "native library or program", "executable file"
	extension := strings.ToLower(path.Ext(file.Path))
	switch extension {
	case ".pyc", ".pyo":
		return "file of compiled Python"
	case ".so", ".pyd", ".dll", ".dylib", ".exe":
		return native
	case ".sh", ".bat", ".cmd", ".ps1", ".pyz", ".egg", ".whl":
		return script
	}
	if strings.Contains(path.Base(file.Path), ".so.") && strings.Trim(extension, ".0123456789") == "" {
		return native
	}
	if extension == ".py" && !file.Executable {
		return ""
	}
	// Some file systems mark every file executable, so the mark alone is not
	// held against source and data.
	isText := slices.Contains([]string{".py", ".pyi", ".typed", ".json", ".md", ".rst", ".txt", ".yaml", ".yml", ".toml"}, extension)
	if file.Area == wheel.Info && path.Base(file.Path) == "RECORD" {
		return ""
	}
	switch content := c.read(file); {
	case isNativeCode(content):
		return native
	case file.Executable && (bytes.HasPrefix(content, []byte("#!")) || !isText && file.Area != wheel.Info && len(content) > 0):
		return script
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

func (c *contents) checkEntryPoints() {
	known := map[string]bool{}
	for _, entry := range c.entryPoints(c.old) {
		known[entry.target()] = true
	}
	for _, entry := range c.entryPoints(c.next) {
		if !known[entry.target()] {
			known[entry.target()] = true
			c.addForFile(scriptInstalled, entry.file, "adds the entry point or script "+clipped(entry.text))
		}
	}
}

// declaration is a line of packaging settings, with the file that it came from.
type declaration struct {
	text string
	file *wheel.File
}

// target is an entry point without its group and spacing, which differ by format.
func (d declaration) target() string { return strings.Join(strings.Fields(d.text), "") }

func (c *contents) entryPoints(release *wheel.Release) []declaration {
	if release == nil {
		return nil
	}
	var entries []declaration
	file := release.Info("entry_points.txt")
	for _, line := range sectionLines(c.readSmall(file)) {
		entries = append(entries, declaration{line, file})
	}
	return append(entries, c.buildSettings(release).entryPoints...)
}

func (c *contents) checkTopLevel() {
	packages, known := topLevelFiles(c.next), topLevelFiles(c.old)
	own := strings.ReplaceAll(c.name(), "-", "_")
	// A package need not be named after its project.
	if c.old == nil && len(packages) == 1 && packages["pulumi"] == nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		if file := packages[name]; known[name] == nil && !strings.EqualFold(name, own) && !isStartupHook(file) {
			c.add(topLevelPackage, name, "is another top-level package or module that the release installs", report.Origin{Path: file.Path})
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
