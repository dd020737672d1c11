package index

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

func TestStalledReplyEnds(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	defer server.Close()
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
	reply, err := stallTimeout{server.Client().Transport, time.Millisecond}.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if _, err := io.ReadAll(reply.Body); !errors.Is(err, errStalled) {
		t.Errorf("got %v", err)
	}
}
