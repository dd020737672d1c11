// Package page shows upgrades as HTML: served piece by piece, or as one file.
// A served page works without its script, which only saves page loads.
package page

import (
	"crypto/sha256"
	_ "embed" // the template and its assets
	"encoding/base64"
	"html/template"
	"io"
	"sync"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
	"github.com/wheelwatch/wheelwatch/templates/internal/review"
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
	Contents(report.File) (before, after []byte, err error)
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
	// Summary heads a report that is not about exactly one upgrade.
	Summary  *summary
	Upgrades []*upgradeView
	Error    string
}

type summary struct {
	Verdict  report.Verdict
	Headline prose.Text
	Overview []review.Row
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
