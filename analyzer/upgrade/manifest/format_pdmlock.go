package manifest

import "github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"

var pdmLock = format{names: []string{"pdm*.lock"}, read: readPDMLock, lock: true, anchored: true}

func readPDMLock(f *file, text []byte) {
	root := f.parse(document.TOML, text)
	f.compiledFrom = []string{f.pathTo("pyproject.toml")} // the lock keeps no index
	source := func(table *document.Value) Source {
		if source, direct := f.tableSource(table); direct {
			return source
		}
		return Source{Kind: FromIndex}
	}
	f.addLockedTables(root.Get("package"), source, func(table *document.Value, e *entry) {
		e.condition = conditions(table.Get("marker"))
		// Before PDM 2.8, hashes were kept apart from their packages.
		apart := root.Get("metadata", "files", table.Get("name").Text()+" "+table.Get("version").Text())
		f.addArtifacts(e, table.Get("files"), apart)
	})
}
