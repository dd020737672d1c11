package review

import (
	"context"
	"slices"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/bot/github"
)

// wordedLedger is a ledger from before findings had IDs. Its objections are hashes
// of wording that is gone, so they cannot be made again and compared. Instead the
// head that it last applied to is analyzed again, and the objections found there
// take the place of the last that it showed.
type wordedLedger struct {
	Worded ledger `json:"ledger,omitzero"`
	// WordedHead is that head. It is noted before a check run moves on to another.
	WordedHead string `json:"ledger_head,omitempty"`
}

// migrateLedger gives the target's ledger what its worded ledger holds. current
// is the result for the target as it is now.
func (r *run) migrateLedger(ctx context.Context, current *analyzer.Result) error {
	owner := r.target.ledgerOwner
	if len(owner.Worded.Shown) == 0 {
		return nil
	}
	result := current
	if owner.WordedHead != r.target.ledgerHead {
		// A rebase keeps an acceptance, also when it is the first event after the migration.
		var err error
		if result, err = r.analyzeAcceptedHead(ctx, owner); err != nil {
			return err
		}
	}
	switch {
	case result == nil:
	case owner.convert(&result.Report, result.Settings.FailOn()):
	case hasTransientProblem(&result.Report):
		return nil // an outage of the index must not cost the acceptance
	}
	owner.wordedLedger = wordedLedger{}
	return nil
}

// analyzeAcceptedHead returns nil if there is nothing to learn from the earlier head.
func (r *run) analyzeAcceptedHead(ctx context.Context, owner *state) (*analyzer.Result, error) {
	if r.target.pull == nil || len(owner.Worded.Accepted) == 0 {
		return nil, nil //nolint:nilnil // see above
	}
	earlier := *r.target.pull
	earlier.Head.SHA = owner.WordedHead
	comparison, err := r.repository.ComparePull(ctx, earlier)
	if github.IsMissing(err) { // a force push has left the commit to be collected
		return nil, nil //nolint:nilnil // see above
	}
	if err != nil {
		return nil, err
	}
	proposal, err := r.propose(ctx, comparison)
	if err != nil {
		return nil, err
	}
	result, err := r.analyze(ctx, proposal)
	return &result, err
}

// convert reports whether a report for WordedHead fails as the worded ledger last
// showed. If so, its objections count as shown then, and as accepted if those were.
func (s *state) convert(found *report.Report, failing []report.Verdict) bool {
	last := s.Worded.Shown[len(s.Worded.Shown)-1]
	if !mayBeTheSame(last.Objections, found, failing) {
		return false
	}
	converted := objectionsIn(found, failing, s.WordedHead)
	s.Ledger.Shown = slices.Insert(s.Ledger.Shown, 0, showing{At: last.At, Objections: converted})
	for _, name := range s.Worded.accepters(last.Objections) {
		s.Ledger.Accepted = append(s.Ledger.Accepted, acceptance{By: name, Objections: converted})
	}
	return true
}

// mayBeTheSame guards against what can change under one head, such as a release
// that was quarantined since, or another base branch. It goes by the two things
// in worded objections that hold no wording: those to whole upgrades, and their number.
func mayBeTheSame(worded objections, found *report.Report, failing []report.Verdict) bool {
	count := len(objectionsIn(found, failing, ""))
	for _, verdict := range failing {
		for i := range found.Upgrades {
			upgrade := &found.Upgrades[i]
			if !upgrade.Earns(verdict) {
				continue
			}
			if !worded.contains(numbered(fingerprintOf(releasesOf(upgrade, verdict)), 1)) {
				return false
			}
			count -= usesSharingALine(upgrade, verdict)
		}
	}
	if len(found.Problems) > 0 && slices.Contains(failing, report.NotChecked) {
		// Fewer objections are no better here: the problem may hide the accepted upgrade.
		return count == len(worded)
	}
	return count <= len(worded)
}

// usesSharingALine counts the uses that worded objections merged with a neighbour.
func usesSharingALine(upgrade *report.Upgrade, verdict report.Verdict) (count int) {
	for _, finding := range upgrade.Findings {
		seen := map[report.Location]bool{}
		for _, use := range finding.Uses {
			if line := (report.Location{Path: use.Path, Line: use.Line}); useEarns(use, verdict) {
				if seen[line] {
					count++
				}
				seen[line] = true
			}
		}
	}
	return count
}
