package manifest

import "github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"

var poetryLock = format{names: []string{"poetry.lock"}, read: readPoetryLock, lock: true, anchored: true}

func readPoetryLock(f *file, text []byte) {
	root := f.parse(document.TOML, text)
	f.requirePython(root.Get("metadata", "python-versions").Text())
	// Before Poetry 1.3, hashes were kept apart from their packages.
	filesApart := map[string]*document.Value{}
	for _, files := range root.Get("metadata", "files").Members() {
		filesApart[Normalize(files.Key)] = files
	}
	f.addLockedTables(root.Get("package"), f.poetryLockSource, func(table *document.Value, e *entry) {
		e.condition = conditions(table.Get("markers"))
		f.addArtifacts(e, table.Get("files"), filesApart[e.name])
	})
}

func (f *file) poetryLockSource(table *document.Value) Source {
	source := table.Get("source")
	address := firstText(source, "url")
	switch source.Get("type").Text() {
	case "git":
		return gitSource(address, firstText(source, "resolved_reference", "reference"))
	case "directory", "file", "url":
		return f.directSource(address)
	}
	return indexSource(address)
}
