package review

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/settings"
	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/templates"
)

// viewOf works out whether a report fails, given what has been accepted.
func (r *run) viewOf(found *report.Report, policy settings.Settings) (templates.PullRequest, objections) {
	objections := objectionsIn(found, policy.FailOn(), r.target.ledgerHead)
	accepters := r.target.ledgerOwner.Ledger.accepters(objections)
	return templates.PullRequest{
		RepositoryURL: r.target.repository.HTMLURL, Head: r.target.head, PageURL: r.PageURL,
		Failing: len(objections) > 0 && len(accepters) == 0, AcceptedBy: strings.Join(accepters, ", "),
	}, objections
}

// publish shows a report in the comment, and concludes the check run.
func (r *run) publish(ctx context.Context, found *report.Report, policy settings.Settings, wantsComment bool) error {
	view, objections := r.viewOf(found, policy)
	// Only the comment names the newest unaffected release, since a check run cannot
	// be edited without being replaced.
	check := checkFor(found, view)
	r.recallUnaffected(found)

	var commentErr error
	if r.target.pull != nil {
		var written github.Comment
		written, commentErr = r.syncComment(ctx, templates.Comment(found, view), wantsComment)
		if commentErr == nil && written.ID != 0 {
			r.state.Ledger.show(objections, moment{Stamped: written.UpdatedAt, Learned: time.Now()})
		}
		if errors.Is(commentErr, github.ErrForbidden) {
			r.log.WarnContext(ctx, "cannot comment; the conversation may be locked", "error", commentErr)
			commentErr = nil
		}
	}
	// The check decides the merge, so it does not wait for a comment that fails.
	if err := r.concludeCheck(ctx, check, objections); err != nil {
		return errors.Join(commentErr, err)
	}
	r.state.Ledger.show(objections, moment{Stamped: r.state.Check.CompletedAt, Learned: time.Now()})
	r.outcome = Outcome(found.Verdict)
	return commentErr
}

// maxAnnotations bounds one check run to 20 requests. The summary counts every hit.
const maxAnnotations = 1000

func checkFor(found *report.Report, view templates.PullRequest) github.Check {
	check := github.Check{
		Conclusion: github.Neutral, Title: templates.CheckTitle(found, view), Summary: templates.CheckSummary(found, view),
	}
	level := github.LevelWarning
	switch {
	case view.Failing:
		check.Conclusion, level = github.Failure, github.LevelFailure
	case found.IsAllClear() && view.AcceptedBy == "":
		check.Conclusion = github.Success
	}
	notes := templates.Annotations(found)
	for _, note := range notes[:min(len(notes), maxAnnotations)] {
		check.Annotations = append(check.Annotations, github.Annotation{
			Path: note.Path, Line: note.Line, Level: level, Title: note.Title, Message: note.Message,
		})
	}
	return check
}
