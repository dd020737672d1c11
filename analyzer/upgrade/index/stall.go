package index

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

var errStalled = errors.New("its reply stopped midway")

// impatient fails a reply whose body falls silent, for which net/http has no timeout.
type impatient struct {
	next     http.RoundTripper
	patience time.Duration
}

func (i impatient) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	reply, err := i.next.RoundTrip(request.WithContext(ctx))
	if err != nil {
		cancel(nil)
		return nil, err
	}
	reply.Body = watchedBody{reply.Body, i.patience, cancel}
	return reply, nil
}

type watchedBody struct {
	io.ReadCloser
	patience time.Duration
	cancel   context.CancelCauseFunc
}

func (b watchedBody) Read(buffer []byte) (int, error) {
	timer := time.AfterFunc(b.patience, func() { b.cancel(errStalled) })
	defer timer.Stop()
	return b.ReadCloser.Read(buffer)
}

func (b watchedBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}
