package bot_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/wheelwatch/wheelwatch/analyzer"
)

// interceptor answers a request, or passes it on to the server behind it.
type interceptor func(rw http.ResponseWriter, r *http.Request, behind http.Handler)

// proxy returns the address at which handle stands before a server.
func (w *world) proxy(server string, handle interceptor) string {
	address, err := url.Parse(server)
	w.must(err)
	behind := httputil.NewSingleHostReverseProxy(address)
	proxy := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) { handle(rw, r, behind) }))
	w.Cleanup(proxy.Close)
	return proxy.URL
}

// intercept puts handle between the bot and GitHub.
func (w *world) intercept(handle interceptor) {
	w.config.GitHubAPIURL = w.proxy(w.github.APIURL, handle)
}

// interceptIndex puts handle between the bot and the index.
func (w *world) interceptIndex(handle interceptor) {
	w.index.URL = w.proxy(strings.TrimSuffix(w.index.URL, "/simple"), handle) + "/simple"
	var err error
	w.config.Analyzer, err = analyzer.New(analyzer.Options{IndexURL: w.index.URL, DataDir: w.config.DataDir})
	w.must(err)
}

// stall holds up requests until it is released.
type stall struct {
	waiting  atomic.Int32
	released chan struct{}
	release  func()
}

func (w *world) newStall() *stall {
	s := &stall{released: make(chan struct{})}
	s.release = sync.OnceFunc(func() { close(s.released) })
	w.Cleanup(s.release)
	return s
}

func (s *stall) wait(r *http.Request) {
	s.waiting.Add(1)
	defer s.waiting.Add(-1)
	select {
	case <-s.released:
	case <-r.Context().Done():
	}
}

// stallWheel holds up the download of one release of pulumi-demo.
func (w *world) stallWheel(version string) (s *stall) {
	w.interceptIndex(func(rw http.ResponseWriter, r *http.Request, index http.Handler) {
		if strings.Contains(r.URL.Path, "pulumi_demo-"+version) {
			s.wait(r)
		}
		index.ServeHTTP(rw, r)
	})
	return w.newStall()
}

// stallTarballs holds up those of one repository.
func (w *world) stallTarballs(repository string) (s *stall) {
	w.intercept(func(rw http.ResponseWriter, r *http.Request, github http.Handler) {
		if strings.Contains(r.URL.Path, repository+"/tarball/") {
			s.wait(r)
		}
		github.ServeHTTP(rw, r)
	})
	return w.newStall()
}
