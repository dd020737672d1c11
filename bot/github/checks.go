package github

import (
	"context"
	"strings"
	"time"

	gogithub "github.com/google/go-github/v62/github"
)

// CheckRun is one of the App's check runs, as GitHub has it.
type CheckRun struct {
	ID         int64
	ExternalID string
	// Conclusion is empty until the run is completed.
	Conclusion Conclusion
	// CompletedAt is on GitHub's clock, in whole seconds.
	CompletedAt time.Time
	// Output counts the annotations that the run has so far.
	Output struct{ Annotations int }
}

func checkRunOf(reply *gogithub.CheckRun) CheckRun {
	run := CheckRun{
		ID: reply.GetID(), ExternalID: reply.GetExternalID(),
		Conclusion: Conclusion(reply.GetConclusion()), CompletedAt: reply.GetCompletedAt().Time,
	}
	run.Output.Annotations = reply.GetOutput().GetAnnotationsCount()
	return run
}

// Conclusion is how a check run ended.
type Conclusion string

// The conclusions that the bot uses. Success and Neutral pass a required check.
const (
	Success   Conclusion = "success"
	Neutral   Conclusion = "neutral"
	Failure   Conclusion = "failure"
	Cancelled Conclusion = "cancelled"
)

// Check is what a check run should say. Texts past GitHub's limits are cut.
type Check struct {
	Name, HeadSHA string
	// ExternalID comes back in check_run events, which for a fork name no pull request.
	ExternalID string
	// DetailsURL is where the run's "Details" link leads. Empty means the App's home page.
	DetailsURL string
	// Conclusion is empty for a run that is in progress.
	Conclusion     Conclusion
	Title, Summary string
	Annotations    []Annotation
}

// Annotation marks one line of the head commit.
type Annotation struct {
	Path           string
	Line           int
	Level          AnnotationLevel
	Title, Message string
}

// AnnotationLevel is an annotation's severity.
type AnnotationLevel string

// The levels of an annotation.
const (
	LevelWarning AnnotationLevel = "warning"
	LevelFailure AnnotationLevel = "failure"
)

const (
	annotationsPerRequest = 50
	maxTextBytes          = 65535
	maxTitleBytes         = 255
)

// CheckRuns lists all of the App's runs of one name on a commit, as GitHub
// orders them: newest first.
func (r *Repository) CheckRuns(ctx context.Context, sha, name string) ([]CheckRun, error) {
	return allPages(ctx, r.api, func(ctx context.Context, client *gogithub.Client, page gogithub.ListOptions) ([]CheckRun, *gogithub.Response, error) {
		options := &gogithub.ListCheckRunsOptions{CheckName: &name, AppID: r.author.appID(), Filter: new("all"), ListOptions: page}
		reply, response, err := client.Checks.ListCheckRunsForRef(ctx, r.owner, r.name, sha, options)
		if reply == nil {
			return nil, response, err
		}
		runs := make([]CheckRun, len(reply.CheckRuns))
		for i, run := range reply.CheckRuns {
			runs[i] = checkRunOf(run)
		}
		return runs, response, err
	})
}

// CreateCheckRun costs a request for each 50 annotations; the conclusion goes
// with the last. After ErrTransient the run may exist, so look with CheckRuns
// and go on with UpdateCheckRun.
func (r *Repository) CreateCheckRun(ctx context.Context, check Check) (CheckRun, error) {
	first, more := check.batch(0)
	reply, err := once(ctx, r.api, func(ctx context.Context, client *gogithub.Client) (*gogithub.CheckRun, *gogithub.Response, error) {
		return client.Checks.CreateCheckRun(ctx, r.owner, r.name, gogithub.CreateCheckRunOptions{
			Name: first.Name, HeadSHA: check.HeadSHA, ExternalID: first.ExternalID, DetailsURL: first.DetailsURL,
			Status: first.Status, Conclusion: first.Conclusion, Output: first.Output,
		})
	})
	run := checkRunOf(reply)
	if err != nil {
		return run, err
	}
	if run.Output.Annotations = min(len(check.Annotations), annotationsPerRequest); !more {
		return run, nil
	}
	return r.UpdateCheckRun(ctx, run, check)
}

// UpdateCheckRun makes run say check. GitHub only ever appends annotations, so
// those that run already counts are taken to be check's first, and skipped.
func (r *Repository) UpdateCheckRun(ctx context.Context, run CheckRun, check Check) (CheckRun, error) {
	for more := true; more; {
		// A batch whose reply was lost may have been appended, and must not be again.
		mayHaveLanded := false
		err := Retry(ctx, func() error {
			if mayHaveLanded {
				reply, err := once(ctx, r.api, func(ctx context.Context, client *gogithub.Client) (*gogithub.CheckRun, *gogithub.Response, error) {
					return client.Checks.GetCheckRun(ctx, r.owner, r.name, run.ID)
				})
				if err != nil {
					return err
				}
				run = checkRunOf(reply)
			}
			sent := run.Output.Annotations
			var batch gogithub.UpdateCheckRunOptions
			batch, more = check.batch(sent)
			mayHaveLanded = sent < len(check.Annotations)
			reply, err := once(ctx, r.api, func(ctx context.Context, client *gogithub.Client) (*gogithub.CheckRun, *gogithub.Response, error) {
				return client.Checks.UpdateCheckRun(ctx, r.owner, r.name, run.ID, batch)
			})
			if err == nil {
				// Counting for ourselves ends the loop whatever the reply says.
				run = checkRunOf(reply)
				run.Output.Annotations = max(sent, min(len(check.Annotations), sent+annotationsPerRequest))
			}
			return err
		})
		if err != nil {
			return run, err
		}
	}
	return run, nil
}

// batch returns the request that follows the annotations already sent, and
// whether another must follow it.
func (c Check) batch(sent int) (request gogithub.UpdateCheckRunOptions, more bool) {
	request = gogithub.UpdateCheckRunOptions{
		Name: c.Name, ExternalID: optional(c.ExternalID), DetailsURL: optional(c.DetailsURL), Status: new("in_progress"),
	}
	left := c.Annotations[min(sent, len(c.Annotations)):]
	more = len(left) > annotationsPerRequest
	if !more && c.Conclusion != "" {
		request.Status, request.Conclusion = new("completed"), new(string(c.Conclusion))
	}
	if c.Title == "" && c.Summary == "" && len(left) == 0 {
		return request, more // GitHub refuses an output without a title
	}
	request.Output = &gogithub.CheckRunOutput{Title: new(cut(c.Title, maxTitleBytes)), Summary: new(cut(c.Summary, maxTextBytes))}
	for _, a := range left[:min(len(left), annotationsPerRequest)] {
		line := max(a.Line, 1)
		request.Output.Annotations = append(request.Output.Annotations, &gogithub.CheckRunAnnotation{
			Path: &a.Path, StartLine: &line, EndLine: &line, AnnotationLevel: new(string(a.Level)),
			Title: optional(cut(a.Title, maxTitleBytes)), Message: new(cut(a.Message, maxTextBytes)),
		})
	}
	return request, more
}

// cut keeps at most limit bytes of valid UTF-8. JSON would spell each invalid
// byte with three.
func cut(text string, limit int) string {
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}
