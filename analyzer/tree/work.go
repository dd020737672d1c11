package tree

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// work is a work tree as a commit of it would be: without what git ignores, with
// what a sparse checkout leaves out, and with the files of its submodules.
type work struct {
	dir dir
	// tracked holds what git lists, untracked files too. Some may have been deleted.
	tracked map[string]trackedFile

	mutex   sync.Mutex
	listing *workListing
}

type trackedFile struct {
	// isLink says that git has a symbolic link here, and has seen no change to it.
	isLink bool
	// isUnreadSubmodule marks a submodule that is not checked out.
	isUnreadSubmodule bool
	// leftOutOf is the HEAD that has the file, if a sparse checkout may have left
	// it out. pathInCommit starts from that repository's root.
	leftOutOf    *commit
	pathInCommit string
}

// workListing is what a look at the disk adds to git's list.
type workListing struct {
	paths []string
	links linkTable
	// leftOut holds the files that are only in git.
	leftOut map[string]bool
}

// add lists the files of the repository at prefix, which is empty or ends in a
// slash. It returns the paths that differ from the commit base, or all if base is empty.
func (w *work) add(ctx context.Context, repo repository, prefix, base string) (changed []string, err error) {
	staged, err := repo.records(ctx, "ls-files", "-z", "--stage", "-t")
	if err != nil {
		return nil, err
	}
	untracked, err := repo.records(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	differences, err := repo.differences(ctx, base)
	if err != nil {
		return nil, err
	}

	head := &commit{repository: repo, id: "HEAD"}
	submodules := map[string]string{}
	for _, record := range staged {
		// A record is "tag mode id stage", a tab and the path. The tag S is git's skip-worktree bit.
		about, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about)
		if fields[1] == submoduleMode {
			submodules[path] = fields[2]
			continue
		}
		file := trackedFile{isLink: fields[1] == linkMode && !differences.edited[path]}
		if fields[0] == "S" {
			file.leftOutOf, file.pathInCommit = head, path
		}
		w.tracked[prefix+path] = file
		if base == "" {
			changed = append(changed, prefix+path)
		}
	}
	for _, path := range untracked {
		// A repository inside this one is listed as a folder.
		if !strings.HasSuffix(path, "/") {
			w.tracked[prefix+path], changed = trackedFile{}, append(changed, prefix+path)
		}
	}
	for _, path := range slices.Concat(differences.committed, slices.Collect(maps.Keys(differences.edited))) {
		changed = append(changed, prefix+path)
	}

	for path, id := range submodules {
		baseID, moved := differences.baseSubmodules[path]
		if !moved && base != "" {
			baseID = id
		}
		inside, err := w.addSubmodule(ctx, repo, prefix, path, baseID, id)
		if err != nil {
			return nil, err
		}
		changed = append(changed, inside...)
	}
	for path, baseID := range differences.baseSubmodules {
		if submodules[path] == "" && baseID != "" {
			changed = append(changed, prefix+path+"/")
		}
	}
	return union(changed), nil
}

// addSubmodule is like add. The commits are the base's, which is empty for a
// submodule that the base lacks, and the one that is staged now.
func (w *work) addSubmodule(ctx context.Context, outer repository, prefix, path, baseID, id string) (changed []string, err error) {
	folder := prefix + path + "/"
	inner, err := outer.openSubmodule(ctx, path)
	if errors.Is(err, ErrSubmodule) {
		w.tracked[prefix+path] = trackedFile{isUnreadSubmodule: true}
		if baseID != id {
			changed = []string{folder}
		}
		return changed, nil
	} else if err != nil {
		return nil, err
	}
	// A shallow clone of a submodule has only the commit that is checked out.
	if baseID != "" && !inner.hasCommit(ctx, baseID) {
		baseID, changed = "", []string{folder}
	}
	inside, err := w.add(ctx, inner, folder, baseID)
	return append(changed, inside...), err
}

// differences says how a work tree differs from a commit.
type differences struct {
	// committed are the files that differ in HEAD, and edited those that differ from HEAD.
	committed []string
	edited    map[string]bool
	// baseSubmodules gives the commit's ID for each submodule that differs in
	// HEAD or is staged otherwise. It is empty for one that the commit lacks.
	baseSubmodules map[string]string
}

