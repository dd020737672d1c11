package page_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/page"
)

// added is releases in which every file is new, and has as many lines as it counts.
type added struct{ fault error }

func (a added) Contents(file report.File) (oldText, newText []byte, err error) {
	return nil, []byte(strings.Repeat("x\n", file.Added)), a.fault
}

func (added) Close() error { return nil }

func save(t *testing.T, r *report.Report) string {
	t.Helper()
	r.ConcludeAndSort()
	var b strings.Builder
	if err := page.WriteReport(&b, r, func(*report.Upgrade) (page.Releases, error) { return added{}, nil }); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func upgrade(text string) report.Upgrade {
	return report.Upgrade{
		Package: text, Old: "1" + text, New: text, Kind: report.Upgraded, CodeSearched: true,
		NewFile:   &report.Artifact{Filename: text, SHA256: text},
		Problems:  []report.Problem{{Message: text}},
		Files:     []report.File{{Path: text, Status: report.FileAdded, Added: 2}},
		Additions: []report.Addition{{Kind: report.AddedType, Symbol: text}},
		Findings: []report.Finding{{
			Rule: "sample", Level: report.Breaking, Symbol: text, Message: text, Fix: text,
			Origin: report.Origin{Path: text, NewLine: 2},
			Uses:   []report.Use{{Path: "infra/" + text, Line: 14, Effect: report.Fails, What: text}},
		}},
	}
}

// parse returns a page's tags with their attributes' names, but for code, and its text.
func parse(t *testing.T, source string) (structure, text string) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	for node := range root.Descendants() {
		switch {
		case node.Type == html.TextNode:
			text += node.Data
		case node.Data != "code":
			structure += " " + node.Data
			for _, attribute := range node.Attr {
				structure += ":" + attribute.Key
			}
		}
	}
	return structure, text
}

func TestUntrustedTextStaysText(t *testing.T) {
	const hostile = `"'><img src=x onerror=alert(1)></title></script><!-- &amp; ` + "\x1b[2J\u202e"
	for count := 1; count <= 2; count++ {
		of := func(text string) *report.Report {
			return &report.Report{Upgrades: []report.Upgrade{upgrade(text), upgrade(text)}[:count]}
		}
		want, _ := parse(t, save(t, of("plain")))
		got, text := parse(t, save(t, of(hostile)))
		if got != want {
			t.Errorf("the structure changed:\n%s\n%s", want, got)
		}
		if !strings.Contains(text, `infra/"'><img src=x onerror=alert(1)></title></script><!-- &amp; \x1b[2J\u202e:14`) || strings.ContainsAny(text, "\x1b\u202e") {
			t.Error("the text is not shown as written, with what would hide spelled out")
		}
	}
}

func TestSeveralUpgradesKeepTheirAnchorsApart(t *testing.T) {
	saved := save(t, &report.Report{Upgrades: []report.Upgrade{upgrade("a"), upgrade("b")}, Problems: []report.Problem{{Path: "uv.lock", Message: "is unreadable"}}})
	for _, link := range regexp.MustCompile(`href="#([^"]+)"`).FindAllStringSubmatch(saved, -1) {
		if n := strings.Count(saved, ` id="`+link[1]+`"`); n != 1 {
			t.Errorf("%d elements answer to #%s", n, link[1])
		}
	}
	for _, want := range []string{`href="#u1f0R2"`, "infra/b:14", "is unreadable"} {
		if !strings.Contains(saved, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestSavedPageAccountsForWhatItLeavesOut(t *testing.T) {
	u := upgrade("huge.py")
	u.Files[0].Added, u.Findings[0].Origin.NewLine = 300_000, 250_000
	for i := range 100 {
		u.Files = append(u.Files, report.File{Path: fmt.Sprint(i), Added: 1000, Category: report.Cosmetic})
	}
	u.Files = append(u.Files, report.File{Path: "last.py", Added: 3, Category: report.Code})
	u.Additions = make([]report.Addition, 20_005)
	saved := save(t, &report.Report{Upgrades: []report.Upgrade{u}})

	lines := strings.Count(saved, `<tr class="add">`)
	if lines > 125_000 {
		t.Errorf("the page holds %d lines", lines)
	}
	lines += 1000 * strings.Count(saved, "Left out to keep this page small")
	for _, gap := range regexp.MustCompile(`>([\d,]+) lines are left out`).FindAllStringSubmatch(saved, -1) {
		n, _ := strconv.Atoi(strings.ReplaceAll(gap[1], ",", ""))
		lines += n
	}
	if lines != 400_003 {
		t.Errorf("%d lines are shown or said to be left out, of 400,003", lines)
	}
	for _, want := range []string{`id="f0R250000"`, `id="f101R3"`, ">5 more are left out"} {
		if !strings.Contains(saved, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestSavedPageKeepsTheLineOfEveryFinding(t *testing.T) {
	u := report.Upgrade{Package: "pulumi-demo"}
	for file := range 40 {
		u.Files = append(u.Files, report.File{Path: fmt.Sprint(file), Added: 10_000, Category: report.Code})
		for line := 1; line < 10_000; line += 333 {
			u.Findings = append(u.Findings, report.Finding{Level: report.Breaking, Origin: report.Origin{Path: fmt.Sprint(file), NewLine: line}})
		}
	}
	saved := save(t, &report.Report{Upgrades: []report.Upgrade{u}})
	if kept := regexp.MustCompile(`id="(f\d+R\d+)"`).FindAllStringSubmatch(saved, -1); len(kept) > 125_000 {
		t.Errorf("the page holds %d lines", len(kept))
	} else {
		ids := map[string]bool{}
		for _, id := range kept {
			ids[id[1]] = true
		}
		for _, f := range u.Findings {
			file := slices.IndexFunc(u.Files, func(file report.File) bool { return file.Path == f.Origin.Path })
			if !ids[fmt.Sprintf("f%dR%d", file, f.Origin.NewLine)] {
				t.Fatalf("the page lacks %+v", f.Origin)
			}
		}
	}
}

func TestServedPageShowsNothingOfTheRepository(t *testing.T) {
	u := upgrade("a.py")
	u.Projects, u.DeclaredIn = []string{"infra/"}, []report.Location{{Path: "infra/uv.lock"}}
	var b strings.Builder
	if err := page.New(&u).Write(&b, nil, nil); err != nil || strings.Contains(b.String(), "infra/") {
		t.Errorf("error %v, or a path of the repository on the page", err)
	}
}

func TestUnreadableFileIsAnError(t *testing.T) {
	fault := errors.New("corrupt archive")
	r := &report.Report{Upgrades: []report.Upgrade{upgrade("a.py")}}
	var b strings.Builder
	if err := page.WriteReport(&b, r, func(*report.Upgrade) (page.Releases, error) { return added{fault}, nil }); !errors.Is(err, fault) || b.Len() > 0 {
		t.Errorf("error %v after %d bytes", err, b.Len())
	}
}

func TestSavedPageOpensWithTheImpactOnTheRepository(t *testing.T) {
	u := upgrade("a.py")
	u.Problems, u.Findings[0].Uses = nil, nil
	u.Findings[0].Change = &report.Change{Kind: report.Gone, Symbol: "a.py", Places: make([]report.Place, 1)}
	saved := save(t, &report.Report{Upgrades: []report.Upgrade{u}})
	impact, release := strings.Index(saved, "Nothing in this repository is affected"), strings.Index(saved, "Potentially problematic release")
	if impact < 0 || release < impact || !strings.Contains(saved, `class="banner potentially-problematic untouched"`) {
		t.Errorf("the impact is at %d, and the verdict at %d", impact, release)
	}
}
