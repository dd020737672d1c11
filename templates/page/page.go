// Package page shows upgrades as HTML: served piece by piece, or saved as one file.
//
// A large upgrade has thousands of findings and millions of changed lines, so
// a served page starts with the first entries of each list, and its files
// folded. The rest is asked for by a query on the same address:
//
//	?q=bucket&level=breaking   the findings and additions that match
//	?list=code&from=400        the next entries of a list
//	?file=7&line=R120          file 7, opened at the new side's line 120
//	?file=7&cause=12           the same, at the line behind finding 12
//
// These are plain links, so the page works without its script. The script adds
// "fragment=NAME" to get only the piece that differs, and puts that in place.
//
// [New] makes the passes over an upgrade once, and [Page.Write] answers a query.
// [WriteReport] draws the same template with as much as a browser can open.
package page

import (
	"crypto/sha256"
	_ "embed" // the template and its assets
	"encoding/base64"
	"html/template"
	"io"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/briefing"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

var (
	//go:embed page.html.tmpl
	source string
	//go:embed page.css
	stylesheet string
	//go:embed page.js
	script string
)

var parsed = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"number":  prose.Number,
		"visible": prose.Visible,
	}).Parse(source))
})

// Releases reads the two sides of an upgrade's files. An *analyzer.Diff is one.
type Releases interface {
	Contents(report.File) (oldText, newText []byte, err error)
	Close() error
}

// ContentSecurityPolicy lets a page run its own style and script, ask its own
// server for more of itself, and do nothing else.
func ContentSecurityPolicy() string { return policy("'self'") + "; frame-ancestors 'none'" }

func policy(server string) string {
	hash := func(asset string) string {
		sum := sha256.Sum256([]byte(asset))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return "default-src 'none'; style-src " + hash(stylesheet) + "; script-src " + hash(script) +
		"; img-src data:; connect-src " + server + "; form-action " + server + "; base-uri 'none'"
}

// document is what the template draws.
type document struct {
	Title string
	// Served says that there is a server to ask for more.
	Served bool
	// Summary heads a report that is not just about one pair of releases.
	Summary  *summary
	Upgrades []*upgradeView
	Error    string
}

type summary struct {
	Verdict report.Verdict
	// Impact, where the headline opens with one, calms the banner of a release that touches nothing.
	Impact   report.Impact
	Headline prose.Text
	Overview []briefing.Row
	Concerns []concern
}

func (*document) Style() template.CSS { return template.CSS(stylesheet) }
func (*document) Script() template.JS { return template.JS(script) }

// Policy is for a file, which has no headers to carry one.
func (*document) Policy() string { return policy("'none'") }

// WriteError writes a page that only says what went wrong.
func WriteError(w io.Writer, title, message string) error {
	return parsed().Execute(w, &document{Title: title, Served: true, Error: message})
}
