package github_test

import (
	"testing"

	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

// fixture is the real client, talking to one repository of the stand-in.
type fixture struct {
	*testing.T
	server       *githubtest.Server
	installation *githubtest.Installation
	repo         *githubtest.Repo
	app          *github.App
	client       *github.Repository
}

func newFixture(t *testing.T, options githubtest.Options, files githubtest.Files) *fixture {
	t.Helper()
	f := &fixture{T: t, server: githubtest.New(options)}
	t.Cleanup(f.server.Close)
	f.installation = f.server.Install("acme")
	f.repo = f.installation.CreateRepo("infra", files)
	f.app = must(github.NewApp(github.Config{APIURL: f.server.APIURL, AppID: f.server.AppID, PrivateKey: f.server.PrivateKey}))
	f.client = f.app.Installation(f.installation.ID).Repository(f.repo.FullName)
	return f
}

// must is for calls whose failure is not what a test is about.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f *fixture) compare(pull *githubtest.Pull) *github.Comparison {
	return must(f.client.ComparePull(f.Context(), must(f.client.PullRequest(f.Context(), pull.Number))))
}

func (f *fixture) wantRequests(want int, routes ...string) {
	f.Helper()
	if got := f.server.Requests(routes...); len(got) != want {
		f.Errorf("got %d requests, want %d: %.2000v", len(got), want, got)
	}
}
