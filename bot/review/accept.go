package review

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
)

// fingerprint stands for some facts without holding them.
type fingerprint string

func fingerprintOf(facts ...string) fingerprint {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", facts))
	return fingerprint(base64.RawURLEncoding.EncodeToString(sum[:16]))
}

// objections are the reasons for which a check fails, sorted.
type objections []fingerprint

// objectionsIn lists what earns a report one of the failing verdicts.
func objectionsIn(found *report.Report, failing []report.Verdict, head string) objections {
	var list objections
	seen := map[fingerprint]int{}
	// Equal facts are numbered, so that one more of the same is a new objection.
	add := func(facts ...string) {
		base := fingerprintOf(facts...)
		seen[base]++
		list = append(list, fingerprintOf(string(base), fmt.Sprint(seen[base])))
	}
	for _, verdict := range failing {
		for i := range found.Upgrades {
			if upgrade := &found.Upgrades[i]; upgrade.Earns(verdict) {
				objectTo(upgrade, verdict, head, add)
			}
		}
		if verdict == report.NotChecked {
			// These could hide any upgrade, so they are accepted for one head only.
			for _, problem := range found.Problems {
				add(head, problem.Path, problem.Message)
			}
		}
	}
	slices.Sort(list)
	return list
}

func objectTo(upgrade *report.Upgrade, verdict report.Verdict, head string, add func(facts ...string)) {
	releases := string(fingerprintOf(string(verdict), upgrade.Package, upgrade.Old, upgrade.New,
		hashOf(upgrade.OldFile), hashOf(upgrade.NewFile)))
	add(releases)
	if verdict == report.NotChecked {
		for _, problem := range upgrade.Problems {
			if problem.Path != "" { // a later push could hide a hit in the unreadable file
				add(releases, head, problem.Path, problem.Message)
			} else {
				add(releases, problem.Message)
			}
		}
	}
	for _, finding := range upgrade.Findings {
		if verdict == report.NeedsInspection && finding.Level == report.Critical ||
			verdict == report.PotentiallyProblematic && (finding.Level == report.Breaking || finding.Level == report.Warning) {
			add(releases, string(finding.Rule), finding.Symbol, finding.Message)
		}
		for _, use := range finding.Uses {
			// The line is left out, so that a rebase that moves a hit keeps it accepted.
			if verdict == report.BreaksYourCode && use.IsHit() ||
				verdict == report.PotentiallyProblematic && use.Effect.Breaks() && use.Suppression == report.SuppressedInChange {
				add(releases, string(finding.Rule), finding.Symbol, use.Path, use.What, string(use.Effect))
			}
		}
	}
}

func hashOf(file *report.Artifact) string {
	if file == nil {
		return ""
	}
	return file.SHA256
}

// ledger records what a pull request has shown, and who accepted what.
type ledger struct {
	Shown    []showing    `json:"shown,omitempty"`
	Accepted []acceptance `json:"accepted,omitempty"`
}

type showing struct {
	At         time.Time  `json:"at"`
	Objections objections `json:"objections,omitempty"`
}

type acceptance struct {
	By         string     `json:"by"`
	Objections objections `json:"objections"`
}

// ledgerLength bounds each list. Forgetting can only make a check fail.
const ledgerLength = 10

// show notes that people can see these objections, and no others, from now on.
func (l *ledger) show(list objections, now time.Time) {
	var current objections
	if len(l.Shown) > 0 {
		current = l.Shown[len(l.Shown)-1].Objections
	}
	if !slices.Equal(current, list) {
		l.Shown = lastOf(append(l.Shown, showing{At: now, Objections: list}), ledgerLength)
	}
}

// accept records the acceptance of what was showing when a comment was written,
// however late it arrives. It reports false if nothing was failing then.
func (l *ledger) accept(by string, written, received time.Time) bool {
	if written.IsZero() || written.After(received) {
		written = received
	}
	// GitHub gives the time in whole seconds. Of all that showed in that second,
	// the earliest that needs accepting is what the author can have read.
	latest := written.Add(min(time.Second, received.Sub(written)))
	wasFailing := false
	for i, shown := range l.Shown {
		replaced := i+1 < len(l.Shown) && !l.Shown[i+1].At.After(written)
		if replaced || shown.At.After(latest) || len(shown.Objections) == 0 {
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
