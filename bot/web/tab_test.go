package web_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
)

// startChromium returns the context of a headless browser.
func startChromium(t *testing.T) context.Context {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		releasetest.Missing(t, "chromium")
	}
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(path), chromedp.WindowSize(1200, 800), chromedp.StartTimeout(2 * time.Minute)}
	for _, flag := range []string{
		"headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
		"disable-component-update", "disable-sync", "disable-dev-shm-usage",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopAllocator)
	browser, stopBrowser := chromedp.NewContext(allocator)
	t.Cleanup(stopBrowser)
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}
	return browser
}

// tab fails its test on a script's error, a breach of the page's policy, or a request to anywhere else.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func openTab(browser context.Context, t *testing.T, url string) tab {
	t.Helper()
	address, _, _ := strings.Cut(strings.ReplaceAll(url, "?", "#"), "#")
	var mutex sync.Mutex
	var faults []string
	ctx, closeTab := chromedp.NewContext(browser, chromedp.WithListener(func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			faults = append(faults, fmt.Sprint(e.ExceptionDetails.Text, e.ExceptionDetails.Exception))
		case *log.EventEntryAdded:
			if e.Entry.Level == log.EntryLevelError {
				faults = append(faults, e.Entry.Text)
			}
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, address) && e.Request.URL != "data:," {
				faults = append(faults, "a request to "+e.Request.URL)
			}
		}
	}))
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	t.Cleanup(func() {
		closeTab()
		cancel()
		mutex.Lock()
		defer mutex.Unlock()
		for _, fault := range faults {
			t.Error("the browser reported", fault)
		}
	})
	b := tab{t, ctx}
	b.do(chromedp.Navigate(url))
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.until(`shown(%q).length > 0`, selector)
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// clickAt clicks on an element where it is. A plain click would scroll to it first.
func (b tab) clickAt(selector string) {
	b.t.Helper()
	point, err := chromedp.Run(b.ctx, chromedp.Evaluate[[2]float64](fmt.Sprintf(`{const box = document.querySelector(%q).getBoundingClientRect(); [box.x + 40, box.y + 10]}`, selector)))
	if err != nil {
		b.t.Fatal(err)
	}
	b.do(chromedp.MouseClickXY(point[0], point[1]))
}

func (b tab) press(keys ...string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(strings.Join(keys, "")))
}

const helpers = `const shown = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility());
const text = (selector) => shown(selector).map((e) => e.textContent).join("\n");
const focused = (selector) => document.activeElement.matches(selector);
const topOf = (selector) => document.querySelector(selector).getBoundingClientRect().top;
const inView = (selector) => shown(selector).some((e) => e.getBoundingClientRect().top >= 0 && e.getBoundingClientRect().bottom <= innerHeight);`

// until waits for a JavaScript condition, which may use the helpers.
func (b tab) until(format string, args ...any) {
	b.t.Helper()
	condition := fmt.Sprintf(format, args...)
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(25 * time.Millisecond) {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("{"+helpers+"Boolean("+condition+")}"))
		if holds {
			return
		}
		if err != nil || time.Now().After(deadline) {
			state, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`[location.search + location.hash, scrollY, document.activeElement.outerHTML.slice(0, 200), document.querySelector("main").innerText.slice(0, 900)].join("\n")`))
			b.t.Fatalf("waiting for %s: %v\n%s", condition, err, state)
		}
	}
}
