package manifest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/tree"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/manifest/document"
)

// maxIncludeDepth also bounds the rounds of reading, each of which may cost a request.
const maxIncludeDepth = 20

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
	proposal  Proposal
	watchlist Watchlist
	changed   map[string]bool

	base, head fileSet
	layout     *layout
	// requested holds the paths that have been asked for, whether or not they exist.
	requested map[string]bool
	// referenced holds the paths that a dependency file refers to.
	referenced map[string]bool
	// texts holds what was read, decoded. A file is parsed again if it turns out
	// to be included, or if more packages turn out to be watched.
	texts map[string]sides
	// newContents are the digests of the changed files in the head tree.
	newContents map[[sha256.Size]byte]bool
	// evident holds the packages that are watched for what they are: a lock shows
	// that they need the core, or the repository holds their generated SDK.
	evident map[string]bool
	// variablePins are by the path of the file that sets the variable.
	variablePins map[string][]pinByVariable
	// relocations are the Python files that go to another folder.
	relocations []relocation
	// installers is filled by readInstallers.
	installers []tree.File
}

// sides is a file in the two trees. A side that lacks it is nil, and a file that
// is the same in both is one pointer.
type sides struct{ base, head *tree.File }

func newReader(proposal Proposal, watchlist Watchlist) *reader {
	r := &reader{
		proposal: proposal, watchlist: watchlist, changed: map[string]bool{}, base: fileSet{}, head: fileSet{},
		requested: map[string]bool{}, referenced: map[string]bool{}, texts: map[string]sides{},
		newContents: map[[sha256.Size]byte]bool{}, evident: map[string]bool{}, variablePins: map[string][]pinByVariable{},
	}
	for _, name := range proposal.Changed {
		r.changed[name] = true
	}
	return r
}

func (r *reader) watches(name string) bool {
	return r.watchlist.Watches(name) || (r.evident[name] && !r.watchlist.Ignores(name))
}

// readAroundChanged reads the changed files that could hold a move and, if they
// may bear on a watched package, the other files of their environments.
func (r *reader) readAroundChanged(ctx context.Context) (matters bool, err error) {
	var first []string
	for name := range r.changed {
		matters = matters || pathMayMatter(name, r.watches) || seemsGenerated(name, r.proposal.Patches[name])
		if patch, hasPatch := r.proposal.Patches[name]; isWorthReading(name, patch, hasPatch, r.watches) {
			first = append(first, name)
		}
	}
	if err := r.read(ctx, first); err != nil {
		return false, err
	}
	if err := r.followVariables(ctx, first); err != nil {
		return false, err
	}
	if err := r.findRelocations(ctx, first); err != nil {
		return false, err
	}
	if !matters && len(r.relocations) == 0 && !slices.ContainsFunc(first, r.mayBearOnWatched) {
		return false, nil
	}
	return true, r.readRest(ctx, false)
}

// mayBearOnWatched reports whether a file that has been read calls for reading the rest.
func (r *reader) mayBearOnWatched(name string) bool {
	if r.switchesVirtualenv(name) {
		return true
	}
	if raw := cmp.Or(r.texts[name].head, r.texts[name].base); raw != nil && seemsGenerated(name, string(raw.Data[:min(len(raw.Data), headerBytes)])) {
		return true
	}
	return slices.ContainsFunc([]*file{r.base[name], r.head[name]}, func(f *file) bool {
		// README.md names a provider and fails to parse, as any prose would.
		isOnlyProse := f != nil && f.fault != nil && !f.unavailable && formatOf(name) == nil && isProse(name)
		return !f.isIrrelevant() && !isOnlyProse
	})
}

// headerBytes is enough of a file to show the generator's header.
const headerBytes = 256

// switchesVirtualenv reports whether a file is a Pulumi.yaml that goes to or from another project's virtual environment.
func (r *reader) switchesVirtualenv(name string) bool {
	return r.base[name] != nil && r.head[name] != nil && r.base[name].lender() != r.head[name].lender()
}

// readAll reads every dependency file of the head tree.
func (r *reader) readAll(ctx context.Context) error { return r.readRest(ctx, true) }

// readRest reads the files that have the name of a dependency file, and then what those refer to.
func (r *reader) readRest(ctx context.Context, everything bool) error {
	paths, err := r.proposal.Head.Paths(ctx)
	if err != nil {
		return err
	}
	r.layout = newLayout(paths, r.changed)
	r.watchToo(r.layout.sdkNames)
	candidates := slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		mayDeclare := everything && (isScript(name) || isYAML(name)) && !isNeverRead(name) && !isProse(name) && !isIllustration(name, paths)
		return formatOf(name) == nil && !mayBeLock(name) && !mayDeclare
	})
	for range maxIncludeDepth + 2 {
		wanted := slices.Concat(r.unreadAmong(candidates, everything), r.unreadReferences(paths))
		if len(wanted) == 0 {
			break
		}
		if err := r.read(ctx, wanted); err != nil {
			return err
		}
	}
	r.followSwitchedFiles()
	if err := r.dropIllustrations(ctx, paths); err != nil {
		return err
	}
	r.dropOtherText()
	return nil
}

