// Package web serves the diff page behind signed links. A page shows two
// releases and nothing of any repository; whoever has its link may read it.
//
// A link is /diff/PAYLOAD.SIGNATURE, where the payload names the package, both
// files, their hashes and their index (link.go). So nothing is stored for it:
// any replica checks the signature, recalls or repeats the comparison, keeps the
// result while it is being read (recent.go), and has package page draw the query.
package web

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates/page"
)

// Prefix is the path under which Pages must be mounted, without stripping it.
const Prefix = "/diff/"

const (
	// maxRequests may be under way or waiting for their turn.
	maxRequests = 32
	// maxDrawing pages are drawn at one time, which bounds what readers can take from reviews.
	maxDrawing = 4
	// loadTime allows for fetching and comparing releases that the cache has lost.
	loadTime  = 5 * time.Minute
	writeTime = time.Minute
)

// Analyzer finds the two releases of a link again, and has the memory for its
// page. An *analyzer.Analyzer is one.
type Analyzer interface {
	Recall(context.Context, *report.Upgrade) (report.Upgrade, error)
	OpenReleases(context.Context, analyzer.Proposal, *report.Upgrade) (*analyzer.Releases, error)
	StartJob(context.Context, analyzer.Job) (_ context.Context, end func())
	MemoryForPages() (room int64, setKept func(size int64))
}

// Pages serves diff pages and makes the links to them.
type Pages struct {
	signer    signer
	recent    *recent
	publicURL string
	log       *slog.Logger
	policy    string

	requests, drawing *semaphore.Weighted
}

// New returns the pages of a bot that is reached at publicURL. The signing key
// is derived from secret, which must be the same on every replica and across restarts.
func New(secret []byte, source Analyzer, publicURL string, log *slog.Logger) *Pages {
	return &Pages{
		signer: newSigner(secret), recent: newRecent(source), publicURL: strings.TrimRight(publicURL, "/"), log: log,
		policy:   page.ContentSecurityPolicy(),
		requests: semaphore.NewWeighted(maxRequests),
		drawing:  semaphore.NewWeighted(maxDrawing),
	}
}

// Link returns the address of an upgrade's page, or "" if it has no changes that a page may show.
func (p *Pages) Link(u *report.Upgrade) string {
	if p.publicURL == "" || u.NewFile == nil || len(u.Files) == 0 {
		return ""
	}
	// An SDK that is kept in the repository is that repository's code, and no index has it.
	if u.NewFile.Folder != "" || (u.OldFile != nil && u.OldFile.Folder != "") {
		return ""
	}
	return p.publicURL + Prefix + p.signer.sign(subject{u.Package, u.OldFile, u.NewFile})
}

// answer is a response that is complete before its first byte is sent.
type answer struct {
	status int
	body   []byte
}

func failure(status int, title, message string) answer {
	var body bytes.Buffer
	_ = page.WriteError(&body, title, message) // the status says enough without it
	return answer{status, body.Bytes()}
}

func notFound() answer {
	return failure(http.StatusNotFound, "No such page",
		"The link is incomplete or no longer valid. Comment /recheck on the pull request to get a new one.")
}

func (p *Pages) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The server's own deadline is meant for webhooks. A writer with none has none to move.
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(loadTime + writeTime))
	a := p.answer(r)
	_ = control.SetWriteDeadline(time.Now().Add(writeTime))

	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Length", strconv.Itoa(len(a.body)))
	header.Set("Content-Security-Policy", p.policy)
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Robots-Tag", "noindex, nofollow")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	switch a.status {
	case http.StatusOK:
		header.Set("Cache-Control", "private, max-age=300")
	case http.StatusMethodNotAllowed:
		header.Set("Allow", "GET, HEAD")
	case http.StatusServiceUnavailable:
		header.Set("Retry-After", "5")
	}
	w.WriteHeader(a.status)
	_, _ = w.Write(a.body) // a reader who has left needs no answer
}

func (p *Pages) answer(r *http.Request) answer {
	of, signed := p.signer.verify(strings.TrimPrefix(r.URL.Path, Prefix))
	switch {
	case !signed:
		return notFound()
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		return failure(http.StatusMethodNotAllowed, "Not allowed", "This page can only be read.")
	case !p.requests.TryAcquire(1):
		return failure(http.StatusServiceUnavailable, "Busy", "Too many pages are being read at once. Try again in a few seconds.")
	}
	defer p.requests.Release(1)

	body, err := p.draw(r, of)
	switch {
	case errors.Is(err, page.ErrNotFound):
		return failure(http.StatusNotFound, "No such part of the page", "This upgrade has no such file or finding. The link works without what follows its question mark.")
	case err != nil:
		if r.Context().Err() == nil {
			p.log.Warn("diff page failed", "package", of.name, "file", of.newFile.Filename, "error", err)
		}
		return failure(http.StatusBadGateway, "The releases could not be read",
			"The package index may be down, or may no longer have these files. The bot's log has the cause.")
	}
	return answer{http.StatusOK, body}
}

func (p *Pages) draw(r *http.Request, of subject) ([]byte, error) {
	ctx, cancel := context.WithTimeout(r.Context(), loadTime)
	defer cancel()
	var body bytes.Buffer
	query := r.URL.Query()
	err := p.recent.with(ctx, of, query, func(shown *page.Page, releases page.Releases) error {
		return inTurn(ctx, p.drawing, func() error { return shown.Write(&body, releases, query) })
	})
	return body.Bytes(), err
}
