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
	web.Releases
	recalls, reopenings atomic.Int32
}

func (c *counted) Recall(ctx context.Context, name string, oldFile, newFile *report.Artifact) (report.Upgrade, error) {
	c.recalls.Add(1)
	return c.Releases.Recall(ctx, name, oldFile, newFile)
}

func (c *counted) Reopen(ctx context.Context, name string, oldFile, newFile *report.Artifact) (*analyzer.Diff, error) {
	c.reopenings.Add(1)
	return c.Releases.Reopen(ctx, name, oldFile, newFile)
}

func view(t *testing.T, pages *web.Pages, link string) int {
	recorder := httptest.NewRecorder()
	pages.ServeHTTP(recorder, httptest.NewRequestWithContext(t.Context(), http.MethodGet, link, nil))
	return recorder.Code
}

func newPages(releases web.Releases) *web.Pages {
	return web.New([]byte(secret), releases, "https://bot.example", slog.New(slog.DiscardHandler))
}

// linkTo makes the link of a package that only a stand-in for the releases knows.
func linkTo(pages *web.Pages, name string) string {
	return pages.Link(&report.Upgrade{Package: name, NewFile: &report.Artifact{Filename: "demo.whl"}, Files: make([]report.File, 1)})
}

func TestReadersOfAPageShareOneComparison(t *testing.T) {
	s := sampleSite(t)
	releases := &counted{Releases: s.analyzer}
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
type bulky struct{ web.Releases }

func (bulky) Recall(ctx context.Context, name string, _, _ *report.Artifact) (report.Upgrade, error) {
	if strings.HasPrefix(name, "stalled") {
		<-ctx.Done()
		return report.Upgrade{}, ctx.Err()
	}
	return report.Upgrade{Findings: []report.Finding{{Also: []string{strings.Repeat("x", 25<<20)}}}}, nil
}

func TestKeptPagesAreBoundedAndExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		releases := &counted{Releases: bulky{}}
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
		time.Sleep(4 * time.Minute)
		wantRecalls(0, "b")
		time.Sleep(6 * time.Minute)
		wantRecalls(1, "b")
	})
}

func TestAFloodLoadsFewPagesAndHoldsUpNoKeptOne(t *testing.T) {
	const flood, letIn, atOnce = 100, 32, 4
	synctest.Test(t, func(t *testing.T) {
		releases := &counted{Releases: bulky{}}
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
