package githubtest

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// route is one operation of the API.
type route struct {
	pattern string
	// access is byApp, byAnyone, byPerson, or the permission that a token needs.
	access string
	handle func(*call) reply
}

const (
	byApp    = "app"
	byAnyone = "anyone"
	byPerson = "person"
	inRepo   = " /repos/{owner}/{repo}/"
)

func routes() []route {
	return []route{
		{"GET /app", byApp, getApp},
		{RouteToken, byApp, createToken},
		{"GET /app/hook/deliveries", byApp, listDeliveries},
		{"POST /app/hook/deliveries/{delivery_id}/attempts", byApp, redeliver},
		{"POST /app-manifests/{code}/conversions", byAnyone, convertManifest},
		{"GET /user", byPerson, getUser},

		{RouteRepository, "metadata:read", getRepository},
		{RoutePull, "pull_requests:read", getPull},
		{"GET" + inRepo + "issues/{issue_number}/comments", "pull_requests:read", listComments},
		{RouteCreateComment, "pull_requests:write", createComment},
		{RouteEditComment, "pull_requests:write", editComment},
		{"DELETE" + inRepo + "issues/comments/{comment_id}", "pull_requests:write", deleteComment},
		{"POST" + inRepo + "issues/comments/{comment_id}/reactions", "pull_requests:write", createReaction},
		{"GET" + inRepo + "collaborators/{username}/permission", "metadata:read", getPermission},

		{RouteCreateCheck, "checks:write", createCheckRun},
		{RouteUpdateCheck, "checks:write", updateCheckRun},
		{"GET" + inRepo + "check-runs/{check_run_id}", "checks:read", getCheckRun},
		{"GET" + inRepo + "commits/{ref}/check-runs", "checks:read", listCheckRuns},

		{RouteCompare, "contents:read", compareCommits},
		{RouteTree, "contents:read", getTree},
		{RouteBlob, "contents:read", getBlob},
		{RouteTarball, "contents:read", getTarball},
	}
}

// Routes lists every operation of the API that the stand-in has, sorted.
func Routes() []string {
	var patterns []string
	for _, route := range routes() {
		patterns = append(patterns, route.pattern)
	}
	slices.Sort(patterns)
	return patterns
}

func (s *Server) handler(prefix string) http.Handler {
	mux := http.NewServeMux()
	for _, route := range routes() {
		method, path, _ := strings.Cut(route.pattern, " ")
		mux.HandleFunc(method+" "+prefix+path, func(w http.ResponseWriter, r *http.Request) { s.serve(route, w, r) })
	}
	mux.HandleFunc("POST /settings/apps/new", s.serveNewApp)
	mux.HandleFunc("POST /organizations/{org}/settings/apps/new", s.serveNewApp)
	return mux
}

// call is a request on its way through the stand-in. Handlers hold the lock.
type call struct {
	*http.Request
	server *Server
	body   []byte
	header http.Header
	// login, installation and repo are set once a token has been accepted.
	login        string
	installation *Installation
	repo         *Repo
}

// object is a JSON object of a reply or a webhook.
type object = map[string]any

type reply struct {
	status int
	body   any
}

func refuse(status int, message string) reply {
	return reply{status, object{"message": message, "documentation_url": "https://docs.github.com/rest", "status": strconv.Itoa(status)}}
}

func notFound() reply { return refuse(http.StatusNotFound, "Not Found") }

func invalid(field, message string) reply {
	answer := refuse(http.StatusUnprocessableEntity, "Validation Failed")
	answer.body.(object)["errors"] = []object{{"code": "custom", "field": field, "message": message}}
	return answer
}

// Exchange is an API request with its reply, before any fault spoils the reply.
type Exchange struct {
	Route                  string
	Request                *http.Request
	RequestBody, ReplyBody []byte
	Status                 int
	Header                 http.Header
}

func (s *Server) serve(route route, w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client has gone
	}
	fault := s.nextFault(route.pattern, r)
	c := &call{Request: r, server: s, body: body, header: http.Header{}}
	answer := s.answer(route, c, fault)

	var data []byte
	if answer.body != nil {
		if data, err = json.Marshal(answer.body); err != nil {
			panic(err)
		}
		c.header.Set("Content-Type", "application/json; charset=utf-8")
	}
	if s.options.Observe != nil && (fault == nil || fault.AfterEffect) {
		s.options.Observe(Exchange{route.pattern, r, body, data, answer.status, c.header})
	}
	if fault != nil {
		fault.write(w, data)
		return
	}
	maps.Copy(w.Header(), c.header)
	w.WriteHeader(answer.status)
	_, _ = w.Write(data) // the client may have gone
}

func (s *Server) answer(route route, c *call, fault *Fault) reply {
	defer s.lock()()
	answer, admitted := c.admit(route.access)
	if admitted && (fault == nil || fault.AfterEffect) {
		answer = route.handle(c)
	}
	record := Request{Route: route.pattern, Path: c.URL.Path, Status: answer.status}
	if fault != nil {
		record.Status = fault.Status
	}
	if c.installation != nil {
		record.Installation = c.installation.ID
	}
	s.requests = append(s.requests, record)
	return answer
}

// number returns a path parameter, or 0, which nothing has for an ID.
func (c *call) number(name string) int64 {
	n, _ := strconv.ParseInt(c.PathValue(name), 10, 64)
	return n
}

func (c *call) queryNumber(name string, fallback int) int {
	if n, err := strconv.Atoi(c.URL.Query().Get(name)); err == nil && n > 0 {
		return n
	}
	return fallback
}

func (c *call) pageSize() int { return min(c.queryNumber("per_page", 30), 100) }

func (c *call) linkNext(parameter, value string) {
	query := c.URL.Query()
	query.Set(parameter, value)
	next := url.URL{Scheme: "http", Host: c.Host, Path: c.URL.Path, RawQuery: query.Encode()}
	c.header.Set("Link", fmt.Sprintf(`<%s>; rel="next"`, &next))
}

// page renders the page of items that the call asks for.
func page[T any](c *call, items []T, render func(T) object) []object {
	size, number := c.pageSize(), c.queryNumber("page", 1)
	items = items[min(len(items), (number-1)*size):]
	if len(items) > size {
		items = items[:size]
		c.linkNext("page", strconv.Itoa(number+1))
	}
	return renderAll(items, render)
}

func renderAll[T any](items []T, render func(T) object) []object {
	rendered := make([]object, len(items))
	for i, item := range items {
		rendered[i] = render(item)
	}
	return rendered
}
