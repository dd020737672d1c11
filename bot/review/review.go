package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/release/notes"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/settings"
	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/queue"
	"github.com/wheelwatch/wheelwatch/templates"
)

// analysisTimeout leaves a job the time to say that it ran out.
const analysisTimeout = queue.JobTimeout - 5*time.Minute

// target is a pull request or a merge group as it is now.
type target struct {
	head       string
	repository github.RepositoryInfo
	closed     bool
	// mayUpgrade is set once a dependency file is known to have changed.
	mayUpgrade bool
	// pull is nil for a merge group.
	pull *github.PullRequest
	// ledgerOwner is the state of the pull request whose acceptances apply, and
	// ledgerHead is its head. For a merge group it is a copy, which is not saved.
	ledgerOwner *state
	ledgerHead  string
}

func (r *run) review(ctx context.Context) (err error) {
	if r.target, err = r.findTarget(ctx); err != nil {
		return err
	}
	if r.target.closed {
		r.state.stand(standing{Head: r.target.head, Closed: true})
		if err := r.abandonCheck(ctx, "Closed before the check finished"); err != nil {
			return err
		}
		r.state.reviewDone()
		r.outcome = outcomeClosed
		return nil
	}
	if !r.state.standsOn(r.target.head) {
		// While it was closed, a peer may have published a pass over its answer.
		r.state.Rerun = r.state.Rerun || r.state.Standing.Closed
		r.state.stand(standing{Head: r.target.head})
	}
	comparison, err := r.startReview(ctx)
	if err != nil {
		return err
	}
	proposal, err := r.propose(ctx, comparison)
	if err != nil {
		return err
	}
	var result analyzer.Result
	if err := r.whileOpen(ctx, func(ctx context.Context) (err error) {
		result, err = r.analyze(ctx, proposal)
		return err
	}); err != nil {
		return err
	}
	if pull := r.target.pull; pull != nil {
		result.Report.FixArguments = []string{"--base", "origin/" + pull.Base.Ref}
	}
	if err := r.migrateLedger(ctx, &result); err != nil {
		return err
	}
	if err := r.publish(ctx, &result.Report, result.Settings, result.Settings.WantsComment(&result.Report)); err != nil {
		return err
	}
	if r.target.pull != nil {
		view, _ := r.viewOf(&result.Report, result.Settings)
		r.published = &published{proposal, result, view}
	}
	if hasTransientProblem(&result.Report) && r.state.Failures < maxFailures {
		r.state.Fresh = true
		r.backOff()
	} else {
		r.state.reviewDone()
	}
	return nil
}

func (r *run) findTarget(ctx context.Context) (*target, error) {
	number, isPull := pullNumber(r.job.Name)
	if !isPull {
		return r.findGroup(ctx)
	}
	pull, err := r.repository.PullRequest(ctx, number)
	if err != nil {
		return nil, err
	}
	if announced := r.state.AnnouncedHead; announced != "" && announced != pull.Head.SHA {
		// Either that event was late, or the API lags behind it.
		r.state.lookAgainSoon()
	}
	r.state.AnnouncedHead = ""
	return &target{
		head: pull.Head.SHA, repository: pull.Base.Repo, closed: pull.State == "closed", pull: &pull,
		ledgerOwner: &r.state, ledgerHead: pull.Head.SHA,
	}, nil
}

// findGroup carries over what was accepted on the group's pull request, which
// could otherwise never leave the merge queue.
func (r *run) findGroup(ctx context.Context) (*target, error) {
	group := r.state.Group
	if group == nil { // Re-run was pressed for a group that is long forgotten
		return &target{closed: true}, nil
	}
	stored, err := r.Queue.State(ctx, queue.Key{RepositoryID: r.job.RepositoryID, Name: PullName(group.pullNumber())})
	var pull state
	if err == nil {
		pull, err = decodeState(stored)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errStorage, err)
	}
	return &target{
		head: group.HeadSHA, closed: group.Destroyed, ledgerOwner: &pull, ledgerHead: pull.Check.Head,
		repository: github.RepositoryInfo{FullName: r.job.Repository, Private: group.Private, HTMLURL: group.RepositoryURL},
	}, nil
}

