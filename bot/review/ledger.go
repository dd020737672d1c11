package review

import (
	"slices"
	"time"
)

// ledger records what a pull request has shown, and who accepted what.
type ledger struct {
	Shown    []showing    `json:"shown,omitempty"`
	Accepted []acceptance `json:"accepted,omitempty"`
}

// moment is when something happened on GitHub, by two clocks that need not agree.
type moment struct {
	// Stamped is GitHub's time, in whole seconds, and Learned is when we heard of it.
	Stamped time.Time `json:"stamped"`
	Learned time.Time `json:"learned"`
}

// stamps returns the two times to compare. Our clock stands in where GitHub gave none.
func (m moment) stamps(other moment) (mine, theirs time.Time) {
	switch {
	case other.Stamped.IsZero():
		return m.Learned, other.Learned
	case m.Stamped.IsZero():
		return m.Learned.Truncate(time.Second), other.Stamped
	}
	return m.Stamped, other.Stamped
}

func (m moment) maybeBefore(other moment) bool {
	mine, theirs := m.stamps(other)
	return !mine.After(theirs) && !m.Learned.After(other.Learned)
}

func (m moment) certainlyBefore(other moment) bool {
	mine, theirs := m.stamps(other)
	return m.maybeBefore(other) && mine.Before(theirs)
}

type showing struct {
	At         moment     `json:"at"`
	Objections objections `json:"objections,omitempty"`
}

type acceptance struct {
	By         string     `json:"by"`
	Objections objections `json:"objections"`
}

// ledgerLength bounds each list. Forgetting can only make a check fail.
const ledgerLength = 10

// show notes that people can see these objections, and no others, from now on.
func (l *ledger) show(list objections, at moment) {
	var current objections
	if len(l.Shown) > 0 {
		current = l.Shown[len(l.Shown)-1].Objections
	}
	if !slices.Equal(current, list) {
		l.Shown = lastOf(append(l.Shown, showing{At: at, Objections: list}), ledgerLength)
	}
}

// accept records the acceptance of what was showing when a comment was written,
// however late it arrives. It reports false if nothing was failing then.
func (l *ledger) accept(by string, written moment) bool {
	wasFailing := false
	// Where the order within one second is unknown, the earliest showing that needs
	// accepting is the only one that the author can have had time to read.
	for i, shown := range l.Shown {
		replaced := i+1 < len(l.Shown) && l.Shown[i+1].At.certainlyBefore(written)
		if replaced || !shown.At.maybeBefore(written) || len(shown.Objections) == 0 {
			continue
		}
		wasFailing = true
		if len(l.accepters(shown.Objections)) == 0 {
			l.Accepted = lastOf(append(l.Accepted, acceptance{By: by, Objections: shown.Objections}), ledgerLength)
			break
		}
	}
	return wasFailing
}

// accepters returns who accepted the objections, or nobody if any is still open.
func (l *ledger) accepters(list objections) []string {
	var names []string
	open := slices.Clone(list)
	for _, accepted := range slices.Backward(l.Accepted) {
		before := len(open)
		open = slices.DeleteFunc(open, func(objection fingerprint) bool {
			_, found := slices.BinarySearch(accepted.Objections, objection)
			return found
		})
		if len(open) < before {
			names = append(names, accepted.By)
		}
	}
	if len(open) > 0 {
		return nil
	}
	slices.Sort(names)
	return slices.Compact(names)
}
