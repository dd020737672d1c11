package index

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/wheelwatch/wheelwatch/analyzer/internal/budget"
)

const (
	retries        = 3
	longestBackoff = 5 * time.Second
	// silenceTimeout ends a stalled reply, so that requestTimeout can leave room
	// for a large file on a slow line.
	silenceTimeout = 20 * time.Second
	requestTimeout = 10 * time.Minute
)

var (
	// ErrNotFound means that the index does not have the project or the file.
	ErrNotFound = errors.New("not found")
	// ErrUnavailable marks a failure that may pass: the index is down or overloaded.
	ErrUnavailable = errors.New("the index is unavailable")

	errNotModified     = errors.New("the index answered 304 Not Modified")
	errNotFoundOnDevpi = fmt.Errorf("%w", ErrNotFound)
)

// permanent marks a fault in a reply that asking again would not mend.
type permanent struct{ error }

func (p permanent) Unwrap() error { return p.error }

func isFromDevpi(reply *http.Response) bool { return reply.Header.Get("X-Devpi-Server-Version") != "" }

func newClient(origin *url.URL, login *login) *retryablehttp.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = silenceTimeout
	return &retryablehttp.Client{
		HTTPClient:   &http.Client{Transport: originAuth{stallTimeout{transport, silenceTimeout}, origin, login}, Timeout: requestTimeout},
		RetryMax:     retries,
		RetryWaitMin: 200 * time.Millisecond,
		RetryWaitMax: longestBackoff,
		Backoff: func(low, high time.Duration, attempt int, reply *http.Response) time.Duration {
			// Retry-After may ask for hours; the queue is the place for such waits.
			return min(retryablehttp.DefaultBackoff(low, high, attempt, reply), high)
		},
		CheckRetry: func(ctx context.Context, reply *http.Response, err error) (bool, error) {
			if errors.As(err, new(permanent)) {
				return false, nil
			}
			return retryablehttp.DefaultRetryPolicy(ctx, reply, err)
		},
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
}

// get fetches an address and hands a successful reply to read. A reply that
// breaks off is fetched again, so read may run more than once.
func (x *Index) get(ctx context.Context, address string, header http.Header, read func(*http.Response) error) error {
	defer budget.Waiting(ctx)()
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return errors.New("the index gave an invalid address")
	}
	request.Header = header
	request.Header.Set("User-Agent", "wheelwatch")
	request.SetResponseHandler(func(reply *http.Response) error {
		if !hasContent(reply) {
			return nil
		}
		return read(reply)
	})
	reply, err := x.client.Do(request)
	if reply != nil {
		defer reply.Body.Close()
	}
	if err != nil {
		return describeFailure(err)
	}
	return describeStatus(reply)
}

// hasContent takes part of a file only if that is what was asked for.
func hasContent(reply *http.Response) bool {
	isRange := reply.StatusCode == http.StatusPartialContent && reply.Request.Header.Get("Range") != ""
	return reply.StatusCode == http.StatusOK || isRange
}

func describeFailure(err error) error {
	// The address is left out: its path, or its query after a redirect, may hold a token.
	if cause, ok := errors.AsType[permanent](err); ok {
		return cause
	}
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		err = withAddress.Err
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}

func describeStatus(reply *http.Response) error {
	status := reply.StatusCode
	answer := fmt.Sprint(status, " ", http.StatusText(status))
	switch {
	case hasContent(reply):
		return nil
	case status == http.StatusNotModified:
		return errNotModified
	case status == http.StatusNotFound && isFromDevpi(reply):
		return errNotFoundOnDevpi
	case status == http.StatusNotFound || status == http.StatusGone:
		return ErrNotFound
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fmt.Errorf("the index answered %s; check its credentials", answer)
	case status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= http.StatusInternalServerError:
		return fmt.Errorf("%w: it answered %s", ErrUnavailable, answer)
	}
	return fmt.Errorf("the index answered %s", answer)
}