// unreadAmong lists the candidates left to read. Any small file may include a changed one,
// but a lock, which is large, matters only above or below a change.
func (r *reader) unreadAmong(candidates []string, everything bool) []string {
	touched, aboveTouched := map[string]bool{}, map[string]bool{}
	for name := range r.affected() {
		folder := r.layout.home(name, cmp.Or(r.head[name], r.base[name]).format)
		touched[folder] = true
		markAncestors(aboveTouched, folder)
	}
	for name := range r.changed {
		if r.switchesVirtualenv(name) {
			for _, folder := range []string{path.Dir(name), r.base[name].lender(), r.head[name].lender()} {
				markAncestors(aboveTouched, folder)
			}
		}
	}
	for _, moved := range r.relocations {
		markAncestors(aboveTouched, path.Dir(moved.from))
		markAncestors(aboveTouched, path.Dir(moved.to))
	}
	// A lock may be all that names an SDK in a folder below it.
	for folder := range r.layout.generatedSDKs {
		if r.layout.changedFolders[folder] {
			markAncestors(aboveTouched, folder)
		}
	}
	mayDeclareProvider := map[string]bool{}
	for _, name := range candidates {
		if kind := formatOf(name); kind != nil && kind.role == declares {
			mayDeclare := r.head[name] == nil || slices.ContainsFunc(r.head[name].entries, func(e entry) bool { return e.name != Core })
			mayDeclareProvider[path.Dir(name)] = mayDeclareProvider[path.Dir(name)] || mayDeclare
		}
	}
	var wanted []string
	for _, name := range candidates {
		kind := cmp.Or(formatOf(name), &pexLock)
		folder := r.layout.home(name, kind)
		isNeeded := true
		if kind.lock {
			isNeeded = aboveTouched[folder] || hasAncestor(folder, touched)
		} else if kind == &pulumiProject {
			// Unchanged, it matters only if it borrows the virtual environment of a project beside it.
			isNeeded = !mayDeclareProvider[folder] && !hasAncestor(folder, touched)
		}
		if !r.requested[name] && (isNeeded || everything) {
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
				// One of an unusual name may have been read already, as something else.
				isUnread := !r.requested[target] || (!r.referenced[target] && formatOf(target) == nil)
				if _, exists := slices.BinarySearch(paths, target); isUnread && (exists || r.changed[target]) {
					r.referenced[target] = true
					wanted = append(wanted, target)
				}
			}
		}
	}
	return wanted
}

