package github_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

func TestAPIURLIsUsedAsGiven(t *testing.T) {
	f := newFixture(t, githubtest.Options{Enterprise: true}, nil)
	for address, works := range map[string]bool{f.server.APIURL: true, f.server.APIURL + "/\n": true, f.server.WebURL: false} {
		app := must(github.NewApp(github.Config{APIURL: address, AppID: f.server.AppID, PrivateKey: f.server.PrivateKey}))
		if identity, err := app.Identity(t.Context()); (err == nil) != works || works && identity.Slug != "wheelwatch" {
			t.Errorf("%q: got %+v, %v", address, identity, err)
		}
	}
}

func TestBadConfiguration(t *testing.T) {
	key := newFixture(t, githubtest.Options{}, nil).server.PrivateKey
	for want, config := range map[string]github.Config{
		"private key": {APIURL: "https://git.example/api/v3", PrivateKey: key[:200]},
		"API URL":     {APIURL: "git.example/api/v3", PrivateKey: key},
	} {
		if _, err := github.NewApp(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about the %s", err, want)
		}
	}
}

func TestFailedDeliveriesAreListedAndRedelivered(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, nil)
	for range 205 {
		f.repo.OpenPull(nil)
	}
	deliveries := must(f.app.Deliveries(t.Context(), time.Now().Add(-time.Hour)))
	if len(deliveries) != 205 {
		t.Fatalf("got %d deliveries", len(deliveries))
	}
	if got := must(f.app.Deliveries(t.Context(), time.Now().Add(time.Hour))); len(got) != 0 {
		t.Errorf("got %d deliveries from the future", len(got))
	}

	received := make(chan string, 1)
	bot := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { received <- r.Header.Get("X-GitHub-Delivery") }))
	defer bot.Close()
	f.server.SetWebhookURL(bot.URL)
	oldest := deliveries[204]
	if err := f.app.Redeliver(t.Context(), oldest.ID); err != nil {
		t.Fatal(err)
	}
	if got, want := <-received, f.server.Deliveries()[0].GUID; got != want || oldest.GUID != want || oldest.StatusCode != 0 {
		t.Errorf("%+v was redelivered as %s, want %s", oldest, got, want)
	}
}

func TestManyPullRequestsAtOnce(t *testing.T) {
	const installations, pullsEach = 20, 25
	f := newFixture(t, githubtest.Options{}, nil)
	var working sync.WaitGroup
	for i := range installations {
		installation := f.server.Install(fmt.Sprint("account", i))
		repo := installation.CreateRepo("infra", nil)
		for range pullsEach {
			working.Go(func() {
				pull, client := repo.OpenPull(githubtest.Files{"uv.lock": ""}), f.app.Installation(installation.ID).Repository(repo.FullName)
				head := must(client.PullRequest(t.Context(), pull.Number)).Head.SHA
				must(client.CreateComment(t.Context(), pull.Number, head))
				if got := pull.AppComments(); len(got) != 1 || got[0].Body != pull.Head() {
					t.Errorf("got %v", got)
				}
			})
		}
	}
	working.Wait()
	f.wantRequests(installations, githubtest.RouteToken)
}

func TestAMinuteOfClockDriftIsAllowed(t *testing.T) {
	for ahead, works := range map[time.Duration]bool{-time.Minute: true, time.Minute: true, -2 * time.Minute: false} {
		f := newFixture(t, githubtest.Options{ClockAhead: ahead}, nil)
		if _, err := f.client.CanWrite(t.Context(), "someone"); (err == nil) != works {
			t.Errorf("with GitHub %v ahead, got %v", ahead, err)
		}
	}
}

func TestTheOwnerIsAskedForOnce(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, nil)
	for range 2 {
		if got := must(f.app.Owner(t.Context())); got != "acme" {
			t.Errorf("got %q", got)
		}
	}
	f.wantRequests(1)
}
