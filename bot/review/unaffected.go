package review

import (
	"context"
	"encoding/json"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/templates"
)

// The newest unaffected release gives the sentence "5.3.2 is the newest that breaks
// none". Finding it takes more downloads, so it is added to the comment once the verdict
// is out. The search gives way to everything else, and if it fails, that is only left unsaid.
const (
	searchTimeout = 2 * time.Minute
	// maxSearches is how many searches a node has under way. A review past that gets none.
	maxSearches = 16
)

// unaffected is kept, so that another review with the same result does not take the
// sentence out of the comment only to put it back.
type unaffected struct {
	// For stands for the head and its upgrades.
	For fingerprint `json:"for,omitempty"`
	// Versions holds a version, or "", for each upgrade.
	Versions []string `json:"unaffected,omitempty"`
}

func unaffectedKey(head string, found *report.Report) fingerprint {
	facts := []string{head}
	for i := range found.Upgrades {
		facts = append(facts, releasesOf(&found.Upgrades[i], found.Upgrades[i].Verdict))
	}
	return fingerprintOf(facts...)
}

// recallUnaffected puts into a report what an earlier search found for it.
func (r *run) recallUnaffected(found *report.Report) {
	if r.state.Fresh || r.state.Unaffected.For != unaffectedKey(r.target.head, found) {
		r.state.Unaffected = unaffected{}
	}
	for i, version := range r.state.Unaffected.Versions {
		found.Upgrades[i].NewestUnaffected = version
	}
}

// published is a review whose verdict is out.
type published struct {
	proposal analyzer.Proposal
	result   analyzer.Result
	view     templates.PullRequest
}

// addUnaffected searches, and edits the comment if it finds something.
func (r *run) addUnaffected(ctx context.Context, review *published) error {
	if !review.result.CanFindUnaffected() || !r.state.Comment.MayExist || r.state.Unaffected.For != "" {
		return nil
	}
	defer r.searches.Add(-1)
	if r.searches.Add(1) > maxSearches {
		return nil
	}
	// The review is over for good, also if the process dies during the search.
	if err := r.save(ctx); err != nil {
		return err
	}
	if !r.search(ctx, review) {
		return nil
	}
	found := &review.result.Report
	r.state.Unaffected.For = unaffectedKey(r.target.head, found)
	for i := range found.Upgrades {
		r.state.Unaffected.Versions = append(r.state.Unaffected.Versions, found.Upgrades[i].NewestUnaffected)
	}
	_, err := r.syncComment(ctx, templates.Comment(found, review.view), false)
	return err
}

// search holds no worker, and ends at any new request or when a review needs its memory.
func (r *run) search(ctx context.Context, review *published) (found bool) {
	defer r.job.Wait()()
	ctx, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	ctx, stop := r.until(analyzer.Dispensable(ctx), func(newer []json.RawMessage) bool { return len(newer) > 0 })
	defer stop()
	return r.Analyzer.FindUnaffected(ctx, review.proposal, &review.result) && !stop()
}
