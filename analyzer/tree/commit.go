package tree

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// The modes that git gives to what is no ordinary file.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

// commit is the Store of a commit in a local repository.
type commit struct {
	repository
	id string

	mutex sync.Mutex
	blobs map[string]Blob
	// missing holds the IDs of the blobs that a partial clone has not fetched.
	missing map[string]bool
}

func (c *commit) Blobs(ctx context.Context) (map[string]Blob, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.blobs != nil {
		return c.blobs, nil
	}
	blobs, err := c.list(ctx, "--long")
	if err != nil {
		// git gives up at the first blob whose size it does not have.
		blobs, err = c.listPartial(ctx)
	}
	if err != nil {
		return nil, c.unreadable(err)
	}
	c.blobs = blobs
	return blobs, nil
}

func (c *commit) list(ctx context.Context, options ...string) (map[string]Blob, error) {
	records, err := c.records(ctx, slices.Concat([]string{"ls-tree", "-z", "-r"}, options, []string{c.id})...)
	if err != nil {
		return nil, err
	}
	blobs := make(map[string]Blob, len(records))
	for _, record := range records {
		// A record is "mode type id", with --long the size, and then a tab and the path.
		about, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about)
		blob := Blob{ID: fields[2], Link: fields[0] == linkMode, Submodule: fields[0] == submoduleMode}
		if len(fields) > 3 {
			blob.Size, _ = strconv.ParseInt(fields[3], 10, 64) // a submodule has none
		}
		blobs[path] = blob
	}
	return blobs, nil
}

// listPartial lists a commit of a partial clone, and notes which blobs it lacks.
func (c *commit) listPartial(ctx context.Context) (map[string]Blob, error) {
	blobs, err := c.list(ctx)
	if err != nil {
		return nil, err
	}
	objects, err := c.run(ctx, "", "rev-list", "--objects", "--no-object-names", "--missing=print", c.id+"^{tree}")
	if err != nil {
		return nil, err
	}
	c.missing = map[string]bool{}
	var present strings.Builder
	for object := range strings.FieldsSeq(string(objects)) {
		if id, isMissing := strings.CutPrefix(object, "?"); isMissing {
			c.missing[id] = true
		} else {
			present.WriteString(id + "\n")
		}
	}
	described, err := c.run(ctx, present.String(), "cat-file", "--batch-check=%(objectname) %(objectsize)")
	sizes := map[string]int64{}
	for line := range strings.Lines(string(described)) {
		id, size, _ := strings.Cut(strings.TrimSpace(line), " ")
		sizes[id], _ = strconv.ParseInt(size, 10, 64) // git wrote it
	}
	for path, blob := range blobs {
		blob.Size = sizes[blob.ID]
		blobs[path] = blob
	}
	return blobs, err
}

func (c *commit) Contents(ctx context.Context, ids []string) (map[string][]byte, error) {
	c.mutex.Lock()
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return c.missing[id] })
	c.mutex.Unlock()
	if len(ids) == 0 {
		return map[string][]byte{}, nil
	}
	output, err := c.run(ctx, strings.Join(ids, "\n")+"\n", "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, c.unreadable(err)
	}
	contents := make(map[string][]byte, len(ids))
	for _, id := range ids {
		header, rest, _ := bytes.Cut(output, []byte("\n"))
		if string(header) == id+" missing" {
			output = rest
			continue
		}
		size, err := strconv.Atoi(string(header))
		if err != nil || size >= len(rest) {
			return nil, c.unreadable(fmt.Errorf("object %s is cut short", id))
		}
		contents[id], output = rest[:size:size], rest[size+1:]
	}
	return contents, nil
}

func (c *commit) unreadable(cause error) error {
	return fmt.Errorf("read commit %.7s: %w; if this is a partial clone, make one without --filter", c.id, cause)
}
