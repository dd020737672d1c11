package review

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wheelwatch/wheelwatch/bot/github"
)

// CheckName is what branch protection requires.
const CheckName = "wheelwatch"

// checkState is the subject's newest check run.
type checkState struct {
	Head string `json:"head,omitempty"`
	// ExternalID is unique, so that a run can be found when its ID never arrived.
	ExternalID string `json:"external_id,omitempty"`
	ID         int64  `json:"id,omitempty"`
	// Content stands for the answer that is being written to it, or was.
	Content     fingerprint `json:"content,omitempty"`
	Annotations int         `json:"annotations,omitempty"`
	// Conclusion is the one that is being written, or was.
	Conclusion  github.Conclusion `json:"conclusion,omitempty"`
	Concluded   bool              `json:"concluded,omitempty"`
	CompletedAt time.Time         `json:"completed_at,omitzero"`
	// Unanswered says that a write was sent and no reply was seen.
	Unanswered bool `json:"unanswered,omitempty"`
}

func (c *checkState) isOpen() bool { return c.ID != 0 && !c.Concluded }

func (c *checkState) learn(run github.CheckRun) {
	c.ID, c.Annotations, c.Unanswered = run.ID, run.Output.Annotations, false
	c.Concluded, c.CompletedAt = run.Conclusion != "", run.CompletedAt
}

func (c *checkState) run() github.CheckRun {
	run := github.CheckRun{ID: c.ID}
	run.Output.Annotations = c.Annotations
	return run
}

// startCheck shows that an analysis is under way. A head that has its answer
// keeps it meanwhile, unless somebody asked for a new run.
func (r *run) startCheck(ctx context.Context) error {
	return r.withCheck(ctx, func(known *checkState) error {
		if known.isOpen() || (known.ID != 0 && !r.state.Rerun) {
			return nil
		}
		return r.writeCheck(ctx, github.Check{Title: "Checking", Summary: "Looking for provider upgrades.", DetailsURL: r.addressOf(r.job.Name, &r.state)}, "")
	})
}

// concludeCheck publishes the subject's own answer, or that of a peer which is worse.
func (r *run) concludeCheck(ctx context.Context, own github.Check, reasons objections) error {
	own.DetailsURL = r.addressOf(r.job.Name, &r.state)
	r.state.stand(standing{Head: r.target.head, Conclusion: own.Conclusion})
	for {
		answer, err := r.withWorstPeer(ctx, own)
		if err == nil {
			err = r.showAnswer(ctx, answer, reasons)
		}
		if !errors.Is(err, errPeerWorsened) {
			return err
		}
	}
}

// addressOf returns the page of a subject's pull request, which is where its
// comment is. Without one, GitHub links "Details" to the server's home page.
func (r *run) addressOf(name string, subject *state) string {
	number, isPull := pullNumber(name)
	if !isPull && subject.Group != nil {
		number = subject.Group.pullNumber()
	}
	if number == 0 {
		return r.target.repository.HTMLURL
	}
	return fmt.Sprint(r.target.repository.HTMLURL, "/pull/", number)
}

// showAnswer makes the head's newest check run give an answer.
func (r *run) showAnswer(ctx context.Context, answer github.Check, reasons objections) error {
	content := fingerprintOf(fmt.Sprintf("%#v %q", answer, reasons))
	return r.withCheck(ctx, func(known *checkState) error {
		if known.Concluded && known.Content == content && !r.state.Rerun {
			return nil
		}
		if known.Content != content && known.Annotations > 0 {
			// Annotations cannot be taken back, so another answer needs another run.
			if err := r.cancelCheck(ctx, known, "Replaced by a newer run"); err != nil {
				return err
			}
		}
		return r.writeCheck(ctx, answer, content)
	})
}

// withCheck calls step once the state is known to be true, and about this head.
// So a step that fails can be repeated, which is cheaper than repeating the analysis.
func (r *run) withCheck(ctx context.Context, step func(*checkState) error) error {
	return github.Retry(ctx, func() error {
		known := &r.state.Check
		if err := r.resolveDoubt(ctx); err != nil {
			return err
		}
		if known.Head != r.target.head {
			if err := r.cancelCheck(ctx, known, "Replaced by a newer commit"); err != nil {
				return err
			}
			*known = checkState{Head: r.target.head}
		}
		return step(known)
	})
}

