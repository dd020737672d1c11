package github_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

func TestChangedPaths(t *testing.T) {
	// Four changes come on top of the bulk, so 296 is where GitHub's list is full.
	for bulk, requests := range map[int]int{0: 2, 295: 2, 296: 4, 297: 4, 3100: 4} {
		t.Run(fmt.Sprint(bulk), func(t *testing.T) {
			f := newFixture(t, githubtest.Options{}, githubtest.Files{"z/edited": "1", "z/moved": "2", "z/removed": "3", "z/kept": "4"})
			changes := githubtest.Files{
				"z/edited": "one", "z/moved": githubtest.Deleted, "z/new name": "2", "z/removed": githubtest.Deleted, "z/ädded": "5",
			}
			for i := range bulk {
				changes[fmt.Sprintf("bulk/%d", i)] = fmt.Sprint("bulk ", i)
			}
			got := f.compare(f.repo.OpenPullWith(githubtest.PullOptions{Fork: true}, changes)).Changed
			if diff := cmp.Diff(sortedPaths(changes), got); diff != "" {
				t.Error(diff)
			}
			f.wantRequests(requests)
		})
	}
}

func TestADiffTooLargeForGitHubIsTakenFromTheTrees(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, githubtest.Files{"kept": ""})
	f.server.FailNext(githubtest.RouteCompare, githubtest.Fault{
		Status: http.StatusUnprocessableEntity, Message: "Server Error: Sorry, this diff is taking too long to generate.",
	})
	if got := f.compare(f.repo.OpenPull(githubtest.Files{"uv.lock": "huge"})).Changed; !slices.Equal(got, []string{"uv.lock"}) {
		t.Errorf("got %v", got)
	}
}

func TestAStaleBaseSHAIsNotTakenForTheMergeBase(t *testing.T) {
	const branch = "release/1.0#é%"
	f := newFixture(t, githubtest.Options{}, nil)
	f.repo.Commit(branch, githubtest.Files{"state": "when opened"})
	pull := f.repo.OpenPullWith(githubtest.PullOptions{Base: branch}, githubtest.Files{"ours": ""})
	merged := f.repo.Commit(branch, githubtest.Files{"state": "merged into the head"})
	pull.UpdateBranch()
	f.repo.Commit(branch, githubtest.Files{"state": "tip"})

	comparison := f.compare(pull)
	if comparison.MergeBase != merged || !slices.Equal(comparison.Changed, []string{"ours"}) {
		t.Errorf("got merge base %s and changes %v", comparison.MergeBase, comparison.Changed)
	}
	f.wantFiles(comparison.Base, githubtest.Files{"state": "merged into the head"})
	f.wantFiles(comparison.Policy, githubtest.Files{"state": "tip"})
}

func TestADeletedBaseBranchFallsBackOnItsLastSHA(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, nil)
	tip := f.repo.Commit("stacked", githubtest.Files{"theirs": "1"})
	pull := f.repo.OpenPullWith(githubtest.PullOptions{Base: "stacked"}, githubtest.Files{"ours": "2"})
	f.repo.DeleteBranch("stacked")
	if got := f.compare(pull).MergeBase; got != tip {
		t.Errorf("got merge base %s, want %s", got, tip)
	}
}

func TestCompareAMergeGroup(t *testing.T) {
	f := newFixture(t, githubtest.Options{Enterprise: true}, nil)
	pull := f.repo.OpenPull(githubtest.Files{"ours": "1"})
	f.repo.Commit(githubtest.DefaultBranch, githubtest.Files{"theirs": "2"})
	group := pull.Enqueue()

	comparison := must(f.client.Compare(t.Context(), group.BaseSHA, group.HeadSHA))
	if !slices.Equal(comparison.Changed, []string{"ours"}) {
		t.Errorf("got changes %v", comparison.Changed)
	}
	f.wantFiles(comparison.Head, githubtest.Files{"ours": "1", "theirs": "2"})
}

// Visibility decides which private indexes may serve a change.
func TestAForksPullRequestTellsOfTheBaseRepository(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, nil)
	pull := f.repo.OpenPullWith(githubtest.PullOptions{Fork: true}, nil)
	for _, private := range []bool{true, false} {
		f.repo.SetPrivate(private)
		want := github.RepositoryInfo{ID: f.repo.ID, FullName: "acme/infra", Private: private, HTMLURL: f.server.WebURL + "/acme/infra"}
		if got := must(f.client.PullRequest(t.Context(), pull.Number)).Base.Repo; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestAMissingPullRequest(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, nil)
	if _, err := f.client.PullRequest(t.Context(), 1); !errors.Is(err, github.ErrNotFound) {
		t.Errorf("got %v", err)
	}
	f.wantRequests(1)
}

func TestPatchesAreGivenOnlyWhereGitHubHasThem(t *testing.T) {
	f := newFixture(t, githubtest.Options{}, githubtest.Files{"edited": "a\nb\n", "moved": "same\n", "removed": "gone"})
	pull := f.repo.OpenPull(githubtest.Files{"edited": "a\nc\n", "moved": githubtest.Deleted, "new name": "same\n", "removed": githubtest.Deleted})
	want := map[string]string{
		"edited": "@@ -1,2 +1,2 @@\n a\n-b\n+c", "new name": "", "removed": "@@ -1,1 +0,0 @@\n-gone\n\\ No newline at end of file",
	}
	if diff := cmp.Diff(want, f.compare(pull).Patches); diff != "" {
		t.Error(diff)
	}

	pull.Push(githubtest.Files{"binary": "\x00", "large": strings.Repeat("line\n", 100_000)})
	delete(want, "new name") // GitHub may have left out its patch too
	if diff := cmp.Diff(want, f.compare(pull).Patches); diff != "" {
		t.Error(diff)
	}
}
