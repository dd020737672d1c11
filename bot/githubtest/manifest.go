package githubtest

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// eventPermissions are the events that a manifest may list here.
var eventPermissions = map[string]string{
	"check_run": "checks:read", "check_suite": "checks:read", "issue_comment": "issues:read",
	"merge_group": "merge_queues:read", "pull_request": "pull_requests:read",
}

// serveNewApp is the page that a manifest is posted to, with its button pressed.
func (s *Server) serveNewApp(w http.ResponseWriter, r *http.Request) {
	var manifest struct {
		Name, URL   string
		Hook        struct{ URL string } `json:"hook_attributes"`
		RedirectURL string               `json:"redirect_url"`
		Permissions map[string]string    `json:"default_permissions"`
		Events      []string             `json:"default_events"`
	}
	err := json.Unmarshal([]byte(r.PostFormValue("manifest")), &manifest)
	if err != nil || manifest.URL == "" || manifest.Hook.URL == "" || manifest.RedirectURL == "" || len(manifest.Name) > 34 {
		http.Error(w, "Invalid GitHub App configuration", http.StatusUnprocessableEntity)
		return
	}
	for _, event := range manifest.Events {
		if access, ok := eventPermissions[event]; !ok || !grants(manifest.Permissions, access) {
			http.Error(w, "Default events are not supported by permissions: "+event, http.StatusUnprocessableEntity)
			return
		}
	}

	defer s.lock()()
	code := rand.Text()
	s.manifests[code] = registration{
		name: manifest.Name, owner: cmp.Or(r.PathValue("org"), "octocat"), webhookURL: manifest.Hook.URL,
		permissions: manifest.Permissions, events: manifest.Events,
	}
	query := url.Values{"code": {code}, "state": {r.FormValue("state")}}
	http.Redirect(w, r, manifest.RedirectURL+"?"+query.Encode(), http.StatusFound)
}

// convertManifest gives the stand-in's one App the manifest's settings.
func convertManifest(c *call) reply {
	s, code := c.server, c.PathValue("code")
	app, ok := s.manifests[code]
	if !ok {
		return notFound()
	}
	delete(s.manifests, code)
	s.app = app
	return reply{http.StatusCreated, merged(s.appJSON(), object{
		"client_secret": rand.Text(), "webhook_secret": s.WebhookSecret, "pem": string(s.PrivateKey),
	})}
}

// Registered returns the App's owner and webhook URL, as a manifest set them.
func (s *Server) Registered() (owner, webhookURL string) {
	defer s.lock()()
	return s.app.owner, s.app.webhookURL
}

var manifestForm = regexp.MustCompile(`(?s)<form [^>]*action="([^"]*)".*name="manifest" value="([^"]*)"`)

// SubmitManifest does what a person does with a browser: it opens the page at
// address, submits its form here, and returns where GitHub then redirects to.
func (s *Server) SubmitManifest(address string) (redirect string, err error) {
	browser := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	start, err := browser.Get(address)
	if err != nil {
		return "", err
	}
	defer start.Body.Close()
	page, err := io.ReadAll(start.Body)
	if err != nil {
		return "", err
	}
	form := manifestForm.FindStringSubmatch(string(page))
	if form == nil || !strings.HasPrefix(form[1], s.WebURL+"/") {
		return "", fmt.Errorf("the page has no manifest for %s: %s", s.WebURL, page)
	}
	created, err := browser.PostForm(html.UnescapeString(form[1]), url.Values{"manifest": {html.UnescapeString(form[2])}})
	if err != nil {
		return "", err
	}
	defer created.Body.Close()
	if created.StatusCode != http.StatusFound {
		return "", fmt.Errorf("the manifest was answered with %s", created.Status)
	}
	return created.Header.Get("Location"), nil
}
