package github_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

func TestRateLimits(t *testing.T) {
	for _, status := range []int{http.StatusForbidden, http.StatusTooManyRequests} {
		for wait, limit := range map[time.Duration]githubtest.Limit{
			20 * time.Minute: {Status: status, For: 20 * time.Minute},
			30 * time.Second: {Status: status, For: 30 * time.Second, Secondary: true},
			// The reset time of such a reply, an hour away, is the primary limit's.
			time.Minute: {Status: status, For: 5 * time.Minute, Secondary: true, Silent: true},
		} {
			t.Run(fmt.Sprintf("%+v", limit), func(t *testing.T) {
				f := newFixture(t, githubtest.Options{}, nil)
				f.installation.Limit(limit)
				for range 2 {
					_, err := f.client.CanWrite(t.Context(), "someone")
					if at, ok := github.RetryAt(err); !ok || (time.Until(at)-wait).Abs() > 10*time.Second {
						t.Errorf("got %v, to be retried in %v", err, time.Until(at))
					}
				}
				f.wantRequests(1)

				other := f.server.Install("other")
				must(f.app.Installation(other.ID).Repository(other.CreateRepo("infra", nil).FullName).CanWrite(t.Context(), "someone"))
			})
		}
	}
}

func TestRequestsResumeAfterARateLimit(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, nil)
	f.server.SetRateLimits(githubtest.RateLimits{Requests: 1, Window: time.Second})
	var err error
	for err == nil {
		_, err = f.client.CanWrite(t.Context(), "someone")
	}
	at, _ := github.RetryAt(err)
	time.Sleep(time.Until(at))
	must(f.client.CanWrite(t.Context(), "someone"))
}

func TestKindsOfFailure(t *testing.T) {
	kinds := []error{github.ErrRateLimited, github.ErrTransient, github.ErrGone, github.ErrNotFound, github.ErrForbidden, github.ErrCredentials}
	outage := []githubtest.Fault{{Status: http.StatusBadGateway}, {}, {Status: http.StatusServiceUnavailable}}
	for name, tc := range map[string]struct {
		arrange func(*fixture)
		want    error
	}{
		"short outage": {func(f *fixture) { f.server.FailNext(githubtest.RoutePull, outage...) }, nil},
		"long outage":  {func(f *fixture) { f.server.FailShare(1, 1) }, github.ErrTransient},
		"no server":    {func(f *fixture) { f.server.Close() }, github.ErrTransient},
		"revoked token, and minting is down": {func(f *fixture) {
			f.server.RevokeTokens()
			f.server.FailNext(githubtest.RouteToken, outage[:2]...)
		}, nil},
		"suspended":               {func(f *fixture) { f.installation.Suspend() }, github.ErrGone},
		"suspended with no token": {func(f *fixture) { f.installation.Suspend(); f.app.Forget(f.installation.ID) }, github.ErrGone},
		"deleted":                 {func(f *fixture) { f.installation.Delete() }, github.ErrGone},
		"another's repository":    {func(f *fixture) { f.installation = f.server.Install("other") }, github.ErrNotFound},
		"wrong App ID": {func(f *fixture) {
			f.app = must(github.NewApp(github.Config{APIURL: f.server.APIURL, AppID: 1, PrivateKey: f.server.PrivateKey}))
		}, github.ErrCredentials},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, githubtest.Options{}, nil)
			must(f.client.PullRequest(t.Context(), f.repo.OpenPull(nil).Number))
			tc.arrange(f)
			_, err := f.app.Installation(f.installation.ID).Repository(f.repo.FullName).PullRequest(t.Context(), 1)
			if !errors.Is(err, tc.want) {
				t.Fatalf("got %v, want %v", err, tc.want)
			}
			for _, kind := range kinds {
				if errors.Is(err, kind) && !errors.Is(kind, tc.want) {
					t.Errorf("%v is also %v", err, kind)
				}
			}
		})
	}
}

