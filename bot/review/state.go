package review

import (
	"encoding/json"
	"time"

	"github.com/wheelwatch/wheelwatch/bot/queue"
)

// state is what is kept about a subject between runs. It holds no source code.
// Its JSON form is stored, so keys may be added but not renamed.
type state struct {
	// Due says that a review is owed, no sooner than RetryAt.
	Due      bool      `json:"due,omitempty"`
	RetryAt  time.Time `json:"retry_at,omitzero"`
	Failures int       `json:"failures,omitempty"`
	// Fresh says that the review must not trust what the index said before.
	Fresh bool `json:"fresh,omitempty"`
	// Rerun says that the review was asked for, and so gets a check run of its own.
	Rerun bool `json:"rerun,omitempty"`
	// SecondLookAt is when to review again because something was in doubt.
	SecondLookAt time.Time `json:"second_look_at,omitzero"`

	// Delivery is the newest webhook's ID, for the log.
	Delivery      string      `json:"delivery,omitempty"`
	AnnouncedHead string      `json:"announced_head,omitempty"`
	Group         *MergeGroup `json:"group,omitempty"`
	Commands      []command   `json:"commands,omitempty"`
	Reactions     []reaction  `json:"reactions,omitempty"`

	Standing standing `json:"standing,omitzero"`
	// Untold are the commits whose other pull requests have yet to hear of Standing.
	Untold []string `json:"untold,omitempty"`

	Unaffected unaffected   `json:"advice,omitzero"`
	Comment    commentState `json:"comment,omitzero"`
	Check      checkState   `json:"check,omitzero"`
	// Strays are check runs whose creation got no answer and seemed to have failed.
	Strays []checkState `json:"strays,omitempty"`
	Ledger ledger       `json:"decisions,omitzero"`
	wordedLedger
}

// decodeState reads what the last run saved.
func decodeState(stored json.RawMessage) (state, error) {
	var s state
	err := json.Unmarshal(stored, &s)
	if len(s.Worded.Shown) > 0 && s.WordedHead == "" {
		s.WordedHead = s.Check.Head
	}
	return s, err
}

// accept records an /accept in the ledger that was in use when it was written. It
// reports false if nothing was failing then.
func (s *state) accept(by string, written moment) bool {
	return s.Ledger.accept(by, written) || (len(s.Ledger.Shown) == 0 && s.Worded.accept(by, written))
}

// absorb notes what the requests ask for.
func (s *state) absorb(requests []queue.Request) error {
	for _, stored := range requests {
		var request Request
		if err := json.Unmarshal(stored.Data, &request); err != nil {
			return err
		}
		s.Delivery = stored.Delivery
		switch request.Kind {
		case Changed:
			s.AnnouncedHead, s.Group = request.Head, request.Group
			s.reviewNow()
		case PeerChanged, PeerLeft:
			s.Rerun = s.Rerun || request.Kind == PeerLeft
			s.reviewNow()
		case Recheck, Accept:
			s.Commands = append(s.Commands, command{Kind: request.Kind, Comment: request.Comment, ReceivedAt: stored.ReceivedAt})
		}
	}
	return nil
}

func (s *state) reviewNow() {
	s.Due, s.RetryAt, s.Failures = true, time.Time{}, 0
}

func (s *state) reviewDone() {
	s.Due, s.RetryAt, s.Failures, s.Fresh, s.Rerun = false, time.Time{}, 0, false, false
}

// secondLookDelay outlasts the ten seconds for which GitHub works on a request.
const secondLookDelay = 15 * time.Second

func (s *state) lookAgainSoon() { s.SecondLookAt = time.Now().Add(secondLookDelay) }

// nextRun returns how long nothing is owed, or queue.Finished.
func (s *state) nextRun() time.Duration {
	wait := queue.Finished
	consider := func(owed bool, at time.Time) {
		if until := max(time.Until(at), 0); owed && (wait == queue.Finished || until < wait) {
			wait = until
		}
	}
	consider(s.Due, s.RetryAt)
	consider(len(s.Untold) > 0, time.Now().Add(firstBackOff))
	consider(!s.SecondLookAt.IsZero(), s.SecondLookAt)
	consider(len(s.Commands) > 0, obeyAt(s.Commands))
	return wait
}
