package githubtest

import (
	"cmp"
	"encoding/base64"
	"iter"
	"net/http"
	"slices"
	"strings"
)

func compareCommits(c *call) reply {
	r := c.repo
	baseRef, headRef, _ := strings.Cut(c.PathValue("basehead"), "...")
	base, head := r.resolve(baseRef), r.resolve(headRef)
	if base == nil || head == nil {
		return notFound()
	}
	ahead, mergeBase := diverge(base, head)
	behind, _ := diverge(head, base)
	status := "diverged"
	switch {
	case base == head:
		status = "identical"
	case len(behind) == 0:
		status = "ahead"
	case len(ahead) == 0:
		status = "behind"
	}
	commits := renderAll(ahead[max(len(ahead)-250, 0):], r.commitJSON)
	if query := c.URL.Query(); query.Has("page") || query.Has("per_page") {
		commits = page(c, ahead, r.commitJSON)
	}
	var changes []fileChange
	if c.queryNumber("page", 1) == 1 {
		changes = diff(mergeBase, head)
	}
	return reply{http.StatusOK, withURLs(r.apiURL(), "url html_url permalink_url diff_url patch_url", object{
		"base_commit": r.commitJSON(base), "merge_base_commit": r.commitJSON(mergeBase), "status": status,
		"ahead_by": len(ahead), "behind_by": len(behind), "total_commits": len(ahead), "commits": commits,
		"files": renderAll(changes[:min(len(changes), 300)], r.changeJSON),
	})}
}

// walk yields what a folder holds, by path, each folder before its content.
func (n *node) walk(prefix string, recursive bool) iter.Seq2[string, *node] {
	return func(yield func(string, *node) bool) {
		for _, child := range n.children {
			if !yield(prefix+child.name, child.node) {
				return
			}
			if recursive && child.mode == modeFolder {
				for path, inner := range child.walk(prefix+child.name+"/", true) {
					if !yield(path, inner) {
						return
					}
				}
			}
		}
	}
}

type treeEntry struct {
	Path string `json:"path"`
	Mode string `json:"mode"`
	Type string `json:"type"`
	SHA  string `json:"sha"`
	Size *int   `json:"size,omitempty"`
}

func getTree(c *call) reply {
	folder := c.repo.objects[c.PathValue("tree_sha")]
	if commit := c.repo.resolve(c.PathValue("tree_sha")); commit != nil {
		folder = commit.root
	}
	if folder == nil || folder.mode != modeFolder {
		return notFound()
	}
	entries, truncated := []treeEntry{}, false
	for path, n := range folder.walk("", c.URL.Query().Has("recursive")) {
		if truncated = len(entries) == cmp.Or(c.server.options.TreeLimit, 100_000); truncated {
			break
		}
		entry := treeEntry{Path: path, Mode: n.mode, SHA: n.sha}
		switch n.mode {
		case modeFolder:
			entry.Type = "tree"
		case modeSubmodule:
			entry.Type = "commit"
		default:
			entry.Type, entry.Size = "blob", new(len(n.content))
		}
		entries = append(entries, entry)
	}
	return reply{http.StatusOK, object{"sha": folder.sha, "url": c.repo.apiURL(), "tree": entries, "truncated": truncated}}
}

func getBlob(c *call) reply {
	blob := c.repo.objects[c.PathValue("file_sha")]
	switch {
	case blob == nil || blob.mode == modeFolder:
		return notFound()
	case len(blob.content) > 100<<20:
		return refuse(http.StatusForbidden, "This API returns blobs up to 100 MB in size.")
	}
	var lines []byte
	for line := range slices.Chunk([]byte(blob.content), 45) {
		lines = append(base64.StdEncoding.AppendEncode(lines, line), '\n')
	}
	return reply{http.StatusOK, object{
		"sha": blob.sha, "node_id": nodeID, "url": c.repo.apiURL(), "size": len(blob.content), "encoding": "base64", "content": string(lines),
	}}
}
