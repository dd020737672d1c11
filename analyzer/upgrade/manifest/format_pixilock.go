package manifest

import (
	"bytes"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
)

var pixiLock = format{names: []string{"pixi.lock"}, read: readPixiLock, lock: true, anchored: true}

func readPixiLock(f *file, text []byte) {
	root := f.parse(document.YAML, f.withoutCondaPackages(text))

	// The lock does not say which index served a package, only which were searched.
	var addresses []string
	for _, environment := range root.Get("environments").Members() {
		for _, index := range environment.Get("indexes").Items() {
			if address := indexAddress(index.Text()); !slices.Contains(addresses, address) && len(addresses) <= maxReferences {
				addresses = append(addresses, address)
			}
		}
	}
	if len(addresses) > 0 {
		f.indexes.main, f.indexes.extra, f.indexes.first = addresses[0], addresses[1:], addresses[1:]
	}

	for _, table := range root.Get("packages").Items() {
		// Before version 6 of the format, the address had a key of its own.
		target := firstText(table, "pypi", "url", "path")
		source := Source{Kind: FromIndex}
		if direct, isDirect := strings.CutPrefix(target, "direct+"); isDirect || !isAddress(target) || strings.HasPrefix(target, "git+") {
			source = f.directSource(direct)
		}
		f.noteInstalledFolder(source)
		name, version := table.Get("name").Text(), table.Get("version")
		f.noteIfDependsOnCore(name, source, table.Get("requires_dist"))
		line := table.Line
		if version != nil {
			line = version.Line
		}
		f.addLocked(name, line, version.Text(), func(e *entry) {
			e.Source = source
			if source.Kind == FromIndex {
				f.addLockedFile(e, line, target, "sha256", table.Get("sha256").Text())
			}
		})
	}
	f.joinLockedFiles()
}

// withoutCondaPackages empties the lines of conda's packages. They are most of the
// file, which with them is often too large to parse. A watched one becomes a mention.
func (f *file) withoutCondaPackages(text []byte) []byte {
	var kept []byte
	inCondaPackage, number := false, 0
	for line := range bytes.Lines(text) {
		number++
		trimmed := bytes.TrimSpace(line)
		isConda := bytes.HasPrefix(trimmed, []byte("- conda:")) || bytes.Equal(trimmed, []byte("- kind: conda"))
		if startsItem := len(trimmed) > 0 && line[0] != ' '; startsItem {
			if inCondaPackage = isConda; isConda {
				f.lockedPackages++
			}
		}
		if !isConda && !inCondaPackage {
			kept = append(kept, line...)
			continue
		}
		kept = append(kept, '\n')
		// conda's "pulumi" is the command line.
		if found, ok := mentionInPath(string(trimmed), f.watched); ok && found.name != Core {
			found.line = number
			f.mentions = append(f.mentions, found)
		}
	}
	return kept
}

// joinLockedFiles makes one entry of those that a release has for each platform's wheel.
func (f *file) joinLockedFiles() {
	var joined []entry
	places := map[string]int{}
	for _, e := range f.entries {
		key := e.name + e.key()
		if at, seen := places[key]; seen {
			joined[at].Requirement = *joined[at].withFilesOf(&e.Requirement)
		} else {
			places[key], joined = len(joined), append(joined, e)
		}
	}
	f.entries = joined
}
