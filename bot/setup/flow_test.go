package setup

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

const publicURL = "https://wheelwatch.example"

// session is a Run in progress, which has printed its start link.
type session struct {
	link string
	stop context.CancelFunc
	// wait returns the rest of the output, and Run's error.
	wait func() (string, error)
}

func start(t *testing.T, options Options) session {
	t.Helper()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	ctx, stop := context.WithCancel(t.Context())
	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(Run(ctx, options, listener, writer)) }()

	output := bufio.NewReader(reader)
	s := session{stop: stop, wait: func() (string, error) {
		rest, err := io.ReadAll(output)
		return string(rest), err
	}}
	for err := error(nil); err == nil && !strings.HasPrefix(s.link, "http"); s.link = strings.TrimSpace(s.link) {
		s.link, err = output.ReadString('\n')
	}
	return s
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// visit returns the status of one page, following no redirect.
func visit(address string) int {
	response, err := http.DefaultTransport.RoundTrip(must(http.NewRequest(http.MethodGet, address, nil)))
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	return response.StatusCode
}

func newGitHub(t *testing.T, enterprise bool) (*githubtest.Server, Options) {
	// Any permission that the App then has came from the manifest.
	server := githubtest.New(githubtest.Options{Enterprise: enterprise, Permissions: map[string]string{}, Events: []string{}})
	t.Cleanup(server.Close)
	return server, Options{PublicURL: publicURL, APIURL: server.APIURL, DataDir: filepath.Join(t.TempDir(), "new", "data")}
}

func TestSetupCreatesAWorkingApp(t *testing.T) {
	for name, tc := range map[string]struct {
		enterprise          bool
		org, owner, install string
	}{
		"user":                       {false, "", "octocat", "/apps/wheelwatch/installations/new"},
		"organization":               {false, " @acme", "acme", "/apps/wheelwatch-acme/installations/new"},
		"organization on Enterprise": {true, "acme", "acme", "/github-apps/wheelwatch-acme/installations/new"},
	} {
		t.Run(name, func(t *testing.T) {
			server, options := newGitHub(t, tc.enterprise)
			options.Organization, options.PublicURL = tc.org, publicURL+"/webhook/\n"
			s := start(t, options)
			visit(must(server.SubmitManifest(s.link)))
			output := must(s.wait())

			if !strings.Contains(output, server.WebURL+tc.install) || strings.Contains(output, server.WebhookSecret) {
				t.Errorf("the output should hold the install link and no secret:\n%s", output)
			}
			if owner, webhook := server.Registered(); owner != tc.owner || webhook != publicURL+"/webhook" {
				t.Errorf("the App belongs to %s and sends to %s", owner, webhook)
			}
			saved := must(Load(options.DataDir))
			want := Credentials{server.AppID, server.APIURL, server.WebhookSecret, string(server.PrivateKey), publicURL}
			if diff := cmp.Diff(want, saved); diff != "" {
				t.Error(diff)
			}
			if files := must(os.ReadDir(options.DataDir)); len(files) != 1 || must(files[0].Info()).Mode() != 0o600 {
				t.Errorf("the data folder should hold one file of mode 0600, and holds %v", files)
			}
			app := must(github.NewApp(github.Config{APIURL: saved.APIURL, AppID: saved.AppID, PrivateKey: []byte(saved.PrivateKey)}))
			if permissions, events := Lacks(must(app.Identity(t.Context()))); permissions != nil || events != nil {
				t.Errorf("the new App lacks %v and %v", permissions, events)
			}
		})
	}
}

func TestAWrongStateSavesNothing(t *testing.T) {
	server, options := newGitHub(t, false)
	s := start(t, options)
	page, state, _ := strings.Cut(s.link, "?state=")
	back := must(server.SubmitManifest(s.link))
	for _, address := range []string{page, strings.Replace(back, state, "", 1), strings.Replace(back, state, "guess", 1)} {
		if status := visit(address); status != http.StatusForbidden {
			t.Errorf("%s gave %d", address, status)
		}
	}
	s.stop()
	if _, err := s.wait(); err == nil {
		t.Error("an interrupted setup reported success")
	}
	if _, err := Load(options.DataDir); !errors.Is(err, fs.ErrNotExist) || len(must(os.ReadDir(options.DataDir))) != 0 {
		t.Errorf("something was left in the data folder: %v", err)
	}
}

func TestAFailedExchangeCanBeReloaded(t *testing.T) {
	server, options := newGitHub(t, false)
	s := start(t, options)
	back := must(server.SubmitManifest(s.link))
	for _, status := range []int{http.StatusBadGateway, http.StatusUnauthorized, http.StatusForbidden} {
		server.FailNext("POST /app-manifests/{code}/conversions", githubtest.Fault{Status: status})
		if got := visit(back); got != http.StatusBadGateway {
			t.Fatalf("after %d from GitHub: %d", status, got)
		}
	}
	if got := visit(back); got != http.StatusSeeOther {
		t.Errorf("the reload gave %d", got)
	}
	must(s.wait())
	must(Load(options.DataDir))
}

