package github

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-cleanhttp"
)

// DefaultAPIURL is the API of github.com.
const DefaultAPIURL = "https://api.github.com"

// WebURL returns the site that an API belongs to. Enterprise Server has its API
// under /api/v3; github.com and ghe.com have theirs on the host "api.".
func WebURL(apiURL string) string {
	apiURL = strings.TrimRight(apiURL, "/")
	if site, enterprise := strings.CutSuffix(apiURL, "/api/v3"); enterprise {
		return site
	}
	return strings.Replace(apiURL, "://api.", "://", 1)
}

// wire is the lowest transport. It turns every failure into an *Error before
// go-github or ghinstallation see it: they tell only some rate limits apart.
type wire struct {
	base    *url.URL
	next    http.RoundTripper
	observe func(method string, status int)
}

func newWire(apiURL string, observe func(string, int)) (*wire, error) {
	base, err := url.Parse(strings.TrimRight(strings.TrimSpace(cmp.Or(apiURL, DefaultAPIURL)), "/") + "/")
	if err != nil || base.Host == "" || (base.Scheme != "https" && base.Scheme != "http") {
		return nil, errors.New("the GitHub API URL must look like https://HOST/api/v3")
	}
	transport := cleanhttp.DefaultPooledTransport()
	transport.MaxIdleConnsPerHost = 32
	transport.ResponseHeaderTimeout = 30 * time.Second
	return &wire{base: base, next: transport, observe: observe}, nil
}

func (w *wire) isAPI(address *url.URL) bool {
	return address.Scheme == w.base.Scheme && strings.EqualFold(address.Host, w.base.Host)
}

func (w *wire) RoundTrip(request *http.Request) (*http.Response, error) {
	if w.base.Scheme == "https" && request.URL.Scheme != "https" {
		return nil, newError(request, nil, "redirected off HTTPS")
	}
	if !w.isAPI(request.URL) {
		// Archives are served from another origin, which must not see our token.
		request = request.Clone(request.Context())
		request.Header.Del("Authorization")
	}
	response, err := w.next.RoundTrip(request)
	if w.observe != nil {
		status := 0
		if err == nil {
			status = response.StatusCode
		}
		w.observe(request.Method, status)
	}
	if err != nil {
		return nil, newError(request, ErrTransient, err.Error())
	}
	if response.StatusCode >= http.StatusBadRequest {
		defer response.Body.Close()
		return nil, refusal(request, response)
	}
	if strings.Contains(response.Header.Get("Content-Type"), "json") && request.Context().Value(streamedKey{}) == nil {
		if err := bufferJSON(response); err != nil {
			return nil, unreadable(request, err)
		}
	}
	return response, nil
}

type streamedKey struct{}

// streamed marks a request whose caller reads the reply as it comes.
func streamed(ctx context.Context) context.Context {
	return context.WithValue(ctx, streamedKey{}, true)
}

// maxReply is far above a tree's 7 MB; a comparison also carries patches.
const maxReply = 128 << 20

// bufferJSON reads a reply within maxReply, and hides from go-github the one key
// that it cannot decode. v62 takes a repository's custom properties for strings,
// and fails the whole reply on a multi-select one:
//
//	"custom_properties": {"teams": ["platform", "security"]}
//
// A user's text cannot match, since its quotes come escaped.
func bufferJSON(response *http.Response) error {
	defer response.Body.Close()
	data, err := io.ReadAll(limited(response.Body, maxReply, "the reply"))
	if key := []byte(`"custom_properties":`); bytes.Contains(data, key) {
		data = bytes.ReplaceAll(data, key, []byte(`"unread_properties":`))
	}
	response.Body = io.NopCloser(bytes.NewReader(data))
	return err
}

// limited fails with ErrTooLarge where io.LimitReader would end quietly.
func limited(source io.Reader, limit int64, what string) io.Reader {
	return &limitedReader{source: source, limit: limit, what: what}
}

type limitedReader struct {
	source      io.Reader
	read, limit int64
	what        string
}

func (r *limitedReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	if r.read += int64(n); r.read > r.limit {
		return 0, fmt.Errorf("%s is %w: over %d MiB", r.what, ErrTooLarge, r.limit>>20)
	}
	return n, err
}

// checkRedirect follows renamed repositories and downloads.
func checkRedirect(request *http.Request, via []*http.Request) error {
	first := via[0]
	switch {
	case len(via) > 5:
		return newError(first, nil, "too many redirects")
	case request.Method != first.Method:
		// The write would be dropped, and the read's reply taken for its success.
		return newError(first, nil, fmt.Sprintf("redirected to a %s; check the GitHub API URL", request.Method))
	}
	return nil
}
