package github_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

func failingCheck(sha string, annotations int) github.Check {
	check := github.Check{Name: "wheelwatch", HeadSHA: sha, ExternalID: "1", Conclusion: github.Failure, Title: "title", Summary: "summary"}
	for i := range annotations {
		check.Annotations = append(check.Annotations, github.Annotation{Path: "main.py", Line: i + 1, Level: github.LevelFailure, Message: "fails"})
	}
	return check
}

func wantConcluded(t *testing.T, run githubtest.CheckRun, annotations int) {
	t.Helper()
	if run.Conclusion != "failure" || len(run.Annotations) != annotations {
		t.Fatalf("got conclusion %q and %d annotations, want failure and %d", run.Conclusion, len(run.Annotations), annotations)
	}
	for i, annotation := range run.Annotations {
		if annotation.Line != i+1 {
			t.Fatalf("annotation %d is on line %d", i+1, annotation.Line)
		}
	}
}

func TestAnnotationsGoFiftyAtATime(t *testing.T) {
	for annotations, requests := range map[int]int{0: 1, 50: 1, 51: 2, 100: 2, 120: 3} {
		f := newFixture(t, githubtest.Options{}, nil)
		pull := f.repo.OpenPull(nil)
		must(f.client.CreateCheckRun(t.Context(), failingCheck(pull.Head(), annotations)))
		wantConcluded(t, pull.Check(), annotations)
		f.wantRequests(requests)
	}
}

func TestAnnotationsAreNotDoubledByFaults(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, nil)
	pull := f.repo.OpenPull(nil)
	check := failingCheck(pull.Head(), 170)

	f.server.FailNext(githubtest.RouteCreateCheck, githubtest.Fault{AfterEffect: true})
	if _, err := f.client.CreateCheckRun(t.Context(), check); !errors.Is(err, github.ErrTransient) {
		t.Fatalf("got %v, want a transient fault", err)
	}
	runs := must(f.client.CheckRuns(t.Context(), check.HeadSHA, check.Name))
	if len(runs) != 1 || runs[0].Conclusion != "" {
		t.Fatalf("got %+v, want one run in progress", runs)
	}

	f.server.FailNext(githubtest.RouteUpdateCheck, githubtest.Fault{Status: http.StatusBadGateway, AfterEffect: true},
		githubtest.Fault{Status: http.StatusBadGateway}, githubtest.Fault{AfterEffect: true})
	must(f.client.UpdateCheckRun(t.Context(), runs[0], check))
	wantConcluded(t, pull.Check(), 170)
}

func TestCheckTextsAreCutToGitHubsLimits(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, nil)
	pull := f.repo.OpenPull(nil)
	check, long := failingCheck(pull.Head(), 1), strings.Repeat("é", 70_000)
	check.Summary, check.Annotations[0].Title, check.Annotations[0].Message, check.Annotations[0].Line = long, long, long, 0
	must(f.client.CreateCheckRun(t.Context(), check))
	if got := pull.Check().Summary; got != long[:65534] {
		t.Errorf("the summary has %d bytes", len(got))
	}
}

func TestCheckRunsAreListedByNameAndCommit(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, nil)
	pull := f.repo.OpenPull(nil)
	must(f.client.CreateCheckRun(t.Context(), failingCheck(pull.Head(), 0)))
	check := failingCheck(pull.Push(nil), 0)
	var newest github.CheckRun
	for range 101 {
		newest = must(f.client.CreateCheckRun(t.Context(), check))
	}
	must(f.client.CreateCheckRun(t.Context(), github.Check{Name: "other", HeadSHA: check.HeadSHA}))

	if runs := must(f.client.CheckRuns(t.Context(), check.HeadSHA, check.Name)); len(runs) != 101 || runs[0] != newest {
		t.Errorf("got %d runs, the first %+v", len(runs), runs[0])
	}
}