func (r *run) compare(ctx context.Context) (*github.Comparison, error) {
	if r.target.pull != nil {
		return r.repository.ComparePull(ctx, *r.target.pull)
	}
	return r.repository.Compare(ctx, r.state.Group.BaseSHA, r.target.head)
}

// maxInterruptions ends the crash loop of a proposal that kills the process.
const maxInterruptions = 5

// startReview learns what the target changes, and shows that it is being checked.
func (r *run) startReview(ctx context.Context) (*github.Comparison, error) {
	if r.job.Interruptions >= maxInterruptions {
		return nil, fmt.Errorf("the server stopped %d times while it checked this change; it may need more memory", r.job.Interruptions)
	}
	comparison, err := r.compare(ctx)
	if err != nil {
		return nil, err
	}
	// Other proposals are answered at once, and their check run is created concluded.
	r.target.mayUpgrade = analyzer.Proposal{Changed: comparison.Changed, Patches: comparison.Patches}.MayMatter()
	if !r.target.mayUpgrade {
		return comparison, nil
	}
	if err := r.startCheck(ctx); err != nil {
		return nil, err
	}
	// The peers of the previous head need not wait for the analysis of this one.
	return comparison, r.tellPeers(ctx)
}

// isStranger reports whether the repository is another account's than the App's
// owner's. Such an account can install the App only if that is public.
func (r *run) isStranger(ctx context.Context) (bool, error) {
	owner, err := r.App.Owner(ctx)
	if errors.Is(err, github.ErrNotFound) {
		return true, nil
	}
	account, _, _ := strings.Cut(r.target.repository.FullName, "/")
	// An App of an enterprise has no login, and cannot be installed outside it.
	return owner != "" && !strings.EqualFold(owner, account), err
}

// propose describes a comparison to the analyzer.
func (r *run) propose(ctx context.Context, comparison *github.Comparison) (_ analyzer.Proposal, err error) {
	repository := analyzer.Repository{FullName: r.target.repository.FullName, Private: r.target.repository.Private}
	if repository.Private { // a public one is refused credentials anyway
		repository.Stranger, err = r.isStranger(ctx)
	}
	installation := r.App.Installation(r.job.InstallationID)
	return analyzer.Proposal{
		Repository: repository, Base: comparison.Base, Head: comparison.Head, Policy: comparison.Policy,
		Changed: comparison.Changed, Patches: comparison.Patches, Fresh: r.state.Fresh,
		GitHub: notes.Credentials{APIURL: installation.APIURL(), Holder: fmt.Sprint(r.job.InstallationID), Token: installation.Token},
	}, err
}

func (r *run) analyze(ctx context.Context, proposal analyzer.Proposal) (analyzer.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, analysisTimeout)
	defer cancel()
	result, err := r.Analyzer.Check(ctx, proposal)
	if ctx.Err() != nil {
		return result, fmt.Errorf("the analysis did not end within %.0f minutes: %w", analysisTimeout.Minutes(), ctx.Err())
	}
	return result, err
}

// hasTransientProblem reports whether some cause of "not checked" may be gone in a while.
func hasTransientProblem(found *report.Report) bool {
	transient := func(problem report.Problem) bool { return problem.Transient }
	return slices.ContainsFunc(found.Problems, transient) || slices.ContainsFunc(found.Upgrades, func(u report.Upgrade) bool {
		return slices.ContainsFunc(u.Problems, transient)
	})
}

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
	// Only the comment gets advice, since a check run cannot be edited without being replaced.
	check := checkFor(found, view)
	r.recallAdvice(found)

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
