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

// fileSet holds one side's dependency files by path. A file that is the same
// on both sides is one value in both sets.
type fileSet map[string]*file

// entriesOf adds to a file's entries the folders that it installs and that hold
// a watched package, as those of "pulumi package add" do.
func (s fileSet) entriesOf(f *file) []entry {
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

// reader takes step 1. It reads the files in few batches, since each may cost a request.
type reader struct {
	baseTree, headTree tree.Tree
	watched            func(string) bool
	changed            map[string]bool

	base, head fileSet
	layout     *layout
	// requested holds the paths that have been asked for, whether or not they exist.
	requested map[string]bool
	// newContents are the digests of the changed files in the head tree.
	newContents map[[sha256.Size]byte]bool
}

func newReader(base, head tree.Tree, changed []string, watched func(string) bool) *reader {
	r := &reader{
		baseTree: base, headTree: head, watched: watched, changed: map[string]bool{},
		base: fileSet{}, head: fileSet{}, requested: map[string]bool{}, newContents: map[[sha256.Size]byte]bool{},
	}
	for _, name := range changed {
		r.changed[name] = true
	}
	return r
}

// readAroundChanged reads the changed dependency files and, if they may bear on
// a watched package, the other files of their environments.
func (r *reader) readAroundChanged(ctx context.Context) (matters bool, err error) {
	var known, guesses []string
	for name := range r.changed {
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
	if err := r.read(ctx, first); err != nil {
		return false, err
	}
	if !matters && !slices.ContainsFunc(first, func(name string) bool { return !r.base[name].isIrrelevant() || !r.head[name].isIrrelevant() }) {
		return false, nil
	}

	return true, r.readRest(ctx, false)
}

// readAll reads every dependency file of the head tree.
func (r *reader) readAll(ctx context.Context) error { return r.readRest(ctx, true) }

// readRest reads the files that have the name of a dependency file, and then what those refer to.
func (r *reader) readRest(ctx context.Context, everyLock bool) error {
	paths, err := r.headTree.Paths(ctx)
	if err != nil {
		return err
	}
	r.layout = newLayout(paths, r.changed)
	unread := slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return r.requested[name] || formatOf(name) == nil })
	for range maxIncludeDepth + 2 {
		wanted := slices.Concat(r.unreadAmong(unread, everyLock), r.unreadReferences(paths))
		if len(wanted) == 0 {
			break
		}
		if err := r.read(ctx, wanted); err != nil {
			return err
		}
	}
	r.dropOtherText()
	return nil
}

// unreadAmong lists the candidates left to read. Any small file may include a changed one,
// but a lock, which is large, matters only above or below a change.
func (r *reader) unreadAmong(candidates []string, everyLock bool) []string {
	touched, aboveTouched := map[string]bool{}, map[string]bool{}
	for name := range r.affected() {
		folder := r.layout.home(name)
		touched[folder] = true
		for ancestor := range ancestors(folder) {
			aboveTouched[ancestor] = true
		}
	}
	var wanted []string
	for _, name := range candidates {
		if r.requested[name] {
			continue
		}
		if folder := r.layout.home(name); everyLock || !formatOf(name).lock || aboveTouched[folder] || hasAncestor(folder, touched) {
			wanted = append(wanted, name)
		}
	}
	return wanted
}

// unreadReferences lists the files, of any name, that those read so far include,
// were compiled from or are compiled to.
func (r *reader) unreadReferences(paths []string) []string {
	var wanted []string
	for _, side := range []fileSet{r.base, r.head} {
		for name, f := range side {
			referred := slices.Clone(f.compiledFrom)
			for _, included := range f.includes {
				referred = append(referred, included.path)
			}
			if stem, isInput := strings.CutSuffix(name, ".in"); isInput {
				referred = append(referred, stem+".txt")
			}
			for _, target := range referred {
				if _, exists := slices.BinarySearch(paths, target); !r.requested[target] && (exists || r.changed[target]) {
					wanted = append(wanted, target)
				}
			}
		}
	}
	return wanted
}

// affected returns the changed files and all that include them.
func (r *reader) affected() map[string]bool {
	includers := map[string][]string{}
	var pending []string
	for _, side := range []fileSet{r.base, r.head} {
		for name, f := range side {
			for _, included := range f.includes {
				includers[included.path] = append(includers[included.path], name)
			}
			if r.changed[name] {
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
func (r *reader) read(ctx context.Context, paths []string) error {
	if paths = slices.Compact(slices.Sorted(slices.Values(paths))); len(paths) == 0 {
		return nil
	}
	files, err := r.headTree.Read(ctx, paths)
	if err != nil {
		return err
	}
	var differing []string
	for _, raw := range files {
		r.requested[raw.Path] = true
		r.store(r.head, raw)
		switch digest := sha256.Sum256(raw.Data); {
		case r.changed[raw.Path]:
			r.newContents[digest] = r.newContents[digest] || !r.head[raw.Path].isIrrelevant()
			differing = append(differing, raw.Path)
		case r.newContents[digest]:
			// A link to a changed file is not listed as changed, but reads the same.
			differing = append(differing, raw.Path)
		case r.head[raw.Path] != nil:
			r.base[raw.Path] = r.head[raw.Path]
		}
	}
	if len(differing) == 0 {
		return nil
	}
	if files, err = r.baseTree.Read(ctx, differing); err != nil {
		return err
	}
	for _, raw := range files {
		r.store(r.base, raw)
	}
	return nil
}

func (r *reader) store(side fileSet, raw tree.File) {
	if errors.Is(raw.Err, fs.ErrNotExist) {
		return
	}
	kind := formatOf(raw.Path)
	if kind == nil {
		kind = &requirements
	}
	side[raw.Path] = readFile(raw, kind, r.watched)
}

// dropOtherText forgets the text files that turned out to be something else:
// nothing includes them, and on neither side do they read as requirements with
// a provider's version.
func (r *reader) dropOtherText() {
	includes := map[string][]string{}
	var certain []string
	for _, side := range []fileSet{r.base, r.head} {
		for name, f := range side {
			for _, included := range f.includes {
				includes[name] = append(includes[name], included.path)
			}
			isInput := path.Ext(name) == ".in" && len(f.entries) > 0
			givesVersion := slices.ContainsFunc(f.entries, func(e entry) bool { return e.Version+e.Range != "" })
			if formatOf(name) != nil || len(f.includes) > 0 || isInput || givesVersion {
				certain = append(certain, name)
			}
		}
	}
	keep := reach(certain, includes)
	for _, side := range []fileSet{r.base, r.head} {
		maps.DeleteFunc(side, func(name string, _ *file) bool { return !keep[name] })
	}
}
