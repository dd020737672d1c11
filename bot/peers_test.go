package bot_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wheelwatch/wheelwatch/bot/githubtest"
	"github.com/wheelwatch/wheelwatch/bot/queue/queuetest"
)

// openDecoy opens a pull request from a commit into a branch that already has its
// upgrade, so that by itself it passes.
func (w *world) openDecoy(head string) *githubtest.Pull {
	w.repo.Branch("upgraded", head)
	return w.repo.OpenPullWith(githubtest.PullOptions{Base: "upgraded", Head: head, Author: "stranger", Fork: true}, nil)
}

// expectCommit settles, and asserts the conclusion of a commit's newest check run.
func (w *world) expectCommit(head, conclusion, title string) {
	w.Helper()
	w.settle()
	runs := w.repo.CheckRuns(head)
	if newest := runs[len(runs)-1]; newest.Conclusion != conclusion || !strings.Contains(newest.Title, title) {
		w.Fatalf("the newest check run is %q, %q; want %q, %q", newest.Conclusion, newest.Title, conclusion, title)
	}
	w.assertAllConcluded()
}

func (w *world) assertNeverPassed(head string) {
	w.Helper()
	for _, run := range w.repo.CheckRuns(head) {
		if run.Conclusion == "success" || run.Conclusion == "neutral" {
			w.Errorf("a check run passed: %+v", run)
		}
	}
}

func TestACommitShowsTheWorstOfItsOpenPullRequests(t *testing.T) {
	w := running(t)
	failing := w.repo.OpenPull(pin(breaking))
	head := failing.Head()
	w.settle()
	decoy := w.openDecoy(head)
	w.expectCommit(head, "failure", "fails in #1")
	if check := decoy.Check(); !strings.HasSuffix(check.DetailsURL, "/acme/infra/pull/1") || len(decoy.AppComments()) != 0 {
		t.Errorf("the decoy has %d comments, and the check run %+v", len(decoy.AppComments()), check)
	}
	command := decoy.Comment(githubtest.Maintainer, "/accept")
	decoy.Comment(githubtest.Maintainer, "/recheck")
	w.expectCommit(head, "failure", "")
	if w.assertNeverPassed(head); reactionsTo(decoy, command) != "confused" {
		t.Error("one pull request accepted another's failure")
	}

	for _, step := range []struct {
		name       string
		act        func()
		conclusion string
	}{
		{"the failing one is closed", failing.Close, "success"},
		{"reopened", failing.Reopen, "failure"},
		{"retargeted", func() { failing.Retarget("upgraded") }, "success"},
		{"the other is retargeted", func() { decoy.Retarget(githubtest.DefaultBranch) }, "failure"},
		{"both fail", func() { failing.Retarget(githubtest.DefaultBranch) }, "failure"},
		{"one is accepted", func() { failing.Comment(githubtest.Maintainer, "/accept") }, "failure"},
		{"the other passes again", func() { decoy.Retarget("upgraded") }, "neutral"},
		{"the accepted one moves on", func() { failing.Push(pin(harmless)) }, "success"},
	} {
		t.Log(step.name)
		step.act()
		w.expectCommit(head, step.conclusion, "")
	}
}

func TestAPassWaitsForAPeerThatHasNoAnswerYet(t *testing.T) {
	w := running(t)
	var failing *githubtest.Pull
	release := w.holdAt(githubtest.RouteCreateComment, func() { failing = w.repo.OpenPull(pin(breaking)) })
	decoy := w.openDecoy(failing.Head())
	w.await("the decoy's run", func() bool { return strings.Contains(decoy.Check().Title, "Waiting for #1") })
	release()
	w.expectCommit(failing.Head(), "failure", "")
	w.assertNeverPassed(failing.Head())
}

func TestAFailureIsSentAfterAPassThatIsOnItsWay(t *testing.T) {
	w := running(t)
	var failing *githubtest.Pull
	opened := w.github.Hold(func() { failing = w.repo.OpenPull(pin(breaking)) })
	release := w.holdAt(githubtest.RouteCreateCheck, func() { w.openDecoy(failing.Head()) })
	w.deliver(opened...)
	w.await("the comparisons", func() bool { return len(w.github.Requests(githubtest.RouteCompare)) == 2 })
	time.Sleep(300 * time.Millisecond) // a slower machine only makes the test more lenient
	if runs := w.repo.CheckRuns(failing.Head()); len(runs) > 0 {
		t.Errorf("the pass would land on top of %+v", runs)
	}
	release()
	w.expectCommit(failing.Head(), "failure", "")
}

func TestAPeerThatLeavesDoesNotBlockTheCommit(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(*world, *githubtest.Pull, *githubtest.Pull){
		"its closing is never delivered": func(w *world, passing, failing *githubtest.Pull) {
			w.github.Hold(failing.Close)
			passing.Comment(githubtest.Maintainer, "/recheck")
		},
		"it is closed during its review": func(w *world, _, failing *githubtest.Pull) {
			failing.Close()
			w.settle()
			release := w.holdAt(githubtest.RouteTree, failing.Reopen)
			failing.Close()
			release()
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := running(t)
			failing := w.repo.OpenPull(pin(breaking))
			passing := w.openDecoy(failing.Head())
			w.expectCommit(failing.Head(), "failure", "")
			leave(w, passing, failing)
			w.expectCommit(failing.Head(), "success", "")
		})
	}
}

func TestAPullRequestCannotPassAMergeGroupsCommit(t *testing.T) {
	w := running(t)
	group := w.repo.OpenPull(pin(breaking)).Enqueue()
	w.settle()
	w.openDecoy(group.HeadSHA)
	w.expectCommit(group.HeadSHA, "failure", "the merge queue")
}

func TestPeersThatRaceOnTwoReplicasEndInTheFailure(t *testing.T) {
	databaseURL := queuetest.Postgres(t)
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	w.config.DatabaseURL, w.config.Workers = databaseURL, 4
	w.start()
	w.start()
	var failing []*githubtest.Pull
	webhooks := w.github.Hold(func() {
		for i := range 20 {
			pull := w.repo.OpenPull(pin(breaking))
			w.repo.Branch(fmt.Sprint("upgraded", i), pull.Head())
			w.repo.OpenPullWith(githubtest.PullOptions{Base: fmt.Sprint("upgraded", i), Head: pull.Head()}, nil)
			failing = append(failing, pull)
		}
	})
	var senders sync.WaitGroup
	for _, webhook := range webhooks {
		senders.Go(func() {
			if status := w.github.Deliver(webhook); status != http.StatusAccepted {
				t.Errorf("status %d", status)
			}
		})
	}
	senders.Wait()
	for _, pull := range failing {
		w.expectCommit(pull.Head(), "failure", "")
		failed := false
		for _, run := range w.repo.CheckRuns(pull.Head()) {
			if failed = failed || run.Conclusion == "failure"; failed && run.Conclusion == "success" {
				t.Errorf("a pass followed the failure of #%d", pull.Number)
			}
		}
	}
}