// abandonCheck concludes an open check run that will get no answer.
func (r *run) abandonCheck(ctx context.Context, reason string) error {
	if err := r.resolveDoubt(ctx); err != nil {
		return err
	}
	return r.cancelCheck(ctx, &r.state.Check, reason)
}

// writeCheck updates the open check run, or else creates one.
func (r *run) writeCheck(ctx context.Context, check github.Check, content fingerprint) (err error) {
	known := &r.state.Check
	unsent, rerun := *known, r.state.Rerun
	if !known.isOpen() {
		*known = checkState{Head: known.Head, ExternalID: r.job.Name + "#" + rand.Text()}
	}
	known.Content, known.Conclusion, known.Unanswered, r.state.Rerun = content, check.Conclusion, true, false
	if err := r.save(ctx); err != nil {
		return err
	}
	if err := r.giveWayToPeers(ctx, check.Conclusion); err != nil {
		*known, r.state.Rerun = unsent, rerun
		return err
	}
	check.Name, check.HeadSHA, check.ExternalID = CheckName, known.Head, known.ExternalID
	var run github.CheckRun
	if known.ID == 0 {
		run, err = r.repository.CreateCheckRun(ctx, check)
	} else {
		run, err = r.repository.UpdateCheckRun(ctx, known.run(), check)
	}
	if err == nil {
		known.learn(run)
	} else if run.ID == 0 && known.ID == 0 && !inDoubt(err) {
		*known = checkState{Head: known.Head}
	}
	return err
}

// cancelCheck concludes an open run in a way that does not pass a required check.
func (r *run) cancelCheck(ctx context.Context, known *checkState, reason string) error {
	if !known.isOpen() {
		return nil
	}
	known.Content, known.Conclusion, known.Unanswered = "", "", true
	if !r.state.standsOn(known.Head) {
		r.state.mustTell(known.Head) // a cancelled run would block its peers
	}
	if err := r.save(ctx); err != nil {
		return err
	}
	_, err := r.repository.UpdateCheckRun(ctx, known.run(), github.Check{
		Name: CheckName, Conclusion: github.Cancelled, Title: reason, Summary: "This run ended without an answer.",
	})
	if err != nil && !github.IsMissing(err) {
		return err
	}
	known.Concluded, known.Unanswered = true, false
	return nil
}

// resolveDoubt asks GitHub what became of a write that got no answer.
func (r *run) resolveDoubt(ctx context.Context) error {
	known := &r.state.Check
	if !known.Unanswered {
		return nil
	}
	found, err := r.lookUp(ctx, known)
	if err == nil && !found {
		r.state.Strays = lastOf(append(r.state.Strays, *known), maxStrays)
		r.state.lookAgainSoon() // it may yet appear
		*known = checkState{Head: known.Head}
	}
	return err
}

const maxStrays = 20

// settleStrays concludes the runs that were given up on, and exist after all.
func (r *run) settleStrays(ctx context.Context) error {
	for len(r.state.Strays) > 0 {
		stray := &r.state.Strays[0]
		found, err := r.lookUp(ctx, stray)
		if err == nil && (found || stray.isOpen()) {
			// It may now be the head's newest run, so a newer one must follow.
			r.state.Rerun = r.state.Rerun || stray.Head == r.state.Check.Head
			err = r.cancelCheck(ctx, stray, "Replaced by a newer run")
		}
		if err != nil {
			return err
		}
		r.state.Strays = r.state.Strays[1:]
	}
	return nil
}

func (r *run) lookUp(ctx context.Context, known *checkState) (found bool, err error) {
	runs, err := r.repository.CheckRuns(ctx, known.Head, CheckName)
	if err != nil && !github.IsMissing(err) {
		return false, err
	}
	index := slices.IndexFunc(runs, func(run github.CheckRun) bool { return run.ExternalID == known.ExternalID })
	if index >= 0 {
		known.learn(runs[index])
	}
	return index >= 0, nil
}
