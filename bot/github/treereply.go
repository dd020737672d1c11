package github

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	gogithub "github.com/google/go-github/v62/github"

	"github.com/wheelwatch/wheelwatch/analyzer"
)

// treeReply is a folder's entries, or as many of them as GitHub sends.
type treeReply struct {
	Entries   []entry
	Truncated bool
}

// depth says how much of a folder to list.
type depth bool

const (
	ownEntries depth = false
	allBelow   depth = true
)

// arrivedTree is a treeReply that the memory budget has yet to be charged for.
type arrivedTree struct {
	entries   *arrivingEntries
	truncated bool
}

func (t arrivedTree) hold(ctx context.Context) (treeReply, error) {
	entries, err := t.entries.hold(ctx)
	return treeReply{Entries: entries, Truncated: t.truncated}, err
}

func (o *objects) getTree(ctx context.Context, sha string, depth depth) (treeReply, error) {
	if o.treeRequests++; o.treeRequests > maxTreeRequests {
		return treeReply{}, errTooManyFiles
	}
	arrived, err := o.downloadTree(ctx, sha, depth)
	if err != nil {
		return treeReply{}, err
	}
	return arrived.hold(ctx)
}

// downloadTree does not need the lock.
func (o *objects) downloadTree(ctx context.Context, sha string, depth depth) (arrivedTree, error) {
	r := o.repository
	address := fmt.Sprintf("repos/%s/%s/git/trees/%s", r.owner, r.name, sha)
	if depth == allBelow {
		address += "?recursive=1"
	}
	// go-github's GetTree would hold the reply several times over, which is 100 MiB
	// for a full one, before its size is known.
	return repeatable(ctx, r.api, func(ctx context.Context, client *gogithub.Client) (arrivedTree, *gogithub.Response, error) {
		arrived := arrivedTree{entries: o.spool.newEntries()}
		request, err := client.NewRequest(http.MethodGet, address, nil)
		if err != nil {
			return arrived, nil, err
		}
		response, err := client.BareDo(streamed(ctx), request)
		if err != nil {
			return arrived, response, err
		}
		defer response.Body.Close()
		arrived.truncated, err = decodeTree(json.NewDecoder(limited(response.Body, maxReply, "the reply")), arrived.entries.add)
		return arrived, response, err
	})
}

// decodeTree reads a reply such as this one entry by entry:
//
//	{"sha": "9fb0…", "tree": [{"path": "a.py", "mode": "100644", …}], "truncated": false}
func decodeTree(reply *json.Decoder, add func(entry) error) (truncated bool, err error) {
	errNoList := incomplete("a tree", "list of files") // it would read as a commit without files
	if start, err := reply.Token(); start != json.Delim('{') {
		return false, cmp.Or[error](err, errNoList)
	}
	hasList := false
	for reply.More() {
		key, err := reply.Token()
		if err != nil {
			return false, err
		}
		switch key {
		case "tree":
			hasList, err = decodeEntries(reply, add)
		case "truncated":
			err = reply.Decode(&truncated)
		default:
			err = reply.Decode(new(json.RawMessage))
		}
		if err != nil {
			return false, err
		}
	}
	// A reply that was cut short lacks its last brace.
	if _, err := reply.Token(); err != nil || !hasList {
		return false, cmp.Or[error](err, errNoList)
	}
	return truncated, nil
}

func decodeEntries(reply *json.Decoder, add func(entry) error) (isList bool, err error) {
	if start, err := reply.Token(); start != json.Delim('[') {
		return false, err
	}
	for reply.More() {
		var e gogithub.TreeEntry
		if err := reply.Decode(&e); err != nil {
			return false, err
		}
		if err := add(entry{Path: e.GetPath(), Mode: e.GetMode(), SHA: e.GetSHA(), Size: int64(e.GetSize())}); err != nil {
			return false, err
		}
	}
	_, err = reply.Token()
	return true, err
}

// earlyListing is a download that was started before anybody asked for it.
type earlyListing struct {
	done    chan struct{}
	arrived arrivedTree
	err     error
}

// startListing begins what list would, and does not wait for it.
func (c *commit) startListing(ctx context.Context) {
	c.objects.mutex.Lock()
	defer c.objects.mutex.Unlock()
	if c.files != nil || c.early != nil || c.objects.folders != nil {
		return
	}
	early := &earlyListing{done: make(chan struct{})}
	c.early = early
	go func() {
		defer close(early.done)
		early.err = analyzer.Guard(func() (err error) {
			early.arrived, err = c.objects.downloadTree(ctx, c.sha, allBelow)
			return err
		})
	}()
}

func (c *commit) getWholeTree(ctx context.Context) (treeReply, error) {
	early := c.early
	if early == nil {
		return c.objects.getTree(ctx, c.sha, allBelow)
	}
	c.early = nil
	select {
	case <-early.done:
	case <-ctx.Done():
		return treeReply{}, ctx.Err()
	}
	if early.err != nil {
		return treeReply{}, early.err
	}
	return early.arrived.hold(ctx)
}
