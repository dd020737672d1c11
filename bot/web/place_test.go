package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// servedLines makes more parts of long.py than one reply holds. A saved page
// holds them all from the start, and gets a shorter file to open quickly.
const servedLines, savedLines = 7000, 700

// readerSite has what a reader can lose their place in.
func readerSite(t *testing.T, longLines int) site {
	t.Helper()
	filler := strings.Repeat("        self._other = None\n", 60)
	resource := func(check string) string {
		return "import pulumi\nclass Extension(pulumi.CustomResource):\n" +
			"    def __init__(__self__, resource_name, opts=None, *args, **kwargs):\n        __self__._internal_init(resource_name, opts, *args, **kwargs)\n" +
			"    def _internal_init(__self__, resource_name, opts=None,\n                 scheme=None,\n                 __props__=None):\n" + filler +
			"        if opts.id is None:\n" + check + "            __props__.__dict__[\"scheme\"] = scheme\n" +
			"        super(Extension, __self__).__init__('demo:index/extension:Extension', resource_name, __props__, opts)\n"
	}
	oldFiles := map[string]string{
		"__init__.py": "", "extension.py": resource(""), "long.py": strings.Repeat("_size = 1\n", longLines),
		"storage.py": "def get_bucket(name, zone=None): ...\ndef get_disk(name, zone=None): ...\ndef get_tape(name, zone=None): ...\n",
	}
	newFiles := map[string]string{
		"__init__.py": "", "long.py": strings.Repeat("_size = 2\n", longLines),
		"extension.py": resource("            if scheme is None and not opts.urn:\n                raise TypeError(\"Missing required property 'scheme'\")\n"),
		"storage.py":   "def get_bucket(name): ...\ndef get_disk(name): ...\ndef get_tape(name): ...\nclass GetBucketAclResult: ...\ndef get_queue(): ...\n",
	}
	for i := range 60 {
		name := fmt.Sprintf("module_%02d.py", i)
		oldFiles[name], newFiles[name] = "_limit = 1\n", "_limit = 2\n"
	}
	return demoSite(t, "2.0.0", oldFiles, newFiles)
}

func TestTheReaderKeepsTheirPlace(t *testing.T) {
	browser, s := startChromium(t), readerSite(t, servedLines)
	for form, url := range map[string]string{"served": s.link, "saved": saved(t, readerSite(t, savedLines))} {
		for name, steps := range map[string]func(tab, site){
			"a finding's link marks its cause":          linkMarksTheCause,
			"going back returns to the finding":         backReturnsToTheFinding,
			"a filter counts, and lasts":                filterCountsAndLasts,
			"a link to nothing says so":                 linkToNothingSaysSo,
			"a line is linked by keyboard":              lineIsLinkedByKeyboard,
			"a folded file stays in view":               foldedFileStaysInView,
			"a phone has targets that a finger can hit": touchTargetsAreLarge,
		} {
			t.Run(form+"/"+name, func(t *testing.T) { steps(openTab(browser, t, url), s) })
		}
	}
	for name, steps := range map[string]func(tab, site){
		"more changes come in place": moreChangesComeInPlace,
		"show all":                   showAllShowsAll,
		"a slow reply":               slowReplyIsShownAndCanBeLeft,
		"any line can be linked":     unchangedLineIsShown,
	} {
		t.Run("served/"+name, func(t *testing.T) { steps(openTab(browser, t, s.link), s) })
	}
	t.Run("served/a finding's link in a new tab", func(t *testing.T) {
		link := parsePage(t, get(t, s.link)).linkOf(0)
		address, _, _ := strings.Cut(s.link+link, "#")
		b := openTab(browser, t, address+"#cause")
		b.until(`inView("tr.target") && text("tr.target").includes("Missing required") && !location.search && /R\d+$/.test(location.hash)`)
	})
}

func linkMarksTheCause(b tab, _ site) {
	b.until(`text("#finding0").includes("Extension.scheme is now required")`)
	b.click("#finding0 .origin")
	b.until(`inView("tr.target.add") && text("tr.target").includes("Missing required property 'scheme'")`)
	b.do(chromedp.Reload())
	b.until(`inView("tr.target.add") && text("tr.target").includes("Missing required property 'scheme'")`)
}

func backReturnsToTheFinding(b tab, _ site) {
	b.until(`(document.querySelector("#finding1 .origin").focus(), true)`)
	for i, goBack := range []func(){func() { b.until(`(history.back(), true)`) }, func() { b.press("b") }} {
		b.press(kb.Enter)
		b.until(`inView("tr.target") && !inView(".findings") && inView("#back")`)
		goBack()
		b.until(`inView("#finding%d") && focused("#finding%[1]d .origin") && !shown("#back").length`, i+1)
		b.press("j")
		b.until(`focused("#finding%d .origin")`, i+2)
	}
}

