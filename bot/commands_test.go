package bot_test

import (
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

func TestRecheckReactsAndAsksTheIndexAgain(t *testing.T) {
	w := running(t)
	pull := w.repo.OpenPull(pin(harmless))
	w.expect(pull, "success", harmless)
	w.index.SetStatus("pulumi-demo", "quarantined")
	command := pull.Comment(githubtest.Maintainer, "  /Recheck please\r\n")
	w.expect(pull, "failure", "quarantined")
	if got := reactionsTo(pull, command); got != "eyes" {
		t.Errorf("reactions: %q", got)
	}
}

func TestRerunButtonsWorkLikeRecheckOnAFork(t *testing.T) {
	w := running(t)
	pull := w.repo.OpenPullWith(githubtest.PullOptions{Fork: true}, pin(breaking))
	w.settle()
	for i, press := range []func(){func() { w.repo.Rerun(pull.Check()) }, func() { w.repo.RerunAll(pull.Head()) }} {
		asked := len(w.index.Requests())
		press()
		w.expect(pull, "failure", breaking)
		if runs := len(w.repo.CheckRuns("")); runs != i+2 || len(w.index.Requests()) == asked || len(pull.Check().Annotations) != 1 {
			t.Errorf("button %d: %d check runs, the last %+v", i, runs, pull.Check())
		}
	}
}

func TestAFloodOfRechecksIsOneRun(t *testing.T) {
	w := running(t)
	pull := w.repo.OpenPull(pin(harmless))
	w.settle()
	flood := w.github.Hold(func() {
		for range 50 {
			pull.Comment(githubtest.Maintainer, "/recheck")
		}
	})
	// Holding a review keeps a slow machine from spreading the flood out.
	release := w.holdAt(githubtest.RoutePull, pull.MarkReady)
	w.deliver(flood...)
	release()
	w.expect(pull, "success", harmless)
	if runs, requests := len(w.repo.CheckRuns("")), len(w.installationRequests()); runs != 2 || requests > 3*20+20 {
		t.Errorf("%d check runs and %d requests", runs, requests)
	}
}

func TestCommandsWithoutWriteAccessChangeNothing(t *testing.T) {
	w := running(t)
	w.repo.SetRole("triager", "triage")
	pull := w.repo.OpenPull(pin(breaking))
	w.settle()
	w.github.ResetRequests()
	asked := len(w.index.Requests())
	for _, login := range []string{githubtest.Reader, "triager", "stranger"} {
		pull.Comment(login, "/recheck")
		pull.Comment(login, "/accept")
	}
	w.expect(pull, "failure", breaking)
	requests := w.installationRequests()
	for _, request := range requests {
		if !strings.HasPrefix(request.Route, "GET ") || !strings.HasSuffix(request.Route, "/permission") {
			t.Errorf("request to %s", request.Route)
		}
	}
	if len(requests) < 3 || len(w.index.Requests()) != asked {
		t.Errorf("%d requests to GitHub, and %d to the index", len(requests), len(w.index.Requests())-asked)
	}
	pull.Push(files{"README.md": "text"})
	w.expect(pull, "failure", breaking)
}

func TestAcceptCoversThoseReleasesAndFindingsOnly(t *testing.T) {
	w := running(t)
	pull := w.repo.OpenPull(pin(breaking))
	w.expect(pull, "failure", "/accept")
	command := pull.Comment(githubtest.Maintainer, "/accept we are dropping that stack")
	w.expect(pull, "neutral", "Accepted", githubtest.Maintainer)
	if got := reactionsTo(pull, command); got != "+1" {
		t.Errorf("reactions: %q", got)
	}
	w.stop()
	w.start()

	for _, step := range []struct {
		name       string
		push       files
		conclusion string
	}{
		{"the hit moves down", files{"__main__.py": "# A comment.\n" + usesTopic}, "neutral"},
		{"the same call twice", files{"__main__.py": usesTopic + "pulumi_demo.get_topic()\n"}, "failure"},
		{"the hit in another file", files{"__main__.py": usesQueue, "other.py": usesTopic}, "failure"},
		{"as accepted", files{"__main__.py": usesTopic, "other.py": githubtest.Deleted}, "neutral"},
		{"another release", pin(alsoBreaking), "failure"},
	} {
		t.Log(step.name)
		pull.Push(step.push)
		w.expect(pull, step.conclusion, pull.Head()[:7])
		if says := strings.Contains(pull.AppComments()[0].Body, "Accepted"); says != (step.conclusion == "neutral") {
			t.Errorf("the comment is wrong about the acceptance:\n%s", pull.AppComments()[0].Body)
		}
	}
	w.expect(w.repo.OpenPull(pin(breaking)), "failure", breaking)
}

func TestAcceptDoesNotCoverALaterFinding(t *testing.T) {
	w := running(t)
	pull := w.repo.OpenPull(pin(suspicious))
	w.settle()
	pull.Comment(githubtest.Maintainer, "/accept")
	w.expect(pull, "neutral", "Accepted")
	w.index.SetStatus("pulumi-demo", "quarantined")
	pull.Push(files{"README.md": "text"})
	w.awaitConclusion(pull, "failure")
}

func TestAcceptDoesNotCoverAPushThatRacesIt(t *testing.T) {
	t.Parallel()
	accept := func(pull *githubtest.Pull) { pull.Comment(githubtest.Maintainer, "/accept") }
	for name, race := range map[string]func(*world, *githubtest.Pull){
		"the command is delivered after the push was reviewed": func(w *world, pull *githubtest.Pull) {
			late := w.github.Hold(func() { accept(pull) })
			pull.Push(pin(suspicious))
			w.settle()
			w.deliver(late...)
		},
		"the push is delivered after the command": func(w *world, pull *githubtest.Pull) {
			late := w.github.Hold(func() { pull.Push(pin(suspicious)) })
			accept(pull)
			w.settle()
			w.deliver(late...)
		},
		"the command comes while the push's answer is on its way": func(w *world, pull *githubtest.Pull) {
			release := w.holdAt(githubtest.RouteEditComment, func() { pull.Push(pin(suspicious)) })
			accept(pull)
			release()
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := running(t)
			pull := w.repo.OpenPull(pin(breaking))
			w.settle()
			race(w, pull)
			w.expect(pull, "failure", "hook.pth")
			accept(pull)
			w.expect(pull, "neutral", "hook.pth", "Accepted")
		})
	}
}

func TestAcceptBeforeAnythingFailsCoversNothing(t *testing.T) {
	w := running(t)
	pull := w.repo.OpenPull(pin(harmless))
	w.settle()
	var command int64
	webhooks := w.github.Hold(func() { command = pull.Comment(githubtest.Maintainer, "/accept") })
	w.deliver(webhooks...)
	pull.Push(pin(suspicious))
	w.expect(pull, "failure", "hook.pth")
	if got := reactionsTo(pull, command); got != "confused" {
		t.Errorf("reactions: %q", got)
	}

	webhooks[0].GUID = "replayed"
	w.deliver(webhooks...)
	w.expect(pull, "failure", "hook.pth")
}

func TestAcceptIsTheWayPastADeletedOldRelease(t *testing.T) {
	w := running(t)
	w.repo.Commit(githubtest.DefaultBranch, pin("0.9.0"))
	pull := w.repo.OpenPull(pin(harmless))
	w.awaitConclusion(pull, "failure")
	w.await("the run to end", func() bool { return strings.Contains(w.log.String(), "run ended") })
	pull.Comment(githubtest.Maintainer, "/accept")
	w.awaitConclusion(pull, "neutral")
	w.assert(pull, "neutral", "0.9.0", "Accepted")
}
