package githubtest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"
)

// CheckRun is one of the App's check runs.
type CheckRun struct {
	ID                                    int64
	Name, HeadSHA, ExternalID, DetailsURL string
	// Status is queued, in_progress or completed.
	Status, Conclusion string
	Title, Summary     string
	Annotations        []Annotation

	completedAt string
}

// Annotation is a check run's note on a line.
type Annotation struct {
	Path    string `json:"path"`
	Line    int    `json:"start_line"`
	EndLine int    `json:"end_line"`
	Level   string `json:"annotation_level"`
	Title   string `json:"title"`
	Message string `json:"message"`
}

// CheckRuns returns the runs on a commit, oldest first, or with "" on all commits.
func (r *Repo) CheckRuns(sha string) []CheckRun {
	defer r.server.lock()()
	return slices.DeleteFunc(copies(r.checkRuns), func(run CheckRun) bool { return sha != "" && run.HeadSHA != sha })
}

// Check returns the newest run on the head commit, which is the one that
// counts, or a zero CheckRun.
func (p *Pull) Check() CheckRun {
	if runs := p.repo.CheckRuns(p.Head()); len(runs) > 0 {
		return runs[len(runs)-1]
	}
	return CheckRun{}
}

// Rerun presses a check run's Re-run button.
func (r *Repo) Rerun(run CheckRun) {
	r.server.act(func() *Webhook {
		return r.webhook("check_run", "rerequested", Maintainer, object{"check_run": r.checkRunJSON(&run)})
	})
}

// RerunAll presses "Re-run all checks" on a commit.
func (r *Repo) RerunAll(sha string) {
	r.server.act(func() *Webhook {
		return r.webhook("check_suite", "rerequested", Maintainer, object{"check_suite": object{
			"id": r.commits[sha].order, "head_sha": sha, "app": r.server.appJSON(), "pull_requests": r.pullsAt(sha),
		}})
	})
}

type checkRequest struct {
	Name, Status, Conclusion string
	HeadSHA                  string `json:"head_sha"`
	ExternalID               string `json:"external_id"`
	DetailsURL               string `json:"details_url"`
	Output                   *struct {
		Title, Summary, Text string
		Annotations          []Annotation
	}
}

// mistake says why GitHub would refuse the request, if it would.
func (r checkRequest) mistake() string {
	conclusions := []string{"", "success", "failure", "neutral", "skipped", "cancelled", "timed_out", "action_required"}
	switch {
	case !slices.Contains([]string{"", "queued", "in_progress", "completed"}, r.Status), !slices.Contains(conclusions, r.Conclusion):
		return "status or conclusion is not included in the list"
	case r.Status == "completed" && r.Conclusion == "":
		return "conclusion is missing"
	case r.Output == nil:
		return ""
	case r.Output.Title == "" || r.Output.Summary == "":
		return "output needs a title and a summary"
	case len(r.Output.Summary) > 65535 || len(r.Output.Text) > 65535:
		return "summary exceeds a maximum bytesize of 65535"
	case len(r.Output.Annotations) > 50:
		return "No more than 50 annotations are allowed"
	}
	for _, a := range r.Output.Annotations {
		if a.Path == "" || a.Line < 1 || a.EndLine < a.Line || a.Message == "" || len(a.Message) > 64<<10 ||
			utf8.RuneCountInString(a.Title) > 255 || !slices.Contains([]string{"notice", "warning", "failure"}, a.Level) {
			return "annotation is invalid"
		}
	}
	return ""
}

func (c *call) checkRequest() (request checkRequest, mistake string) {
	if err := json.Unmarshal(c.body, &request); err != nil {
		return request, err.Error()
	}
	return request, request.mistake()
}

func (r checkRequest) applyTo(run *CheckRun) {
	run.Name, run.ExternalID = cmp.Or(r.Name, run.Name), cmp.Or(r.ExternalID, run.ExternalID)
	run.DetailsURL, run.Conclusion = cmp.Or(r.DetailsURL, run.DetailsURL), cmp.Or(r.Conclusion, run.Conclusion)
	if run.Status = cmp.Or(r.Status, run.Status); run.Conclusion != "" {
		run.Status = "completed" // and a completed run cannot be reopened
	}
	if r.Conclusion != "" {
		run.completedAt = timestamp(time.Now())
	}
	if r.Output != nil {
		run.Title, run.Summary = r.Output.Title, r.Output.Summary
		run.Annotations = append(run.Annotations, r.Output.Annotations...)
	}
}

func createCheckRun(c *call) reply {
	request, mistake := c.checkRequest()
	switch {
	case mistake != "":
		return invalid("check_run", mistake)
	case request.Name == "":
		return invalid("name", "name is missing")
	case c.repo.commits[request.HeadSHA] == nil:
		return invalid("head_sha", "No commit found for SHA: "+request.HeadSHA)
	}
	run := &CheckRun{ID: c.server.newID(), HeadSHA: request.HeadSHA, Status: "queued"}
	request.applyTo(run)
	c.repo.checkRuns = append(c.repo.checkRuns, run)
	return reply{http.StatusCreated, c.repo.checkRunJSON(run)}
}

func (c *call) checkRun() *CheckRun {
	id := c.number("check_run_id")
	if i := slices.IndexFunc(c.repo.checkRuns, func(run *CheckRun) bool { return run.ID == id }); i >= 0 {
		return c.repo.checkRuns[i]
	}
	return nil
}

func getCheckRun(c *call) reply {
	run := c.checkRun()
	if run == nil {
		return notFound()
	}
	return reply{http.StatusOK, c.repo.checkRunJSON(run)}
}

func updateCheckRun(c *call) reply {
	request, mistake := c.checkRequest()
	if mistake != "" {
		return invalid("check_run", mistake)
	}
	if run := c.checkRun(); run != nil {
		request.applyTo(run)
	}
	return getCheckRun(c)
}

func listCheckRuns(c *call) reply {
	at, query := c.repo.resolve(c.PathValue("ref")), c.URL.Query()
	if at == nil {
		return invalid("ref", "No commit found for SHA: "+c.PathValue("ref"))
	}
	matches := func(parameter, value string) bool { return cmp.Or(query.Get(parameter), value) == value }
	var runs []*CheckRun
	listed := map[string]bool{}
	for _, run := range slices.Backward(c.repo.checkRuns) {
		if run.HeadSHA == at.sha && matches("check_name", run.Name) && matches("status", run.Status) &&
			matches("app_id", strconv.FormatInt(c.server.AppID, 10)) && (query.Get("filter") == "all" || !listed[run.Name]) {
			runs, listed[run.Name] = append(runs, run), true
		}
	}
	return reply{http.StatusOK, object{"total_count": len(runs), "check_runs": page(c, runs, c.repo.checkRunJSON)}}
}
