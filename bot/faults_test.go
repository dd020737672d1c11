package bot_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/bot"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

func TestAWriteWhoseAnswerIsLostIsNotDoubled(t *testing.T) {
	w := running(t)
	const hits = 120
	lost := githubtest.Fault{Status: http.StatusGatewayTimeout, AfterEffect: true}
	w.github.FailNext(githubtest.RouteCreateComment, lost)
	w.github.FailNext(githubtest.RouteCreateCheck, githubtest.Fault{AfterEffect: true})
	w.github.FailNext(githubtest.RouteUpdateCheck, lost, githubtest.Fault{Status: 500}, lost, lost)
	change := pin(breaking)
	change["__main__.py"] = "import pulumi_demo\n" + strings.Repeat("pulumi_demo.get_topic()\n", hits)
	pull := w.repo.OpenPull(change)
	w.expect(pull, "failure", breaking)

	lines := map[int]bool{}
	for _, note := range pull.Check().Annotations {
		lines[note.Line] = true
	}
	if runs, notes := len(w.repo.CheckRuns("")), len(pull.Check().Annotations); runs != 1 || notes != hits || len(lines) != hits {
		t.Errorf("%d check runs, and %d annotations on %d lines", runs, notes, len(lines))
	}
}

// failing returns a running world in which, while down is set, GitHub answers 502 for paths with a part.
func failing(t *testing.T, part string) (w *world, down *atomic.Bool) {
	t.Helper()
	t.Parallel()
	w, down = newWorld(t, githubtest.Options{}), &atomic.Bool{}
	w.intercept(func(rw http.ResponseWriter, r *http.Request, github http.Handler) {
		if strings.Contains(r.URL.Path, part) && down.Load() {
			rw.WriteHeader(http.StatusBadGateway)
			return
		}
		github.ServeHTTP(rw, r)
	})
	w.start()
	return w, down
}

func TestAFailingGitHubIsShownAsNotCheckedAndRetried(t *testing.T) {
	w, down := failing(t, "/compare/")
	pull := w.repo.OpenPull(pin(harmless))
	w.settle()
	down.Store(true)
	pull.Push(files{"README.md": "text"})
	w.awaitConclusion(pull, "failure")
	w.assert(pull, "failure", "502", pull.Head()[:7])
	down.Store(false)
	w.expect(pull, "success", harmless)
}

func TestAFailureIsShownOnAPullRequestThatHasNoAnswerYet(t *testing.T) {
	t.Parallel()
	// Only a change that is known to touch a dependency file gets a comment.
	for route, phrases := range map[string][]string{"/git/trees/": {"502"}, "/compare/": nil, "/pulls/": nil} {
		t.Run(route, func(t *testing.T) {
			w, down := failing(t, route)
			down.Store(true)
			pull := w.repo.OpenPull(pin(harmless))
			w.awaitConclusion(pull, "failure")
			w.assert(pull, "failure", phrases...)
			down.Store(false)
			w.expect(pull, "success", harmless)
		})
	}
}

func TestAnIndexOutageAndAnUnlistedReleaseAreShownAndRetried(t *testing.T) {
	w := running(t)
	w.index.SetDown(true)
	pull := w.repo.OpenPull(pin("1.0.2"))
	w.awaitConclusion(pull, "failure")
	w.assert(pull, "failure", "503")

	w.index.SetDown(false)
	w.await("the next cause", func() bool { return !strings.Contains(pull.AppComments()[0].Body, "503") })
	w.publish("1.0.2", map[string]string{"pulumi_demo/__init__.py": bothFunctions})
	w.expect(pull, "success", "1.0.2")
	w.assertAllConcluded()
}

func TestARateLimitDelaysOnlyItsInstallation(t *testing.T) {
	t.Parallel()
	for name, limit := range map[string]githubtest.Limit{
		"primary":   {Status: http.StatusForbidden, For: time.Hour},
		"secondary": {Status: http.StatusTooManyRequests, Secondary: true, For: time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, githubtest.Options{})
			w.config.Workers = 1
			w.start()
			w.installation.Limit(limit)
			for range 3 {
				w.repo.OpenPull(pin(harmless))
			}
			w.awaitBacklog(3)
			w.stop()
			w.start()
			w.repo.OpenPull(pin(harmless))
			w.awaitBacklog(4)
			if requests := w.installationRequests(); len(requests) != 1 {
				t.Errorf("requests during the limit: %+v", requests)
			}
			w.awaitConclusion(w.github.Install("other").CreateRepo("infra", project()).OpenPull(pin(harmless)), "success")
		})
	}
}

