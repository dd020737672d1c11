package github_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

func TestATokenKeepsItsOwnCommentAndCheckRun(t *testing.T) {
	for _, login := range []string{githubtest.ActionsLogin, githubtest.Maintainer} {
		f := newFixture(t, githubtest.Options{}, nil)
		pull := f.repo.OpenPull(nil)
		token := f.installation.Token(login, map[string]string{"pull_requests": "write", "checks": "write"})
		client := must(github.TokenRepository(f.server.APIURL, token+"\n", f.repo.FullName))

		pull.Comment("stranger", marker)
		must(f.client.CreateComment(t.Context(), pull.Number, marker+" from the App"))
		ours := must(client.CreateComment(t.Context(), pull.Number, marker))
		if got := must(client.OwnComments(t.Context(), pull.Number, marker, 0)); !slices.Equal(got, []github.Comment{ours}) {
			t.Errorf("%s: got %v, want only %v", login, got, ours)
		}

		check := failingCheck(pull.Head(), 60)
		check.DetailsURL = "https://wheelwatch.example/diff"
		run := must(client.CreateCheckRun(t.Context(), check))
		wantConcluded(t, pull.Check(), 60)
		if runs := must(client.CheckRuns(t.Context(), check.HeadSHA, check.Name)); !slices.Equal(runs, []github.CheckRun{run}) {
			t.Errorf("%s: got %+v, want %+v", login, runs, run)
		}
		if got := pull.Check().DetailsURL; got != check.DetailsURL {
			t.Errorf("%s: the details are at %q", login, got)
		}
	}
}

func TestAWrongTokenIsNotRetried(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, nil)
	client := must(github.TokenRepository(f.server.APIURL, "wrong", f.repo.FullName))
	if _, err := client.PullRequest(t.Context(), 1); !errors.Is(err, github.ErrCredentials) {
		t.Errorf("got %v", err)
	}
	f.wantRequests(1)
}
