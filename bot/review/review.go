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
	"github.com/wheelwatch/wheelwatch/bot/github"
	"github.com/wheelwatch/wheelwatch/bot/queue"
)

// analysisTimeout leaves a job the time to say that it ran out.
const analysisTimeout = queue.JobTimeout - 5*time.Minute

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
	comparison.StartListing(ctx)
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
