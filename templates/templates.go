// Package templates words a report for people: the pull request's comment, its
// check run, Markdown and the terminal. Every function expects a concluded report.
package templates

import (
	"embed"
	"strings"
	"sync"
	"text/template"

	"github.com/wheelwatch/wheelwatch/templates/internal/prose"
)

//go:embed *.tmpl
var sources embed.FS

var parsed = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"quote": prose.Quote}).ParseFS(sources, "*.tmpl"))
})

// fill panics on a fault, which can only be one of the embedded template's own.
func fill(name string, data any) string {
	var b strings.Builder
	if err := parsed().ExecuteTemplate(&b, name, data); err != nil {
		panic(err)
	}
	return b.String()
}
