package tree

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

// ErrSubmodule is the Err of a submodule whose files are not at hand, and of
// every path inside it.
var ErrSubmodule = errors.New("a submodule that cannot be read")

// Submodule is a commit of another repository, at a folder of this one.
type Submodule struct {
	// Path starts from the root of the outermost repository.
	Path string
	// URL is as .gitmodules has it, and empty if that does not name the
	// submodule. One that starts with ../ is relative to the outermost repository's.
	URL    string
	Commit string
}

// SubmoduleOpener returns a submodule's commit. If it cannot be had, either that
// error or the one of the store's Blobs wraps ErrSubmodule.
type SubmoduleOpener func(ctx context.Context, submodule Submodule) (Store, error)

// maxSubmodules bounds the submodules that are opened for one commit, at any
// depth. The rest stay unread.
const maxSubmodules = 50

// WithSubmodules returns a Store that holds the files of each submodule that can
// be opened, in place of the submodule.
func WithSubmodules(store Store, open SubmoduleOpener) Store {
	return &nested{outermost: store, open: open}
}

type nested struct {
	outermost Store
	open      SubmoduleOpener

	mutex   sync.Mutex
	listing *nestedListing
}

// nestedListing holds the blobs of a commit and of its submodules.
type nestedListing struct {
	blobs map[string]Blob
	// stores are those of the submodules that were tried, nil where that failed.
	stores []Store
	// storeOf gives, by the ID of a submodule's blob, an index into stores.
	storeOf map[string]int
}

func (n *nested) Blobs(ctx context.Context) (map[string]Blob, error) {
	listing, err := n.list(ctx)
	if err != nil {
		return nil, err
	}
	return listing.blobs, nil
}

func (n *nested) list(ctx context.Context) (*nestedListing, error) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if n.listing != nil {
		return n.listing, nil
	}
	blobs, err := n.outermost.Blobs(ctx)
	if err != nil {
		return nil, err
	}
	listing := &nestedListing{blobs: blobs, storeOf: map[string]int{}}
	queue, err := submodulesOf(ctx, n.outermost, Submodule{})
	if err != nil {
		return nil, err
	}
	if len(queue) > 0 {
		listing.blobs = maps.Clone(blobs) // the store's own map must stay as it is
	}
	for ; len(queue) > 0 && len(listing.stores) < maxSubmodules; queue = queue[1:] {
		inner, err := listing.mount(ctx, queue[0], n.open)
		if err != nil && !errors.Is(err, ErrSubmodule) {
			return nil, err
		}
		queue = append(queue, inner...)
	}
	n.listing = listing
	return listing, nil
}

// mount puts a submodule's blobs in its place, and returns its own submodules.
func (l *nestedListing) mount(ctx context.Context, submodule Submodule, open SubmoduleOpener) ([]Submodule, error) {
	index := len(l.stores)
	l.stores = append(l.stores, nil)
	store, err := open(ctx, submodule)
	if err != nil {
		return nil, err
	}
	blobs, err := store.Blobs(ctx)
	if err != nil {
		return nil, err
	}
	l.stores[index] = store
	delete(l.blobs, submodule.Path)
	for name, blob := range blobs {
		l.blobs[submodule.Path+"/"+name], l.storeOf[blob.ID] = blob, index
	}
	return submodulesOf(ctx, store, submodule)
}

func (n *nested) Contents(ctx context.Context, ids []string) (map[string][]byte, error) {
	listing, err := n.list(ctx)
	if err != nil {
		return nil, err
	}
	stores := append(slices.Clone(listing.stores), n.outermost)
	batches := make([][]string, len(stores))
	for _, id := range ids {
		index, inSubmodule := listing.storeOf[id]
		if !inSubmodule {
			index = len(stores) - 1
		}
		batches[index] = append(batches[index], id)
	}
	contents := make(map[string][]byte, len(ids))
	for index, batch := range batches {
		if len(batch) == 0 {
			continue
		}
		part, err := stores[index].Contents(ctx, batch)
		if err != nil {
			return nil, err
		}
		maps.Copy(contents, part)
	}
	return contents, nil
}

