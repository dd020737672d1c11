package manifest

import (
	"context"
	"path"
	"slices"
	"strings"
)

// relocation is a Python file that a proposal takes to another folder, where other
// versions may be installed. It may have been renamed and edited on the way.
type relocation struct {
	from, to string
	// packages are the watched ones that it imports.
	packages []string
}

// findRelocations looks among the new files for those that are gone from the files already read.
func (r *reader) findRelocations(ctx context.Context, alreadyRead []string) error {
	gone := slices.DeleteFunc(slices.Sorted(slices.Values(alreadyRead)), func(name string) bool {
		raw := r.texts[name]
		return !isProgramSource(name) || raw.head != nil || raw.base == nil || len(r.watchedImports(raw.base.Data)) == 0
	})
	if len(gone) == 0 {
		return nil
	}
	changed := slices.DeleteFunc(sortedKeys(r.changed), func(name string) bool { return !isProgramSource(name) })
	if err := r.fetch(ctx, changed); err != nil {
		return err
	}

	origins := originFinder{holders: map[string][]string{}, sizes: map[string]int{}}
	for _, name := range gone {
		origins.add(name, r.texts[name].base.Data)
	}
	for _, name := range changed {
		raw := r.texts[name]
		if raw.base != nil || raw.head == nil {
			continue
		}
		if from := origins.find(name, raw.head.Data); from != "" && path.Dir(from) != path.Dir(name) {
			r.relocations = append(r.relocations, relocation{from: from, to: name, packages: r.watchedImports(raw.head.Data)})
		}
	}
	return nil
}

func isProgramSource(name string) bool { return path.Ext(name) == ".py" && !isNeverRead(name) }

func (r *reader) watchedImports(source []byte) []string {
	return slices.DeleteFunc(sortedKeys(importedNames(source)), func(name string) bool { return !r.watches(name) })
}

// originFinder tells which deleted file a new one was, by the lines that they share.
type originFinder struct {
	// holders lists the deleted files that have each line, and sizes counts each file's lines.
	holders map[string][]string
	sizes   map[string]int
}

// maxHolders keeps the work linear. A line in more files than this tells none of them apart.
const maxHolders = 50

func (o originFinder) add(name string, source []byte) {
	lines := distinctLines(source)
	o.sizes[name] = len(lines)
	for line := range lines {
		if len(o.holders[line]) < maxHolders {
			o.holders[line] = append(o.holders[line], name)
		}
	}
}

// find returns the deleted file with the most lines in a new one, if those are at least
// half of either file's. Among equals it prefers one of the same name. Otherwise it returns "".
func (o originFinder) find(name string, source []byte) string {
	lines, shared := distinctLines(source), map[string]int{}
	for line := range lines {
		for _, holder := range o.holders[line] {
			shared[holder]++
		}
	}
	best := ""
	for _, holder := range sortedKeys(shared) {
		isBetter := shared[holder] > shared[best] || (shared[holder] == shared[best] && path.Base(holder) == path.Base(name))
		if isBetter && 2*shared[holder] >= min(len(lines), o.sizes[holder]) {
			best = holder
		}
	}
	return best
}

func distinctLines(source []byte) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(string(source)) {
		lines[strings.TrimSpace(line)] = true
	}
	delete(lines, "")
	return lines
}
