// Package action_test runs the Action's own steps against the GitHub stand-in,
// and has validators read it and the workflows in the docs.
package action_test

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/sampletest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

const schema = `
 resource Queue
   partitioning_enabled bool
-  enable_partitioning bool ; notice: Use ` + "`partitioning_enabled`" + ` instead.
`

var (
	repository = githubtest.Files{
		"requirements.txt": "pulumi-demo==1.0.0\n",
		"infra/app.py":     "import pulumi_demo as demo\n\ndemo.Queue(\"a\", enable_partitioning=True)\n",
	}
	upgrade   = githubtest.Files{"requirements.txt": "pulumi-demo==2.0.0\n"}
	canWrite  = map[string]string{"pull_requests": "write"}
	canRead   = map[string]string{"pull_requests": "read"}
	annotated = "::error file=infra/app.py,line=3,col=17,endColumn=36,title=pulumi-demo 1.0.0 → 2.0.0 breaks this line::"
)

// world is the stand-in, an index, and the cache that all jobs share.
type world struct {
	server  *githubtest.Server
	account *githubtest.Installation
	repo    *githubtest.Repo
	index   *releasetest.Index
	cache   *cache
}

// proposal is a pull request on the stand-in, and its commits in real git.
type proposal struct {
	*world
	t      *testing.T
	pull   *githubtest.Pull
	origin string
}

func git(dir string, args ...string) string {
	command := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@git.example"}, args...)...)
	output, err := command.CombinedOutput()
	if err != nil {
		panic(fmt.Sprintf("git %v: %s", args, output))
	}
	return strings.TrimSpace(string(output))
}

func (w *world) propose(t *testing.T, options githubtest.PullOptions, changes githubtest.Files) *proposal {
	p := &proposal{world: w, t: t, pull: w.repo.OpenPullWith(options, changes), origin: t.TempDir()}
	git(p.origin, "init", "-q", "-b", "main")
	p.commit(repository)
	git(p.origin, "switch", "-qc", "proposal")
	p.commit(changes)
	// The upgrade is not in the last commit, where a wrong base would still find it.
	p.commit(githubtest.Files{"NOTES": "upgraded\n"})
	return p
}

func (p *proposal) commit(changes githubtest.Files) {
	check(changes.WriteInto(p.origin))
	git(p.origin, "add", "-A")
	git(p.origin, "commit", "-qm", "change")
}

func (p *proposal) push(changes githubtest.Files) {
	p.pull.Push(changes)
	p.commit(changes)
}

// trigger says how a job comes to run. Zero is a pull_request from the same
// repository, with its trial merge checked out at depth 2 and a token that writes.
type trigger struct {
	event, actor, ref, depth, head string
	isFromFork                     bool
	permissions                    map[string]string
}

func (p *proposal) job(how trigger) *job {
	git(p.origin, "switch", "-qC", "merge", "main")
	git(p.origin, "merge", "-q", "--no-ff", "-m", "merge", "proposal")
	git(p.origin, "switch", "-q", "proposal")
	base, merge := git(p.origin, "rev-parse", "main"), git(p.origin, "rev-parse", "merge")
	workspace := p.t.TempDir()
	git(workspace, "clone", "-q", "--depth", cmp.Or(how.depth, "2"), "--branch", cmp.Or(how.ref, "merge"), "file://"+p.origin, ".")

	headRepository := p.repo.ID
	if how.isFromFork {
		headRepository++
	}
	event := fmt.Sprintf(`{"pull_request": {"number": %d, "head": {"sha": %q, "repo": {"id": %d}}, "base": {"sha": %q, "ref": "main", "repo": {"id": %d}}}}`,
		p.pull.Number, cmp.Or(how.head, p.pull.Head()), headRepository, base, p.repo.ID)
	if how.event == "merge_group" {
		event = fmt.Sprintf(`{"merge_group": {"head_sha": %q, "base_sha": %q}}`, merge, base)
	}
	eventPath := filepath.Join(p.t.TempDir(), "event.json")
	check(os.WriteFile(eventPath, []byte(event), 0o600))
	if how.permissions == nil {
		how.permissions = canWrite
	}
	return &job{
		t: p.t, workspace: workspace, cache: p.cache,
		contexts: map[string]string{
			"github.token": p.account.Token(githubtest.ActionsLogin, how.permissions), "env.WHEELWATCH_INDEX_URL": p.index.URL,
		},
		variables: map[string]string{
			"GITHUB_EVENT_NAME": cmp.Or(how.event, "pull_request"), "GITHUB_EVENT_PATH": eventPath, "GITHUB_SHA": merge,
			"GITHUB_ACTOR": cmp.Or(how.actor, githubtest.Maintainer), "GITHUB_REPOSITORY": p.repo.FullName,
			"GITHUB_API_URL": p.server.APIURL, "GITHUB_SERVER_URL": p.server.WebURL,
		},
	}
}

