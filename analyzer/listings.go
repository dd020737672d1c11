package analyzer

import (
	"context"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
)

// listings are the indexes' answers during one run. A monorepo may move one
// package in a hundred ways, and its page is still fetched once.
type listings struct {
	repository Repository
	fresh      bool

	mutex sync.Mutex
	pages map[listingKey]func() (*index.Project, error)
}

type listingKey struct {
	index *index.Index
	name  string
}

func newListings(repository Repository, fresh bool) *listings {
	return &listings{repository: repository, fresh: fresh, pages: map[listingKey]func() (*index.Project, error){}}
}

func (l *listings) project(ctx context.Context, on *index.Index, name string) (*index.Project, error) {
	l.mutex.Lock()
	fetch, asked := l.pages[listingKey{on, name}]
	if !asked {
		fetch = sync.OnceValues(func() (*index.Project, error) { return on.Project(ctx, name, l.fresh) })
		l.pages[listingKey{on, name}] = fetch
	}
	l.mutex.Unlock()
	return fetch()
}
