package cache

import (
	"context"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/budget"
)

// Turns lets one caller at a time work on a key, so that the first fills the
// cache and the rest find it filled. Unlike with singleflight, a caller that is
// cancelled or panics fails nobody else. The zero value is ready to use.
type Turns struct {
	mutex sync.Mutex
	busy  map[string]chan struct{}
}

// Wait blocks until it is the caller's turn, which lasts until done is called.
func (t *Turns) Wait(ctx context.Context, key string) (done func(), err error) {
	defer budget.Waiting(ctx)()
	for {
		t.mutex.Lock()
		finished, taken := t.busy[key]
		if !taken {
			defer t.mutex.Unlock()
			return t.take(key), nil
		}
		t.mutex.Unlock()
		select {
		case <-finished:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (t *Turns) take(key string) (done func()) {
	if t.busy == nil {
		t.busy = map[string]chan struct{}{}
	}
	finished := make(chan struct{})
	t.busy[key] = finished
	return func() {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		delete(t.busy, key)
		close(finished)
	}
}
