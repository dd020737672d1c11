// Package githubtest is a stateful stand-in for GitHub, served on loopback. It
// checks tokens and permissions, enforces the documented limits, sends signed
// webhooks and injects faults. Tests and the demo use it; the product must not.
//
// Methods that act as a person, such as Repo.OpenPull, return once their
// webhook has been answered. They panic on misuse, such as an unknown branch.
package githubtest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"
)

// Options change the stand-in from a plain github.com.
type Options struct {
	// Enterprise serves the API under /api/v3, as Enterprise Server does.
	Enterprise bool
	// Permissions and Events replace those of a correctly registered App.
	Permissions map[string]string
	Events      []string
	// TreeLimit replaces the 100,000 entries at which a tree is truncated.
	TreeLimit int
	// ClockAhead is how far GitHub's clock is ahead of ours, when it checks a JWT.
	ClockAhead time.Duration
	// Observe sees every API request with its reply.
	Observe func(Exchange)
	// Network stands between a client and each of the stand-in's origins. It may be nil.
	Network func(http.Handler) http.Handler
}

// Server is a GitHub with one App registered. It is safe for concurrent use.
type Server struct {
	// WebURL is the site, and APIURL the base of its REST API.
	WebURL, APIURL string
	AppID          int64
	// PrivateKey is the App's, in PEM form.
	PrivateKey    []byte
	WebhookSecret string

	options        Options
	site, archives *httptest.Server
	sending        sync.WaitGroup

	// mutex guards everything below, and all that is reached from it.
	mutex         sync.Mutex
	app           registration
	lastID        int64
	installations map[int64]*Installation
	repos         map[string]*Repo
	tokens        map[string]token
	archiveLinks  map[string]*commit
	manifests     map[string]registration
	requests      []Request
	hooks         hooks
	faults        faults
}

// registration is the App's settings.
type registration struct {
	name, owner, webhookURL string
	permissions             map[string]string
	events                  []string
}

// appKey is shared because making a key takes a tenth of a second.
var appKey = sync.OnceValue(func() *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err)
	}
	return key
})

// New starts a stand-in, which Close stops.
func New(options Options) *Server {
	s := &Server{
		AppID:         4242,
		PrivateKey:    pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(appKey())}),
		WebhookSecret: rand.Text(),
		options:       options,
		app: registration{
			name: "wheelwatch", owner: "acme",
			permissions: map[string]string{
				"checks": "write", "contents": "read", "issues": "read",
				"merge_queues": "read", "metadata": "read", "pull_requests": "write",
			},
			events: []string{"issue_comment", "merge_group", "pull_request"},
		},
		installations: map[int64]*Installation{},
		repos:         map[string]*Repo{},
		tokens:        map[string]token{},
		archiveLinks:  map[string]*commit{},
		manifests:     map[string]registration{},
	}
	if options.Permissions != nil {
		s.app.permissions = maps.Clone(options.Permissions)
	}
	if options.Events != nil {
		s.app.events = slices.Clone(options.Events)
	}
	prefix := ""
	if options.Enterprise {
		prefix = "/api/v3"
	}
	var site, archives http.Handler = s.handler(prefix), http.HandlerFunc(s.serveArchive)
	if options.Network != nil {
		site, archives = options.Network(site), options.Network(archives)
	}
	s.site, s.archives = httptest.NewServer(site), httptest.NewServer(archives)
	s.WebURL, s.APIURL = s.site.URL, s.site.URL+prefix
	return s
}

// Close stops the stand-in, after the webhooks that are on their way.
func (s *Server) Close() {
	s.site.Close()
	s.archives.Close()
	s.sending.Wait()
}

// lock is used as `defer s.lock()()`.
func (s *Server) lock() (unlock func()) {
	s.mutex.Lock()
	return s.mutex.Unlock
}

// newID counts from above 32 bits, as GitHub's IDs do by now.
func (s *Server) newID() int64 {
	s.lastID++
	return 1<<32 + s.lastID
}

// Request is a request that the stand-in received.
type Request struct {
	// Route is as in GitHub's documentation: "GET /repos/{owner}/{repo}/pulls/{pull_number}".
	Route string
	Path  string
	// Installation is whose token it carried: 0 for the App's own requests.
	Installation int64
	// Status is 0 when the connection was cut.
	Status int
}

// Routes that tests often count.
const (
	RouteToken         = "POST /app/installations/{installation_id}/access_tokens"
	RouteCreateComment = "POST /repos/{owner}/{repo}/issues/{issue_number}/comments"
	RouteEditComment   = "PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}"
	RouteCreateCheck   = "POST /repos/{owner}/{repo}/check-runs"
	RouteUpdateCheck   = "PATCH /repos/{owner}/{repo}/check-runs/{check_run_id}"
	RouteRepository    = "GET /repos/{owner}/{repo}"
	RoutePull          = "GET /repos/{owner}/{repo}/pulls/{pull_number}"
	RouteCompare       = "GET /repos/{owner}/{repo}/compare/{basehead...}"
	RouteTree          = "GET /repos/{owner}/{repo}/git/trees/{tree_sha}"
	RouteBlob          = "GET /repos/{owner}/{repo}/git/blobs/{file_sha}"
	RouteTarball       = "GET /repos/{owner}/{repo}/tarball/{ref}"
	// RouteDownload is the other origin that RouteTarball redirects to.
	RouteDownload = "GET archive"
)

// Requests returns the requests so far, without those that minted a token. If
// routes are given, it returns only theirs.
func (s *Server) Requests(routes ...string) []Request {
	defer s.lock()()
	return slices.DeleteFunc(slices.Clone(s.requests), func(request Request) bool {
		if len(routes) == 0 {
			return request.Route == RouteToken
		}
		return !slices.Contains(routes, request.Route)
	})
}

// ResetRequests forgets the requests so far.
func (s *Server) ResetRequests() {
	defer s.lock()()
	s.requests = nil
}
