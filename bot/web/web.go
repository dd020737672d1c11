// Package web serves the diff page behind signed links.
package web

import (
	"log/slog"
	"net/http"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// Prefix is the path under which Pages must be mounted, without stripping it.
const Prefix = "/diff/"

// Reopener compares two releases again. An *analyzer.Analyzer is one.
type Reopener interface{}

// Pages serves diff pages and makes the links to them.
type Pages struct{}

// New returns the pages of a bot that is reached at publicURL. The signing key
// is derived from secret, which must be the same on every replica and across restarts.
func New(secret []byte, releases Reopener, publicURL string, log *slog.Logger) *Pages {
	return &Pages{}
}

// Link returns the address of an upgrade's page, or "" if it has no releases to show.
func (p *Pages) Link(u *report.Upgrade) string { return "" }

func (p *Pages) ServeHTTP(w http.ResponseWriter, r *http.Request) { http.NotFound(w, r) }