func TestWorkGoesOnWhenARateLimitEnds(t *testing.T) {
	w := running(t)
	var pull *githubtest.Pull
	release := w.holdAt(githubtest.RouteCreateComment, func() { pull = w.repo.OpenPull(pin(harmless)) })
	w.installation.Limit(githubtest.Limit{Secondary: true, For: 2 * time.Second})
	release()
	w.expect(pull, "success", harmless)
	if runs := w.repo.CheckRuns(""); len(runs) != 1 {
		t.Errorf("check runs: %+v", runs)
	}
}

func TestASuspendedInstallationWaitsAndADeletedOneIsForgotten(t *testing.T) {
	w := running(t)
	var first, second *githubtest.Pull
	opened := w.github.Hold(func() { first, second = w.repo.OpenPull(pin(harmless)), w.repo.OpenPull(pin(breaking)) })
	w.github.Hold(w.installation.Suspend) // so that GitHub's refusal must tell
	w.deliver(opened[0])
	w.awaitBacklog(1)
	w.installation.Unsuspend()
	w.expect(first, "success", harmless)

	w.github.ResetRequests()
	w.installation.Suspend()
	w.deliver(opened[1])
	w.awaitBacklog(1)
	w.installation.Delete()
	w.expect(second, "")
	if requests := w.installationRequests(); len(requests) > 0 {
		t.Errorf("requests: %+v", requests)
	}
}

// panicky has a bug that a change to boom.txt sets off.
type panicky struct{ bot.Analyzer }

func (p panicky) Check(ctx context.Context, proposal analyzer.Proposal) (analyzer.Result, error) {
	if slices.Contains(proposal.Changed, "boom.txt") {
		panic("boom")
	}
	return p.Analyzer.Check(ctx, proposal)
}

func TestAPanicFailsOneJob(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	w.config.Analyzer = panicky{w.config.Analyzer}
	w.start()
	pull := w.repo.OpenPull(pin(harmless))
	w.expect(pull, "success", harmless)
	pull.Push(files{"boom.txt": "text"})
	w.expect(pull, "failure", "boom")
	w.expect(w.repo.OpenPull(pin(harmless)), "success", harmless)
}

func TestALockedConversationStillGetsItsCheck(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	w.intercept(func(rw http.ResponseWriter, r *http.Request, github http.Handler) {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/comments") {
			rw.WriteHeader(http.StatusForbidden)
			return
		}
		github.ServeHTTP(rw, r)
	})
	w.start()
	w.expect(w.repo.OpenPull(pin(breaking)), "failure")
}

func TestDeliveriesThatKeepFailingAreAskedForLessOftenUntilARestart(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	w.config.WebhookSecret = "wrong"
	pull := w.repo.OpenPull(pin(harmless)) // before the start, so that the first scan finds it
	w.start()
	// By the third scan, each would have asked again.
	w.await("three scans", func() bool { return len(w.github.Requests("GET /app/hook/deliveries")) >= 3 })
	w.stop()
	if attempts := len(w.github.Deliveries()); attempts != 2 {
		t.Errorf("%d attempts", attempts)
	}
	w.config.WebhookSecret = w.github.WebhookSecret
	w.start()
	w.awaitConclusion(pull, "success")
}

func TestACacheThatIsDeletedDuringADownloadHeals(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	slow := w.stallWheel(breaking)
	w.start()
	pull := w.repo.OpenPull(pin(breaking))
	w.await("the download", func() bool { return slow.waiting.Load() > 0 })
	w.must(os.RemoveAll(filepath.Join(w.config.DataDir, "cache")))
	slow.release()
	w.expect(pull, "failure", "__main__.py#L3")
	for _, run := range w.repo.CheckRuns("") {
		if strings.Contains(run.Summary, w.config.DataDir) {
			t.Errorf("a check run shows the server's path: %s", run.Summary)
		}
	}
}

func TestDeliveriesThatFailedWhileDownAreRecovered(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	pull := w.repo.OpenPull(pin(breaking))
	pull.Notify("labeled")
	w.start()
	w.awaitConclusion(pull, "failure")
	w.settle()
	w.stop()

	pull.Comment(githubtest.Maintainer, "/accept")
	w.start()
	w.awaitConclusion(pull, "neutral")
	redelivered := map[string]int{}
	for _, delivery := range w.github.Deliveries() {
		if delivery.Redelivery {
			redelivered[delivery.Action]++
		}
	}
	if redelivered["opened"] != 1 || redelivered["labeled"] != 0 {
		t.Errorf("redelivered: %v", redelivered)
	}
}
