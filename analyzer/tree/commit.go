package tree

import (
	"bytes"
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// commit is the Store of a commit in a local repository.
type commit struct {
	repository
	id string

	mutex sync.Mutex
	blobs map[string]Blob
}

func (c *commit) Blobs(ctx context.Context) (map[string]Blob, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.blobs != nil {
		return c.blobs, nil
	}
	records, err := c.records(ctx, "ls-tree", "-z", "-r", "--long", c.id)
	if err != nil {
		return nil, c.unreadable(err)
	}
	c.blobs = make(map[string]Blob, len(records))
	for _, record := range records {
		about, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(about); len(fields) == 4 && fields[1] == "blob" {
			size, _ := strconv.ParseInt(fields[3], 10, 64) // a missing object has none, and fails when it is read
			c.blobs[path] = Blob{ID: fields[2], Size: size, Link: fields[0] == "120000"}
		}
	}
	return c.blobs, nil
}

func (c *commit) Contents(ctx context.Context, ids []string) (map[string][]byte, error) {
	output, err := c.run(ctx, strings.Join(ids, "\n")+"\n", "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, c.unreadable(err)
	}
	contents := make(map[string][]byte, len(ids))
	for _, id := range ids {
		header, rest, _ := bytes.Cut(output, []byte("\n"))
		size, err := strconv.Atoi(string(header))
		if err != nil || size >= len(rest) {
			return nil, c.unreadable(fmt.Errorf("object %s is missing", id))
		}
		contents[id], output = rest[:size:size], rest[size+1:]
	}
	return contents, nil
}

func (c *commit) unreadable(cause error) error {
	return fmt.Errorf("read commit %.7s: %w; if this is a partial clone, make one without --filter", c.id, cause)
}
