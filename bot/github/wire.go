package github

import (
	"cmp"
	"errors"
	"fmt"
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
	if err != nil || base.Host == "" || base.Scheme != "https" && base.Scheme != "http" {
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
	return response, nil
}

// checkRedirect follows renamed repositories and archive links.
func checkRedirect(request *http.Request, via []*http.Request) error {
	first := via[0]
	switch {
	case len(via) > 5:
		return newError(first, nil, "too many redirects")
	case request.Method != first.Method:
		// The write would be dropped, and the read's reply taken for its success.
		return newError(first, nil, fmt.Sprintf("redirected to a %s; check the GitHub API URL", request.Method))
	case first.URL.Scheme == "https" && request.URL.Scheme != "https":
		return newError(first, nil, "redirected off HTTPS")
	}
	return nil
}
