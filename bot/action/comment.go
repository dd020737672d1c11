package action

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/review"
	"github.com/wheelwatch/wheelwatch/templates"
	"github.com/wheelwatch/wheelwatch/templates/diagnostic"
)

// searchTimeout is short because the job's result waits for it.
const searchTimeout = 30 * time.Second

var (
	errNoToken   = errors.New("no token")
	errOvertaken = errors.New("the pull request has a newer commit")
)

// comment keeps the pull request's comment true, or says why it cannot. It fails
// only if it cannot say so.
func (r *run) comment(ctx context.Context, isWanted bool) error {
	if err := r.writeComment(ctx, isWanted); err != nil {
		return r.explainNoComment(err, isWanted)
	}
	if !isWanted || !r.result.CanFindUnaffected() {
		return nil
	}
	// The verdict is out, so a release that cannot be found or added is only left unsaid.
	briefly, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	if r.Analyzer.FindUnaffected(briefly, r.proposal, &r.result) {
		_ = r.writeComment(ctx, false)
	}
	return nil
}

func (r *run) writeComment(ctx context.Context, isWanted bool) error {
	if strings.TrimSpace(r.Runner.Token) == "" {
		return errNoToken
	}
	repository, err := github.TokenRepository(r.Runner.APIURL, r.Runner.Token, r.Runner.Repository)
	if err != nil {
		return err
	}
	// A slow job, or an old one that is run again, must not replace a newer commit's answer.
	pull, err := repository.PullRequest(ctx, r.event.number)
	if err != nil {
		return err
	}
	if pull.Head.SHA != r.event.head {
		return errOvertaken
	}
	return review.KeepComment(ctx, repository, r.event.number, templates.Comment(&r.result.Report, r.view), isWanted)
}

func (r *run) explainNoComment(cause error, isWanted bool) error {
	// GitHub answers "not found" for what a token may not read.
	isRefused := errors.Is(cause, github.ErrForbidden) || errors.Is(cause, github.ErrNotFound)
	if !isWanted && (isRefused || errors.Is(cause, errNoToken)) {
		return nil // this workflow never comments, and nothing is missed
	}
	const grant = "Give the job `pull-requests: write` under `permissions:`."
	annotate, detail := diagnostic.GitHubWarning, ""
	var reason string
	switch {
	case errors.Is(cause, errOvertaken):
		annotate, reason = diagnostic.GitHubNotice, "The pull request has a newer commit, whose own run writes the comment."
	case errors.Is(cause, errNoToken):
		reason = "`GITHUB_TOKEN` is not set."
	case isRefused && r.event.isFromFork:
		annotate, reason = diagnostic.GitHubNotice, "A pull request from a fork gets a read-only token."
	case isRefused && r.event.isDependabot:
		reason = "Dependabot's pull requests get a read-only token by default. " + grant
	case isRefused:
		reason = "The token is read-only, or the conversation is locked. " + grant
	default:
		// GitHub's own words go to the annotation alone, where they stay plain text.
		reason, detail = "The request to GitHub failed. Run the job again.", "\n"+cause.Error()
	}
	_, err := io.WriteString(r.Log, annotate("No comment was written", reason+" The report is in the job's summary."+detail))
	return errors.Join(err, r.addToSummary("**No comment was written.** "+reason))
}
