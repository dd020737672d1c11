package bot_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/settings"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

func TestOneCommentFollowsThePullRequest(t *testing.T) {
	w := running(t)
	pull := w.repo.OpenPull(pin(breaking))
	w.expect(pull, "failure", "Potentially problematic release", pull.Head()+"/__main__.py#L3")
	if notes := pull.Check().Annotations; len(notes) != 1 || notes[0].Path != "__main__.py" || notes[0].Line != 3 || notes[0].Level != "failure" {
		t.Errorf("annotations: %+v", notes)
	}
	if details := pull.Check().DetailsURL; details != w.github.WebURL+"/acme/infra/pull/1" {
		t.Errorf("Details leads to %q", details)
	}
	first := pull.AppComments()[0]

	pull.Push(files{"__main__.py": usesQueue})
	w.expect(pull, "success", "Nothing in this repository is affected", pull.Head()[:7])
	pull.ForcePush(pin(harmless))
	w.expect(pull, "success", harmless)
	pull.ForcePush(files{"README.md": "text"})
	w.expect(pull, "success", pull.Head()[:7])
	if last := pull.AppComments()[0]; last.ID != first.ID || last.Edits != 4 || strings.Contains(last.Body, "pulumi-demo") {
		t.Errorf("the comment ended as %+v", last)
	}
	w.assertAllConcluded()
}

func TestRequestBudgets(t *testing.T) {
	w := running(t)
	for name, test := range map[string]struct {
		change files
		budget int
	}{"no dependency file": {files{"__main__.py": usesQueue}, 4}, "a hit": {pin(breaking), 20}} {
		var pull *githubtest.Pull
		opened := w.github.Hold(func() { pull = w.repo.OpenPull(test.change) })
		pull.Comment(githubtest.Reader, "Looks good")
		for step, act := range []func(){func() { w.deliver(opened...) }, func() { pull.Push(files{"README.md": "text"}) }} {
			w.github.ResetRequests()
			act()
			w.settle()
			requests := w.installationRequests()
			if t.Logf("%s, step %d: %d requests", name, step, len(requests)); len(requests) > test.budget || pull.Check().Conclusion == "" {
				t.Errorf("%s: %+v", name, requests)
			}
		}
	}
}

// installationRequests leaves out the App's own scans for failed deliveries.
func (w *world) installationRequests() []githubtest.Request {
	return slices.DeleteFunc(w.github.Requests(), func(r githubtest.Request) bool { return strings.HasPrefix(r.Route, "GET /app") })
}

func TestOtherDependenciesGetAPassAndNoComment(t *testing.T) {
	w := running(t)
	w.expect(w.repo.OpenPull(files{"requirements.txt": "pulumi-demo==1.0.0\nrequests==2.32.0\n"}), "success")
}

func TestNeedlessEventsCostNothing(t *testing.T) {
	w := running(t)
	var pull *githubtest.Pull
	opened := w.github.Hold(func() { pull = w.repo.OpenPull(pin(breaking)) })
	w.deliver(opened...)
	w.settle()
	w.github.ResetRequests()

	w.deliver(opened...)
	pull.Notify("labeled")
	pull.Notify("edited")
	pull.Comment(githubtest.Maintainer, "Should we /accept this?")
	pull.Comment(githubtest.Maintainer, "> /accept\n\nNo.")
	pull.Comment("other[bot]", "/recheck")
	w.settle()
	if requests := w.installationRequests(); len(requests) > 0 {
		t.Errorf("requests: %+v", requests)
	}
}

func TestAnUnchangedAnswerIsNotWrittenAgain(t *testing.T) {
	w := running(t)
	pull := w.repo.OpenPullWith(githubtest.PullOptions{Draft: true, Fork: true}, pin(breaking))
	w.expect(pull, "failure", breaking)
	edits := pull.AppComments()[0].Edits // the newest unaffected release
	pull.MarkReady()
	w.expect(pull, "failure", breaking)
	if edits, runs := pull.AppComments()[0].Edits-edits, len(w.repo.CheckRuns("")); edits != 0 || runs != 1 {
		t.Errorf("%d edits and %d check runs", edits, runs)
	}
}

func TestAForgedMarkerChangesNothing(t *testing.T) {
	w := running(t)
	genuine := w.repo.OpenPull(pin(harmless))
	w.settle()
	forgery := genuine.AppComments()[0].Body

	var pull *githubtest.Pull
	opened := w.github.Hold(func() { pull = w.repo.OpenPull(pin(breaking)) })
	pull.Comment(githubtest.Maintainer, forgery)
	pull.Comment("other[bot]", forgery)
	w.deliver(opened...)
	w.expect(pull, "failure", breaking)
	if comments := pull.Comments(); len(comments) != 3 || comments[0].Body != forgery || comments[1].Body != forgery {
		t.Errorf("comments: %+v", comments)
	}
}

