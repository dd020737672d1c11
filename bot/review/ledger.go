package review

import (
	"slices"
	"time"
)

// ledger records what a pull request has shown, and who accepted what.
//
// An /accept covers what its author could see, however late its webhook comes:
//
//	10:00  the comment shows a hit            Shown: {hit}
//	10:05  somebody writes /accept
//	10:06  a push adds a suspicious file      Shown: {hit}, {hit, file}
//	10:07  the /accept is delivered           Accepted: {hit}, so the check still fails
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

func (m moment) maybeBefore(other moment) bool {
	return !m.Stamped.After(other.Stamped) && !m.Learned.After(other.Learned)
}

func (m moment) certainlyBefore(other moment) bool {
	return m.maybeBefore(other) && m.Stamped.Before(other.Stamped)
}

// showing is what the comment and the check run objected to, from one moment until the next showing.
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
		count := len(open)
		if open = slices.DeleteFunc(open, accepted.Objections.contains); len(open) < count {
			names = append(names, accepted.By)
		}
	}
	if len(open) > 0 {
		return nil
	}
	slices.Sort(names)
	return slices.Compact(names)
}
