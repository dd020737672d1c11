package manifest

import (
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
)

const (
	// maxIncludeDepth also bounds the rounds of reading, each of which may cost a request.
	maxIncludeDepth = 20
	// maxGuesses is how many changed text files of unusual names are opened on
	// suspicion. Past it, only those that are included are read.
	maxGuesses = 50
)

// snapshot holds one side's dependency files by path. A file that is the same
// on both sides is one value in both snapshots.
type snapshot map[string]*file

func (s snapshot) paths() []string { return slices.Sorted(maps.Keys(s)) }

// entriesOf adds to a file's entries the folders that it installs and that hold
// a watched package, as those of "pulumi package add" do.
func (s snapshot) entriesOf(f *file) []entry {
	entries := slices.Clip(f.entries)
	for _, e := range f.unnamed {
		for _, name := range []string{"pyproject.toml", "setup.cfg", "setup.py"} {
			if project := s[path.Join(e.Source.Location, name)]; project != nil && project.ownName != "" {
				e.name = project.ownName
				entries = append(entries, e)
				break
			}
		}
	}
	return entries
}

// loader reads, in few batches, the files that bear on a set of changes.
type loader struct {
	baseTree, headTree tree.Tree
	watched            func(string) bool
	changed            map[string]bool

	base, head snapshot
	layout     *layout
	asked      map[string]bool
	// newContents are the digests of the changed files in the head tree.
	newContents map[[sha256.Size]byte]bool
}

func newLoader(base, head tree.Tree, changed []string, watched func(string) bool) *loader {
	l := &loader{
		baseTree: base, headTree: head, watched: watched, changed: map[string]bool{},
		base: snapshot{}, head: snapshot{}, asked: map[string]bool{}, newContents: map[[sha256.Size]byte]bool{},
	}
	for _, name := range changed {
		l.changed[name] = true
	}
	return l
}

// load reports whether the changes may bear on a watched package.
func (l *loader) load(ctx context.Context) (matters bool, err error) {
	var known, guesses []string
	for name := range l.changed {
		if formatOf(name) != nil {
			known = append(known, name)
		} else if mayBeRequirements(name) {
			guesses = append(guesses, name)
		}
	}
	if matters = len(guesses) > maxGuesses; matters {
		guesses = nil
	}
	first := slices.Concat(known, guesses)
	if err := l.read(ctx, first); err != nil {
		return false, err
	}
	if !matters && !slices.ContainsFunc(first, func(name string) bool { return !l.base[name].isInert() || !l.head[name].isInert() }) {
		return false, nil
	}

	paths, err := l.headTree.Paths(ctx)
	if err != nil {
		return false, err
	}
	l.layout = newLayout(paths, l.changed)
	unread := slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return l.asked[name] || formatOf(name) == nil })
	for range maxIncludeDepth + 2 {
		wanted := l.wanted(unread, paths)
		if len(wanted) == 0 {
			break
		}
		if err := l.read(ctx, wanted); err != nil {
			return false, err
		}
	}
	return true, nil
}

// wanted lists what is left to read. Any small file may include a changed one,
// but a lock, which is large, matters only above or below a change.
func (l *loader) wanted(candidates, paths []string) []string {
	touched, aboveTouched := map[string]bool{}, map[string]bool{}
	for name := range l.affected() {
		folder := l.layout.home(name)
		touched[folder] = true
		for ancestor := range ancestors(folder) {
			aboveTouched[ancestor] = true
		}
	}
	var wanted []string
	for _, name := range candidates {
		if l.asked[name] {
			continue
		}
		if folder := l.layout.home(name); !formatOf(name).lock || aboveTouched[folder] || hasAncestor(folder, touched) {
			wanted = append(wanted, name)
		}
	}
	for _, side := range []snapshot{l.base, l.head} {
		for name, f := range side {
			referred := slices.Clone(f.compiledFrom)
			for _, included := range f.includes {
				referred = append(referred, included.path)
			}
			if stem, isInput := strings.CutSuffix(name, ".in"); isInput {
				referred = append(referred, stem+".txt")
			}
			for _, target := range referred {
				if _, exists := slices.BinarySearch(paths, target); !l.asked[target] && (exists || l.changed[target]) {
					wanted = append(wanted, target)
				}
			}
		}
	}
	return wanted
}

// affected returns the changed files and all that include them.
func (l *loader) affected() map[string]bool {
	includers := map[string][]string{}
	var pending []string
	for _, side := range []snapshot{l.base, l.head} {
		for name, f := range side {
			for _, included := range f.includes {
				includers[included.path] = append(includers[included.path], name)
			}
			if l.changed[name] {
				pending = append(pending, name)
			}
		}
	}
	return reach(pending, includers)
}

// reach returns the starts and everything that the edges lead to from them.
func reach(starts []string, edges map[string][]string) map[string]bool {
	reached := map[string]bool{}
	for pending := slices.Clone(starts); len(pending) > 0; pending = pending[1:] {
		if !reached[pending[0]] {
			reached[pending[0]] = true
			pending = append(pending, edges[pending[0]]...)
		}
	}
	return reached
}

// read takes unchanged files from the head tree alone.
func (l *loader) read(ctx context.Context, paths []string) error {
	if paths = slices.Compact(slices.Sorted(slices.Values(paths))); len(paths) == 0 {
		return nil
	}
	files, err := l.headTree.Read(ctx, paths)
	if err != nil {
		return err
	}
	var differing []string
	for _, raw := range files {
		l.asked[raw.Path] = true
		l.store(l.head, raw)
		switch digest := sha256.Sum256(raw.Data); {
		case l.changed[raw.Path]:
			l.newContents[digest] = l.newContents[digest] || !l.head[raw.Path].isInert()
			differing = append(differing, raw.Path)
		case l.newContents[digest]:
			// A link to a changed file is not listed as changed, but reads the same.
			differing = append(differing, raw.Path)
		case l.head[raw.Path] != nil:
			l.base[raw.Path] = l.head[raw.Path]
		}
	}
	if len(differing) == 0 {
		return nil
	}
	if files, err = l.baseTree.Read(ctx, differing); err != nil {
		return err
	}
	for _, raw := range files {
		l.store(l.base, raw)
	}
	return nil
}

func (l *loader) store(side snapshot, raw tree.File) {
	if errors.Is(raw.Err, fs.ErrNotExist) {
		return
	}
	kind := formatOf(raw.Path)
	if kind == nil {
		kind = &requirements
	}
	side[raw.Path] = readFile(raw, kind, l.watched)
}

// dropStrangers forgets the text files that turned out to be something else:
// nothing includes them, and on neither side do they read as requirements with
// a provider's version.
func (l *loader) dropStrangers() {
	includes := map[string][]string{}
	var certain []string
	for _, side := range []snapshot{l.base, l.head} {
		for name, f := range side {
			for _, included := range f.includes {
				includes[name] = append(includes[name], included.path)
			}
			if formatOf(name) != nil || len(f.includes) > 0 || path.Ext(name) == ".in" && len(f.entries) > 0 ||
				slices.ContainsFunc(f.entries, func(e entry) bool { return e.Version+e.Range != "" }) {
				certain = append(certain, name)
			}
		}
	}
	keep := reach(certain, includes)
	for _, side := range []snapshot{l.base, l.head} {
		maps.DeleteFunc(side, func(name string, _ *file) bool { return !keep[name] })
	}
}
