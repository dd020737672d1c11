package index

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

var errStalled = errors.New("its reply stopped midway")

// stallTimeout fails a reply whose body falls silent, for which net/http has no timeout.
type stallTimeout struct {
	next  http.RoundTripper
	limit time.Duration
}

func (s stallTimeout) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	reply, err := s.next.RoundTrip(request.WithContext(ctx))
	if err != nil {
		cancel(nil)
		return nil, err
	}
	reply.Body = watchedBody{reply.Body, s.limit, cancel}
	return reply, nil
}

type watchedBody struct {
	io.ReadCloser
	limit  time.Duration
	cancel context.CancelCauseFunc
}

func (b watchedBody) Read(buffer []byte) (int, error) {
	timer := time.AfterFunc(b.limit, func() { b.cancel(errStalled) })
	defer timer.Stop()
	return b.ReadCloser.Read(buffer)
}

func (b watchedBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}