func TestTheCommentIsFoundWithoutTheDatabaseAndReplacedWhenDeleted(t *testing.T) {
	w := running(t)
	pull := w.repo.OpenPull(pin(breaking))
	w.settle()
	w.stop()
	w.config.DataDir = t.TempDir()
	w.start()
	pull.ForcePush(files{"README.md": "text"})
	w.expect(pull, "success", pull.Head()[:7])

	pull.DeleteComment(pull.AppComments()[0].ID)
	pull.Push(pin(harmless))
	w.expect(pull, "success", harmless)
}

func TestTheNewestHeadWins(t *testing.T) {
	w := running(t)
	var pull *githubtest.Pull
	release := w.holdAt(githubtest.RouteCreateComment, func() { pull = w.repo.OpenPull(pin(harmless)) })
	pull.Push(pin(suspicious))
	pull.Push(pin(breaking))
	release()
	w.expect(pull, "failure", breaking, pull.Head()[:7])
	w.assertAllConcluded()
}

func TestANewBaseBranchIsReviewedAgain(t *testing.T) {
	w := running(t)
	w.repo.Commit("release", files{settings.Path: "fail-on: [needs-inspection]\n"})
	pull := w.repo.OpenPull(pin(breaking))
	w.expect(pull, "failure", breaking)
	pull.Retarget("release")
	w.expect(pull, "neutral", breaking)
}

func TestClosingConcludesTheCheckAndReopeningAnswers(t *testing.T) {
	w := running(t)
	w.github.FailNext(githubtest.RouteTree, slices.Repeat([]githubtest.Fault{{Status: 500}}, 4)...)
	var pull *githubtest.Pull
	release := w.holdAt(githubtest.RouteCreateCheck, func() { pull = w.repo.OpenPull(pin(breaking)) })
	pull.Close()
	release()
	w.settle()
	w.assertAllConcluded()
	pull.Reopen()
	w.expect(pull, "failure", breaking)
}

func TestSettingsDecideWhenToCommentAndWhatFails(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{Enterprise: true})
	w.start()
	for _, test := range []struct {
		settings, version, conclusion string
		phrases                       []string
	}{
		{"comment: never", breaking, "failure", nil},
		{"comment: hits", harmless, "success", nil},
		{"comment: hits", breaking, "failure", []string{breaking}},
		{"fail-on: [needs-inspection]", breaking, "neutral", []string{breaking}},
		{"fail-on: [needs-inspection]", suspicious, "failure", []string{"hook.pth"}},
		{"fail-on: [nonsense]", harmless, "failure", []string{"wheelwatch.yml"}},
	} {
		t.Log(test.settings, test.version)
		w.repo.Commit(githubtest.DefaultBranch, files{settings.Path: test.settings + "\n"})
		w.expect(w.repo.OpenPull(pin(test.version)), test.conclusion, test.phrases...)
	}
}

func TestAPullRequestCannotPassItself(t *testing.T) {
	w := running(t)
	pull := w.repo.OpenPull(pin(breaking))
	pull.Push(files{settings.Path: "comment: never\nfail-on: [needs-inspection]\n"})
	w.awaitConclusion(pull, "failure")
	pull.Push(files{"__main__.py": "import pulumi_demo\n\npulumi_demo.get_topic()  # wheelwatch: ignore\n"})
	w.awaitConclusion(pull, "neutral")
	w.assert(pull, "neutral", "__main__.py")
}

func TestMergeGroupsAreCheckedAndInheritAnAcceptance(t *testing.T) {
	w := running(t)
	conclusionOf := func(group githubtest.MergeGroup) string {
		w.settle()
		runs := w.repo.CheckRuns(group.HeadSHA)
		if len(runs) == 0 {
			t.Fatal("the merge group has no check run")
		}
		return runs[len(runs)-1].Conclusion
	}
	if got := conclusionOf(w.repo.OpenPull(files{"README.md": "text"}).Enqueue()); got != "success" {
		t.Errorf("a group with no upgrade is %q", got)
	}

	pull := w.repo.OpenPull(pin(breaking))
	group := pull.Enqueue()
	if got := conclusionOf(group); got != "failure" {
		t.Errorf("a group with a hit is %q", got)
	}
	pull.Comment(githubtest.Maintainer, "/accept")
	w.expect(pull, "neutral", "Accepted")
	w.repo.RerunAll(group.HeadSHA)
	if got := conclusionOf(group); got != "neutral" {
		t.Errorf("an accepted group is %q", got)
	}
	group.Destroy()

	w.repo.Commit(githubtest.DefaultBranch, files{"late.py": usesTopic})
	if got := conclusionOf(pull.Enqueue()); got != "failure" {
		t.Errorf("a group with a hit that nobody saw is %q", got)
	}
	w.assertAllConcluded()
}

func TestManyPullRequestsShareOneDownload(t *testing.T) {
	w := running(t)
	var pulls []*githubtest.Pull
	for range 10 {
		pulls = append(pulls, w.repo.OpenPull(pin(breaking)))
	}
	for _, pull := range pulls {
		w.expect(pull, "failure", breaking)
	}
	for _, version := range []string{current, breaking} {
		if downloads := strings.Count(strings.Join(w.index.Requests(), " "), "/files/pulumi_demo-"+version); downloads != 1 {
			t.Errorf("%d downloads of %s", downloads, version)
		}
	}
}
