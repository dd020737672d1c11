package manifest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/reach"
	"github.com/wheelwatch/wheelwatch/analyzer/tree"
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
		tree.MarkAncestors(aboveTouched, folder)
	}
	for name := range r.changed {
		if r.switchesVirtualenv(name) {
			for _, folder := range []string{path.Dir(name), r.base[name].lender(), r.head[name].lender()} {
				tree.MarkAncestors(aboveTouched, folder)
			}
		}
	}
	for _, moved := range r.relocations {
		tree.MarkAncestors(aboveTouched, path.Dir(moved.from))
		tree.MarkAncestors(aboveTouched, path.Dir(moved.to))
	}
	// A lock may be all that names an SDK in a folder below it.
	for folder := range r.layout.generatedSDKs {
		if r.layout.changedFolders[folder] {
			tree.MarkAncestors(aboveTouched, folder)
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
			isNeeded = aboveTouched[folder] || tree.HasAncestor(folder, touched)
		} else if kind == &pulumiProject {
			// Unchanged, it matters only if it borrows the virtual environment of a project beside it.
			isNeeded = !mayDeclareProvider[folder] && !tree.HasAncestor(folder, touched)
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
	return reach.From(pending, func(name string) []string { return includers[name] })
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
	keep := reach.From(certain, func(name string) []string { return includes[name] })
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