func (j *job) want(status int, verdict report.Verdict, inLog ...string) *job {
	j.t.Helper()
	if j.status != status || j.outputs["verdict"] != string(verdict) {
		j.t.Fatalf("got status %d and %v, want %d and %s:\n%s", j.status, j.outputs, status, verdict, j.log)
	}
	wantIn(j.t, j.log, inLog...)
	return j
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// comments returns those of the workflow's account, and fails unless they are that many.
func (p *proposal) comments(count int) []githubtest.Comment {
	p.t.Helper()
	own := slices.DeleteFunc(p.pull.Comments(), func(c githubtest.Comment) bool { return c.Author != githubtest.ActionsLogin })
	if len(own) != count {
		p.t.Fatalf("got %d comments, want %d: %v", len(own), count, own)
	}
	return own
}

func TestTheActionsSteps(t *testing.T) {
	oldRelease, newRelease := sampletest.Releases(schema)
	harmless := oldRelease
	harmless.Version = "1.1.0"
	var wheels []string
	for _, release := range []releasetest.Release{oldRelease, harmless, newRelease} {
		wheels = append(wheels, must(release.WriteWheel(t.TempDir())))
	}
	w := &world{server: githubtest.New(githubtest.Options{}), index: must(releasetest.NewIndex(wheels...)), cache: &cache{dir: t.TempDir()}}
	defer w.server.Close()
	defer w.index.Close()
	w.account = w.server.Install("acme")
	w.repo = w.account.CreateRepo("infra", repository)

	// They share a cache, so that the binary is built once.
	t.Run("a first run, a second and a fix", w.testFirstSecondAndFix)
	t.Run("read-only tokens", w.testReadOnlyTokens)
	t.Run("wrong checkouts", w.testWrongCheckouts)
	t.Run("merge group", w.testMergeGroup)
	t.Run("inputs", w.testInputs)
	t.Run("faults on GitHub", w.testFaults)
	t.Run("archive", w.testArchive)
}

func (w *world) testFirstSecondAndFix(t *testing.T) {
	p := w.propose(t, githubtest.PullOptions{}, upgrade)
	p.pull.Comment("stranger", "mine <!-- wheelwatch -->")

	first := p.job(trigger{}).run(nil).want(1, report.BreaksYourCode, annotated, "\ninfra/app.py:3:17:")
	comment := p.comments(1)[0]
	wantIn(t, comment.Body, "/blob/"+first.variables["GITHUB_SHA"]+"/infra/app.py#L3", p.pull.Head()[:7],
		"wheelwatch fix --base origin/main", "1.1.0 is the newest", "`fail-on: none`")
	wantIn(t, first.summary, "enable_partitioning", "Files changed")
	if text := comment.Body + first.summary; strings.Contains(text, "/accept") || strings.Contains(text, "/recheck") {
		t.Errorf("the App's commands are offered in:\n%s", text)
	}
	var written report.Report
	check(json.Unmarshal([]byte(read(first.outputs["json"])), &written))
	if written.Impact != report.Breaks || first.outputs["impact"] != "breaks" || git(first.workspace, "status", "--porcelain") != "" {
		t.Errorf("got %v and the impact %s, or a changed checkout", first.outputs, written.Impact)
	}

	asked := len(w.index.Requests())
	second := p.job(trigger{}).run(nil).want(1, report.BreaksYourCode, annotated)
	downloaded := slices.ContainsFunc(w.index.Requests()[asked:], func(path string) bool { return strings.HasSuffix(path, "2.0.0-py3-none-any.whl") })
	if downloaded || slices.Contains(second.ran, "Set up Go") || slices.Contains(second.ran, "Save the releases") {
		t.Errorf("the second run used no cache: it ran %q and asked for %q", second.ran, w.index.Requests()[asked:])
	}
	p.comments(1)

	overtaken := p.job(trigger{})
	git(p.origin, "apply", first.outputs["patch"])
	p.push(githubtest.Files{"infra/app.py": read(filepath.Join(p.origin, "infra/app.py"))})
	fixed := p.job(trigger{}).run(nil).want(0, report.PotentiallyProblematic)
	if fixed.outputs["impact"] != "untouched" || fixed.outputs["patch"] != "" || strings.Contains(fixed.log, "::error") {
		t.Errorf("after the fix: %v\n%s", fixed.outputs, fixed.log)
	}
	overtaken.run(nil).want(1, report.BreaksYourCode, "has a newer commit")
	wantIn(t, p.comments(1)[0].Body, "Nothing in this repository is affected")
	if p.comments(1)[0].ID != comment.ID || p.pull.Comments()[0].Edits != 0 {
		t.Errorf("another comment was used: %v", p.pull.Comments())
	}

	p.push(githubtest.Files{"requirements.txt": repository["requirements.txt"]})
	p.job(trigger{}).run(nil).want(0, report.NoProblemsFound)
	wantIn(t, p.comments(1)[0].Body, "no longer upgrades")
}

func (w *world) testReadOnlyTokens(t *testing.T) {
	fork := w.propose(t, githubtest.PullOptions{Fork: true, Author: "stranger"}, upgrade)
	job := fork.job(trigger{isFromFork: true, permissions: canRead}).run(nil)
	job.want(1, report.BreaksYourCode, annotated, "::notice title=No comment was written::A pull request from a fork")
	wantIn(t, job.summary, "enable_partitioning", "from a fork gets a read-only token")
	fork.comments(0)

	dependabot := w.propose(t, githubtest.PullOptions{}, upgrade)
	job = dependabot.job(trigger{actor: "dependabot[bot]", permissions: canRead}).run(nil).want(1, report.BreaksYourCode, annotated)
	wantIn(t, job.summary, "Dependabot", "`pull-requests: write`")
	dependabot.comments(0)
	dependabot.job(trigger{actor: "dependabot[bot]"}).run(nil).want(1, report.BreaksYourCode)
	dependabot.comments(1)

	other := w.propose(t, githubtest.PullOptions{}, githubtest.Files{"README.md": "words\n"})
	for _, permissions := range []map[string]string{{}, canWrite} {
		if job = other.job(trigger{permissions: permissions}).run(nil).want(0, report.NoProblemsFound); strings.Contains(job.log, "::") {
			t.Errorf("a pull request with no upgrade got an annotation:\n%s", job.log)
		}
	}
	other.comments(0)
}

func (w *world) testWrongCheckouts(t *testing.T) {
	p := w.propose(t, githubtest.PullOptions{}, upgrade)
	job := p.job(trigger{depth: "1"}).run(map[string]string{"fail-on": "none"})
	job.want(2, report.NotChecked, "::error title=Not checked::the checkout is too shallow to hold the base; set fetch-depth: 2")
	wantIn(t, job.summary, "fetch-depth")
	p.comments(0)

	p.job(trigger{ref: "main"}).run(nil).want(2, report.NotChecked, "is not this event's")
	p.job(trigger{event: "pull_request_target"}).run(nil).want(2, report.NotChecked, "runs on pull_request and merge_group")

	ownBranch := trigger{ref: "proposal", head: git(p.origin, "rev-parse", "proposal")}
	p.job(ownBranch).run(nil).want(2, report.NotChecked, "fetch-depth: 0")
	ownBranch.depth = "10"
	p.job(ownBranch).run(nil).want(1, report.BreaksYourCode, annotated)

	p.job(trigger{}).run(nil)
	p.job(trigger{depth: "1"}).run(nil)
	wantIn(t, p.comments(1)[0].Body, "too shallow")
}

func (w *world) testMergeGroup(t *testing.T) {
	p := w.propose(t, githubtest.PullOptions{}, upgrade)
	w.server.ResetRequests()
	p.job(trigger{event: "merge_group"}).run(nil).want(1, report.BreaksYourCode, annotated)
	if requests := w.server.Requests(); len(requests) > 0 {
		t.Errorf("a merge group has no comment, yet GitHub was asked %v", requests)
	}
}

func (w *world) testInputs(t *testing.T) {
	p := w.propose(t, githubtest.PullOptions{}, upgrade)
	p.push(githubtest.Files{".github/wheelwatch.yml": "fail-on: []\n"}) // which does not apply to its own pull request
	p.job(trigger{}).run(map[string]string{"comment": "false"}).want(1, report.BreaksYourCode)
	p.comments(0)
	p.job(trigger{}).run(map[string]string{"fail-on": "not-checked, Needs-Inspection"}).want(0, report.BreaksYourCode, annotated)
	p.job(trigger{}).run(map[string]string{"fail-on": "$(echo none)"}).want(2, "", `"$(echo none)" is not one of`)

	// The stand-in is not github.com, which alone is asked for notes by default.
	p.job(trigger{}).run(map[string]string{"release-notes": "true"}).want(1, report.BreaksYourCode, "no release notes are read")

	empty := must(releasetest.NewIndex())
	defer empty.Close()
	p.job(trigger{}).run(map[string]string{"index-url": empty.URL}).want(1, report.NotChecked, "::error file=requirements.txt,line=1,")

	installed := p.job(trigger{event: "schedule"}).run(map[string]string{"check": "false"}).want(0, "")
	must(exec.Command(filepath.Join(strings.TrimSpace(read(installed.variables["GITHUB_PATH"])), "wheelwatch"), "--version").Output())
}

func (w *world) testFaults(t *testing.T) {
	p := w.propose(t, githubtest.PullOptions{}, githubtest.Files{"requirements.txt": "pulumi-demo==1.1.0\n"})
	w.server.FailNext(githubtest.RouteCreateComment, githubtest.Fault{Status: http.StatusUnprocessableEntity, Message: "no\n::error::x"})
	p.job(trigger{}).run(nil).want(0, report.NoProblemsFound, "::warning title=No comment was written::", `no%0A\::error::x`)
	p.comments(0)

	w.server.FailNext(githubtest.RouteCreateComment, githubtest.Fault{Status: http.StatusBadGateway, AfterEffect: true})
	p.job(trigger{}).run(nil).want(0, report.NoProblemsFound)
	p.comments(1)
}

func (w *world) testArchive(t *testing.T) {
	// As .ci/release lays it out, with a program that leaves a trace.
	dist := t.TempDir()
	check(githubtest.Files{"wheelwatch-v1-linux-amd64/wheelwatch": githubtest.Executable("#!/bin/sh\necho unpacked $1\n")}.WriteInto(dist))
	archive := filepath.Join(dist, "release.tar.gz")
	must(exec.Command("tar", "-czf", archive, "-C", dist, "wheelwatch-v1-linux-amd64").Output())
	sum := fmt.Sprintf("%X\n", sha256.Sum256([]byte(read(archive))))
	host := httptest.NewServer(http.FileServer(http.Dir(dist)))
	defer host.Close()

	p := w.propose(t, githubtest.PullOptions{}, upgrade)
	for _, test := range []struct {
		archive, sum string
		status       int
		inLog        string
	}{
		{host.URL + "/release.tar.gz", sum, 0, "unpacked action"},
		{archive, sum, 0, "unpacked action"},
		{host.URL + "/release.tar.gz", strings.Repeat("0", 64), 2, "was not unpacked"},
		{host.URL + "/absent.tar.gz", sum, 2, "could not be downloaded"},
		{archive, "", 2, "Give both"},
	} {
		job := p.job(trigger{})
		job.cache, job.variables["no_proxy"] = &cache{dir: t.TempDir()}, "127.0.0.1"
		job.run(map[string]string{"archive": test.archive, "archive-sha256": test.sum}).want(test.status, "", test.inLog)
		if slices.Contains(job.ran, "Set up Go") || (test.status != 0 && len(job.cache.keys) > 0) {
			t.Errorf("%v: it ran %q", test, job.ran)
		}
	}
}
