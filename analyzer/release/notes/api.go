package notes

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-cleanhttp"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/cache"
)

// publicAPI is the API of github.com.
const publicAPI = "https://api.github.com"

// ChooseAPI returns the API to ask for notes, or "" for none. Without a setting,
// that is the GitHub API in use if it is github.com's, as an empty one is. Whoever
// runs their own GitHub may not want the public one to learn what they upgrade.
func ChooseAPI(setting, gitHubAPI string) string {
	switch setting = strings.TrimSpace(setting); {
	case strings.EqualFold(setting, "none"):
		return ""
	case setting != "":
		return setting
	case isSameAPI(gitHubAPI, publicAPI):
		return publicAPI
	}
	return ""
}

func isSameAPI(a, b string) bool {
	plain := func(api string) string { return strings.TrimRight(cmp.Or(strings.TrimSpace(api), publicAPI), "/") }
	return strings.EqualFold(plain(a), plain(b))
}

// Credentials are a token, and the API that issued it. No other API is sent it.
// The zero value asks anonymously.
type Credentials struct {
	// APIURL is empty for github.com.
	APIURL string
	// Holder tells apart those who have a rate limit each, such as an App's installations.
	Holder string
	Token  func(context.Context) (string, error)
}

// Reader reads notes from one API. It is safe for concurrent use.
type Reader struct {
	api   string
	http  *http.Client
	cache *cache.Cache
	turns cache.Turns

	mutex sync.Mutex
	// pauses go by Credentials.Holder.
	pauses map[string]pause
}

// NewReader checks the API's address. It makes no request.
func NewReader(apiURL string, store *cache.Cache) (*Reader, error) {
	base, err := url.Parse(strings.TrimRight(apiURL, "/"))
	if err != nil || base.Host == "" || (base.Scheme != "https" && base.Scheme != "http") {
		return nil, errors.New(`WHEELWATCH_NOTES_API_URL must look like https://HOST/api/v3, or be "none"`)
	}
	// GitHub redirects within its API for a repository that was renamed.
	staysOnAPI := func(request *http.Request, via []*http.Request) error {
		if request.URL.Scheme != base.Scheme || request.URL.Host != base.Host || len(via) > 2 {
			return http.ErrUseLastResponse
		}
		return nil
	}
	return &Reader{
		api: base.String(), cache: store, pauses: map[string]pause{},
		http: &http.Client{Transport: cleanhttp.DefaultPooledTransport(), CheckRedirect: staysOnAPI},
	}, nil
}

// pause is a time in which the API is not asked, and only the cache answers.
type pause struct {
	until  time.Time
	reason error
}

func (r *Reader) pauseFor(holder string, length time.Duration, reason error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if until := time.Now().Add(length); until.After(r.pauses[holder].until) {
		r.pauses[holder] = pause{until, reason}
	}
}

// whyPaused is nil when the API may be asked.
func (r *Reader) whyPaused(holder string) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if time.Now().After(r.pauses[holder].until) {
		delete(r.pauses, holder)
	}
	return r.pauses[holder].reason
}
