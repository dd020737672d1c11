package web

import (
	"context"
	"net/url"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jellydator/ttlcache/v3"
	"golang.org/x/sync/semaphore"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/templates/page"
)

const (
	// maxKeptPages bounds the open files.
	maxKeptPages = 64
	// bytesPerArchivedFile is what an open wheel holds for each file in it.
	bytesPerArchivedFile = 600
	// idleTime without a view gives a page's memory back.
	idleTime = 5 * time.Minute

	// Comparisons are read from the cache, or made, this many at a time.
	maxLoading = 4
)

// recent keeps the pages that are being read. Reading a page takes many
// requests, and recalling a large comparison for each would take 0.4 s.
// They have their room in the one memory budget, which is told what they take.
type recent struct {
	analyzer Analyzer
	pages    *ttlcache.Cache[string, *keptPage]
	// charging keeps an older sum from reaching setKept after a newer one.
	charging sync.Mutex
	setKept  func(size int64)
	// sweep drops the last pages once nobody reads any.
	sweep   *time.Timer
	loading *semaphore.Weighted
	// An open sdist takes the memory that reviews queue for. So it is not kept,
	// and a review never has more than one ahead of it.
	sdistTurn *semaphore.Weighted
}

// keptPage is one link's page. Whoever holds its turn loads what it lacks, so
// that readers who come together share the work.
type keptPage struct {
	turn *semaphore.Weighted
	// page and wheels are nil until they are first needed, and then never change.
	page   *page.Page
	wheels *analyzer.Releases
	size   atomic.Int64
}

func newRecent(source Analyzer) *recent {
	room, setKept := source.MemoryForPages()
	cost := func(item ttlcache.CostItem[string, *keptPage]) uint64 {
		// Even a page that is larger than the room is kept, and leaves some for small
		// ones. The budget is still told its whole size.
		return uint64(min(max(item.Value.size.Load(), room/maxKeptPages), room*3/4))
	}
	r := &recent{
		analyzer: source, setKept: setKept,
		pages:   ttlcache.New(ttlcache.WithTTL[string, *keptPage](idleTime), ttlcache.WithMaxCost(uint64(room), cost)),
		loading: semaphore.NewWeighted(maxLoading), sdistTurn: semaphore.NewWeighted(1),
	}
	r.sweep = time.AfterFunc(idleTime, r.charge)
	return r
}

// charge drops the idle pages, and tells the budget what the others take.
func (r *recent) charge() {
	r.charging.Lock()
	defer r.charging.Unlock()
	r.pages.DeleteExpired()
	var size int64
	for _, item := range r.pages.Items() {
		size += item.Value().size.Load()
	}
	r.setKept(size)
}

// with calls use with a link's page and, if the query needs them, its open releases.
func (r *recent) with(ctx context.Context, of subject, query url.Values, use func(*page.Page, page.Releases) error) error {
	defer r.sweep.Reset(idleTime + time.Second)
	item, _ := r.pages.GetOrSet(of.payload(), &keptPage{turn: semaphore.NewWeighted(1)})
	r.charge()
	kept := item.Value()
	defer runtime.KeepAlive(kept) // its wheels are closed once it is unreachable

	if err := inTurn(ctx, kept.turn, func() error { return r.load(ctx, kept, of, query) }); err != nil {
		return err
	}
	switch {
	case !kept.page.NeedsReleases(query):
		return use(kept.page, nil)
	case !of.hasSdist():
		return use(kept.page, kept.wheels)
	}
	return inTurn(ctx, r.sdistTurn, func() error {
		releases, err := r.analyzer.OpenReleases(ctx, analyzer.Proposal{}, of.upgrade())
		if err != nil {
			return err
		}
		defer releases.Close()
		return use(kept.page, releases)
	})
}

// load gives a page what it lacks for a query.
func (r *recent) load(ctx context.Context, kept *keptPage, of subject, query url.Values) error {
	grow := func(bytes int64) {
		kept.size.Add(bytes)
		r.pages.Set(of.payload(), kept, ttlcache.DefaultTTL) // which weighs it again
		r.charge()
	}
	if kept.page == nil {
		err := inTurn(ctx, r.loading, func() error {
			// The comparison is held as a review's is, until it counts as a kept page.
			ctx, end := r.analyzer.StartJob(ctx, analyzer.Job{})
			defer end()
			upgrade, err := r.analyzer.Recall(ctx, of.upgrade())
			if err == nil {
				kept.page = page.New(&upgrade)
				grow(kept.page.Size())
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	if kept.wheels != nil || of.hasSdist() || !kept.page.NeedsReleases(query) {
		return nil
	}
	wheels, err := r.analyzer.OpenReleases(ctx, analyzer.Proposal{}, of.upgrade())
	if err != nil {
		return err
	}
	// A reader may still be using a page that the cache drops, so the cache cannot close it.
	runtime.AddCleanup(kept, func(wheels *analyzer.Releases) { _ = wheels.Close() }, wheels)
	kept.wheels = wheels
	files := len(wheels.New.Files)
	if wheels.Old != nil {
		files += len(wheels.Old.Files)
	}
	grow(int64(files) * bytesPerArchivedFile)
	return nil
}

// inTurn waits for a place among turns, and does work in it.
func inTurn(ctx context.Context, turns *semaphore.Weighted, work func() error) error {
	if err := turns.Acquire(ctx, 1); err != nil {
		return err
	}
	defer turns.Release(1)
	return work()
}
