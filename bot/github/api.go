package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	gogithub "github.com/google/go-github/v62/github"
)

const (
	pageSize = "100"
	// maxReply is far above a tree's 7 MB; a comparison also carries patches.
	maxReply     = 128 << 20
	replyTimeout = time.Minute

	attempts   = 4
	firstPause = 100 * time.Millisecond
)

// api makes requests as one party: the App, or an installation.
type api struct {
	base *url.URL
	http *http.Client
	// limit is the last rate limit. Asking again before it ends prolongs it.
	limit atomic.Pointer[Error]
}

func newAPI(wire *wire, transport http.RoundTripper) *api {
	return &api{base: wire.base, http: &http.Client{Transport: transport, CheckRedirect: checkRedirect}}
}

// call is one request, and what to do with its reply.
type call struct {
	method, path string
	body         any
	timeout      time.Duration
	read         func(*gogithub.Response) error
}

// send makes one attempt. It returns an *Error, or the context's error.
func (a *api) send(ctx context.Context, c call) error {
	if limit := a.limit.Load(); limit != nil && time.Now().Before(limit.retryAt) {
		return limit
	}
	// A client that is kept would hold back requests by its own account of the limits.
	client := gogithub.NewClient(a.http)
	client.BaseURL, client.UserAgent = a.base, "wheelwatch"
	request, err := client.NewRequest(c.method, c.path, c.body)
	if err != nil {
		return &Error{Request: c.method, Message: err.Error()}
	}

	timed, cancel := context.WithTimeout(ctx, max(c.timeout, replyTimeout))
	defer cancel()
	response, err := client.BareDo(timed, request)
	if err == nil {
		defer response.Body.Close()
		err = c.read(response)
	}
	if _, accepted := errors.AsType[*gogithub.AcceptedError](err); err == nil || accepted {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	failure := classify(request, err)
	if errors.Is(failure, ErrRateLimited) {
		a.limit.Store(failure)
	}
	return failure
}

func classify(request *http.Request, err error) *Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	if errors.Is(err, ErrTooLarge) {
		return newError(request, ErrTooLarge, err.Error())
	}
	return newError(request, ErrTransient, "unreadable reply: "+err.Error())
}

// retry sends a call that does no harm when it takes effect twice.
func (a *api) retry(ctx context.Context, c call) error {
	return retrying(ctx, func() error { return a.send(ctx, c) })
}

// retrying rides out short faults. Longer ones are for the queue to wait for.
func retrying(ctx context.Context, attempt func() error) error {
	pause := firstPause
	for left := attempts - 1; ; left-- {
		err := attempt()
		if left == 0 || !errors.Is(err, ErrTransient) {
			return err
		}
		select {
		case <-time.After(pause/2 + rand.N(pause/2)):
			pause *= 3
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// once makes a write that must not be repeated blindly.
func (a *api) once(ctx context.Context, method, path string, body, reply any) error {
	return a.send(ctx, call{method: method, path: path, body: body, read: decodeInto(reply)})
}

// idempotent makes a request that may be repeated.
func (a *api) idempotent(ctx context.Context, method, path string, body, reply any) error {
	return a.retry(ctx, call{method: method, path: path, body: body, read: decodeInto(reply)})
}

func (a *api) get(ctx context.Context, path string, reply any) error {
	return a.idempotent(ctx, http.MethodGet, path, nil, reply)
}

// getPage also returns the next page's query, or nil after the last page.
func (a *api) getPage(ctx context.Context, path string, query url.Values, reply any) (next url.Values, err error) {
	err = a.retry(ctx, call{method: http.MethodGet, path: path + "?" + query.Encode(), read: func(response *gogithub.Response) error {
		next = maps.Clone(query)
		switch {
		case response.Cursor != "":
			next.Set("cursor", response.Cursor)
		case response.NextPage != 0:
			next.Set("page", strconv.Itoa(response.NextPage))
		default:
			next = nil
		}
		return decodeInto(reply)(response)
	}})
	return next, err
}

func decodeInto(reply any) func(*gogithub.Response) error {
	return func(response *gogithub.Response) error {
		data, err := io.ReadAll(limited(response.Body, maxReply, "the reply"))
		if err != nil || reply == nil {
			return err
		}
		return json.Unmarshal(data, reply)
	}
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
