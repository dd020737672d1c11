package manifest

import (
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
)

var pylock = format{names: []string{"pylock.toml", "pylock.*.toml"}, read: readPylock, lock: true}

func readPylock(f *file, text []byte) {
	root := f.parse(document.TOML, text)
	f.requirePython(root.Get("requires-python").Text())
	f.compiledFrom = []string{f.pathTo("pyproject.toml")} // a package's index is optional
	f.addLockedTables(root.Get("packages"), f.pylockSource, func(table *document.Value, e *entry) {
		e.condition = conditions(table.Get("marker"))
		for _, artifact := range slices.Concat(table.Get("sdist").Items(), table.Get("wheels").Items(), table.Get("archive").Items()) {
			if len(artifact.Get("hashes").Members()) == 0 {
				e.addUnhashed(artifactName(artifact), firstText(artifact, "url", "path"))
			}
			for _, hash := range artifact.Get("hashes").Members() {
				e.Hashes = append(e.Hashes, f.hash(hash.Line, hash.Key+":"+hash.Text(), artifactName(artifact)))
			}
		}
	})
}

func (f *file) pylockSource(table *document.Value) Source {
	if vcs := table.Get("vcs"); vcs != nil {
		return gitSource(firstText(vcs, "url", "path"), firstText(vcs, "commit-id"))
	}
	for _, key := range []string{"directory", "archive"} {
		if source, direct := f.tableSource(table.Get(key)); direct {
			return source
		}
	}
	return indexSource(firstText(table, "index"))
}
