package manifest

import (
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/specifier"
)

var pipfile = format{names: []string{"pipfile"}, read: readPipfile, anchored: true}

func readPipfile(f *file, text []byte) {
	root := f.parse(document.TOML, text)
	f.requirePythonSeries(firstText(root.Get("requires"), "python_full_version", "python_version"))
	f.choices.preReleases = root.Get("pipenv", "allow_prereleases").IsTrue()
	for _, group := range root.Members() {
		if slices.Contains([]string{"source", "requires", "scripts", "pipenv"}, group.Key) {
			continue
		}
		for _, value := range group.Members() {
			source := f.pipenvSource(value, root.Get("source"))
			name, wanted := f.watchedName(value.Key)
			if !wanted {
				continue
			}
			e := entry{name: name, line: value.Line, condition: conditions(value.Get("markers"))}
			if e.Source = source; group.Key != "packages" {
				e.condition += group.Key
			}
			f.addRange(e, parseLooseVersion, value.Text()+value.Get("version").Text())
		}
	}
}

// parseLooseVersion reads specifiers, "*" for any version, or a bare version as a pin.
func parseLooseVersion(text string) (specifier.Set, error) {
	if text = strings.TrimSpace(text); text == "*" {
		return "", nil
	}
	if _, err := specifier.Version(text); err == nil {
		text = "==" + text
	}
	return specifier.Parse(text)
}

// pipenvSource finds a package's source. One that names no index takes the first.
func (f *file) pipenvSource(table, sources *document.Value) Source {
	if source, direct := f.tableSource(table); direct {
		f.noteInstalledFolder(source)
		return source
	}
	if listed := sources.Items(); table.Get("index") == nil && len(listed) > 0 {
		return indexSource(firstText(listed[0], "url"))
	}
	return namedIndex(sources, table.Get("index").Text())
}

// namedIndex looks a name up in a list of tables with a name and a URL. A name
// that is not listed stands for an address kept elsewhere, and so is unknown.
func namedIndex(tables *document.Value, name string) Source {
	const maxIndexes = 100
	listed := tables.Items()
	for _, table := range listed[:min(len(listed), maxIndexes)] {
		if strings.EqualFold(table.Get("name").Text(), name) {
			return indexSource(firstText(table, "url"))
		}
	}
	if strings.EqualFold(name, "pypi") {
		return Source{Kind: FromIndex}
	}
	return indexSource(name)
}
