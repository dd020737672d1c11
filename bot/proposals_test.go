package bot_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/sync/errgroup"

	"github.com/wheelwatch/wheelwatch/analyzer/analyzertest/releasetest"
	"github.com/wheelwatch/wheelwatch/analyzer/report"
	"github.com/wheelwatch/wheelwatch/analyzer/upgrade/index"
	"github.com/wheelwatch/wheelwatch/bot/githubtest"
)

// proposalCase is one file of testdata/proposals, whose README gives the format.
type proposalCase struct {
	Releases []string          `json:"releases"`
	Links    map[string]string `json:"links"`
	Deleted  []string          `json:"deleted"`
	Expect   expectation       `json:"expect"`

	base, head   files
	releaseBytes int64
}

type expectation struct {
	Exit          int             `json:"exit"`
	Verdict       report.Verdict  `json:"verdict"`
	Impact        string          `json:"impact"`
	Mentions      []string        `json:"mentions"`
	NeverMentions []string        `json:"never_mentions"`
	MostBytes     int             `json:"most_bytes"`
	NoRules       []report.RuleID `json:"no_rules"`
	MostBreaking  *int            `json:"most_breaking"`
	Lines         *bool           `json:"lines"`
}

// TestProposals gives each case to `wheelwatch check` and to the webhook. Both
// must make the same report, and it must be what the case expects.
func TestProposals(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("testdata/proposals/*/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	if _, err := exec.LookPath("git"); err != nil {
		releasetest.Missing(t, "git")
	}
	// Unlike most tests here, these compute all the time, so each gets a core.
	var cases errgroup.Group
	cases.SetLimit(runtime.GOMAXPROCS(0))
	for _, path := range paths {
		name := strings.TrimSuffix(strings.TrimPrefix(path, "testdata/proposals/"), ".txtar")
		cases.Go(func() error {
			t.Run(name, func(t *testing.T) { runProposal(t, path) })
			return nil
		})
	}
	_ = cases.Wait() // each has reported for itself
}

func runProposal(t *testing.T, path string) {
	w := newWorld(t, githubtest.Options{})
	proposal := w.readProposal(path)
	if hasRaceDetector && proposal.releaseBytes > mostRacedBytes {
		t.Skip("these releases take minutes with the race detector, and the smaller ones run the same code")
	}
	fromCheck := proposal.runCheck(w)
	fromWebhook := proposal.runWebhook(w)

	var want, got any
	w.must(json.Unmarshal(fromCheck, &want))
	w.must(json.Unmarshal(fromWebhook, &got))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-check +webhook:\n%s", diff)
	}
	proposal.assertReport(w, fromCheck)
}

// mostRacedBytes leaves out the largest providers, such as pulumi-aws.
const mostRacedBytes = 8 << 20

var placeholder = regexp.MustCompile(`@(INDEX|URL|SHA256) ?([^@]*)@`)

// readProposal reads a case, and puts its releases on the index.
func (w *world) readProposal(path string) *proposalCase {
	archive, err := txtar.ParseFile(path)
	w.must(err)
	proposal := &proposalCase{base: files{}, head: files{}}
	decoder := json.NewDecoder(bytes.NewReader(archive.Files[0].Data))
	decoder.DisallowUnknownFields()
	w.must(decoder.Decode(&proposal))

	releases := map[string]string{}
	for _, pinned := range proposal.Releases {
		name, version, _ := strings.Cut(pinned, "==")
		releases[pinned] = releasetest.Real(w, name, version)
		w.must(w.index.Add(releasetest.Listed{Path: releases[pinned]}))
		info, err := os.Stat(releases[pinned])
		w.must(err)
		proposal.releaseBytes += info.Size()
	}
	fill := func(found string) string {
		parts := placeholder.FindStringSubmatch(found)
		switch kind, release := parts[1], releases[parts[2]]; kind {
		case "URL":
			return strings.TrimSuffix(w.index.URL, "simple") + "files/" + filepath.Base(release)
		case "SHA256":
			digest, err := index.Digest(release, "sha256")
			w.must(err)
			return digest
		}
		return w.index.URL
	}
	for _, file := range archive.Files[1:] {
		side, name, _ := strings.Cut(file.Name, "/")
		map[string]files{"base": proposal.base, "head": proposal.head}[side][name] = placeholder.ReplaceAllStringFunc(string(file.Data), fill)
	}
	for _, name := range proposal.Deleted {
		proposal.head[name] = githubtest.Deleted
	}
	for name, target := range proposal.Links {
		proposal.base[name] = githubtest.Symlink(target)
	}
	return proposal
}

