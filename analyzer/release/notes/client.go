package notes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// maxRequests is for one upgrade. A bridged provider takes about seven.
	maxRequests   = 30
	maxReplyBytes = 16 << 20

	// A file at a tag or a commit stays as it is. Lists, branches and what is missing do not.
	keepPinned   = 30 * 24 * time.Hour
	keepChanging = time.Hour

	// shortPause follows a fault, so that review after review does not wait for it.
	shortPause = time.Minute
	// reservedShare of a token's rate limit is left to the reviews: one part in five.
	reservedShare = 5
)

// These complete "Release notes were not read: ". None quotes the API or its address.
var (
	errNotFound    = errors.New("not found")
	errSlow        = errors.New("the API took too long")
	errUnreachable = errors.New("the API could not be reached")
	errRateLimited = errors.New("too little is left of the API's rate limit")
	errMalformed   = errors.New("the API's reply is malformed")
)

// client makes the requests for one upgrade.
type client struct {
	*Reader
	credentials Credentials
	requests    atomic.Int32
}

func (r *Reader) newClient(credentials Credentials) *client {
	if credentials.Token == nil || !isSameAPI(credentials.APIURL, r.api) {
		credentials = Credentials{}
	}
	return &client{Reader: r, credentials: credentials}
}

// query is one GET about a repository.
type query struct {
	repository repository
	// path follows the repository's own, and includes any parameters.
	path  string
	isRaw bool
	keep  time.Duration
}

func contentsQuery(at pin, path string) query {
	q := query{repository: at.repository, path: "/contents/" + path + "?ref=" + url.QueryEscape(at.ref), keep: keepPinned}
	if isBranch := strings.Contains(at.ref, "/"); isBranch {
		q.keep = keepChanging
	}
	return q
}

// file asks for the raw form, which is the only one for a file of over 1 MB.
func (c *client) file(ctx context.Context, at pin, path string) ([]byte, error) {
	q := contentsQuery(at, path)
	q.isRaw = true
	return c.getPublic(ctx, q)
}

// submodule returns nothing where the path is a file or a folder.
func (c *client) submodule(ctx context.Context, at pin, path string) (address, commit string, err error) {
	data, err := c.getPublic(ctx, contentsQuery(at, path))
	var content struct {
		Address string `json:"submodule_git_url"`
		SHA     string
	}
	_ = json.Unmarshal(data, &content) // a folder comes as an array
	return content.Address, content.SHA, err
}

func (c *client) list(ctx context.Context, source repository, what string, pageSize, page int, items any) error {
	data, err := c.getPublic(ctx, query{repository: source, path: fmt.Sprintf("/%s?per_page=%d&page=%d", what, pageSize, page), keep: keepChanging})
	if err == nil && json.Unmarshal(data, items) != nil {
		return errMalformed
	}
	return err
}

// getPublic refuses a private repository. A token may open one, and any wheel can
// name one, but neither a comment nor the cache that all share may hold its text.
func (c *client) getPublic(ctx context.Context, q query) ([]byte, error) {
	if c.credentials.Token != nil {
		data, err := c.get(ctx, query{repository: q.repository, keep: keepChanging})
		if err != nil {
			return nil, err
		}
		var about struct{ Private *bool }
		if json.Unmarshal(data, &about) != nil || about.Private == nil {
			return nil, errMalformed
		}
		if *about.Private {
			return nil, notFound(q.repository) // as for one that does not exist, so that none is given away
		}
	}
	return c.get(ctx, q)
}

func notFound(source repository) error { return fmt.Errorf("%s was %w", source, errNotFound) }

// get answers from the cache, or else asks and remembers.
func (c *client) get(ctx context.Context, q query) ([]byte, error) {
	address := c.api + "/repos/" + q.repository.String() + q.path
	key := cacheKey(address)
	done, err := c.turns.Wait(ctx, key)
	if err != nil {
		return nil, err
	}
	defer done()
	answer, isCached := load(c.cache, key)
	if !isCached {
		if answer, err = c.ask(ctx, address, q); err != nil {
			return nil, err
		}
		store(c.cache, key, answer)
	}
	if answer.IsMissing {
		return nil, notFound(q.repository)
	}
	return answer.Body, nil
}

func (c *client) ask(ctx context.Context, address string, q query) (reply, error) {
	if err := c.whyPaused(c.credentials.Holder); err != nil {
		return reply{}, err
	}
	if c.requests.Add(1) > maxRequests {
		return reply{}, fmt.Errorf("they take over %d requests", maxRequests)
	}
	request, err := c.newRequest(ctx, address, q.isRaw)
	if err != nil {
		return reply{}, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return reply{}, c.noteFault(ctx)
	}
	defer response.Body.Close()
	isLimited := c.heedRateLimit(response)
	switch {
	case response.StatusCode == http.StatusNotFound:
		return reply{IsMissing: true, Expires: time.Now().Add(keepChanging)}, nil
	case response.StatusCode != http.StatusOK && isLimited:
		return reply{}, errRateLimited
	case response.StatusCode != http.StatusOK:
		return reply{}, fmt.Errorf("the API answered %d about %s", response.StatusCode, q.repository)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	switch {
	case err != nil:
		return reply{}, c.noteFault(ctx)
	case len(body) > maxReplyBytes:
		return reply{}, fmt.Errorf("a reply about %s is over %d MiB", q.repository, maxReplyBytes>>20)
	case !q.isRaw && !json.Valid(body):
		return reply{}, errMalformed
	}
	return reply{Body: body, Expires: time.Now().Add(q.keep)}, nil
}

func (c *client) newRequest(ctx context.Context, address string, isRaw bool) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, http.NoBody)
	if err != nil {
		return nil, errUnreachable
	}
	request.Header.Set("User-Agent", "wheelwatch")
	request.Header.Set("Accept", "application/vnd.github+json")
	if isRaw {
		request.Header.Set("Accept", "application/vnd.github.raw+json")
	}
	if c.credentials.Token != nil {
		token, err := c.credentials.Token(ctx)
		if err != nil {
			return nil, errors.New("there is no token to ask with just now")
		}
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return request, nil
}

// noteFault words a request that got no whole reply, and pauses unless the caller gave up.
func (c *client) noteFault(ctx context.Context) error {
	reason := errUnreachable
	if ctx.Err() != nil {
		reason = errSlow
	}
	if !errors.Is(ctx.Err(), context.Canceled) {
		c.pauseFor(c.credentials.Holder, shortPause, reason)
	}
	return reason
}

// heedRateLimit pauses when GitHub asks for that, and before a token's limit runs out.
func (c *client) heedRateLimit(response *http.Response) (isLimited bool) {
	number := func(header string) (int64, bool) {
		n, err := strconv.ParseInt(response.Header.Get(header), 10, 64)
		return n, err == nil
	}
	var reserve int64
	if limit, ok := number("X-Ratelimit-Limit"); ok && c.credentials.Token != nil {
		reserve = limit / reservedShare
	}
	remaining, isCounted := number("X-Ratelimit-Remaining")
	seconds, isTold := number("Retry-After")
	switch {
	case isTold:
	case isCounted && remaining <= reserve:
		reset, _ := number("X-Ratelimit-Reset")
		seconds = reset - time.Now().Unix()
	case response.StatusCode == http.StatusForbidden, response.StatusCode == http.StatusTooManyRequests:
		// A secondary limit need not say that it is one, or when it ends.
	default:
		return false
	}
	const longest = 3600
	c.pauseFor(c.credentials.Holder, max(time.Duration(min(seconds, longest))*time.Second, shortPause), errRateLimited)
	return true
}
