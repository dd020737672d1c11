package web_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/bot/web"
)

// counted passes calls on to real releases, and counts them.
type counted struct {
	web.Analyzer
	recalls, reopenings atomic.Int32
	// kept is what the budget was last told.
	kept atomic.Int64
}

func (c *counted) Recall(ctx context.Context, named *report.Upgrade) (report.Upgrade, error) {
	c.recalls.Add(1)
	return c.Analyzer.Recall(ctx, named)
}

func (c *counted) OpenReleases(ctx context.Context, proposal analyzer.Proposal, named *report.Upgrade) (*analyzer.Releases, error) {
	c.reopenings.Add(1)
	return c.Analyzer.OpenReleases(ctx, proposal, named)
}

func (c *counted) MemoryForPages() (room int64, setKept func(int64)) {
	room, _ = c.Analyzer.MemoryForPages()
	return room, c.kept.Store
}

func view(t *testing.T, pages *web.Pages, link string) int {
	recorder := httptest.NewRecorder()
	pages.ServeHTTP(recorder, httptest.NewRequestWithContext(t.Context(), http.MethodGet, link, nil))
	return recorder.Code
}

func newPages(releases web.Analyzer) *web.Pages {
	return web.New([]byte(secret), releases, "https://bot.example", slog.New(slog.DiscardHandler))
}

// linkTo makes the link of a package that only a stand-in for the releases knows.
func linkTo(pages *web.Pages, name string) string {
	return pages.Link(&report.Upgrade{Package: name, NewFile: &report.Artifact{Filename: "demo.whl"}, Files: make([]report.File, 1)})
}

func TestReadersOfAPageShareOneComparison(t *testing.T) {
	s := sampleSite(t)
	releases := &counted{Analyzer: s.analyzer}
	pages := newPages(releases)
	link := pages.Link(&s.report.Upgrades[0])
	var reading sync.WaitGroup
	for reader := range 12 {
		reading.Go(func() {
			for _, query := range []string{"", "?q=zone", fmt.Sprint("?file=", reader)} {
				if status := view(t, pages, link+query); status != http.StatusOK {
					t.Errorf("%s: status %d", query, status)
				}
			}
		})
	}
	reading.Wait()
	if recalls, reopenings := releases.recalls.Load(), releases.reopenings.Load(); recalls != 1 || reopenings != 1 {
		t.Errorf("recalled %d times and reopened %d", recalls, reopenings)
	}
}

// bulky recalls upgrades of about 50 MB each, and never ends for a package named "stalled…".
type bulky struct{ web.Analyzer }

func newBulky(t *testing.T, budget int64) *counted {
	t.Helper()
	source, err := analyzer.New(analyzer.Options{IndexURL: "https://index.example/simple", DataDir: t.TempDir(), MemoryBudget: budget})
	if err != nil {
		t.Fatal(err)
	}
	return &counted{Analyzer: bulky{source}}
}

func (bulky) Recall(ctx context.Context, named *report.Upgrade) (report.Upgrade, error) {
	if strings.HasPrefix(named.Package, "stalled") {
		<-ctx.Done()
		return report.Upgrade{}, ctx.Err()
	}
	if err := analyzer.HoldMemory(ctx, 50<<20); err != nil {
		return report.Upgrade{}, err
	}
	return report.Upgrade{Findings: []report.Finding{{Also: []string{strings.Repeat("x", 25<<20)}}}}, nil
}

func TestKeptPagesAreBoundedAndExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		releases := newBulky(t, analyzer.DefaultMemoryBudget)
		pages := newPages(releases)
		wantRecalls := func(want int32, names ...string) {
			t.Helper()
			for _, name := range names {
				view(t, pages, linkTo(pages, name))
			}
			if got := releases.recalls.Swap(0); got != want {
				t.Errorf("%v: %d recalls, want %d", names, got, want)
			}
		}
		wantRecalls(2, "a", "b", "b", "a")
		wantRecalls(1, "c", "a") // there is room for two, and b was read longest ago
		wantRecalls(1, "b")
		if kept := releases.kept.Load() >> 20; kept != 100 {
			t.Errorf("two pages are charged as %d MiB", kept)
		}
		time.Sleep(4 * time.Minute)
		wantRecalls(0, "b")
		if time.Sleep(6 * time.Minute); releases.kept.Load() != 0 {
			t.Error("pages that nobody reads are still charged")
		}
		wantRecalls(1, "b")
	})
}

func TestPagesLiveWithinTheBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		releases := newBulky(t, analyzer.DefaultMemoryBudget/3)
		pages := newPages(releases)
		review, endReview := releases.StartJob(t.Context(), analyzer.Job{Owner: 1})
		if err := analyzer.HoldMemory(review, 200<<20); err != nil {
			t.Fatal(err)
		}
		time.AfterFunc(time.Second, endReview)
		if start := time.Now(); view(t, pages, linkTo(pages, "a")) != http.StatusOK || time.Since(start) != time.Second {
			t.Error("the page was loaded while a review had the memory")
		}
		if view(t, pages, linkTo(pages, "b")); releases.kept.Load()>>20 != 50 {
			t.Errorf("a third of the budget keeps %d MiB of pages", releases.kept.Load()>>20)
		}
	})
}

func TestAFloodLoadsFewPagesAndHoldsUpNoKeptOne(t *testing.T) {
	const flood, letIn, atOnce = 100, 32, 4
	synctest.Test(t, func(t *testing.T) {
		releases := newBulky(t, analyzer.DefaultMemoryBudget)
		pages := newPages(releases)
		view(t, pages, linkTo(pages, "kept"))
		releases.recalls.Store(0)
		var refused atomic.Int32
		for i := range flood {
			if i == letIn-1 {
				synctest.Wait()
				if start := time.Now(); view(t, pages, linkTo(pages, "kept")) != http.StatusOK || time.Since(start) > 0 {
					t.Error("a kept page had to wait")
				}
			}
			go func() {
				if view(t, pages, linkTo(pages, fmt.Sprint("stalled", i))) == http.StatusServiceUnavailable {
					refused.Add(1)
				}
			}()
		}
		synctest.Wait()
		if releases.recalls.Load() != atOnce || refused.Load() != flood-letIn {
			t.Errorf("%d are loading and %d were refused", releases.recalls.Load(), refused.Load())
		}
	})
}
