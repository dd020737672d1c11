// Package notestest stands in, on loopback, for the parts of GitHub's API that
// release notes are read from.
package notestest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
)

// Repository is what the API knows of one repository.
type Repository struct {
	IsPrivate bool
	// Files and Submodules are keyed as git names them: "REF:PATH".
	Files      map[string]string
	Submodules map[string]Submodule
	// Releases come latest first.
	Releases []Release
	// Tags maps each to its commit.
	Tags map[string]string
}

// Submodule is a commit of another repository.
type Submodule struct{ URL, Commit string }

// Release is one that is published on GitHub.
type Release struct {
	Tag  string `json:"tag_name"`
	Body string `json:"body"`
}

// API is a running stand-in.
type API struct {
	URL string

	mutex    sync.Mutex
	requests []*http.Request
	before   func(http.ResponseWriter, *http.Request) bool
}

// New serves repositories, keyed by "owner/name", until the test ends.
func New(tb testing.TB, repositories map[string]Repository) *API {
	api, routes := &API{}, http.NewServeMux()
	route := func(path string, answer func(Repository, *http.Request) any) {
		routes.HandleFunc("GET /repos/{owner}/{name}"+path, func(w http.ResponseWriter, r *http.Request) {
			var reply any
			repository, exists := repositories[r.PathValue("owner")+"/"+r.PathValue("name")]
			if exists && (!repository.IsPrivate || r.Header.Get("Authorization") != "") {
				reply = answer(repository, r)
			}
			switch reply := reply.(type) {
			case nil:
				http.Error(w, `{"message": "Not Found"}`, http.StatusNotFound)
			case []byte:
				_, _ = w.Write(reply)
			default:
				_ = json.NewEncoder(w).Encode(reply)
			}
		})
	}
	route("", func(repository Repository, _ *http.Request) any {
		return map[string]bool{"private": repository.IsPrivate}
	})
	route("/contents/{path...}", Repository.content)
	route("/releases", func(repository Repository, r *http.Request) any { return pageOf(repository.Releases, r) })
	route("/tags", Repository.tags)

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		api.mutex.Lock()
		api.requests = append(api.requests, r.Clone(r.Context()))
		before := api.before
		api.mutex.Unlock()
		if before == nil || !before(w, r) {
			routes.ServeHTTP(w, r)
		}
	}))
	tb.Cleanup(server.Close)
	api.URL = server.URL
	return api
}

// Intercept shows each request to a function first, which reports whether it has answered.
func (a *API) Intercept(before func(http.ResponseWriter, *http.Request) bool) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.before = before
}

// Requests lists all that have come.
func (a *API) Requests() []*http.Request {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return slices.Clone(a.requests)
}

func (p Repository) content(r *http.Request) any {
	key := r.FormValue("ref") + ":" + r.PathValue("path")
	if submodule, ok := p.Submodules[key]; ok {
		return map[string]string{"type": "submodule", "submodule_git_url": submodule.URL, "sha": submodule.Commit}
	}
	text, ok := p.Files[key]
	switch {
	case !ok:
		return nil
	case r.Header.Get("Accept") == "application/vnd.github.raw+json":
		return []byte(text)
	}
	return map[string]any{"type": "file", "encoding": "base64", "content": []byte(text)}
}

func (p Repository) tags(r *http.Request) any {
	var names []string
	for name := range p.Tags {
		names = append(names, name)
	}
	slices.Sort(names)
	tags := []any{}
	for _, name := range pageOf(names, r) {
		tags = append(tags, map[string]any{"name": name, "commit": map[string]string{"sha": p.Tags[name]}})
	}
	return tags
}

func pageOf[T any](all []T, r *http.Request) []T {
	size, _ := strconv.Atoi(r.FormValue("per_page"))
	page, _ := strconv.Atoi(r.FormValue("page"))
	return append([]T{}, all[min(len(all), size*max(page-1, 0)):min(len(all), size*page)]...)
}
