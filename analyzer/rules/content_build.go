package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/wheelwatch/wheelwatch/analyzer/release/audit/callscan"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

var buildBackend = Rule{
	ID: "build-changed", Level: report.Critical,
	Explanation: "Building the sdist needs a new package that is not a usual build tool, fetches from another index, uses a backend or command of its own, installs a start-up file, or compiles native code. All of that runs when the sdist is installed.",
	Advice:      "Check what the build now runs, or wait for a release with a wheel.",
}

// usualBuildTools are the packages that sdists are commonly built with.
var usualBuildTools = []string{
	"setuptools", "setuptools-scm", "wheel", "hatchling", "hatch-vcs", "flit-core", "poetry-core", "pdm-backend", "uv-build",
}

// buildSettings is what an sdist's build files declare. An installer goes by
// them, whatever the sdist's PKG-INFO and egg-info say.
type buildSettings struct {
	requires, entryPoints []declaration
	// tools are the build's own requirements, and steps describe what else it runs.
	tools, steps []declaration
}

func (c *contents) buildSettings(release *wheel.Release) *buildSettings {
	if known := c.builds[release]; known != nil {
		return known
	}
	settings := &buildSettings{}
	if release != nil && release.Format == wheel.Sdist {
		settings.readSetup(release.File("setup.py"), c.scan(release.File("setup.py")))
		settings.readSetupConfig(release.File("setup.cfg"), c.readSmall(release.File("setup.cfg")))
		settings.readPyproject(release.File("pyproject.toml"), c.readSmall(release.File("pyproject.toml")))
	}
	c.builds[release] = settings
	return settings
}

func declare(list *[]declaration, file *wheel.File, texts ...string) {
	for _, text := range texts {
		*list = append(*list, declaration{text, file})
	}
}

func (b *buildSettings) readSetup(file *wheel.File, facts callscan.Facts) {
	for _, setting := range facts.Setup {
		b.declareOption(file, setting.Field, setting.Value)
	}
}

// declareOption takes an option of setuptools, whose value may hold several lines.
func (b *buildSettings) declareOption(file *wheel.File, option callscan.Field, value string) {
	for _, line := range sectionLines([]byte(value)) {
		switch option {
		case callscan.InstallRequires:
			declare(&b.requires, file, line)
		case callscan.SetupRequires:
			declare(&b.tools, file, line)
		case callscan.Scripts, callscan.EntryPoints:
			declare(&b.entryPoints, file, line)
		case callscan.ExtModules:
			declare(&b.steps, file, "compiles "+line)
		case callscan.DataFiles:
			if hasHookExtension(line) {
				declare(&b.steps, file, "installs "+line+", which can run whenever Python starts")
			}
		case callscan.DependencyLinks, "index_url", "find_links":
			declare(&b.steps, file, "fetches packages from "+line)
		case "cmdclass":
			declare(&b.steps, file, "runs its own build command "+line)
		}
	}
}

func (b *buildSettings) readSetupConfig(file *wheel.File, text []byte) {
	var section string
	var option callscan.Field
	for line := range strings.Lines(string(text)) {
		value := line
		if strings.HasPrefix(line, "[") {
			section, option = strings.Trim(strings.TrimSpace(line), "[]"), ""
			continue
		}
		if at := strings.IndexAny(line, "=:"); at > 0 && !strings.ContainsAny(line[:1], " \t#;") {
			option, value = callscan.Field(strings.ReplaceAll(strings.TrimSpace(line[:at]), "-", "_")), line[at+1:]
		}
		switch {
		case section == "options.entry_points":
			b.declareOption(file, callscan.EntryPoints, value)
		case section == "options.data_files":
			b.declareOption(file, callscan.DataFiles, value)
		case (section == "options" || section == "easy_install") && !strings.HasPrefix(strings.TrimSpace(value), "file:"):
			b.declareOption(file, option, value)
		}
	}
}

// sectionLines returns the lines of an INI text, without headings and comments.
func sectionLines(text []byte) (lines []string) {
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && !strings.ContainsAny(line[:1], "[#;") {
			lines = append(lines, line)
		}
	}
	return lines
}

type pyproject struct {
	BuildSystem struct {
		Requires    []string `toml:"requires"`
		BackendPath []string `toml:"backend-path"`
	} `toml:"build-system"`
	Project struct {
		Dependencies []string                     `toml:"dependencies"`
		Scripts      map[string]string            `toml:"scripts"`
		GUIScripts   map[string]string            `toml:"gui-scripts"`
		EntryPoints  map[string]map[string]string `toml:"entry-points"`
	} `toml:"project"`
	Tool struct {
		Setuptools struct {
			Commands map[string]string `toml:"cmdclass"`
		} `toml:"setuptools"`
	} `toml:"tool"`
}

func (b *buildSettings) readPyproject(file *wheel.File, text []byte) {
	var settings pyproject
	if err := toml.Unmarshal(text, &settings); err != nil {
		declare(&b.steps, file, fmt.Sprintf("has settings that cannot be read (%s)", err))
		return
	}
	declare(&b.tools, file, settings.BuildSystem.Requires...)
	declare(&b.requires, file, settings.Project.Dependencies...)
	for _, folder := range settings.BuildSystem.BackendPath {
		declare(&b.steps, file, "runs its own build backend from "+folder)
	}
	for _, command := range slices.Sorted(maps.Values(settings.Tool.Setuptools.Commands)) {
		b.declareOption(file, "cmdclass", command)
	}
	groups := []map[string]string{settings.Project.Scripts, settings.Project.GUIScripts}
	for _, name := range slices.Sorted(maps.Keys(settings.Project.EntryPoints)) {
		groups = append(groups, settings.Project.EntryPoints[name])
	}
	for _, group := range groups {
		for _, name := range slices.Sorted(maps.Keys(group)) {
			declare(&b.entryPoints, file, name+" = "+group[name])
		}
	}
}

func (c *contents) checkBuild() {
	before, after := c.buildSettings(c.old), c.buildSettings(c.next)
	known := map[string]bool{}
	for _, step := range before.steps {
		known[step.text] = true
	}
	for _, step := range after.steps {
		if !known[step.text] {
			c.addForFile(buildBackend, step.file, clipped(step.text))
		}
	}
	oldTools, tools := readRequirements(before.tools), readRequirements(after.tools)
	for _, name := range slices.Sorted(maps.Keys(tools)) {
		tool, old := tools[name], oldTools[name]
		if url := tool.newURL(old); url != "" || old == nil && !slices.Contains(usualBuildTools, name) {
			c.addForFile(buildBackend, tool.file, "needs "+clipped(cmp.Or(url, name))+" to build")
		}
	}
}
