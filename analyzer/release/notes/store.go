package notes

import (
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"os"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/cache"
)

// reply is an answer of the API, as the cache keeps it.
type reply struct {
	Body      []byte
	IsMissing bool
	Expires   time.Time
}

const replyFile = "reply.gob"

func cacheKey(address string) string { return fmt.Sprintf("notes-%x", sha256.Sum256([]byte(address))) }

func load(from *cache.Cache, key string) (_ reply, isFresh bool) {
	entry := from.Pin(key, replyFile)
	defer entry.Release()
	file, err := os.Open(entry.Path)
	if err != nil {
		return reply{}, false
	}
	defer file.Close()
	var kept reply
	err = gob.NewDecoder(file).Decode(&kept)
	return kept, err == nil && time.Now().Before(kept.Expires)
}

// store ignores a cache that cannot be written, which costs only requests.
func store(into *cache.Cache, key string, answer reply) {
	entry := into.Pin(key, replyFile)
	defer entry.Release()
	draft, err := into.Draft()
	if err != nil {
		return
	}
	defer draft.Discard()
	if gob.NewEncoder(draft).Encode(answer) == nil {
		_ = draft.Commit(entry)
	}
}
