package web_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// elements is a page's elements by their IDs.
type elements map[string]*html.Node

func parsePage(t *testing.T, source string) elements {
	t.Helper()
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	byID := elements{}
	for node := range root.Descendants() {
		if id := attribute(node, "id"); id != "" {
			if byID[id] != nil {
				t.Fatalf("two elements answer to #%s", id)
			}
			byID[id] = node
		}
	}
	return byID
}

func attribute(node *html.Node, key string) string {
	if at := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == key }); at >= 0 {
		return node.Attr[at].Val
	}
	return ""
}

func textOf(node *html.Node) string {
	var text strings.Builder
	for inner := range node.Descendants() {
		if inner.Type == html.TextNode {
			text.WriteString(inner.Data)
		}
	}
	return text.String()
}

// linkOf returns the address that a finding links to.
func (e elements) linkOf(finding int) string {
	for node := range e[fmt.Sprint("finding", finding)].Descendants() {
		if attribute(node, "class") == "origin" {
			return attribute(node, "href")
		}
	}
	return ""
}

// shownAt returns the code of the row that a link leads to, and whether it
// changed. For a link to a whole file it returns the file's header.
func (e elements) shownAt(link string) (text string, changed bool) {
	_, id, _ := strings.Cut(link, "#")
	switch node := e[id]; {
	case node == nil:
		return "", false
	case node.Data == "a":
		return textOf(node.Parent.Parent.LastChild), attribute(node.Parent.Parent, "class") != ""
	case node.Data == "tr":
		return textOf(node.LastChild), attribute(node, "class") != ""
	case node.Data == "div":
		return textOf(node.Parent.FirstChild), true
	default:
		return textOf(node.FirstChild), true
	}
}

// namesItsSymbol accepts the provider's spelling, dbName for db_name, and the
// token of an alias or a resource, which is how the provider names a class.
// A deprecation in the docs of a whole resource leads to the sentence that states it.
func namesItsSymbol(text string, f report.Finding) bool {
	if f.Rule == "stated-deprecation" && f.Change.Member == "" {
		return strings.Contains(strings.ToLower(text), "deprecat")
	}
	names := []string{f.Symbol[strings.LastIndexByte(f.Symbol, '.')+1:]}
	if c := f.Change; c != nil && c.Kind == report.AliasDropped {
		names = c.Names
	} else if c != nil && (c.Kind == report.Retokened || c.Kind == report.WireNameChanged) {
		names = []string{c.NewValue}
	}
	return slices.ContainsFunc(names, func(name string) bool {
		spellings := strings.ReplaceAll(regexp.QuoteMeta(strings.Trim(name, "_")), "_", "_?")
		return regexp.MustCompile(`(?i)(^|[^a-z0-9])` + spellings + `($|[^a-z0-9])`).MatchString(text)
	})
}

func TestEveryFindingLinksToALineThatNamesItsSymbol(t *testing.T) {
	for i, u := range [][3]string{{"pulumi-gcp", "8.41.1", "9.0.0"}, {"pulumi-aws", "6.83.0", "7.0.0"}, {"pulumi-cloudflare", "5.49.1", "6.0.0"}} {
		t.Run(u[0], func(t *testing.T) {
			if i > 0 {
				releasetest.Full(t)
			}
			s := realSite(t, u[0], u[1], u[2])
			findings := s.report.Upgrades[0].Findings
			saved := parsePage(t, savedHTML(t, s))
			followed, unchanged := 0, map[report.RuleID]int{}
			for index, f := range findings {
				if f.Origin.Path == "" {
					continue // about the release as a whole
				}
				followed++
				text, changed := saved.shownAt(saved.linkOf(index))
				if !namesItsSymbol(text, f) {
					t.Errorf("%s %s leads to %q", f.Symbol, f.Message, text)
				}
				if !changed {
					unchanged[f.Rule]++
				}
				if f.Change != nil && f.Change.Kind == report.NowRequired && !changed {
					t.Errorf("%s %s leads to the unchanged %q", f.Symbol, f.Message, text)
				}
				// A served link costs a diff of its file, so a sample is held to the saved page.
				if index%max(len(findings)/12, 1) == 0 {
					link := parsePage(t, get(t, fmt.Sprintf("%s?list=findings&from=%d", s.link, index))).linkOf(index)
					if served, _ := parsePage(t, get(t, s.link+link)).shownAt(link); served != text {
						t.Errorf("%s leads to %q when served, and to %q when saved", f.Symbol, cmp.Or(served, "nothing"), text)
					}
				}
			}
			if followed < 50 {
				t.Errorf("only %d links were followed", followed)
			}
			t.Logf("followed %d links; these led to an unchanged line: %v", followed, unchanged)
		})
	}
}
