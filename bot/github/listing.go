package github

import (
	"context"
	"encoding/hex"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wheelwatch/wheelwatch/analyzer"
)

const (
	// cheapFolders is how many folders of one level are listed one by one
	// before the tarball is read instead.
	cheapFolders    = 3
	maxTreeRequests = 500
	// maxEntries is a few times the largest public monorepos. Folders that
	// share a SHA could otherwise make a tiny repository list without end.
	maxEntries = 2_000_000
)

var errTooManyFiles = fmt.Errorf("the repository is %w: over %d files and folders, or %d requests to list them", ErrTooLarge, maxEntries, maxTreeRequests)

// list takes one request, unless GitHub truncates the reply. The memory budget has
// been charged for what it returns.
func (c *commit) list(ctx context.Context) ([]entry, error) {
	o := c.objects
	if o.folders == nil {
		reply, err := c.getWholeTree(ctx)
		if err != nil {
			return nil, err
		}
		if !reply.Truncated {
			return reply.Entries, nil
		}
		o.folders = map[string][]entry{}
		o.learnFolders(reply.Entries)
	}
	if err := o.listFolder(ctx, c.sha); err != nil {
		return nil, err
	}
	return c.walk(ctx)
}

// walk lists a commit level by level, asking only for folders not yet known.
func (c *commit) walk(ctx context.Context) ([]entry, error) {
	var files []entry
	seen := 0
	for level := []entry{{SHA: c.sha}}; len(level) > 0; {
		if err := c.fetchFolders(ctx, level); err != nil {
			return nil, err
		}
		var memory int64
		for _, folder := range level {
			children := c.objects.folders[folder.SHA]
			if seen += len(children); seen > maxEntries {
				return nil, errTooManyFiles
			}
			for _, child := range children {
				memory += child.memory() + int64(len(folder.Path))
			}
		}
		if err := analyzer.HoldMemory(ctx, memory); err != nil {
			return nil, err
		}
		var next []entry
		for _, folder := range level {
			for _, child := range c.objects.folders[folder.SHA] {
				if child.Path = path.Join(folder.Path, child.Path); child.Mode == modeFolder {
					next = append(next, child)
				} else {
					files = append(files, child)
				}
			}
		}
		level = next
	}
	return files, nil
}

// fetchFolders lists the folders that are not known yet. Many are cheaper by tarball.
func (c *commit) fetchFolders(ctx context.Context, folders []entry) error {
	o := c.objects
	known := func(folder entry) bool { _, ok := o.folders[folder.SHA]; return ok }
	unknown := slices.DeleteFunc(slices.Clone(folders), known)
	if len(unknown) > cheapFolders && c.downloads == 0 {
		arrived, err := c.readArchive(ctx, nil)
		if err != nil {
			return err
		}
		archived, err := arrived.hold(ctx)
		if err != nil {
			return err
		}
		o.learnFolders(archived)
	}
	for _, folder := range unknown {
		if known(folder) {
			continue
		}
		reply, err := o.getTree(ctx, folder.SHA, allBelow)
		if err != nil {
			return err
		}
		if o.learnFolders(reply.Entries); !known(folder) {
			if err := o.listFolder(ctx, folder.SHA); err != nil {
				return err
			}
		}
	}
	return nil
}

// listFolder asks for one folder's own entries.
func (o *objects) listFolder(ctx context.Context, sha string) error {
	reply, err := o.getTree(ctx, sha, ownEntries)
	if err != nil {
		return err
	}
	if reply.Truncated {
		return fmt.Errorf("a folder of the repository is %w for GitHub to list", ErrTooLarge)
	}
	o.folders[sha] = reply.Entries
	return nil
}

// learnFolders files the folders of a partial listing under the SHA that git would
// give them. A folder that lacks or alters an entry gets a SHA that nothing
// refers to, so what is found by SHA is complete, whatever the source left out.
func (o *objects) learnFolders(listing []entry) {
	children := map[string][]entry{}
	for _, file := range listing {
		if file.Mode == modeFolder {
			continue
		}
		for {
			parent, name := path.Split(file.Path)
			parent, file.Path = strings.TrimSuffix(parent, "/"), name
			_, listed := children[parent]
			children[parent] = append(children[parent], file)
			if listed || parent == "" {
				break
			}
			file = entry{Path: parent, Mode: modeFolder}
		}
	}
	shas := map[string]string{}
	// In reverse order, a folder comes after everything inside it.
	for _, folder := range slices.Backward(slices.Sorted(maps.Keys(children))) {
		entries := children[folder]
		for i, child := range entries {
			if child.Mode == modeFolder {
				entries[i].SHA = shas[path.Join(folder, child.Path)]
			}
		}
		shas[folder] = folderSHA(entries)
		o.folders[shas[folder]] = entries
	}
}

func folderSHA(entries []entry) string {
	sortKey := func(e entry) string {
		if e.Mode == modeFolder {
			return e.Path + "/"
		}
		return e.Path
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(sortKey(a), sortKey(b)) })
	var object []byte
	for _, e := range entries {
		object = fmt.Appendf(object, "%s %s\x00", strings.TrimPrefix(e.Mode, "0"), e.Path)
		object, _ = hex.AppendDecode(object, []byte(e.SHA)) // a bad SHA makes one that nothing refers to
	}
	return objectSHA("tree", object)
}