func TestASetupThatWasCutOffIsFinishedWithItsCode(t *testing.T) {
	server, options := newGitHub(t, false)
	s := start(t, options)
	options.Code = must(url.Parse(must(server.SubmitManifest(s.link)))).Query().Get("code")
	s.stop()
	_, _ = s.wait()
	if err := Run(t.Context(), options, nil, io.Discard); err != nil || must(Load(options.DataDir)).AppID != server.AppID {
		t.Errorf("Run = %v", err)
	}
}

func TestAnExpiredCodeEndsSetup(t *testing.T) {
	server, options := newGitHub(t, false)
	s := start(t, options)
	visit(strings.Replace(must(server.SubmitManifest(s.link)), "code=", "code=expired", 1))
	if _, err := s.wait(); !errors.Is(err, github.ErrNotFound) || strings.Contains(err.Error(), "expired") {
		t.Errorf("got %v, want not found, without the code", err)
	}
}

func TestCredentialsAreNeverLost(t *testing.T) {
	server, options := newGitHub(t, false)
	const earlier = `{"app_id": 7}`
	wantBoth := func() {
		t.Helper()
		var contents []string
		for _, path := range must(filepath.Glob(filepath.Join(options.DataDir, "*"))) {
			contents = append(contents, string(must(os.ReadFile(path))))
		}
		if !slices.Contains(contents, earlier) || !strings.Contains(strings.Join(contents, ""), "PRIVATE KEY") {
			t.Errorf("the earlier or the new credentials are missing from %.40q", contents)
		}
	}

	s := start(t, options)
	if err := os.WriteFile(filepath.Join(options.DataDir, credentialsFile), []byte(earlier), 0o600); err != nil {
		t.Fatal(err)
	}
	visit(must(server.SubmitManifest(s.link)))
	if _, err := s.wait(); err == nil || must(Load(options.DataDir)).AppID != 7 {
		t.Errorf("credentials that appeared during setup were replaced: %v", err)
	}
	wantBoth()

	if _, err := start(t, options).wait(); err == nil || !strings.Contains(err.Error(), "--replace") {
		t.Errorf("a second setup gave %v", err)
	}

	options.Replace = true
	s = start(t, options)
	visit(must(server.SubmitManifest(s.link)))
	if output := must(s.wait()); !strings.Contains(output, ".old-") || must(Load(options.DataDir)).AppID != server.AppID {
		t.Errorf("the credentials were not replaced:\n%s", output)
	}
	wantBoth()
}

func TestBadOptionsAreRefusedBeforeAnyAppIsCreated(t *testing.T) {
	for want, options := range map[string]Options{
		"public URL":      {PublicURL: "wheelwatch.example"},
		"API URL":         {PublicURL: publicURL, APIURL: "ghe.example/api/v3"},
		"login":           {PublicURL: publicURL, Organization: "https://github.com/acme"},
		"34 characters":   {PublicURL: publicURL, Name: strings.Repeat("n", 35)},
		"not a directory": {PublicURL: publicURL, DataDir: filepath.Join("flow_test.go", "data")},
	} {
		s := start(t, options)
		if _, err := s.wait(); s.link != "" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
}

func TestLoadReadsAFileThatAnEditorSaved(t *testing.T) {
	dir := t.TempDir()
	for text, readable := range map[string]bool{"\ufeff{\r\n\"app_id\": 7\r\n}\r\n": true, `{"app_id": 7`: false, "": false} {
		if err := os.WriteFile(filepath.Join(dir, credentialsFile), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		saved, err := Load(dir)
		if readable && saved.AppID != 7 || !readable && (err == nil || !strings.Contains(err.Error(), credentialsFile)) {
			t.Errorf("%q: got %+v, %v", text, saved, err)
		}
	}
}

func TestNewAppURL(t *testing.T) {
	for api, want := range map[string]string{
		"":                            "https://github.com",
		"https://api.acme.ghe.com/":   "https://acme.ghe.com",
		"https://git.example/api/v3/": "https://git.example",
		"https://api.example/api/v3":  "https://api.example",
	} {
		if got := must(Options{PublicURL: publicURL, APIURL: api}.cleaned()).newAppURL(); got != want+"/settings/apps/new" {
			t.Errorf("%q leads to %s", api, got)
		}
	}
}

func TestLacks(t *testing.T) {
	permissions, events := Lacks(github.Identity{
		Permissions: map[string]string{"checks": "read", "contents": "write", "issues": "read", "metadata": "read", "pull_requests": "write"},
		Events:      []string{"pull_request", "push", "issue_comment"},
	})
	if !slices.Equal(permissions, []string{"checks: write", "merge_queues: read"}) || !slices.Equal(events, []string{"merge_group"}) {
		t.Errorf("got %v and %v", permissions, events)
	}
}