// runCheck returns the command's JSON, and checks its status and its Markdown.
func (p *proposalCase) runCheck(w *world) []byte {
	clone := gitClone{w, w.TempDir()}
	clone.git("init", "--initial-branch=main")
	clone.commit(p.base)
	clone.git("switch", "--create", "upgrade")
	clone.commit(p.head)
	binary, err := buildBinary()
	w.must(err)
	dataDir := w.TempDir()
	check := func(format string) []byte {
		command := clone.command(binary, "check", "--base", "main", "--format", format, "--index-url", w.index.URL, "--data-dir", dataDir)
		output, _ := command.Output() // the status says more than the error
		if status := command.ProcessState.ExitCode(); status != p.Expect.Exit {
			w.Errorf("check --format %s exited with %d, want %d", format, status, p.Expect.Exit)
		}
		return output
	}
	markdown := string(check("markdown"))
	p.assertComment(w, markdown)
	if w.Failed() {
		w.Logf("the Markdown starts:\n%.1500s", markdown)
	}
	return check("json")
}

// runWebhook returns the bot's report as JSON, and checks its check run and its comment.
func (p *proposalCase) runWebhook(w *world) []byte {
	reports := w.recordReports()
	w.start()
	pull := w.installation.CreateRepo("case", p.base).OpenPull(p.head)
	w.settle()

	check := pull.Check()
	if failed := check.Conclusion == "failure"; failed != (p.Expect.Exit == 1) || check.Conclusion == "" {
		w.Errorf("the check run is %q: %s", check.Conclusion, check.Title)
	}
	switch comments := pull.AppComments(); {
	case len(comments) == 1:
		p.assertComment(w, comments[0].Body)
	case len(comments) > 1 || p.Expect.Exit == 1:
		w.Errorf("%d comments", len(comments))
	}
	encoded, err := json.Marshal(reports.last.Load())
	w.must(err)
	return encoded
}

func (p *proposalCase) assertComment(w *world, comment string) {
	for _, phrase := range p.Expect.Mentions {
		if !strings.Contains(comment, phrase) {
			w.Errorf("the comment lacks %q", phrase)
		}
	}
	for _, phrase := range p.Expect.NeverMentions {
		if strings.Contains(comment, phrase) {
			w.Errorf("the comment says %q", phrase)
		}
	}
	if p.Expect.MostBytes > 0 && len(comment) > p.Expect.MostBytes {
		w.Errorf("the comment has %d bytes, want at most %d", len(comment), p.Expect.MostBytes)
	}
}

func (p *proposalCase) assertReport(w *world, encoded []byte) {
	var got struct {
		report.Report
		Impact string `json:"impact"`
	}
	w.must(json.Unmarshal(encoded, &got))
	if p.Expect.Verdict != "" && got.Verdict != p.Expect.Verdict {
		w.Errorf("the verdict is %s, want %s", got.Verdict, p.Expect.Verdict)
	}
	if p.Expect.Impact != "" && got.Impact != p.Expect.Impact {
		w.Errorf("the impact is %q, want %s", got.Impact, p.Expect.Impact)
	}
	breaking := 0
	effects := map[report.Location][]report.Effect{}
	for _, upgrade := range got.Upgrades {
		breaking += upgrade.Count(report.Breaking)
		for _, finding := range upgrade.Findings {
			if slices.Contains(p.Expect.NoRules, finding.Rule) {
				w.Errorf("%s fired on %s", finding.Rule, finding.Symbol)
			}
			for _, use := range finding.Uses {
				line := report.Location{Path: use.Path, Line: use.Line}
				effects[line] = append(effects[line], use.Effect)
			}
		}
	}
	if most := p.Expect.MostBreaking; most != nil && breaking > *most {
		w.Errorf("%d breaking findings, want at most %d", breaking, *most)
	}
	if p.Expect.Lines == nil || *p.Expect.Lines {
		p.assertMarks(w, effects)
	}
}

// assertMarks compares each line of the head with the mark at its end.
func (p *proposalCase) assertMarks(w *world, effects map[report.Location][]report.Effect) {
	merged := maps.Clone(p.base)
	maps.Copy(merged, p.head)
	for path, content := range merged {
		for i, text := range strings.Split(content, "\n") {
			line := report.Location{Path: path, Line: i + 1}
			got := effects[line]
			delete(effects, line)
			_, mark, _ := strings.Cut(text, "  # ")
			holds := slices.ContainsFunc(got, report.Effect.Breaks) == (mark == "hit")
			switch mark {
			case "possible":
				holds = holds && slices.Contains(got, report.Possible)
			case "already broken":
				holds = holds && slices.Contains(got, report.AlreadyBroken)
			case "untouched":
				holds = len(got) == 0
			}
			if !holds {
				w.Errorf("%s:%d has the effects %v: %s", path, line.Line, got, text)
			}
		}
	}
	if len(effects) > 0 {
		w.Error("uses on lines that the head does not have: " + fmt.Sprint(effects))
	}
}
