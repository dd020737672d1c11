// Package action does in a GitHub Actions job what the App does on a server. The
// job is the check, so there is no check run, no queue and nothing stored.
//
// The report goes first to where no token is needed: the log, its annotations,
// the step's summary and its outputs. The comment comes last, and whatever
// becomes of it, the exit status follows from the report alone.
package action

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/wheelwatch/wheelwatch/analyzer"
	"github.com/wheelwatch/wheelwatch/analyzer/cilog"
	"github.com/wheelwatch/wheelwatch/analyzer/fix"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/settings"
	"github.com/wheelwatch/wheelwatch/templates"
	"github.com/wheelwatch/wheelwatch/templates/diagnostic"
)

// Runner is what GitHub's runner tells a step.
type Runner struct {
	EventName, EventPath string
	// SHA is the commit that actions/checkout takes by default.
	SHA                           string
	Actor                         string
	ServerURL, APIURL, Repository string
	Token                         string
	// SummaryPath and OutputPath are files to append to. Either may be empty.
	SummaryPath, OutputPath string
	TempDir                 string
}

// ReadRunner reads the runner's variables. It fails outside a workflow.
func ReadRunner(getenv func(string) string) (Runner, error) {
	runner := Runner{
		EventName: getenv("GITHUB_EVENT_NAME"), EventPath: getenv("GITHUB_EVENT_PATH"),
		SHA: getenv("GITHUB_SHA"), Actor: getenv("GITHUB_ACTOR"), Token: getenv("GITHUB_TOKEN"),
		ServerURL: getenv("GITHUB_SERVER_URL"), APIURL: getenv("GITHUB_API_URL"), Repository: getenv("GITHUB_REPOSITORY"),
		SummaryPath: getenv("GITHUB_STEP_SUMMARY"), OutputPath: getenv("GITHUB_OUTPUT"), TempDir: getenv("RUNNER_TEMP"),
	}
	for _, name := range []string{"GITHUB_EVENT_NAME", "GITHUB_EVENT_PATH", "GITHUB_REPOSITORY", "GITHUB_API_URL"} {
		if getenv(name) == "" {
			return runner, fmt.Errorf("%s is not set: action runs in a GitHub workflow; elsewhere use wheelwatch check --base REF", name)
		}
	}
	return runner, nil
}

// Options are the Action's inputs, and what it works with.
type Options struct {
	Runner   Runner
	Analyzer *analyzer.Analyzer
	// Fails reports whether a result fails the job.
	Fails func(*analyzer.Result) bool
	// Comment allows a comment. The repository's settings say when a comment is due.
	Comment bool
	// Log is the step's standard output.
	Log io.Writer
}

// run is one run of the Action.
type run struct {
	Options
	event    event
	proposal analyzer.Proposal
	result   analyzer.Result
	view     templates.PullRequest
}

// Run checks the checkout in the current folder, and reports whether the job is to fail.
// When it cannot check, it reports "not checked" in every place, and returns the cause.
func Run(ctx context.Context, options Options) (fails bool, err error) {
	r := &run{Options: options}
	checkErr := r.check(ctx)
	if ctx.Err() != nil { // the job was cancelled, most likely for a newer one
		return false, ctx.Err()
	}
	wantsComment := r.result.Settings.WantsComment(&r.result.Report)
	if checkErr != nil {
		r.result = analyzer.Result{Settings: settings.Default()}
		r.result.Report.Problems = []report.Problem{{Message: checkErr.Error()}}
		r.result.Report.ConcludeAndSort()
		// A faulty workflow must not start a comment on every pull request.
		wantsComment = r.proposal.MayMatter()
	}
	r.view.Failing = checkErr != nil || r.Fails(&r.result)

	err = errors.Join(checkErr, r.writeLog(), r.writeOutputs(), r.addToSummary(templates.CheckSummary(&r.result.Report, r.view)))
	if r.Comment && r.event.number != 0 {
		err = errors.Join(err, r.comment(ctx, wantsComment))
	}
	return r.view.Failing, err
}

func (r *run) check(ctx context.Context) (err error) {
	r.view.InWorkflow = true
	if r.event, err = r.Runner.readEvent(); err != nil {
		return err
	}
	r.view.Head = r.event.head
	if r.Runner.ServerURL != "" {
		r.view.RepositoryURL = r.Runner.ServerURL + "/" + r.Runner.Repository
	}
	if r.proposal, r.view.Merge, err = r.Runner.openCheckout(ctx, r.event); err != nil {
		return err
	}
	r.result, err = r.Analyzer.Check(ctx, r.proposal)
	if r.event.baseBranch != "" {
		r.result.Report.FixArguments = []string{"--base", "origin/" + r.event.baseBranch}
	}
	return err
}

// writeLog prints the annotations, and then the text, which has every line that GitHub does not draw.
func (r *run) writeLog() error {
	if _, err := io.WriteString(r.Log, diagnostic.GitHub(diagnostic.List(&r.result.Report, ""))); err != nil {
		return err
	}
	return cilog.Text.Write(r.Log, func(w io.Writer) error { return templates.Text(w, &r.result.Report, templates.Terminal{}) })
}

// writeOutputs keeps its files out of the checkout, where a later step might commit them.
func (r *run) writeOutputs() error {
	if r.Runner.OutputPath == "" {
		return nil
	}
	found := &r.result.Report
	encoded, err := json.MarshalIndent(found, "", "  ")
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp(r.Runner.TempDir, "wheelwatch-")
	if err != nil {
		return err
	}
	jsonPath, patchPath := filepath.Join(folder, "report.json"), ""
	err = appendTo(jsonPath, cilog.JSON.Escape(string(encoded))+"\n")
	if patch := fix.SafePatch(found); patch != "" {
		patchPath = filepath.Join(folder, "fix.patch")
		err = errors.Join(err, appendTo(patchPath, patch))
	}
	outputs := fmt.Sprintf("verdict=%s\nimpact=%s\njson=%s\npatch=%s\n", found.Verdict, found.Impact, jsonPath, patchPath)
	return errors.Join(err, appendTo(r.Runner.OutputPath, outputs))
}

func (r *run) addToSummary(markdown string) error {
	if r.Runner.SummaryPath == "" {
		return nil
	}
	return appendTo(r.Runner.SummaryPath, markdown+"\n")
}

func appendTo(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
