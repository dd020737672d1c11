package manifest

import (
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
)

var pixi = format{names: []string{"pixi.toml"}, read: readPixiFile, anchored: true}

func readPixiFile(f *file, text []byte) { f.readPixi(f.parse(document.TOML, text)) }

// readPixi reads pixi.toml, or pyproject.toml's [tool.pixi]. It reads the packages
// that come from a Python index, and not those from conda's channels.
func (f *file) readPixi(root *document.Value) {
	if root == nil {
		return
	}
	f.requirePython(root.Get("dependencies", "python").Text())
	f.readPixiOptions(root.Get("workspace", "pypi-options"))
	f.readPixiFeature("", root)
	for _, feature := range f.members(root.Get("feature")) {
		f.readPixiFeature(feature.Key, feature)
	}
}

func (f *file) readPixiFeature(name string, feature *document.Value) {
	f.readPixiOptions(feature.Get("pypi-options"))
	f.addPixiTable(entry{condition: name}, feature.Get("pypi-dependencies"))
	for _, target := range f.members(feature.Get("target")) {
		f.addPixiTable(entry{condition: name + target.Key}, target.Get("pypi-dependencies"))
	}
}

// readPixiOptions reads indexes, which pixi searches as uv does.
func (f *file) readPixiOptions(options *document.Value) {
	if address := firstText(options, "index-url"); address != "" {
		f.indexes.main = indexAddress(address)
	}
	for _, extra := range options.Get("extra-index-urls").Items() {
		f.indexes.addUVIndex(indexAddress(extra.Text()), options)
	}
	for _, links := range options.Get("find-links").Items() {
		f.applyOption(links.Line, "--find-links", firstText(links, "url", "path"))
	}
	f.addPixiTable(overrideEntry, options.Get("dependency-overrides"))
}

func (f *file) addPixiTable(e entry, table *document.Value) {
	for _, value := range f.members(table) {
		source, direct := f.tableSource(value)
		f.noteInstalledFolder(source)
		name, isWatched := f.watchedName(value.Key)
		// A project lists itself, as { path = "." }, to be installed.
		if !isWatched || source.Location == f.folder() {
			continue
		}
		if address := firstText(value, "index"); address != "" && !direct {
			source = indexSource(address)
		}
		declared := e
		declared.name, declared.line, declared.Source = name, value.Line, source
		f.addRange(declared, parseLooseVersion, value.Text()+value.Get("version").Text())
	}
}
