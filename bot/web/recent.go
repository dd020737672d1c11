package web

import (
	"context"
	"net/url"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/jellydator/ttlcache/v3"
	"golang.org/x/sync/semaphore"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/templates/page"
)

const (
	// maxRecentBytes bounds the memory of the pages that are kept between views.
	maxRecentBytes = 128 << 20
	// A page counts as at least minPageBytes, which bounds the open files too. One
	// that is larger than maxPageBytes counts as that, and so leaves room for small ones.
	minPageBytes, maxPageBytes = 2 << 20, maxRecentBytes * 3 / 4
	// bytesPerArchivedFile is what an open wheel holds for each file in it.
	bytesPerArchivedFile = 600
	// idleTime without a view gives a page's memory back.
	idleTime = 5 * time.Minute

	// Comparisons are read from the cache, or made, this many at a time.
	maxLoading = 4
)

// recent keeps the pages that are being read. Reading a page takes many
// requests, and recalling a large comparison for each would take 0.4 s.
type recent struct {
	releases Releases
	pages    *ttlcache.Cache[string, *keptPage]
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
	wheels *analyzer.Diff
	size   atomic.Int64
}

func newRecent(releases Releases) *recent {
	cost := func(item ttlcache.CostItem[string, *keptPage]) uint64 {
		return uint64(min(max(item.Value.size.Load(), minPageBytes), maxPageBytes))
	}
	pages := ttlcache.New(ttlcache.WithTTL[string, *keptPage](idleTime), ttlcache.WithMaxCost(maxRecentBytes, cost))
	return &recent{
		releases: releases, pages: pages, sweep: time.AfterFunc(0, pages.DeleteExpired),
		loading: semaphore.NewWeighted(maxLoading), sdistTurn: semaphore.NewWeighted(1),
	}
}

// with calls use with a link's page and, if the query needs them, its open releases.
func (r *recent) with(ctx context.Context, of subject, query url.Values, use func(*page.Page, page.Releases) error) error {
	r.pages.DeleteExpired()
	defer r.sweep.Reset(idleTime + time.Second)
	item, _ := r.pages.GetOrSet(of.payload(), &keptPage{turn: semaphore.NewWeighted(1)})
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
		diff, err := r.releases.Reopen(ctx, of.name, of.oldFile, of.newFile)
		if err != nil {
			return err
		}
		defer diff.Close()
		return use(kept.page, diff)
	})
}

// load gives a page what it lacks for a query.
func (r *recent) load(ctx context.Context, kept *keptPage, of subject, query url.Values) error {
	grow := func(bytes int64) {
		kept.size.Add(bytes)
		r.pages.Set(of.payload(), kept, ttlcache.DefaultTTL) // which weighs it again
	}
	if kept.page == nil {
		err := inTurn(ctx, r.loading, func() error {
			upgrade, err := r.releases.Recall(ctx, of.name, of.oldFile, of.newFile)
			if err == nil {
				kept.page = page.New(&upgrade)
			}
			return err
		})
		if err != nil {
			return err
		}
		grow(kept.page.Size())
	}
	if kept.wheels != nil || of.hasSdist() || !kept.page.NeedsReleases(query) {
		return nil
	}
	wheels, err := r.releases.Reopen(ctx, of.name, of.oldFile, of.newFile)
	if err != nil {
		return err
	}
	// A reader may still be using a page that the cache drops, so the cache cannot close it.
	runtime.AddCleanup(kept, func(wheels *analyzer.Diff) { _ = wheels.Close() }, wheels)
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
