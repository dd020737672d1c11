package audit

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/wheelwatch/wheelwatch/analyzer/release/audit/callscan"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
)

// usualBuildTools are the packages that sdists are commonly built with.
var usualBuildTools = []string{
	"setuptools", "setuptools-scm", "wheel", "hatchling", "hatch-vcs", "flit-core", "poetry-core", "pdm-backend", "uv-build",
}

// buildSettings is what an sdist's build files declare. An installer goes by
// them, whatever the sdist's PKG-INFO and egg-info say.
type buildSettings struct {
	requires, entryPoints []rules.Declaration
	// tools are the build's own requirements, and steps are what else it runs.
	tools []rules.Declaration
	steps []rules.BuildStep
}

func (a *auditor) buildSettings(release *wheel.Release) *buildSettings {
	if known := a.builds[release]; known != nil {
		return known
	}
	settings := &buildSettings{}
	if release != nil && release.Format != wheel.Wheel {
		settings.readSetup(release.File("setup.py"), a.scan(release.File("setup.py")))
		settings.readSetupConfig(release.File("setup.cfg"), a.readSmall(release.File("setup.cfg")))
		settings.readPyproject(release.File("pyproject.toml"), a.readSmall(release.File("pyproject.toml")))
	}
	a.builds[release] = settings
	return settings
}

// declarations gives each text the file that it came from.
func declarations(path string, texts ...string) []rules.Declaration {
	declared := make([]rules.Declaration, len(texts))
	for i, text := range texts {
		declared[i] = rules.Declaration{Text: text, Path: path}
	}
	return declared
}

func (b *buildSettings) addStep(kind rules.BuildStepKind, file *wheel.File, text string) {
	b.steps = append(b.steps, rules.BuildStep{Kind: kind, Text: text, Path: file.Path})
}

func (b *buildSettings) readSetup(file *wheel.File, facts callscan.Facts) {
	for _, setting := range facts.Setup {
		b.addOption(file, setting.Field, setting.Value)
	}
}

// addOption takes an option of setuptools, whose value may hold several lines.
func (b *buildSettings) addOption(file *wheel.File, option callscan.Field, value string) {
	for _, line := range sectionLines([]byte(value)) {
		switch option {
		case callscan.InstallRequires:
			b.requires = append(b.requires, declarations(file.Path, line)...)
		case callscan.SetupRequires:
			b.tools = append(b.tools, declarations(file.Path, line)...)
		case callscan.Scripts, callscan.EntryPoints:
			b.entryPoints = append(b.entryPoints, declarations(file.Path, line)...)
		case callscan.ExtModules:
			b.addStep(rules.Compiles, file, line)
		case callscan.DataFiles:
			if hasHookExtension(line) {
				b.addStep(rules.InstallsStartupFile, file, line)
			}
		case callscan.DependencyLinks, "index_url", "find_links":
			b.addStep(rules.FetchesPackages, file, line)
		case "cmdclass":
			b.addStep(rules.RunsOwnCommand, file, line)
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
			b.addOption(file, callscan.EntryPoints, value)
		case section == "options.data_files":
			b.addOption(file, callscan.DataFiles, value)
		case (section == "options" || section == "easy_install") && !strings.HasPrefix(strings.TrimSpace(value), "file:"):
			b.addOption(file, option, value)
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
	if file == nil {
		return
	}
	var settings pyproject
	if err := toml.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &settings); err != nil {
		b.addStep(rules.UnreadableSettings, file, err.Error())
		return
	}
	b.tools = append(b.tools, declarations(file.Path, settings.BuildSystem.Requires...)...)
	b.requires = append(b.requires, declarations(file.Path, settings.Project.Dependencies...)...)
	for _, folder := range settings.BuildSystem.BackendPath {
		b.addStep(rules.RunsOwnBackend, file, folder)
	}
	for _, command := range slices.Sorted(maps.Values(settings.Tool.Setuptools.Commands)) {
		b.addOption(file, "cmdclass", command)
	}
	groups := []map[string]string{settings.Project.Scripts, settings.Project.GUIScripts}
	for _, name := range slices.Sorted(maps.Keys(settings.Project.EntryPoints)) {
		groups = append(groups, settings.Project.EntryPoints[name])
	}
	for _, group := range groups {
		for _, name := range slices.Sorted(maps.Keys(group)) {
			b.entryPoints = append(b.entryPoints, declarations(file.Path, name+" = "+group[name])...)
		}
	}
}

func (a *auditor) compareBuilds() {
	oldBuild, newBuild := a.buildSettings(a.old), a.buildSettings(a.new)
	// A step that only moves from setup.cfg to setup.py is not new.
	known := map[rules.BuildStep]bool{}
	for _, step := range oldBuild.steps {
		known[rules.BuildStep{Kind: step.Kind, Text: step.Text}] = true
	}
	for _, step := range newBuild.steps {
		if !known[rules.BuildStep{Kind: step.Kind, Text: step.Text}] {
			a.found.BuildSteps = append(a.found.BuildSteps, step)
		}
	}
	oldTools, newTools := readRequirements(oldBuild.tools), readRequirements(newBuild.tools)
	for _, name := range slices.Sorted(maps.Keys(newTools)) {
		oldTool, newTool := oldTools[name], newTools[name]
		isUnusual := oldTool == nil && !slices.Contains(usualBuildTools, name)
		if url := addedURL(oldTool, newTool); url != "" || isUnusual {
			a.found.BuildSteps = append(a.found.BuildSteps, rules.BuildStep{Kind: rules.NeedsTool, Text: cmp.Or(url, name), Path: newTool.path})
		}
	}
}