func filterCountsAndLasts(b tab, s site) {
	open := s.fileID("module_07.py")
	b.click(open + " > summary")
	b.until(`text(%q).includes("_limit = 2")`, open)
	b.do(chromedp.SendKeys(chromedp.CSS("[name=path]"), "storage"))
	b.until(`shown(".file").length === 1 && text("#files h2").includes("(1 of %d)")`, len(s.report.Upgrades[0].Files))
	b.press(kb.Escape)
	b.until(`text(%q).includes("_limit = 2") && !text("#files h2").includes(" of ")`, open)
	b.press("j") // Escape has given the keys back
	b.until(`focused("#code > summary")`)

	b.do(chromedp.SendKeys(chromedp.CSS("[name=q]"), "get_bucket"), chromedp.SendKeys(chromedp.CSS("[name=q]"), kb.Enter))
	for range 2 {
		b.until(`text("#findings h2") === "Findings (1 of 4)" && document.querySelector("[name=q]").value === "get_bucket"`)
		b.until(`text(".additions li:not(.heading)") === "storage.GetBucketAclResult" && text(".matches") === "1 of 2 match"`)
		b.do(chromedp.Reload())
	}
}

func linkToNothingSaysSo(b tab, s site) {
	b.until(`location.hash = %q`, s.fileID("storage.py")+"R40")
	b.until(`text("#notice").includes("no line 40") && !shown("tr.target").length && inView(%q)`, s.fileID("storage.py")+" > summary")
	b.until(`location.hash = "#f9999R1"`)
	b.until(`text("#notice").includes("no such file") && !shown(".failure").length`)
}

func lineIsLinkedByKeyboard(b tab, s site) {
	file := s.fileID("storage.py")
	b.click(file + " > summary")
	b.until(`shown(%q).length`, file+" .diff")
	b.press(kb.Tab, kb.ArrowDown, kb.ArrowDown, kb.ArrowDown, kb.ArrowUp, kb.Enter)
	b.until(`location.hash === %q && text("tr.target").includes("get_tape(name, zone")`, file+"L3")
}

func foldedFileStaysInView(b tab, s site) {
	file := s.fileID("long.py")
	b.until(`location.hash = %q`, file+"L500")
	b.until(`inView("tr.target") && topOf(%q) === 0`, file+" > summary")
	b.clickAt(file + " > summary")
	b.until(`!document.querySelector(%q).open && Math.abs(topOf(%q)) < 2`, file, file+" > summary")
}

func touchTargetsAreLarge(b tab, s site) {
	b.do(chromedp.EmulateViewport(360, 700))
	b.click(".banner > summary")
	b.until(`location.hash = %q`, s.fileID("long.py")+"L500")
	b.until(`inView("tr.target") && document.documentElement.scrollWidth <= 360`)
	b.until(`shown("summary, button, a:not(.diff a), input[type=search], .choices span").every((e) => e.getBoundingClientRect().height >= 44)`)
	b.until(`shown("tr.target a").every((e) => Math.min(e.offsetWidth, e.offsetHeight) >= 24)`)
}

func moreChangesComeInPlace(b tab, s site) {
	file := s.fileID("long.py")
	b.until(`location.hash = %q`, file+"L4000")
	b.until(`inView("tr.target")`)
	for tables, gap := range []struct{ link, read string }{
		{".later .some", ".diff:last-of-type tr:last-child"}, {".earlier .some", ".diff tr:first-child"},
	} {
		b.until(`(document.querySelector(%q).focus(), document.activeElement.scrollIntoView({block: "center"}), true)`, gap.link)
		b.until(`(window.read = document.querySelector(%q), window.readAt = read.getBoundingClientRect().top) > 0`, gap.read)
		b.press(kb.Enter)
		b.until(`shown(".diff").length === %d && Math.abs(read.getBoundingClientRect().top - readAt) < 2 && inView(":focus")`, tables+2)
		if tables == 0 {
			b.press("j")
			b.until(`focused(".later .some")`)
		}
	}
}

func showAllShowsAll(b tab, s site) {
	b.click(s.fileID("long.py") + " > summary")
	b.click(".later .all")
	b.until(`document.querySelectorAll(".diff :is(.add, .del)").length === %d && !document.querySelector(".gap")`, 2*servedLines)
}

func slowReplyIsShownAndCanBeLeft(b tab, s site) {
	// Another tab may have left the reply in the cache.
	if _, err := chromedp.Call(b.ctx, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: true}); err != nil {
		b.t.Fatal(err)
	}
	resume := s.holdReplies()
	defer resume()
	b.click("#finding1 .origin")
	b.until(`text("#notice") === "Loading…"`)
	b.until(`(history.back(), true)`)
	b.until(`text("#notice") === "" && focused("#finding1 .origin")`)
	resume()
	// A later request shows that the first would have been answered by now.
	b.until(`(fetch("?fragment=findings").then(() => (window.answered = true)), true)`)
	b.until(`window.answered && inView("#finding1") && !shown("tr.target").length`)
}

func unchangedLineIsShown(b tab, s site) {
	b.until(`location.hash = %q`, s.fileID("extension.py")+"R6")
	b.until(`inView("tr.target") && text("tr.target").includes("scheme=None") && text(".hunk").includes("Unchanged lines")`)
}
