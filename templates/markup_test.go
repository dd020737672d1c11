package templates_test

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

// rendered is a comment as GitHub would see it once it has read the Markdown.
type rendered struct {
	// structure lists the tags in order, apart from code, which untrusted text may add.
	structure []string
	links     []string
	// text is all that a reader sees, and prose the part of it that GitHub
	// searches for mentions and references.
	text, prose string
}

func render(t rapid.TB, markdown string) rendered {
	t.Helper()
	var page bytes.Buffer
	gfm := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	if err := gfm.Convert([]byte(markdown), &page); err != nil {
		t.Fatal(err)
	}
	var out rendered
	var text, prose strings.Builder
	var open []string
	for tokens := html.NewTokenizer(&page); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		switch token.Type {
		case html.TextToken:
			text.WriteString(token.Data)
			if !slices.Contains(open, "code") {
				prose.WriteString(token.Data + "\n")
			}
			continue
		case html.StartTagToken:
			if token.Data != "br" {
				open = append(open, token.Data)
			}
			if token.Data == "a" {
				out.links = append(out.links, token.Attr[0].Val)
				continue
			}
		case html.EndTagToken:
			if len(open) == 0 || open[len(open)-1] != token.Data {
				t.Fatalf("</%s> does not close any of %v in\n%s", token.Data, open, markdown)
			}
			open = open[:len(open)-1]
		}
		if token.Data != "code" && token.Data != "a" {
			out.structure = append(out.structure, token.String())
		}
	}
	if len(open) > 0 {
		t.Fatalf("%v are left open in\n%s", open, markdown)
	}
	out.text, out.prose = text.String(), prose.String()
	return out
}

// live matches what GitHub turns into a mention, a reference, a link, an emoji or a formula.
var live = regexp.MustCompile(`(?i)[@#$]|[a-z]-\d|://|www\.\w|\b[0-9a-f]{7,}\b|:[\w+-]+:`)
