package githubtest

import (
	"cmp"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// node is a git object that a tree can hold. It never changes.
type node struct {
	mode, sha string
	content   string
	children  []child
}

type child struct {
	name string
	*node
}

// commit never changes either, so it is read without the lock.
type commit struct {
	sha     string
	parents []*commit
	// order grows with time, so that an ancestor's is smaller.
	order   int64
	files   map[string]*node
	root    *node
	tarball func() []byte
}

func hashObject(kind, content string) string {
	sum := sha1.Sum(fmt.Appendf(nil, "%s %d\x00%s", kind, len(content), content))
	return hex.EncodeToString(sum[:])
}

// apply returns files with changes made.
func (r *Repo) apply(files map[string]*node, changes Files) map[string]*node {
	result := make(map[string]*node, len(files))
	maps.Copy(result, files)
	for path, content := range changes {
		if content == Deleted {
			delete(result, path)
			continue
		}
		mode, content := modeAndContent(content)
		file := &node{mode: mode, sha: hashObject("blob", content), content: content}
		if mode == modeSubmodule {
			file.sha = cmp.Or(content, hashObject("commit", path))
			file.content = "Subproject commit " + file.sha + "\n" // as a diff shows it
		} else {
			r.objects[file.sha] = file
		}
		result[path] = file
	}
	return result
}

func (r *Repo) newCommit(files map[string]*node, parents ...*commit) *commit {
	c := &commit{parents: parents, order: r.server.newID(), files: files}
	c.root = r.folder(files, slices.Sorted(maps.Keys(files)), "")
	c.sha = hashObject("commit", fmt.Sprint(c.root.sha, c.order))
	c.tarball = sync.OnceValue(func() []byte { return archive(r.FullName, c) })
	r.commits[c.sha] = c
	return c
}

// folder builds the tree of the sorted paths, which all start with prefix.
// Sorting whole paths gives git's order.
func (r *Repo) folder(files map[string]*node, paths []string, prefix string) *node {
	folder := &node{mode: modeFolder}
	var content []byte
	for len(paths) > 0 {
		name, _, nested := strings.Cut(paths[0][len(prefix):], "/")
		next, taken := files[paths[0]], 1
		if nested {
			inner := prefix + name + "/"
			for taken < len(paths) && strings.HasPrefix(paths[taken], inner) {
				taken++
			}
			next = r.folder(files, paths[:taken], inner)
		}
		paths = paths[taken:]
		folder.children = append(folder.children, child{name, next})
		content = fmt.Appendf(content, "%s %s\x00", strings.TrimLeft(next.mode, "0"), name)
		content, _ = hex.AppendDecode(content, []byte(next.sha)) // our own hex
	}
	folder.sha = hashObject("tree", string(content))
	r.objects[folder.sha] = folder
	return folder
}

// history returns a commit and its ancestors, newest first.
func history(tip *commit) []*commit {
	found, seen := []*commit{tip}, map[*commit]bool{tip: true}
	for i := 0; i < len(found); i++ {
		for _, parent := range found[i].parents {
			if !seen[parent] {
				seen[parent], found = true, append(found, parent)
			}
		}
	}
	slices.SortFunc(found, func(a, b *commit) int { return int(b.order - a.order) })
	return found
}

// diverge returns the commits that only head has, oldest first, and the merge
// base, which exists because all of a repository's commits share one root.
func diverge(base, head *commit) (ahead []*commit, mergeBase *commit) {
	shared := map[*commit]bool{}
	for _, c := range history(base) {
		shared[c] = true
	}
	for _, c := range history(head) {
		if !shared[c] {
			ahead = append(ahead, c)
		} else if mergeBase == nil {
			mergeBase = c
		}
	}
	slices.Reverse(ahead)
	return ahead, mergeBase
}

// merge commits what theirs changed on top of ours. In a conflict, theirs wins.
func (r *Repo) merge(ours, theirs *commit) *commit {
	_, mergeBase := diverge(ours, theirs)
	files := maps.Clone(ours.files)
	for _, change := range diff(mergeBase, theirs) {
		delete(files, change.previous)
		if files[change.path] = change.file; change.status == "removed" {
			delete(files, change.path)
		}
	}
	return r.newCommit(files, ours, theirs)
}

type fileChange struct {
	path, previous, status string
	file                   *node
	// baseContent is what a modified file held.
	baseContent string
}

// diff lists changes by path. Only a file moved unchanged counts as renamed.
func diff(base, head *commit) []fileChange {
	var changes []fileChange
	gone := map[string][]string{}
	for _, path := range base.root.pathsNotIn(head.root, "") {
		if file := base.files[path]; head.files[path] == nil {
			gone[file.sha] = append(gone[file.sha], path)
		}
	}
	for _, path := range head.root.pathsNotIn(base.root, "") {
		switch baseFile, file := base.files[path], head.files[path]; {
		case baseFile != nil:
			changes = append(changes, fileChange{path, "", "modified", file, baseFile.content})
		case len(gone[file.sha]) > 0:
			changes = append(changes, fileChange{path, gone[file.sha][0], "renamed", file, ""})
			gone[file.sha] = gone[file.sha][1:]
		default:
			changes = append(changes, fileChange{path, "", "added", file, ""})
		}
	}
	for _, paths := range gone {
		for _, path := range paths {
			changes = append(changes, fileChange{path, "", "removed", base.files[path], ""})
		}
	}
	slices.SortFunc(changes, func(a, b fileChange) int { return strings.Compare(a.path, b.path) })
	return changes
}

// pathsNotIn lists a folder's files that another lacks, or has otherwise. Like
// git, it does not look into a folder that is the same in both.
func (n *node) pathsNotIn(other *node, prefix string) (paths []string) {
	theirs := map[string]node{}
	for _, child := range other.children {
		theirs[child.name] = *child.node
	}
	for _, child := range n.children {
		switch their := theirs[child.name]; {
		case their.sha == child.sha && their.mode == child.mode:
		case child.mode == modeFolder:
			paths = append(paths, child.pathsNotIn(&their, prefix+child.name+"/")...)
		default:
			paths = append(paths, prefix+child.name)
		}
	}
	return paths
}
