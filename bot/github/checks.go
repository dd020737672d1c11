package github

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// CheckRun is one of the App's check runs, as GitHub has it.
type CheckRun struct {
	ID         int64  `json:"id"`
	ExternalID string `json:"external_id"`
	// Conclusion is empty until the run is completed.
	Conclusion Conclusion `json:"conclusion"`
	// CompletedAt is on GitHub's clock, in whole seconds.
	CompletedAt time.Time `json:"completed_at"`
	Output      struct {
		Annotations int `json:"annotations_count"`
	} `json:"output"`
}

// took notes a request that succeeded, since its reply need not repeat it.
func (c *CheckRun) took(body checkRequest, annotationsBefore int) {
	c.Conclusion, c.Output.Annotations = body.Conclusion, annotationsBefore+len(body.Output.Annotations)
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
	var runs []CheckRun
	query := url.Values{"check_name": {name}, "app_id": {strconv.FormatInt(r.app.id, 10)}, "filter": {"all"}, "per_page": {pageSize}}
	for query != nil {
		var page struct {
			Runs []CheckRun `json:"check_runs"`
		}
		var err error
		if query, err = r.api.getPage(ctx, r.path("commits/%s/check-runs", escapeRef(sha)), query, &page); err != nil {
			return nil, err
		}
		runs = append(runs, page.Runs...)
	}
	return runs, nil
}

// CreateCheckRun costs a request for each 50 annotations; the conclusion goes
// with the last. After ErrTransient the run may exist, so look with CheckRuns
// and go on with UpdateCheckRun.
func (r *Repository) CreateCheckRun(ctx context.Context, check Check) (CheckRun, error) {
	body, more := check.request(0)
	body.HeadSHA = check.HeadSHA
	var run CheckRun
	if err := r.api.once(ctx, http.MethodPost, r.path("check-runs"), body, &run); err != nil {
		return run, err
	}
	if run.took(body, 0); !more {
		return run, nil
	}
	return r.UpdateCheckRun(ctx, run, check)
}

// UpdateCheckRun makes run say check. GitHub only ever appends annotations, so
// those that run already counts are taken to be check's first, and skipped.
func (r *Repository) UpdateCheckRun(ctx context.Context, run CheckRun, check Check) (CheckRun, error) {
	path := r.path("check-runs/%d", run.ID)
	for more := true; more; {
		inDoubt := false
		err := retrying(ctx, func() error {
			if inDoubt {
				if err := r.api.get(ctx, path, &run); err != nil && !IsMissing(err) {
					return err
				}
			}
			sent := run.Output.Annotations
			var body checkRequest
			body, more = check.request(sent)
			inDoubt = sent < len(check.Annotations)
			err := r.api.once(ctx, http.MethodPatch, path, body, &run)
			if err == nil {
				run.took(body, sent)
			}
			return err
		})
		if err != nil {
			return run, err
		}
	}
	return run, nil
}

type checkRequest struct {
	Name       string      `json:"name,omitempty"`
	HeadSHA    string      `json:"head_sha,omitempty"`
	ExternalID string      `json:"external_id,omitempty"`
	Status     string      `json:"status"`
	Conclusion Conclusion  `json:"conclusion,omitempty"`
	Output     checkOutput `json:"output,omitzero"`
}

type checkOutput struct {
	Title       string              `json:"title"`
	Summary     string              `json:"summary"`
	Annotations []annotationRequest `json:"annotations,omitempty"`
}

type annotationRequest struct {
	Path      string          `json:"path"`
	StartLine int             `json:"start_line"`
	EndLine   int             `json:"end_line"`
	Level     AnnotationLevel `json:"annotation_level"`
	Title     string          `json:"title,omitempty"`
	Message   string          `json:"message"`
}

// request returns the body that follows the annotations already sent, and
// whether another must follow it.
func (c Check) request(sent int) (body checkRequest, more bool) {
	body = checkRequest{
		Name: c.Name, ExternalID: c.ExternalID, Status: "in_progress",
		Output: checkOutput{Title: cut(c.Title, maxTitleBytes), Summary: cut(c.Summary, maxTextBytes)},
	}
	left := c.Annotations[min(sent, len(c.Annotations)):]
	for _, a := range left[:min(len(left), annotationsPerRequest)] {
		line := max(a.Line, 1)
		body.Output.Annotations = append(body.Output.Annotations, annotationRequest{
			Path: a.Path, StartLine: line, EndLine: line, Level: a.Level,
			Title: cut(a.Title, maxTitleBytes), Message: cut(a.Message, maxTextBytes),
		})
	}
	more = len(left) > annotationsPerRequest
	if !more && c.Conclusion != "" {
		body.Status, body.Conclusion = "completed", c.Conclusion
	}
	return body, more
}

// cut keeps at most limit bytes of valid UTF-8. JSON would spell each invalid
// byte with three.
func cut(text string, limit int) string {
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}
