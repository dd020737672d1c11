package manifest

import (
	"bytes"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
)

// pexLock is the lock that Pants keeps, under any name: Pex's JSON, below a
// heading of "//" comments.
var pexLock = format{read: readPexLock, lock: true}

func isPexLock(text []byte) bool { return bytes.Contains(text, []byte(`"locked_resolves"`)) }

func readPexLock(f *file, text []byte) {
	var heading, body []byte
	for line := range bytes.Lines(text) {
		if comment, isComment := bytes.CutPrefix(line, []byte("//")); isComment {
			heading, body = append(heading, comment...), append(body, '\n')
		} else {
			body = append(body, line...)
		}
	}
	f.readPantsHeading(heading)

	for _, resolve := range f.parse(document.JSON, body).Get("locked_resolves").Items() {
		for _, table := range resolve.Get("locked_requirements").Items() {
			name, version, artifacts := table.Get("project_name").Text(), table.Get("version"), table.Get("artifacts").Items()
			source := Source{Kind: FromIndex}
			// Only the address tells a commit or a folder from a release on an index.
			if len(artifacts) == 1 {
				if direct := f.directSource(firstText(artifacts[0], "url")); direct.Kind != FromURL && firstText(artifacts[0], "url") != "" {
					source = direct
				}
			}
			f.noteIfDependsOnCore(name, source, table.Get("requires_dists"))
			line := table.Line
			if version != nil {
				line = version.Line
			}
			f.addLocked(name, line, version.Text(), func(e *entry) {
				e.Source = source
				for _, artifact := range artifacts {
					f.addLockedFile(e, artifact.Line, firstText(artifact, "url"), firstText(artifact, "algorithm"), artifact.Get("hash").Text())
				}
			})
		}
	}
	f.joinLockedFiles()
}

// readPantsHeading reads the indexes from the JSON that the comments hold, if any.
func (f *file) readPantsHeading(heading []byte) {
	start, end := bytes.IndexByte(heading, '{'), bytes.LastIndexByte(heading, '}')
	if start < 0 || end < start {
		return
	}
	metadata, _ := document.JSON(heading[start : end+1]) // it may be prose
	for _, index := range slices.Concat(metadata.Get("indexes").Items(), metadata.Get("find_links").Items()) {
		if address := indexAddress(index.Text()); f.indexes.main == "" {
			f.indexes.main = address
		} else {
			f.indexes.extra = append(f.indexes.extra, address)
		}
	}
}
