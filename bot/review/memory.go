package review

import (
	"encoding/json"
	"time"

	"github.com/wheelwatch/wheelwatch/bot/queue"
)

// memory is what is kept about a subject between runs. It holds no source code.
// Its JSON form is stored, so keys may be added but not renamed.
type memory struct {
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

	Comment commentMemory `json:"comment,omitzero"`
	Check   checkMemory   `json:"check,omitzero"`
	// Strays are check runs whose creation got no answer and seemed to have failed.
	Strays []checkMemory `json:"strays,omitempty"`
	Ledger ledger        `json:"ledger,omitzero"`
}

// absorb notes what the requests ask for.
func (m *memory) absorb(requests []queue.Request) error {
	for _, stored := range requests {
		var request Request
		if err := json.Unmarshal(stored.Data, &request); err != nil {
			return err
		}
		m.Delivery = stored.Delivery
		if request.Kind != Changed {
			m.Commands = append(m.Commands, command{Kind: request.Kind, Comment: request.Comment, ReceivedAt: stored.ReceivedAt})
			continue
		}
		m.AnnouncedHead, m.Group = request.Head, request.Group
		m.reviewNow()
	}
	return nil
}

func (m *memory) reviewNow() {
	m.Due, m.RetryAt, m.Failures = true, time.Time{}, 0
}

func (m *memory) reviewDone() {
	m.Due, m.RetryAt, m.Failures, m.Fresh, m.Rerun = false, time.Time{}, 0, false, false
}

// secondLookDelay outlasts the ten seconds for which GitHub works on a request.
const secondLookDelay = 15 * time.Second

func (m *memory) lookAgainSoon() { m.SecondLookAt = time.Now().Add(secondLookDelay) }

// nextRun returns how long nothing is owed, or queue.Finished.
func (m *memory) nextRun() time.Duration {
	wait := queue.Finished
	consider := func(owed bool, at time.Time) {
		if until := max(time.Until(at), 0); owed && (wait == queue.Finished || until < wait) {
			wait = until
		}
	}
	consider(m.Due, m.RetryAt)
	consider(!m.SecondLookAt.IsZero(), m.SecondLookAt)
	consider(len(m.Commands) > 0, obeyAt(m.Commands))
	return wait
}
