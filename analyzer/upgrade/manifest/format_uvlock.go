package manifest

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
)

var uvLock = format{names: []string{"uv.lock"}, read: readUVLock, lock: true, anchored: true}

func readUVLock(f *file, text []byte) {
	root := f.parse(document.TOML, text)
	f.requirePython(root.Get("requires-python").Text())
	members := map[string]bool{}
	for _, member := range root.Get("manifest", "members").Items() {
		members[member.Text()] = true
	}
	source := func(table *document.Value) Source {
		source := f.uvLockSource(table.Get("source"))
		if source.Kind == FromPath && members[table.Get("name").Text()] {
			source.Kind = FromWorkspace
		}
		return source
	}
	describe := func(table *document.Value, e *entry) {
		e.condition = conditions(table.Get("resolution-markers"))
		f.addArtifacts(e, table.Get("sdist"), table.Get("wheels"))
	}
	f.addLockedTables(root.Get("package"), source, describe)
	f.addLockedTables(root.Get("distribution"), source, describe) // before uv 0.3
}

func (f *file) uvLockSource(table *document.Value) Source {
	if address := firstText(table, "git"); address != "" {
		_, commit, _ := strings.Cut(address[strings.LastIndex(address, "/")+1:], "#")
		if !isHex(commit) {
			commit = ""
		}
		return gitSource(address, commit)
	}
	if target := firstText(table, "url", "path", "directory", "editable", "virtual"); target != "" {
		return f.directSource(target)
	}
	registry := firstText(table, "registry")
	if registry != "" && !isAddress(registry) { // a folder of wheels
		return f.pathSource(registry)
	}
	return indexSource(registry)
}
