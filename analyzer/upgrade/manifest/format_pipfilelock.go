package manifest

import (
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
)

var pipfileLock = format{names: []string{"pipfile.lock"}, read: readPipfileLock, lock: true, anchored: true}

func readPipfileLock(f *file, text []byte) {
	root := f.parse(document.JSON, text)
	for _, group := range f.members(root) {
		if group.Key == "_meta" {
			continue
		}
		for _, table := range f.members(group) {
			source := f.pipenvSource(table, root.Get("_meta", "sources"))
			line := table.Line
			if version := table.Get("version"); version != nil {
				line = version.Line
			}
			f.addLocked(table.Key, line, strings.TrimLeft(table.Get("version").Text(), "= "), func(e *entry) {
				e.Source, e.condition = source, group.Key+conditions(table.Get("markers"))
				for _, hash := range table.Get("hashes").Items() {
					e.Hashes = append(e.Hashes, f.hash(hash.Line, hash.Text(), ""))
				}
			})
		}
	}
}