// affected returns the changed dependency files, those that install a changed SDK,
// and all that include any of them.
func (r *reader) affected() map[string]bool {
	includers := map[string][]string{}
	var pending []string
	for _, side := range []fileSet{r.base, r.head} {
		for name, f := range side {
			for _, included := range f.includes {
				includers[included.path] = append(includers[included.path], name)
			}
			installsChangedSDK := slices.ContainsFunc(f.installedFolders, func(folder string) bool {
				return r.layout.generatedSDKs[folder] && r.layout.changedFolders[folder]
			})
			if (r.changed[name] && (f.format.role == declares || !f.isIrrelevant())) || installsChangedSDK {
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

// read fetches and parses files. It takes the unchanged ones from the head tree alone.
func (r *reader) read(ctx context.Context, paths []string) error {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	if err := r.fetch(ctx, paths); err != nil {
		return err
	}
	var dependOnCore []string
	for _, name := range paths {
		r.requested[name] = true
		r.parse(name)
		for _, f := range []*file{r.base[name], r.head[name]} {
			if f != nil {
				dependOnCore = append(dependOnCore, f.dependOnCore...)
			}
		}
		if head := r.texts[name].head; r.changed[name] && head != nil && !r.head[name].isIrrelevant() {
			r.newContents[sha256.Sum256(head.Data)] = true
		}
	}
	r.watchToo(dependOnCore)
	return nil
}

// fetch adds to the texts those that are not yet among them.
func (r *reader) fetch(ctx context.Context, paths []string) error {
	paths = slices.DeleteFunc(slices.Clone(paths), func(name string) bool { _, held := r.texts[name]; return held })
	if len(paths) == 0 {
		return nil
	}
	files, err := r.proposal.Head.Read(ctx, paths)
	if err != nil {
		return err
	}
	var differing []string
	for _, raw := range files {
		head := decoded(raw)
		r.texts[raw.Path] = sides{base: head, head: head}
		// A link to a changed file is not listed as changed, but reads the same.
		if r.changed[raw.Path] || (head != nil && r.newContents[sha256.Sum256(head.Data)]) {
			differing = append(differing, raw.Path)
		}
	}
	if len(differing) == 0 {
		return nil
	}
	if files, err = r.proposal.Base.Read(ctx, differing); err != nil {
		return err
	}
	for _, raw := range files {
		r.texts[raw.Path] = sides{base: decoded(raw), head: r.texts[raw.Path].head}
	}
	return nil
}

// decoded returns a file in UTF-8, or nil if it does not exist.
func decoded(raw tree.File) *tree.File {
	if errors.Is(raw.Err, fs.ErrNotExist) {
		return nil
	}
	raw.Data = document.Decode(raw.Data)
	if !bytes.Contains(raw.Data, []byte("\n")) { // its lines may end as on an old Mac
		raw.Data = bytes.ReplaceAll(raw.Data, []byte("\r"), []byte("\n"))
	}
	return &raw
}

// watchToo adds packages to those that are watched, and parses the files again.
func (r *reader) watchToo(names []string) {
	added := false
	for _, name := range names {
		if !r.watches(name) && !r.watchlist.Ignores(name) {
			r.evident[name], added = true, true
		}
	}
	if !added {
		return
	}
	for name := range r.requested {
		r.parse(name)
	}
}

// parse makes both sides of a file from its texts.
func (r *reader) parse(name string) {
	delete(r.base, name)
	delete(r.head, name)
	raw := r.texts[name]
	var texts [][]byte
	for _, side := range slices.Compact([]*tree.File{raw.base, raw.head}) {
		if side != nil {
			texts = append(texts, side.Data)
		}
	}
	kind := formatByContent(name, texts, r.referenced[name], func(text []byte) bool {
		f := readFile(tree.File{Path: name, Data: text}, &requirements, r.watches)
		return f.fault == nil && !f.isIrrelevant()
	})
	if raw.head != nil {
		r.head[name] = readFile(*raw.head, kind, r.watches)
	}
	if raw.base == raw.head && raw.head != nil {
		r.base[name] = r.head[name]
		return
	}
	if raw.base != nil {
		r.base[name] = readFile(*raw.base, kind, r.watches)
	}
	r.compareTexts(name, kind)
}

// compareTexts adds to a changed file what only its two sides together can show.
func (r *reader) compareTexts(name string, kind *format) {
	// An empty file stands in for a side that lacks it.
	raw, absent := r.texts[name], &file{path: name, format: kind, watched: r.watches, repeats: map[string]int{}}
	base, head := cmp.Or(r.base[name], absent), cmp.Or(r.head[name], absent)
	baseText, headText := cmp.Or(raw.base, &tree.File{}).Data, cmp.Or(raw.head, &tree.File{}).Data

	keepSwitchedFiles(base, head)
	for _, pin := range r.variablePins[name] {
		base.mentions = append(base.mentions, pin.mentionOf(pin.variable.base))
		head.mentions = append(head.mentions, pin.mentionOf(pin.variable.head))
	}
	if base.fault != nil || head.fault != nil {
		// Most prose ends here, and its key lines are never asked for.
		if !isProse(name) || formatOf(name) != nil || r.referenced[name] {
			base.keyLines, head.keyLines = base.findKeyLines(baseText), head.findKeyLines(headText)
		}
		return
	}
	if isReadWhole := kind.lock || kind == &requirements || kind == &otherLanguage || kind == &pulumiProject; isReadWhole {
		return
	}
	base.mentions = append(base.mentions, findMentions(name, string(baseText), string(headText), r.watches)...)
	head.mentions = append(head.mentions, findMentions(name, string(headText), string(baseText), r.watches)...)
	base.dropExplainedMentions()
	head.dropExplainedMentions()
	if kind == &otherText {
		pinMovedMentions(base, head)
	}
}

// dropOtherText forgets the files that turned out to be no dependency files: nothing
// includes them, and on neither side do they give a watched package's version.
func (r *reader) dropOtherText() {
	includes := map[string][]string{}
	var certain []string
	for _, side := range []fileSet{r.base, r.head} {
		for name, f := range side {
			for _, included := range f.includes {
				includes[name] = append(includes[name], included.path)
			}
			if f.isDependencyFile() {
				certain = append(certain, name)
			}
		}
	}
	keep := reach(certain, includes)
	for _, side := range []fileSet{r.base, r.head} {
		maps.DeleteFunc(side, func(name string, _ *file) bool { return !keep[name] })
	}
}

// isDependencyFile reports whether a file counts even if nothing includes it.
func (f *file) isDependencyFile() bool {
	switch {
	case f.unavailable:
		// A data.csv that is too large hides nothing, but a default.lock may.
		return formatOf(f.path) != nil || mayBeLock(f.path)
	case formatOf(f.path) != nil || f.format != &requirements:
		return true
	case isProse(f.path):
		return false
	}
	isInput := path.Ext(f.path) == ".in" && len(f.entries) > 0
	givesVersion := slices.ContainsFunc(f.entries, func(e entry) bool { return e.Version+e.Range != "" || !e.Source.isUnnamed() })
	return len(f.includes) > 0 || isInput || givesVersion
}
