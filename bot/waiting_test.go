package bot_test

import (
	"strings"
	"testing"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

// openMany opens pull requests with one change, and returns once each has its check run.
func (w *world) openMany(repo *githubtest.Repo, count int, change files) (pulls []*githubtest.Pull) {
	for range count {
		pulls = append(pulls, repo.OpenPull(change))
	}
	w.await("the reviews to start", func() bool { return len(repo.CheckRuns("")) >= count })
	return pulls
}

// withManyFiles adds enough source that a review needs the tarball.
func withManyFiles(all files) files {
	for _, name := range strings.Fields("a b c d e f g h i j") {
		all[name+".py"] = name + " = 1\n"
	}
	return all
}

func TestReviewsThatWaitForAWheelHoldNoWorkerAndStopWhenClosed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	w.config.Workers = 2
	slow := w.stallWheel(breaking)
	w.start()
	pulls := w.openMany(w.repo, 8, pin(breaking))
	w.awaitConclusion(w.repo.OpenPull(files{"README.md": "text"}), "success")
	w.awaitConclusion(w.repo.OpenPull(pin(harmless)), "success")

	// The one that downloads is among these, so another must take that over.
	closed, open := pulls[:6], pulls[6:]
	for _, pull := range closed {
		pull.Close()
	}
	for _, pull := range closed {
		w.awaitConclusion(pull, "cancelled")
	}
	slow.release()
	for _, pull := range open {
		w.expect(pull, "failure", breaking)
	}
	for _, pull := range closed {
		w.assert(pull, "cancelled")
	}
}

func TestAReviewThatWaitsForItsTarballHoldsNoWorkerAndNoMemory(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	var err error
	// With one worker and so little memory, whatever the first review held would stop the second.
	w.config.Workers = 1
	w.config.Analyzer, err = analyzer.New(analyzer.Options{IndexURL: w.index.URL, DataDir: w.config.DataDir, MemoryBudget: 16 << 20})
	w.must(err)
	slow := w.stallTarballs("slow")
	w.start()
	first := w.installation.CreateRepo("slow", withManyFiles(project())).OpenPull(pin(breaking))
	w.await("the download", func() bool { return slow.waiting.Load() > 0 })
	w.awaitConclusion(w.repo.OpenPull(pin(breaking)), "failure")
	slow.release()
	w.expect(first, "failure", breaking)
}

func TestAPullRequestWhoseClosingIsLateGetsNoComment(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	slow := w.stallWheel(breaking)
	w.start()
	pull := w.repo.OpenPull(pin(breaking))
	w.await("the download", func() bool { return slow.waiting.Load() > 0 })
	w.github.Hold(pull.Close)
	time.Sleep(5100 * time.Millisecond) // only a long analysis asks again
	slow.release()
	w.expect(pull, "cancelled")
}

func TestTheNewestUnaffectedReleaseFollowsTheVerdictAndGivesWayToAPush(t *testing.T) {
	t.Parallel()
	const sentence = harmless + " is the newest that breaks none"
	w := newWorld(t, githubtest.Options{})
	w.config.Workers = 1
	slow := w.stallWheel(harmless)
	w.start()
	pull := w.repo.OpenPull(pin(breaking))
	w.await("the search", func() bool { return slow.waiting.Load() > 0 })
	w.assert(pull, "failure", breaking)
	w.awaitConclusion(w.repo.OpenPull(files{"README.md": "text"}), "success")
	pull.Push(files{"README.md": "text"})
	w.awaitConclusion(pull, "failure")

	slow.release()
	w.expect(pull, "failure", sentence, pull.Head()[:7])
	pull.Comment(githubtest.Maintainer, "/accept")
	edits := pull.AppComments()[0].Edits
	if w.expect(pull, "neutral", sentence, "Accepted"); pull.AppComments()[0].Edits != edits+1 {
		t.Error("the sentence was taken out and put back")
	}
}
