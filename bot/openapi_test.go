package bot_test

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

// auditor holds exchanges to GitHub's OpenAPI description.
type auditor struct {
	t           *testing.T
	description *openapi3.T
	mutex       sync.Mutex
	seen        map[string]bool
}

func (a *auditor) observe(exchange githubtest.Exchange) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if exchange.Status < http.StatusBadRequest {
		a.seen[exchange.Route] = true
	}
	method, path, _ := strings.Cut(strings.Replace(exchange.Route, "...}", "}", 1), " ")
	item := a.description.Paths.Value(path)
	if item == nil || item.GetOperation(method) == nil {
		a.t.Errorf("GitHub has no %s", exchange.Route)
		return
	}
	operation := item.GetOperation(method)
	input := &openapi3filter.RequestValidationInput{
		Request: exchange.Request.Clone(a.t.Context()), PathParams: map[string]string{},
		Route:   &routers.Route{Spec: a.description, Path: path, PathItem: item, Method: method, Operation: operation},
		Options: &openapi3filter.Options{MultiError: true, SkipSettingDefaults: true},
	}
	input.Request.Body = io.NopCloser(bytes.NewReader(exchange.RequestBody))
	for _, parameter := range operation.Parameters {
		input.PathParams[parameter.Value.Name] = exchange.Request.PathValue(parameter.Value.Name)
	}
	for name := range exchange.Request.URL.Query() {
		if operation.Parameters.GetByInAndName("query", name) == nil {
			a.t.Errorf("%s takes no parameter %s", exchange.Route, name)
		}
	}
	if err := openapi3filter.ValidateRequest(a.t.Context(), input); err != nil {
		a.t.Errorf("request to %s: %.1000v", exchange.Route, err)
	}

	// The description leaves out most errors that any operation can give.
	options := &openapi3filter.Options{MultiError: true, IncludeResponseStatus: exchange.Status < http.StatusBadRequest}
	reply := &openapi3filter.ResponseValidationInput{RequestValidationInput: input, Status: exchange.Status, Header: exchange.Header, Options: options}
	if err := openapi3filter.ValidateResponse(a.t.Context(), reply.SetBodyBytes(exchange.ReplyBody)); err != nil {
		a.t.Errorf("reply to %s: %.1000v", exchange.Route, err)
	}
}

func TestRequestsAndRepliesFollowGitHubsDescription(t *testing.T) {
	t.Parallel()
	description, err := openapi3.NewLoader().LoadFromFile(releasetest.Tool(t, "github-openapi/api.github.com.json"))
	if err != nil {
		t.Fatal(err)
	}
	audit := &auditor{t: t, description: description, seen: map[string]bool{}}
	w := newWorld(t, githubtest.Options{Enterprise: true, Observe: audit.observe})
	w.setUp()

	// Deliveries fail until the bot runs, and it then asks for them again.
	pull := w.repo.OpenPullWith(githubtest.PullOptions{Fork: true}, pin(harmless))
	w.start()
	w.awaitConclusion(pull, "success")

	// Enough hits for several batches of annotations, in enough files for a tarball.
	many := pin(breaking)
	for i := range 120 {
		many[strings.Repeat("m", i+1)+".py"] = usesTopic + strings.Repeat("#", i)
	}
	w.settle()
	w.github.FailNext(githubtest.RouteCreateCheck, githubtest.Fault{AfterEffect: true})
	w.github.FailNext(githubtest.RouteUpdateCheck, githubtest.Fault{AfterEffect: true})
	pull.Push(many)
	w.expect(pull, "failure", "121 lines")
	w.repo.OpenPull(files{".gitmodules": "[submodule \"lib\"]\npath = lib\nurl = ../infra\n", "lib": githubtest.Submodule()})
	pull.Comment("renovate[bot]", "/recheck")
	pull.Comment(githubtest.Maintainer, "/recheck")
	w.repo.OpenPull(files{"__main__.py": githubtest.Deleted, "main.py": usesTopic}).Enqueue()
	w.expect(pull, "failure", "121 lines")

	// The bot deletes a comment only after a rare race, so the client is asked directly.
	app, err := github.NewApp(github.Config{APIURL: w.github.APIURL, AppID: w.github.AppID, PrivateKey: w.github.PrivateKey})
	w.must(err)
	client := app.Installation(w.installation.ID).Repository(w.repo.FullName)
	if _, err := client.CreateComment(t.Context(), pull.Number, strings.Repeat("x", 65537)); err == nil {
		t.Error("an oversized comment was accepted")
	}
	// Only a person's token asks who it is.
	client, err = github.TokenRepository(w.github.APIURL, w.installation.Token(githubtest.Maintainer, map[string]string{"pull_requests": "write"}), w.repo.FullName)
	w.must(err)
	_, err = client.OwnComments(t.Context(), pull.Number, "/recheck", 0)
	w.must(err)
	w.must(client.DeleteComment(t.Context(), pull.AppComments()[0].ID))
	w.stop()

	audit.mutex.Lock()
	defer audit.mutex.Unlock()
	if got, want := slices.Sorted(maps.Keys(audit.seen)), githubtest.Routes(); !slices.Equal(got, want) {
		t.Errorf("never checked: %v", slices.DeleteFunc(want, func(route string) bool { return audit.seen[route] }))
	}
}