func TestALackingPermissionIsNoRateLimit(t *testing.T) {
	f := newFixture(t, githubtest.Options{Permissions: map[string]string{"pull_requests": "read"}}, nil)
	if _, err := f.client.CreateComment(t.Context(), f.repo.OpenPull(nil).Number, "text"); !errors.Is(err, github.ErrForbidden) {
		t.Errorf("got %v", err)
	}
}

func TestCancellingEndsAStalledRequest(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, nil)
	ctx, cancel := context.WithCancel(t.Context())
	f.server.BeforeRequest(func(string, string) { cancel(); <-t.Context().Done() })
	if _, err := f.client.PullRequest(ctx, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// behind returns a client whose API mints tokens, and leaves the rest to handler.
func behind(t *testing.T, handler http.HandlerFunc) *github.Repository {
	routes := http.NewServeMux()
	routes.Handle("/", handler)
	routes.HandleFunc(githubtest.RouteToken, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"token": "v1.SECRET", "expires_at": %q}`, time.Now().Add(time.Hour).Format(time.RFC3339))
	})
	api := httptest.NewServer(routes)
	t.Cleanup(api.Close)
	key := newFixture(t, githubtest.Options{}, nil).server.PrivateKey
	return must(github.NewApp(github.Config{APIURL: api.URL, AppID: 1, PrivateKey: key})).Installation(1).Repository("acme/infra")
}

func TestTokensReachNoOtherOriginAndNoError(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token followed a redirect")
		}
		http.Error(w, fmt.Sprintf(`{"message": "no %s for ghs_1_SECRET.SECRET"}`, r.URL), http.StatusBadRequest)
	}))
	defer other.Close()
	client := behind(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/1") {
			http.Redirect(w, r, other.URL+"/archive?token=SECRET", http.StatusFound)
		} else {
			http.Error(w, fmt.Sprintf(`{"message": "a proxy saw %s"}`, r.Header.Get("Authorization")), http.StatusBadRequest)
		}
	})
	for _, number := range []int{1, 2} {
		if _, err := client.PullRequest(t.Context(), number); err == nil || strings.Contains(err.Error(), "SECRET") || !strings.Contains(err.Error(), "redacted") {
			t.Errorf("got %v", err)
		}
	}
}

func TestRedirectsOfARenamedRepository(t *testing.T) {
	for status, wantPosted := range map[int]bool{http.StatusTemporaryRedirect: true, http.StatusMovedPermanently: false} {
		client := behind(t, func(w http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(r.URL.Path, "/repos/") {
				http.Redirect(w, r, "/repositories/1/issues/1/comments", status)
			} else if r.Header.Get("Authorization") != "" {
				fmt.Fprint(w, `{"id": 7}`)
			}
		})
		if _, err := client.CreateComment(t.Context(), 1, "text"); (err == nil) != wantPosted {
			t.Errorf("after a %d, got %v", status, err)
		}
	}
}

func TestABlobThatDoesNotMatchItsHashIsRefused(t *testing.T) {
	const helloSHA = "ce013625030ba8dba906f756967f9e9ca394464a" // of "hello\n"
	for content, matches := range map[string]bool{"aGVsbG8K": true, "aGVs": false, "": false} {
		client := behind(t, func(w http.ResponseWriter, _ *http.Request) {
			// One reply serves as the comparison, the tree and the blob.
			fmt.Fprintf(w, `{"base_commit": {"sha": "a"}, "merge_base_commit": {"sha": "a"},
				"tree": [{"path": "f", "mode": "100644", "sha": %q}], "content": %q}`, helloSHA, content)
		})
		_, err := must(client.Compare(t.Context(), "a", "b")).Head.Read(t.Context(), []string{"f"})
		if errors.Is(err, github.ErrTransient) == matches {
			t.Errorf("content %q: got %v", content, err)
		}
	}
}