func (r repository) differences(ctx context.Context, base string) (differences, error) {
	found := differences{edited: map[string]bool{}, baseSubmodules: map[string]string{}}
	// "git diff" would refresh the index on disk; status leaves it alone. It must
	// not look into submodules, where it would run their filters.
	edited, err := r.records(ctx, "status", "-z", "--porcelain", "--no-renames", "--untracked-files=no", "--ignore-submodules=all")
	if err != nil {
		return found, err
	}
	for _, record := range edited {
		found.edited[record[len("XY "):]] = true
	}
	if base == "" {
		return found, nil
	}
	// The index is compared, and not HEAD, so that a submodule that is only staged counts too.
	records, err := r.records(ctx, "diff-index", "-z", "--cached", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none", base)
	for i := 0; i+1 < len(records); i += 2 {
		// A pair of records is ":base-mode mode base-id id status", and the path.
		fields, path := strings.Fields(strings.TrimPrefix(records[i], ":")), records[i+1]
		switch {
		case fields[0] == submoduleMode:
			found.baseSubmodules[path] = fields[2]
		case fields[1] == submoduleMode:
			found.baseSubmodules[path] = ""
		default:
			found.committed = append(found.committed, path)
		}
	}
	return found, err
}

// list looks at the disk, once it is needed. A proposal that touches no
// dependency never needs it.
func (w *work) list(ctx context.Context) (*workListing, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.listing != nil {
		return w.listing, nil
	}
	listing := &workListing{links: linkTable{}, leftOut: map[string]bool{}}
	var storedLinks, plainLinks []string
	for path, file := range w.tracked {
		// Not through os.Root, which would open each folder on the way again.
		full := filepath.Join(string(w.dir), path)
		info, err := os.Lstat(full)
		switch {
		case file.isUnreadSubmodule:
			listing.links[path] = writtenLink{err: ErrSubmodule}
			continue
		case err != nil && file.leftOutOf != nil:
			if listing.leftOut[path] = true; file.isLink {
				storedLinks = append(storedLinks, path)
			}
		case errors.Is(err, fs.ErrPermission): // reading it will say so
		case err != nil:
			continue
		case info.Mode()&fs.ModeSymlink != 0:
			target, err := os.Readlink(full)
			listing.links[path] = writtenLink{target, err}
		case !info.Mode().IsRegular():
			continue
		case file.isLink: // with core.symlinks=false, a link is a file that holds its target
			plainLinks = append(plainLinks, path)
		}
		listing.paths = append(listing.paths, path)
	}
	slices.Sort(listing.paths)
	written, err := w.readListed(ctx, listing, slices.Concat(storedLinks, plainLinks))
	if err != nil {
		return nil, err
	}
	for path, file := range written {
		listing.links[path] = writtenLink{string(file.Data), file.Err}
	}
	w.listing = listing
	return listing, nil
}

func (w *work) Paths(ctx context.Context) ([]string, error) {
	listing, err := w.list(ctx)
	if err != nil {
		return nil, err
	}
	return slices.Clone(listing.paths), nil
}

func (w *work) Links(ctx context.Context) ([]Link, error) {
	listing, err := w.list(ctx)
	if err != nil {
		return nil, err
	}
	return listing.links.resolved(), nil
}

func (w *work) Read(ctx context.Context, paths []string) ([]File, error) {
	listing, err := w.list(ctx)
	if err != nil {
		return nil, err
	}
	files := make([]File, len(paths))
	targets := make([]string, len(paths))
	var wanted []string
	for i, path := range paths {
		target, err := listing.links.follow(path)
		if _, isListed := slices.BinarySearch(listing.paths, target); isListed {
			targets[i], wanted = target, append(wanted, target)
		} else if err == nil {
			err = fs.ErrNotExist
		}
		files[i] = File{Path: path, Err: err}
	}
	read, err := w.readListed(ctx, listing, wanted)
	for i, target := range targets {
		if target != "" {
			files[i].Data, files[i].Err = read[target].Data, read[target].Err
		}
	}
	return files, err
}

// readListed reads each path from where it is, on disk or in git, and follows no link in git.
func (w *work) readListed(ctx context.Context, listing *workListing, paths []string) (map[string]File, error) {
	var onDisk []string
	inGit := map[*commit][]string{}
	for _, path := range paths {
		if head := w.tracked[path].leftOutOf; listing.leftOut[path] {
			inGit[head] = append(inGit[head], path)
		} else {
			onDisk = append(onDisk, path)
		}
	}
	files, err := w.dir.Read(ctx, onDisk)
	if err != nil {
		return nil, err
	}
	read := make(map[string]File, len(paths))
	for _, file := range files {
		read[file.Path] = file
	}
	for head, paths := range inGit {
		err := stored{head}.untilFetched(ctx, func(at *fetcher) {
			for _, path := range paths {
				file := File{Path: path, Err: ErrNotFetched}
				if blob, isCommitted := at.blobs[w.tracked[path].pathInCommit]; isCommitted {
					file.Data, file.Err = at.content(blob)
				}
				read[path] = file
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return read, nil
}
