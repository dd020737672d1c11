package audit

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"deps.dev/util/semver"

	"github.com/wheelwatch/wheelwatch/analyzer/python/codegen"
	"github.com/wheelwatch/wheelwatch/analyzer/release/audit/callscan"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/rules"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest"
)

// pluginFields are the settings that decide which program is run, with the names that the rules know them by.
var pluginFields = []struct {
	scanned callscan.Field
	name    rules.PluginField
}{
	{callscan.PluginServer, rules.PluginServer}, {callscan.PluginName, rules.PluginName},
	{callscan.PluginParameter, rules.PluginLoads}, {callscan.ParameterizedName, rules.PluginParameterization},
}

// pluginSetting is one place where a release says which plugin it wants. SDKs of
// different eras say it in different places, so only the values are compared.
type pluginSetting struct {
	callscan.Setting
	file *wheel.File
}

type pluginSettings []pluginSetting

func (a *auditor) comparePlugins() {
	if a.old == nil {
		return
	}
	oldSettings, newSettings := a.pluginSettings(a.old), a.pluginSettings(a.new)
	for _, file := range a.changed {
		if !namesPlugin(cmp.Or(file.New, file.Old)) {
			oldSettings.add(file.Old, file.OldScan.Plugin...)
			newSettings.add(file.New, file.NewScan.Plugin...)
		}
	}
	// An old SDK's wheel does not name its plugin, but its package does.
	if len(oldSettings.of(callscan.PluginName)) == 0 {
		oldSettings.add(nil, impliedPluginNames(a.old)...)
	}
	oldVersions, newVersions := oldSettings.versions(a.old), newSettings.versions(a.new)
	for _, field := range pluginFields {
		oldValues, newValues := oldSettings.of(field.scanned), newSettings.of(field.scanned)
		record := func(value string, file *wheel.File, line int) {
			found := rules.PluginSetting{Field: field.name, New: value, Path: file.Path, Line: line}
			if len(oldValues) > 0 {
				found.Old = oldValues[0].Value
			}
			a.found.PluginSettings = append(a.found.PluginSettings, found)
		}
		known := map[string]bool{}
		for _, setting := range oldValues {
			known[setting.Value], known[oldVersions.Replace(setting.Value)] = true, true
		}
		for _, setting := range newValues {
			if !known[setting.Value] && !known[newVersions.Replace(setting.Value)] {
				known[setting.Value] = true
				record(setting.Value, setting.file, setting.Line)
			}
		}
		// With no server, Pulumi fetches the plugin from its own, which is another place too.
		if field.name == rules.PluginServer && len(oldValues) > 0 && len(newValues) == 0 {
			record("", oldValues[0].file, 0)
		}
		// The next upgrade would take the package for a library, and not look at its calls.
		if field.name == rules.PluginName && asksForPlugin(a.old) && !asksForPlugin(a.new) && !manifest.IsProvider(a.packageName()) {
			record("", a.old.Files[slices.IndexFunc(a.old.Files, namesPlugin)], 0)
		}
	}
}

// namesPlugin reports whether the generator names the plugin in a file. Those
// are read even when unchanged, since a value may only have been copied from one.
func namesPlugin(file *wheel.File) bool {
	name := path.Base(file.Path)
	if file.Area == wheel.Source {
		return file.Path == "setup.py"
	}
	return file.Area == wheel.Library && (name == codegen.PluginFile || name == codegen.UtilitiesFile)
}

func (a *auditor) pluginSettings(release *wheel.Release) (settings pluginSettings) {
	var inCode pluginSettings
	for _, file := range release.Files {
		switch {
		case !namesPlugin(file):
		case path.Base(file.Path) == codegen.PluginFile:
			settings.add(file, readPluginFile(a.readSmall(file))...)
		default:
			inCode.add(file, a.scan(file).Plugin...)
		}
	}
	return append(settings, inCode...)
}

func (s *pluginSettings) add(file *wheel.File, settings ...callscan.Setting) {
	for _, setting := range settings {
		switch setting.Field {
		case callscan.PluginParameter:
			setting.Value = parameterSource(setting.Value)
		case callscan.PluginServer:
			setting.Value = strings.TrimRight(setting.Value, "/")
		}
		if setting.Value != "" {
			*s = append(*s, pluginSetting{setting, file})
		}
	}
}

func (s pluginSettings) of(field callscan.Field) pluginSettings {
	return slices.DeleteFunc(slices.Clone(s), func(setting pluginSetting) bool { return setting.Field != field })
}

// versions replaces the release's version, in Python's spelling or the plugin's,
// with the placeholder that Pulumi itself expands in a server's URL.
func (s pluginSettings) versions(release *wheel.Release) *strings.Replacer {
	const placeholder = "${VERSION}"
	var pairs []string
	for _, setting := range s.of(callscan.PluginVersion) {
		// Any other text here could blank out the part of a URL that changed.
		if _, err := semver.NPM.Parse(setting.Value); err == nil {
			pairs = append(pairs, setting.Value, placeholder)
		}
	}
	return strings.NewReplacer(append(pairs, release.Metadata.Version, placeholder)...)
}

// impliedPluginNames returns the "aws" of pulumi_aws, in both of its spellings.
func impliedPluginNames(release *wheel.Release) (names []callscan.Setting) {
	for _, top := range slices.Sorted(maps.Keys(topLevelFiles(release))) {
		_, name, _ := strings.Cut(top, "_")
		_, afterPulumi, _ := strings.Cut(top, "pulumi_")
		for _, spelling := range []string{name, afterPulumi} {
			names = append(names,
				callscan.Setting{Field: callscan.PluginName, Value: strings.ReplaceAll(spelling, "_", "-")},
				callscan.Setting{Field: callscan.PluginName, Value: spelling})
		}
	}
	return names
}

// readPluginFile decodes as Pulumi does, with encoding/json, so that duplicate
// and oddly cased keys mean the same to both.
func readPluginFile(text []byte) []callscan.Setting {
	type parameterization struct{ Name, Value string }
	var plugin struct {
		Name, Version, Server                       string
		Parameterization, ExtensionParameterization parameterization
	}
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &plugin); err != nil {
		return []callscan.Setting{{Field: callscan.PluginName, Value: "something that cannot be read"}}
	}
	return []callscan.Setting{
		{Field: callscan.PluginName, Value: plugin.Name},
		{Field: callscan.PluginVersion, Value: plugin.Version},
		{Field: callscan.PluginServer, Value: plugin.Server},
		{Field: callscan.ParameterizedName, Value: plugin.Parameterization.Name},
		{Field: callscan.ParameterizedName, Value: plugin.ExtensionParameterization.Name},
		{Field: callscan.PluginParameter, Value: plugin.Parameterization.Value},
		{Field: callscan.PluginParameter, Value: plugin.ExtensionParameterization.Value},
	}
}

// parameterSource returns the program or module that a parameterized plugin is
// told to load, without its version. Other parameters are a plugin's own data,
// such as a schema, and give "".
func parameterSource(value string) string {
	decoded, err := base64.StdEncoding.DecodeString(value)
	if err != nil {
		return value
	}
	var parameter struct {
		Remote struct{ URL string }
		Local  struct{ Path string }
		Module string
	}
	_ = json.Unmarshal(decoded, &parameter) // whatever does not fit is left empty
	return strings.TrimSpace(parameter.Remote.URL + " " + parameter.Local.Path + " " + parameter.Module)
}
