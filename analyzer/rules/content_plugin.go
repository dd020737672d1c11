package rules

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"deps.dev/util/semver"

	"github.com/wheelwatch/wheelwatch/analyzer/release/audit/callscan"
	"github.com/wheelwatch/wheelwatch/analyzer/release/wheel"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

var pluginChanged = Rule{
	ID: "plugin-changed", Level: report.Critical,
	Explanation: "The SDK asks for a plugin of another name, or from another place. Pulumi downloads that program and runs it with your cloud credentials.",
	Advice:      "Check that the new place belongs to the provider's publisher. A moved repository is the usual harmless cause.",
}

const (
	pluginFile = "pulumi-plugin.json"
	// defaultServer stands for no server, with which Pulumi uses its own releases.
	defaultServer = "Pulumi's default server"
)

// pluginSetting is one place where a release says which plugin it wants. SDKs of
// different eras say it in different places, so only the values are compared.
type pluginSetting struct {
	callscan.Setting
	file *wheel.File
}

type pluginSettings []pluginSetting

func (c *contents) checkPlugin() {
	if c.old == nil {
		return
	}
	before, after := c.pluginSettings(c.old), c.pluginSettings(c.next)
	for _, file := range c.changed {
		if !namesPlugin(cmp.Or(file.New, file.Old)) {
			before.add(file.Old, file.OldFacts.Plugin...)
			after.add(file.New, file.NewFacts.Plugin...)
		}
	}
	// An old SDK's wheel does not name its plugin, but its package does.
	if len(before.of(callscan.PluginName)) == 0 {
		before.add(nil, impliedPluginNames(c.old)...)
	}
	oldVersions, versions := before.versions(c.old), after.versions(c.next)
	for _, field := range []callscan.Field{callscan.PluginServer, callscan.PluginName, callscan.PluginParameter, callscan.ParameterizedName} {
		old, next := before.of(field), after.of(field)
		known := map[string]bool{}
		for _, setting := range old {
			known[setting.Value], known[oldVersions.Replace(setting.Value)] = true, true
		}
		for _, setting := range next {
			if !known[setting.Value] && !known[versions.Replace(setting.Value)] {
				known[setting.Value] = true
				c.addPluginChange(old, setting)
			}
		}
		if field == callscan.PluginServer && len(old) > 0 && len(next) == 0 {
			c.addPluginChange(old, pluginSetting{callscan.Setting{Field: field, Value: defaultServer}, old[0].file})
		}
	}
}

func (c *contents) addPluginChange(old pluginSettings, setting pluginSetting) {
	what, was := "plugin's "+string(setting.Field), "none"
	switch setting.Field {
	case callscan.PluginServer:
		was = defaultServer
	case callscan.PluginParameter:
		what = "provider that the plugin loads"
	}
	if len(old) > 0 {
		was = old[0].Value
	}
	message := fmt.Sprintf("changes the %s from %s to %s", what, clipped(was), clipped(setting.Value))
	c.add(pluginChanged, setting.file.Path, message, report.Origin{Path: setting.file.Path, NewLine: setting.Line})
}

// namesPlugin reports whether the generator names the plugin in a file. Those
// are read even when unchanged, since a value may only have been copied from one.
func namesPlugin(file *wheel.File) bool {
	name := path.Base(file.Path)
	return file.Area == wheel.Library && (name == pluginFile || name == "_utilities.py") ||
		file.Area == wheel.Source && file.Path == "setup.py"
}

func (c *contents) pluginSettings(release *wheel.Release) (settings pluginSettings) {
	var inCode pluginSettings
	for _, file := range release.Files {
		switch {
		case !namesPlugin(file):
		case path.Base(file.Path) == pluginFile:
			settings.add(file, readPluginFile(c.readSmall(file))...)
		default:
			inCode.add(file, c.scan(file).Plugin...)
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
