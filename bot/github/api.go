package github

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"net/url"
	"time"

	gogithub "github.com/google/go-github/v62/github"
)

const (
	pageSize     = 100
	replyTimeout = time.Minute

	attempts   = 4
	firstPause = 100 * time.Millisecond
)

// api makes requests as one party: the App, an installation or a token.
type api struct {
	base   *url.URL
	http   *http.Client
	limit  rateLimit
	spools spools
}

func newAPI(wire *wire, transport http.RoundTripper) *api {
	return &api{base: wire.base, http: &http.Client{Transport: transport, CheckRedirect: checkRedirect}}
}

// call is one request, as a method of go-github's services makes it.
type call[T any] func(context.Context, *gogithub.Client) (T, *gogithub.Response, error)

// once makes one attempt. It fails with an *Error, or with the context's error.
func once[T any](ctx context.Context, a *api, do call[T]) (T, error) {
	return onceWithin(ctx, a, replyTimeout, do)
}

func onceWithin[T any](ctx context.Context, a *api, timeout time.Duration, do call[T]) (reply T, err error) {
	if failure := a.limit.inForce(); failure != nil {
		return reply, failure
	}
	// A client that is kept would hold back requests by its own account of the limits.
	client := gogithub.NewClient(a.http)
	client.BaseURL, client.UserAgent = a.base, "wheelwatch"

	timed, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	reply, response, err := do(timed, client)
	// go-github reports "202 Accepted" as an error.
	if _, accepted := errors.AsType[*gogithub.AcceptedError](err); err == nil || accepted {
		return reply, nil
	}
	if ctx.Err() != nil {
		return reply, ctx.Err()
	}
	failure := asError(response, err)
	if errors.Is(failure, ErrRateLimited) {
		a.limit.begin(failure)
	}
	return reply, failure
}

// repeatable makes a call that does no harm when it takes effect twice.
func repeatable[T any](ctx context.Context, a *api, do call[T]) (reply T, err error) {
	err = Retry(ctx, func() error {
		reply, err = once(ctx, a, do)
		return err
	})
	return reply, err
}

// Retry repeats an attempt that fails with ErrTransient, to ride out short faults.
// Longer ones are for the queue to wait for.
func Retry(ctx context.Context, attempt func() error) error {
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

// pageCall asks for one page of a list.
type pageCall[T any] func(context.Context, *gogithub.Client, gogithub.ListOptions) ([]T, *gogithub.Response, error)

// allPages returns a whole list. It costs a request for each 100 items.
func allPages[T any](ctx context.Context, a *api, list pageCall[T]) ([]T, error) {
	var all []T
	for page := 1; page != 0; {
		items, err := repeatable(ctx, a, func(ctx context.Context, client *gogithub.Client) ([]T, *gogithub.Response, error) {
			items, response, err := list(ctx, client, gogithub.ListOptions{Page: page, PerPage: pageSize})
			if err == nil {
				page = response.NextPage
			}
			return items, response, err
		})
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
	}
	return all, nil
}

// getAs is for the replies of which go-github v62's type lacks a field that we
// need. T embeds that type and adds the field.
func getAs[T any](ctx context.Context, client *gogithub.Client, path string) (reply T, response *gogithub.Response, err error) {
	request, err := client.NewRequest(http.MethodGet, path, nil)
	if err != nil {
		return reply, nil, err
	}
	response, err = client.Do(ctx, request, &reply)
	return reply, response, err
}

// optional leaves an empty text out of a request.
func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