// submodulesOf lists a commit's submodules, by path. The commit is that of
// parent, which is empty for the outermost repository.
func submodulesOf(ctx context.Context, store Store, parent Submodule) ([]Submodule, error) {
	blobs, err := store.Blobs(ctx)
	if err != nil {
		return nil, err
	}
	var submodules []Submodule
	for name, blob := range blobs {
		if blob.Submodule {
			submodules = append(submodules, Submodule{Path: name, Commit: blob.ID})
		}
	}
	if len(submodules) == 0 {
		return nil, nil
	}
	slices.SortFunc(submodules, func(a, b Submodule) int { return strings.Compare(a.Path, b.Path) })
	files, err := Stored(store).Read(ctx, []string{".gitmodules"})
	if err != nil {
		return nil, err
	}
	urls := submoduleURLs(string(files[0].Data))
	for i := range submodules {
		submodule := &submodules[i]
		submodule.URL = joinURL(parent.URL, urls[submodule.Path])
		submodule.Path = path.Join(parent.Path, submodule.Path)
	}
	return submodules, nil
}

// submoduleURLs reads a .gitmodules file, and gives each URL by its path.
func submoduleURLs(gitmodules string) map[string]string {
	urls := map[string]string{}
	section := map[string]string{}
	for line := range strings.Lines(strings.TrimPrefix(gitmodules, "\uFEFF")) {
		if strings.HasPrefix(strings.TrimSpace(line), "[") {
			clear(section)
			_, line, _ = strings.Cut(line, "]") // a setting may follow on the same line
		}
		key, value, _ := strings.Cut(line, "=")
		if quoted, isQuoted := strings.CutPrefix(strings.TrimSpace(value), `"`); isQuoted {
			value, _, _ = strings.Cut(quoted, `"`)
		} else if comment := strings.IndexAny(value, "#;"); comment >= 0 {
			value = value[:comment]
		}
		section[strings.ToLower(strings.TrimSpace(key))] = strings.TrimSpace(value)
		if section["path"] != "" && section["url"] != "" {
			urls[path.Clean(section["path"])] = section["url"]
		}
	}
	return urls
}

// joinURL resolves a submodule's URL against that of the submodule around it.
// Git takes the outer URL for a folder, so ../lib beside host/team/app is host/team/lib.
func joinURL(outer, url string) string {
	isRelative := strings.HasPrefix(url, "../") || strings.HasPrefix(url, "./")
	if outer == "" || !isRelative {
		return url
	}
	// The host ends at the last colon, as in git@host:team/app and https://host/team/app.
	colon := strings.LastIndexByte(outer, ':') + 1
	if strings.HasPrefix(outer[colon:], "//") {
		colon++ // path.Join would make one slash of the two
	}
	return outer[:colon] + path.Join(outer[colon:], url)
}

// Differing lists the paths at which two commits differ, sorted. A submodule
// that moved, and whose files are not at hand on one side, is listed with a
// slash at its end.
func Differing(ctx context.Context, base, head Store) ([]string, error) {
	baseBlobs, err := base.Blobs(ctx)
	if err != nil {
		return nil, err
	}
	headBlobs, err := head.Blobs(ctx)
	if err != nil {
		return nil, err
	}
	var paths []string
	addDiffering := func(side, other map[string]Blob) {
		for name, blob := range side {
			if otherBlob := other[name]; blob.ID == otherBlob.ID && blob.Link == otherBlob.Link {
				continue
			}
			if blob.Submodule {
				name += "/"
			}
			paths = append(paths, name)
		}
	}
	addDiffering(baseBlobs, headBlobs)
	addDiffering(headBlobs, baseBlobs)
	return union(paths), nil
}
