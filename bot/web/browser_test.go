package web_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/page"
)

// savedHTML is the site's report as --format html writes it.
func savedHTML(t *testing.T, s site) string {
	t.Helper()
	var html bytes.Buffer
	err := page.WriteReport(&html, &s.report, func(u *report.Upgrade) (page.Releases, error) {
		return s.analyzer.OpenReleases(t.Context(), analyzer.Proposal{}, u)
	})
	if err != nil {
		t.Fatal(err)
	}
	return html.String()
}

// saved returns the address of that report.
func saved(t *testing.T, s site) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(savedHTML(t, s)), 0o600); err != nil {
		t.Fatal(err)
	}
	return "file://" + path
}

func TestInChromium(t *testing.T) {
	browser, s := startChromium(t), sampleSite(t)
	for form, url := range map[string]string{"served": s.link, "saved": saved(t, s)} {
		t.Run(form, func(t *testing.T) {
			b := openTab(browser, t, url)
			bannerOpensOntoItsReasons(b)
			findingLeadsToItsHunk(b, s)
			hostileTextStaysText(b, s)
			filesUnfold(b, s)
		})
	}
	t.Run("paging", func(t *testing.T) { longListsGoOn(openTab(browser, t, s.link+s.fileID("zone.py")+"L7"), s) })
	t.Run("keyboard and screens", func(t *testing.T) {
		b := openTab(browser, t, s.link)
		keyboardIsEnough(b, s)
		pageSuitsTheScreen(b)
	})
}

func bannerOpensOntoItsReasons(b tab) {
	b.until(`text(".banner").includes("Potentially problematic release") && !shown(".causes").length`)
	b.click(".banner > summary")
	b.click(".causes li:last-child .cause")
	b.until(`shown(".findings li").length === 1 && text(".findings li").includes("pre-release")`)

	b.do(chromedp.SendKeys(chromedp.CSS("[name=q]"), " nonesuch"))
	b.until(`text(".nothing") === "No finding matches." && !shown(".findings li").length`)
	b.until(`(document.querySelector("[name=q]").value = "") === ""`)
	b.click("[name=level][value=warning] + span")
	b.until(`shown(".findings li").length === 1 && text(".findings .level") === "warning"`)
	b.click("[name=level][value=breaking] + span")
	b.until(`shown(".findings li").length > 99 && !text(".findings .level").includes("warning")`)
}

// On the served page, neither this finding nor its file is among those first listed.
func findingLeadsToItsHunk(b tab, s site) {
	b.do(chromedp.SendKeys(chromedp.CSS("[name=q]"), "Region get_zone"))
	b.until(`shown(".findings li").length === 1`)
	b.click(".findings li:not([hidden]) .origin")
	b.until(`inView("tr.target") && text("tr.target").includes("def get_zone(name, region):") && location.hash === %q`, s.fileID("zone.py")+"R1501")
	b.until(`text("tr.target .k") === "def" && text(%q).endsWith("=\nNone")`, s.fileID("zone.py")+" .del mark")
}

func hostileTextStaysText(b tab, s site) {
	id := s.fileID(hostileName)
	b.click(id + " > summary")
	b.until(`text(%q).includes(%q)`, id+" .add", `</td></table><script>document.title='owned'</script> \x1b[2J \u202e`)
	b.until(`text(%q).endsWith(%q) && !document.querySelector("img") && document.title !== "owned"`, id+" .path", hostileName)
}

func filesUnfold(b tab, s site) {
	id := s.fileID("guide.py")
	b.until(`!shown(%q).length && text("#docs > summary").startsWith("Docs only (")`, id)
	b.click("#docs > summary")
	b.click(id + " > summary")
	b.until(`text(%q) === "Old\nNew"`, id+" mark")

	b.do(chromedp.SendKeys(chromedp.CSS("[name=path]"), "module_44"))
	b.until(`shown(".file").length === 10`)
	b.click(".unfold")
	b.until(`text(%q).includes("_limit = 2")`, s.fileID("module_440.py"))
	b.until(`location.hash = %q`, s.fileID("user.py")+"L1")
	b.until(`inView("tr.target") && text("tr.target").includes("grants")`)
}

func longListsGoOn(b tab, s site) {
	zone := s.fileID("zone.py")
	b.until(`inView(%q) && shown(".diff").length === 1`, "tr.target "+zone+"L7")
	for tables := 2; tables <= 3; tables++ {
		b.click(zone + " .later .some")
		b.until(`shown(".diff").length === %d`, tables)
	}
	b.until(`shown(".diff .add").length === 1500 && shown(".diff .del").length === 1500 && !shown(".gap").length`)

	u := &s.report.Upgrades[0]
	b.click(".findings .more a")
	b.until(`shown(".findings li").length === %d`, len(u.Findings))
	b.click("#code .more a")
	b.until(`document.querySelectorAll(".file").length === %d`, len(u.Files))
}

func keyboardIsEnough(b tab, s site) {
	b.do(chromedp.KeyEvent("j"), chromedp.KeyEvent(kb.Enter))
	b.until(`shown(".causes").length`)
	// Unlike a keyboard, chromedp types the slash even though the page has taken the key.
	b.do(chromedp.KeyEvent("/"), chromedp.KeyEvent(kb.Backspace+"grants"))
	b.until(`shown(".findings li").length === 1`)
	b.do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Enter))
	b.until(`inView("tr.target") && focused(%q)`, s.fileID("user.py")+" tr.target a")
}

func pageSuitsTheScreen(b tab) {
	b.do(chromedp.EmulateViewport(360, 700))
	b.until(`innerWidth === 360 && document.documentElement.scrollWidth <= 360`)
	for scheme, comparison := range map[string]string{"light": "> 200", "dark": "< 50"} {
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
		if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, media); err != nil {
			b.t.Fatal(err)
		}
		b.until(`getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] %s`, comparison)
	}
}
